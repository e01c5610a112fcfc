from jax_adapter import source
from jax_adapter.ops import Call, plain, spells

plain(
    "conv_general_dilated",
    "window_strides",
    "padding",
    "lhs_dilation",
    "rhs_dilation",
    "dimension_numbers",
    "feature_group_count",
    "batch_group_count",
)


def _identity(reducer: str, name: str) -> str:
    """JAX picks the primitive that has a sharding rule only if it sees the reducer's identity."""
    dtype = source.dtype(name)
    if reducer == "sum":
        value = "0"
    elif name == "bool":
        value = str(reducer == "min")
    elif name[0] in "iu":
        value = f"np.iinfo({dtype}).{'min' if reducer == 'max' else 'max'}"
    else:
        value = "-np.inf" if reducer == "max" else "np.inf"
    return f"np.array({value}, {dtype})"


@spells("reduce_window")
def reduce_window(call: Call) -> str:
    reducer = call.params["reducer"]
    return call.lax(
        *call.operands,
        _identity(reducer, call.result["dtype"]),
        {"sum": "lax.add", "max": "lax.max", "min": "lax.min"}[reducer],
        *call.keywords("window_dimensions", "window_strides", "padding"),
        *call.keywords("base_dilation", "window_dilation"),
    )


@spells("select_and_scatter_add")
def select_and_scatter_add(call: Call) -> str:
    """The gradient of pooling, for which JAX has a primitive but no public function."""
    window = f"{call.literal('window_dimensions')}, {call.literal('window_strides')}"
    padding = call.literal("padding")
    if isinstance(call.params["padding"], str):
        padding = f"lax.padtype_to_pads({call.operands[1]}.shape, {window}, {padding})"
    select = {"ge": "lax.ge_p", "le": "lax.le_p"}[call.params["select"]]
    arguments = ", ".join([*call.operands, select, window, padding])
    return f"{source.need('windowed_reductions')}._select_and_scatter_add({arguments})"
