#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kOneRun("reshape.C1");
const Rule kAxesDivide("reshape.C2");
const Rule kMajorFirst("reshape.C3");
const Rule kKeepsSumAxes("reshape.C4");
const Rule kUnchanged("reshape.R1");
const Rule kOnes("reshape.R2");
const Rule kSplit("reshape.R3");
const Rule kMerge("reshape.R4");
const Rule kSumAxesPass("reshape.R5");

// The dimensions [first, first + length) of a finer shape make up dimension `first` of a coarser.
//   [8,6,5] and [8,2,3,1,5]: first 1, length 3
struct Run {
  size_t first = 0;
  size_t length = 0;
};

// How many dimensions of `fine`, from `first` on, multiply to coarse[first]; 0 if none do. Ones
// that follow join the run, unless the next coarse dimension is a 1 too.
size_t run_length(std::span<const int64_t> coarse, std::span<const int64_t> fine, size_t first) {
  size_t end = first;
  int64_t rest = coarse[first];
  while (rest != 1 || end == first) {
    if (end == fine.size() || rest == 0 || fine[end] == 0 || rest % fine[end] != 0) return 0;
    rest /= fine[end++];
  }
  const bool one_follows = first + 1 < coarse.size() && coarse[first + 1] == 1;
  while (!one_follows && end < fine.size() && fine[end] == 1) ++end;
  return end - first;
}

// The one run in which the shapes differ, if there is one.
std::optional<Run> find_run(std::span<const int64_t> coarse, std::span<const int64_t> fine) {
  if (fine.size() <= coarse.size()) return std::nullopt;
  while (!coarse.empty() && coarse.back() == 1 && fine.back() == 1) {
    coarse = coarse.first(coarse.size() - 1);
    fine = fine.first(fine.size() - 1);
  }
  const size_t first =
      std::mismatch(coarse.begin(), coarse.end(), fine.begin()).first - coarse.begin();
  if (first == coarse.size()) return std::nullopt;
  const size_t length = run_length(coarse, fine, first);
  const bool rest_agrees = std::equal(coarse.begin() + first + 1, coarse.end(),
                                      fine.begin() + first + length, fine.end());
  if (length == 0 || !rest_agrees) return std::nullopt;
  return Run{first, length};
}

Dims without_ones(Dims shape) {
  std::erase(shape, 1);
  return shape;
}

void move_past_ones(OpSite& site) {
  const ArrayType& x = site.operand();
  ArrayType& result = site.result();
  site.forward_sum_axes(kOnes, x);
  size_t source = 0;
  for (int dim = 0; dim < result.rank(); ++dim) {
    if (result.shape[dim] == 1) continue;
    while (x.shape[source] == 1) ++source;
    result.spec.dims[dim] = x.spec.dims[source++];
  }
}

// Deals `axes` to `count` dimensions of the result, filling each before the next.
//   x=2, y=2: (x,y) over [2,6] gives [2@x,6@y], and over [4,3] gives [4@(x,y),3]
void deal_axes(OpSite& site, const Axes& axes, size_t first, size_t count) {
  ArrayType& result = site.result();
  size_t dim = first;
  int64_t rest = result.shape[dim];
  for (const std::string& axis : axes) {
    while (rest == 1 && dim + 1 < first + count) rest = result.shape[++dim];
    const int64_t size = site.mesh.axis(axis).size;
    if (!site.check.require(
            kAxesDivide, rest > 1 && rest % size == 0,
            "reshaping {} to {} leaves {} of dimension {} for axis '{}' of size {}; "
            "give an out_sharding",
            site.operand(), result.shape, rest, dim, axis, size)) {
      return;
    }
    rest /= size;
    result.spec.dims[dim].push_back(axis);
  }
}

// Dimensions before the run keep their place, and those after it their distance from the end.
void copy_around(OpSite& site, size_t first, size_t operand_count) {
  const std::vector<Axes>& from = site.operand().spec.dims;
  std::vector<Axes>& to = site.result().spec.dims;
  std::copy_n(from.begin(), first, to.begin());
  std::copy_backward(from.begin() + first + operand_count, from.end(), to.end());
}

void split_dimension(OpSite& site, const Run& run) {
  site.forward_sum_axes(kSplit, site.operand());
  copy_around(site, run.first, 1);
  deal_axes(site, site.operand().spec.dims[run.first], run.first, run.length);
}

void merge_dimensions(OpSite& site, const Run& run) {
  const ArrayType& x = site.operand();
  site.forward_sum_axes(kMerge, x);
  copy_around(site, run.first, run.length);
  Axes merged;
  for (size_t dim = run.first; dim < run.first + run.length; ++dim) {
    const Axes& axes = x.spec.dims[dim];
    if (axes.empty()) continue;
    site.check.require(kMajorFirst, dim == run.first || !x.spec.dims[dim - 1].empty(),
                       "reshaping {} to {} merges the sharded dimension {} under an unsharded one; "
                       "give an out_sharding",
                       x, site.result().shape, dim);
    merged.append_range(axes);
  }
  deal_axes(site, merged, run.first, 1);
}

void check_sum_axes_kept(OpSite& site) {
  const PartitionSpec& from = site.operand().spec;
  const PartitionSpec& to = *site.out_sharding;
  if (!has_sum_axes(from) && !has_sum_axes(to)) return;
  const bool kept = same_axes(from.unreduced, to.unreduced) && same_axes(from.reduced, to.reduced);
  site.check.require(kKeepsSumAxes, kept,
                     "{} must have the unreduced and reduced axes of {}; change them with reshard",
                     to, site.operand());
}

void type_reshape(OpSite& site) {
  if (site.take_out_sharding()) return check_sum_axes_kept(site);
  const ArrayType& x = site.operand();
  const Dims& shape = site.result().shape;
  if (shape == x.shape) return site.forward(kUnchanged, x);

  const bool sharded = shards_a_dimension(x.spec);
  const bool moves_ones = sharded && without_ones(x.shape) == without_ones(shape);
  if (has_sum_axes(x.spec) && (moves_ones || shape.size() < x.shape.size())) {
    site.check.cite(kSumAxesPass);
  }
  if (!sharded) return site.forward_sum_axes(kUnchanged, x);
  if (moves_ones) return move_past_ones(site);

  const std::optional<Run> split = find_run(x.shape, shape);
  const std::optional<Run> merge = find_run(shape, x.shape);
  site.check.require(kOneRun, split || merge,
                     "reshaping {} to {} neither splits one dimension nor merges one run of them; "
                     "give an out_sharding, or reshape in steps",
                     x, shape);
  if (split) split_dimension(site, *split);
  if (merge) merge_dimensions(site, *merge);
}

const OpRules::Add kReshapeOp({"reshape"}, {type_reshape, Takes::ReducedAndUnreduced});

}  // namespace
}  // namespace shardcheck::rules
