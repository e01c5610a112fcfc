#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

constexpr int kMaxTransformed = 3;

bool can_transform(DType dtype) {
  return dtype == DType::F32 || dtype == DType::F64 || is_complex(dtype);
}

// XLA has an algorithm of its own for a last dimension that is spread over all devices.
void place_signal(Random& random, ArrayType& type) {
  if (!random.percent(35)) return;
  for (int dim = 0; dim + 1 < type.rank(); ++dim) {
    type.shape[dim] = random.between(1, 3);
    type.spec.dims[dim].clear();
  }
  type.spec.dims.back().clear();
  for (const MeshAxis& axis : type.mesh.axes()) {
    if (axis.type != AxisType::Manual) type.spec.dims.back().push_back(axis.name);
  }
  type.shape.back() = shard_count(type, type.rank() - 1) * random.between(1, 4);
}

// Of the last `count` dimensions. Half a spectrum comes of an even length or of the next odd one.
Dims lengths_of(const Dims& shape, int64_t count, const std::string& type, bool odd) {
  Dims lengths(shape.end() - count, shape.end());
  if (type == "IRFFT") lengths.back() = 2 * (shape.back() - 1) + (odd || shape.back() == 1 ? 1 : 0);
  return lengths;
}

void draw_fft(Draft& draft) {
  Random& random = draft.random;
  const ArrayType* latest = draft.latest();
  const bool goes_on = latest != nullptr && can_transform(latest->dtype) &&
                       (draft.style.chain || random.percent(70));
  const DType dtype =
      goes_on
          ? latest->dtype
          : random.pick({DType::C64, DType::C64, DType::C128, DType::C128, DType::F32, DType::F64});
  const ArrayType& x = draft.add_subject({.min_rank = goes_on ? 1 : random.pick({1, 2, 3}),
                                          .filled = true,
                                          .only = dtype,
                                          .place = place_signal});
  const std::string type =
      is_complex(dtype) ? random.pick({"FFT", "FFT", "IFFT", "IRFFT"}) : "RFFT";
  const int count = std::min(random.pick({1, 1, 1, 2, kMaxTransformed}), x.rank());
  draft.op.params.set("fft_type", type)
      .set("fft_lengths", lengths_of(x.shape, count, type, random.percent(35)));
}

int64_t transformed_count(const Op& op) { return std::ssize(op.params.get<Dims>("fft_lengths")); }

void describe_fft(const Site& site, Traits& traits) {
  const auto& type = site.params().get<std::string>("fft_type");
  const int64_t count = transformed_count(*site.op);
  traits.add("inverse", type.starts_with('I'));
  traits.add("real", type.ends_with("RFFT"));
  traits.add("several-dims", count > 1);
  for (int64_t dim = site.in().rank() - count; dim < site.in().rank(); ++dim)
    traits.add("along", true, site.sharded(dim));
}

void refit_fft(Op& op, const Refit& refit) {
  const Shaped& x = refit.operands[0];
  const int64_t count = std::min<int64_t>(transformed_count(op), x.rank());
  if (count == 0) return;
  const bool odd = op.params.get<Dims>("fft_lengths").back() % 2 == 1;
  op.params.set("fft_lengths",
                lengths_of(x.shape, count, op.params.get<std::string>("fft_type"), odd));
}

std::vector<Op> over_fewer_dims(const Site& site) {
  const Dims& lengths = site.params().get<Dims>("fft_lengths");
  std::vector<Op> ops(1, *site.op);
  ops[0].params.set("fft_lengths", Dims{lengths.back()});
  return ops;
}

Growth fft_growth(const Site& site) {
  return {.terms = static_cast<double>(element_count(site.params().get<Dims>("fft_lengths")))};
}

const OpGenerators::Add kFft({"fft"}, {.draw = draw_fft,
                                       .weight = 1,
                                       .pinned = true,
                                       .growth = fft_growth,
                                       .traits = {"inverse", "real", "several-dims"},
                                       .dim_traits = {"along"},
                                       .describe = describe_fft,
                                       .tunable = {"fft_type"},
                                       .refit = refit_fft,
                                       .simpler = over_fewer_dims});

}  // namespace
}  // namespace shardcheck::gen
