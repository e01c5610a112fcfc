"""A stand-alone script that shows a finding with PyTorch alone."""

import math
import textwrap

import torch

from dtensor_adapter import helpers, layouts, source
from dtensor_adapter.function import distributed_inputs, program_function
from plumbing.messages import Case, Expect, Start
from plumbing.scripts import helpers_for, names_in, tolerance

_LAUNCH = """\
def main(rank, folder):
    faulthandler.dump_traceback_later({seconds}, exit=True)  # a hang
    dist.init_process_group('gloo', f'file://{{folder}}/store', rank=rank, world_size={ranks})
    mesh = {mesh}
{body}
    dist.barrier()
    os._exit(0)


with tempfile.TemporaryDirectory() as folder:
    tempfile.tempdir = folder  # for the files in which PyTorch leaves the ranks' errors
    torch.multiprocessing.start_processes(main, [folder], nprocs={ranks}, start_method='fork')"""


def _whole_inputs(case: Case) -> list[str]:
    lines = []
    for index, value in enumerate(case["inputs"]):
        if "parts" in value:
            summands = [f"    {source.tensor_literal(value, part)}," for part in value["parts"]]
            parts = layouts.input_parts(case["meshes"][0], value)
            lines += ["summands = [", *summands, "]", f"x{index} = summands[{parts}[rank]]"]
        else:
            lines.append(f"x{index} = {source.tensor_literal(value, value['data'])}")
    return lines


def _checks(case: Case, expect: Expect) -> list[str]:
    lines = []
    for index, name in enumerate(case["results"]):
        if value := expect["values"].get(name):
            leeway = tolerance(case, value)
            extra = f", tolerance={leeway:.3g}" if leeway else ""
            expected = source.tensor_literal(value, value["data"])
            lines.append(f"check(results[{index}], {expected}{extra})")
    return lines


def _program(case: Case, expect: Expect, start: Start) -> str:
    steps = [
        *_whole_inputs(case),
        *distributed_inputs(case),
        "results = program(mesh, *inputs)",
        *_checks(case, expect),
    ]
    launch = _LAUNCH.format(
        seconds=math.ceil(start["timeout_seconds"]),
        ranks=len(case["meshes"][0]["devices"]),
        mesh=source.device_mesh(case["meshes"][0]),
        body=textwrap.indent("\n".join(steps), "    "),
    )
    return "\n".join([*program_function(case), "", "", launch])


def _layout(case: Case, expect: Expect) -> str:
    array, mesh = case["array"], case["meshes"][0]
    lines = [
        f"shape, mesh_shape = {array['shape']}, {[*source.axis_sizes(mesh).values()]}",
        f"placements = {source.placements(mesh, array['shape'], array['spec'])}",
    ]
    for device, place in zip(mesh["devices"], layouts.coordinates(mesh), strict=True):
        if box := expect.get("shards", {}).get(str(device)):
            wanted = (tuple(end - start for start, end in box), tuple(start for start, _ in box))
            call = f"_compute_local_shape_and_global_offset(shape, mesh_shape, {place}, placements)"
            lines.append(f"assert (got := {call}) == {wanted}, got")
    return "\n".join(lines)


def script(case: Case, expect: Expect, start: Start) -> str:
    body = _layout(case, expect) if case["kind"] == "layout" else _program(case, expect, start)
    functions = helpers_for(body, helpers)
    used = names_in("\n".join([*functions, body]))
    settings = {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1", **start["env"]}
    sections = [
        f"# Found by shardcheck on PyTorch {torch.__version__}. Exits with 0 once it is fixed.",
        *(f"import {name}" for name in ("faulthandler", "os", "tempfile") if name in {*used, "os"}),
        "",
        f"os.environ.update({settings!r})",
        "",
        *source.imports(used),
        "import torch._dynamo  # or each rank would import it for itself",
        "",
        *(f"\n{function}" for function in functions),
        "",
        body,
        "print('no fault')",
    ]
    return "\n".join(sections) + "\n"
