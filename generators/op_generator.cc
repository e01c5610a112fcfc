#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

size_t position_of(const std::vector<std::string_view>& declared, std::string_view trait) {
  const auto found = std::find(declared.begin(), declared.end(), trait);
  SHARDCHECK_ASSERT(found != declared.end());
  return found - declared.begin();
}

template <class List>
void erase_entry_of(Op& op, std::string_view param, int64_t dim) {
  const List* found = op.params.find<List>(param);
  if (found == nullptr) return;
  List list = *found;
  list.erase(list.begin() + dim);
  op.params.set(param, std::move(list));
}

}  // namespace

Traits::Traits(const Site& site) : generator_(*site.generator) {
  if (generator_.describe != nullptr) generator_.describe(site, *this);
}

void Traits::add(std::string_view trait, bool holds) {
  if (holds) bits_ |= uint64_t{1} << position_of(generator_.traits, trait);
}

void Traits::add(std::string_view trait, bool holds, bool sharded) {
  if (!holds) return;
  const size_t bit = generator_.traits.size() + position_of(generator_.dim_traits, trait);
  bits_ |= uint64_t{1} << bit;
  if (sharded) bits_ |= uint64_t{1} << (bit + generator_.dim_traits.size());
}

size_t trait_count(const OpGenerator& generator) {
  return generator.traits.size() + 2 * generator.dim_traits.size();
}

std::string trait_feature(std::string_view op, const OpGenerator& generator, size_t trait) {
  std::string feature(op);
  feature += ':';
  if (trait < generator.traits.size()) return feature.append(generator.traits[trait]);
  trait -= generator.traits.size();
  if (trait >= generator.dim_traits.size()) feature += "sharded+";
  return feature.append(generator.dim_traits[trait % generator.dim_traits.size()]);
}

void link_by_position(const Site& site, Links& links) {
  for (const Value* operand : site.operands) links.join_all(*operand, site.out());
  for (const Value* result : site.results) links.join_all(*result, site.out());
}

void link_remaining(const Site& site, const Dims& removed, Links& links) {
  for (int dim = 0, kept = 0; dim < site.in().rank(); ++dim) {
    if (!contains(removed, dim)) links.join(site.in(), dim, site.out(), kept++);
  }
}

int64_t rescaled(int64_t extent, int64_t old_size, int64_t new_size) {
  if (extent >= old_size) return extent - old_size + new_size;
  const __int128_t scaled = static_cast<__int128_t>(extent) * new_size;
  if (scaled % old_size == 0) return static_cast<int64_t>(scaled / old_size);
  return std::min(extent, std::max<int64_t>(new_size - 1, 1));
}

void rescale_entries(Op& op, std::string_view param, const Refit& refit) {
  Dims entries = op.params.get<Dims>(param);
  for (size_t dim = 0; dim < entries.size(); ++dim) {
    const int64_t old_size = refit.before[0].shape[dim];
    const int64_t new_size = refit.operands[0].shape[dim];
    if (old_size != new_size) entries[dim] = rescaled(entries[dim], old_size, new_size);
  }
  op.params.set(param, std::move(entries));
}

void erase_entry(Op& op, std::string_view param, int64_t dim) {
  if (dim == DroppedDims::kNone) return;
  erase_entry_of<Dims>(op, param, dim);
  erase_entry_of<DimsList>(op, param, dim);
}

void erase_dim(Dims& dims, int64_t dim) {
  if (dim == DroppedDims::kNone) return;
  std::erase(dims, dim);
  for (int64_t& other : dims) other -= other > dim ? 1 : 0;
}

void erase_dim(Op& op, std::string_view param, int64_t dim) {
  if (const auto* one = op.params.find<int64_t>(param)) {
    if (dim != DroppedDims::kNone && *one > dim) op.params.set(param, *one - 1);
    return;
  }
  Dims dims = op.params.get<Dims>(param);
  erase_dim(dims, dim);
  op.params.set(param, std::move(dims));
}

int64_t draw_extent(Draft& draft, int64_t size, int64_t step) {
  if (size < step || (draft.style.empty_arrays && draft.random.percent(25))) return 0;
  return step * draft.random.between(1, size / step);
}

int64_t draw_whole_dim(Draft& draft, const ArrayType& x) {
  const int64_t first = draft.random.below(x.rank());
  for (int offset = 0; offset < x.rank() && !draft.style.careless; ++offset) {
    const int64_t dim = (first + offset) % x.rank();
    if (x.spec.dims[dim].empty()) return dim;
  }
  return first;
}

DType draw_index_dtype(Random& random) {
  if (random.percent(75)) return DType::I32;
  return random.pick({DType::I64, DType::I64, DType::I64, DType::U32, DType::I16});
}

int64_t draw_start(Random& random, int64_t last, DType dtype, bool may_be_negative) {
  const int64_t largest = INT64_MAX >> (64 - 8 * byte_width(dtype));
  last = std::clamp<int64_t>(last, 0, largest - 4);
  if (random.percent(70)) return random.between(0, last);
  if (may_be_negative && is_signed(dtype) && random.percent(40)) return -random.between(1, 3);
  if (random.percent(85)) return last + random.between(1, 3);
  // Cut to 32 bits, this one would look like a start that fits.
  if (byte_width(dtype) == 8) return (int64_t{1} << 32) + random.between(0, last);
  return largest;
}

}  // namespace shardcheck::gen
