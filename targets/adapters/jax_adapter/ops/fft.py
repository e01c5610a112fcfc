from jax_adapter.ops import Call, spells


@spells("fft")
def fft(call: Call) -> str:
    return call.lax(*call.operands, call.literal("fft_type"), call.literal("fft_lengths"))
