"""A complete adapter for a toy system that places arrays, and has the ops `neg` and `reshard`.

    shardcheck doctor --target 'cmd:python3 targets/adapters/example.py'

It needs only NumPy, and shares nothing with the other adapters, so that it is easy to port.
"""

import base64
import json
import sys
from typing import Any

import numpy as np

Json = dict[str, Any]

DTYPES = {"i32": "<i4", "i64": "<i8", "f32": "<f4", "f64": "<f8"}
HANDSHAKE = {
    "protocol": 1,
    "name": "example",
    "version": "1",
    "kinds": ["layout", "program"],
    "ops": ["neg", "reshard"],
    "follows_typing_rules": False,
}


class Declined(Exception):
    """Its arguments are the outcome and the message."""


def boxes(mesh: Json, shape: list[int], spec: Json) -> dict[int, list[list[int]]]:
    """The indices that each device holds."""
    sizes = {axis["name"]: axis["size"] for axis in mesh["axes"]}
    used = [name for axes in spec["dims"] for name in axes]
    if spec["unreduced"] or spec["reduced"]:
        raise Declined("skipped", "no partial sums")
    if len(spec["dims"]) > len(shape) or len(used) != len(sizes.keys() & used):
        raise Declined("refused", "the spec is too long, or has an unknown or repeated axis")
    result = {}
    for device, position in zip(mesh["devices"], np.ndindex(*sizes.values()), strict=True):
        coordinates = dict(zip(sizes, position, strict=True))
        box = [[0, size] for size in shape]
        for dim, axes in enumerate(spec["dims"]):
            for name in axes:
                width, rest = divmod(box[dim][1] - box[dim][0], sizes[name])
                if rest:
                    raise Declined("refused", f"axis {name} does not divide dimension {dim}")
                begin = box[dim][0] + width * coordinates[name]
                box[dim] = [begin, begin + width]
        result[device] = box
    return result


def describe(name: str, value: Json, mesh: Json) -> Json:
    shards = []
    for device, box in boxes(mesh, value["shape"], value["spec"]).items():
        shard: Json = {"device": device, "box": box}
        if "array" in value:
            buffer = value["array"][tuple(slice(*ends) for ends in box)]
            shard["data"] = base64.b64encode(buffer.tobytes()).decode()
        shards.append(shard)
    return {"name": name, "dtype": value["dtype"], "shape": value["shape"], "shards": shards}


def run(case: Json) -> list[Json]:
    if len(case["meshes"]) > 1:
        raise Declined("skipped", "one mesh only")
    mesh = case["meshes"][0]
    if case["kind"] == "layout":
        return [describe("array", case["array"], mesh)]
    values = {value["name"]: value for value in case["inputs"]}
    for value in values.values():
        if value["dtype"] not in DTYPES:
            raise Declined("skipped", f"no {value['dtype']}")
        boxes(mesh, value["shape"], value["spec"])
        if "data" in value:
            flat = np.frombuffer(base64.b64decode(value["data"]), DTYPES[value["dtype"]])
            value["array"] = flat.reshape(value["shape"])
    for op in case["program"]:
        result = values[op["out"][0]] = dict(values[op["in"][0]])
        if op["op"] == "reshard":
            result["spec"] = op["params"]["out_sharding"]
            boxes(mesh, result["shape"], result["spec"])
        elif "array" in result:
            result["array"] = -result["array"]
    return [describe(name, values[name], mesh) for name in case["results"]]


def answer(case: Json) -> Json:
    try:
        return {"outcome": "accepted", "values": run(case)}
    except Declined as declined:
        return {"outcome": declined.args[0], "message": declined.args[1]}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if request["request"] == "start":
            print(json.dumps(HANDSHAKE), flush=True)
        for case in request.get("cases", []):
            print(json.dumps({"id": case["id"], **answer(case)}), flush=True)


if __name__ == "__main__":
    main()
