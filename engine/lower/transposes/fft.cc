#include "engine/lower/backward.h"

namespace shardcheck::lower {
namespace {

Var transform(const Backward& back, Var x, std::string type) {
  Params params = back.step.op.params;
  return back.trace.emit("fft", {x}, params.set("fft_type", std::move(type)));
}

// RFFT is a conversion, an FFT and a slice.
Var rfft(const Backward& back) {
  Trace& trace = back.trace;
  DimsList config(back.shape().size(), Dims(3));
  config.back()[1] = back.shape().back() - trace.shape(back.out()).back();
  const Var whole = trace.pad(back.cotangent(), 0, std::move(config));
  return trace.convert(transform(back, whole, "FFT"), trace.dtype(back.in()));
}

// IRFFT is the real part of an IFFT, in which a frequency that has a mirror image counts twice.
Var irfft(const Backward& back) {
  Trace& trace = back.trace;
  const DType dtype = trace.dtype(back.in());
  const int64_t last = back.shape().size() - 1;
  const int64_t length = trace.shape(back.out())[last];
  const Var whole = transform(back, trace.convert(back.cotangent(), dtype), "IFFT");
  const Var counts =
      trace.pad(trace.full(dtype, {(length - 1) / 2}, 2), 1, {{1, 1 - length % 2, 0}});
  return trace.emit("mul", {trace.slice_dim(whole, last, {0, back.shape()[last]}),
                            trace.reshape(counts, joined(Dims(last, 1), {back.shape()[last]}))});
}

// The matrices of FFT and IFFT are symmetric.
Var fft(const Backward& back, size_t) {
  const auto& type = back.param<std::string>("fft_type");
  if (type == "RFFT") return rfft(back);
  return type == "IRFFT" ? irfft(back) : transform(back, back.cotangent(), type);
}

const OpTransposes::Add kFft({"fft"}, {fft});

}  // namespace
}  // namespace shardcheck::lower
