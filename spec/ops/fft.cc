#include "spec/ops/checks.h"

namespace shardcheck::schema {
namespace {

constexpr int kMaxFftRank = 3;

DType result_dtype(const std::string& type, DType operand) {
  if (type == "RFFT") {
    if (operand != DType::F32 && operand != DType::F64) {
      bad_input("RFFT takes f32 or f64, but the operand is {}", short_name(operand));
    }
    return operand == DType::F32 ? DType::C64 : DType::C128;
  }
  if (!is_complex(operand)) {
    bad_input("{} takes c64 or c128, but the operand is {}", type, short_name(operand));
  }
  if (type != "IRFFT") return operand;
  return operand == DType::C64 ? DType::F32 : DType::F64;
}

Results fft(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const auto& type = op.params.get<std::string>("fft_type");
  const Dims& lengths = op.params.get<Dims>("fft_lengths");
  if (lengths.empty() || std::ssize(lengths) > std::min(x.rank(), kMaxFftRank)) {
    bad_input("fft_lengths has {} entries, but needs 1 to {}, and at most the rank of {}",
              lengths.size(), kMaxFftRank, shaped_text(x));
  }
  check_at_least("fft_lengths", lengths, 1);
  Dims whole(x.shape.begin(), x.shape.end() - lengths.size());
  whole.append_range(lengths);
  Dims halved = whole;
  halved.back() = whole.back() / 2 + 1;
  const Dims& wanted = type == "IRFFT" ? halved : whole;
  if (x.shape != wanted) {
    bad_input("{} of fft_lengths {} takes the shape {}, but the operand is {}", type,
              to_text(lengths), to_text(wanted), shaped_text(x));
  }
  return one_result(result_dtype(type, x.dtype), type == "RFFT" ? halved : whole);
}

const OpSchemas::Add kFft(
    {"fft"}, {1,
              1,
              {{"fft_type", ParamKind::Choice, false, {"FFT", "IFFT", "RFFT", "IRFFT"}},
               {"fft_lengths", ParamKind::Ints}},
              fft});

}  // namespace
}  // namespace shardcheck::schema
