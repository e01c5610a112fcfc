#include "engine/rules/axes.h"
#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

constexpr int64_t kNone = DroppedDims::kNone;

// Sets axis_name, and gives the size of the group.
int64_t draw_group(Draft& draft) {
  Random& random = draft.random;
  Axes axes = draft.nesting.mapped;
  random.shuffle(axes);
  axes.resize(random.percent(65) ? 1 : random.between(1, std::ssize(axes)));
  if (draft.style.careless && random.percent(40))
    axes = {random.pick(draft.program().mesh.axes()).name};
  draft.op.params.set("axis_name", axes);
  return shard_count(draft.program().mesh, axes);
}

bool draw_tiled(Draft& draft, const ArrayType& x, bool may_be_untiled) {
  const bool allowed = draft.style.careless || !rules::shards_a_dimension(x.spec);
  const bool tiled = !(may_be_untiled && allowed && draft.random.percent(45));
  if (tiled) draft.op.params.set("tiled", true);
  return tiled;
}

void draw_psum(Draft& draft) {
  draft.add_subject({DTypes::Numeric});
  draw_group(draft);
}

void draw_all_gather(Draft& draft) {
  const ArrayType& x = draft.add_subject({.max_rank = 4});
  draw_group(draft);
  const bool tiled = x.rank() > 0 && draw_tiled(draft, x, true);
  draft.op.params.set("axis", draft.random.below(x.rank() + (tiled ? 0 : 1)));
}

// Sets the dimension that is cut into a part for each member. An operand that has none gives way
// to a new one. Returns the rank.
int draw_cut(Draft& draft, DTypes dtypes, std::string_view param) {
  Random& random = draft.random;
  ArrayType x = draft.add_subject({dtypes, 1});
  const int64_t members = draw_group(draft);
  const auto divides = [&](int64_t dim) {
    return x.shape[dim] % (members * draft.step(x, dim)) == 0;
  };
  const Dims dims = random.permutation(x.rank());
  const auto found = std::find_if(dims.begin(), dims.end(), divides);
  const int64_t dim = found != dims.end() ? *found : dims[0];
  if (found == dims.end()) {
    x.shape[dim] = members * shard_count(x, dim) * random.between(1, 2);
    draft.op.in.clear();
    draft.add_operand_like(x);
  }
  draw_tiled(draft, x, x.shape[dim] == members);
  draft.op.params.set(param, dim);
  return x.rank();
}

void draw_psum_scatter(Draft& draft) { draw_cut(draft, DTypes::Numeric, "scatter_dimension"); }

void draw_all_to_all(Draft& draft) {
  const int rank = draw_cut(draft, DTypes::Any, "split_axis");
  draft.op.params.set("concat_axis", draft.random.below(rank));
}

void draw_ppermute(Draft& draft) {
  Random& random = draft.random;
  draft.add_subject();
  const int64_t members = draw_group(draft);
  const bool is_ring = random.percent(50);
  const Dims shuffled = is_ring ? Dims{} : random.permutation(members);
  DimsList perm;
  for (int64_t source = 0; source < members; ++source) {
    perm.push_back({source, is_ring ? (source + 1) % members : shuffled[source]});
  }
  if (members > 1 && random.percent(35)) perm.erase(perm.begin() + random.below(members));
  draft.op.params.set("perm", std::move(perm));
}

int64_t cut_dim(const Params& params) {
  return params.get_or("scatter_dimension", params.get_or("split_axis", kNone));
}
int64_t joined_dim(const Params& params) {
  return params.get_or("axis", params.get_or("concat_axis", kNone));
}

void link_collective(const Site& site, Links& links) {
  if (site.params().get_or("tiled", false)) return link_by_position(site, links);
  const Dims from = other_dims(site.in().rank(), {cut_dim(site.params())});
  const Dims to = other_dims(site.out().rank(), {joined_dim(site.params())});
  for (size_t i = 0; i < from.size(); ++i) links.join(site.in(), from[i], site.out(), to[i]);
}

Growth sum_growth(const Site& site) {
  return {.terms = static_cast<double>(
              shard_count(site.out().type->mesh, site.params().get<Axes>("axis_name")))};
}

void describe_collective(const Site& site, Traits& traits) {
  traits.add("several-axes", site.params().get<Axes>("axis_name").size() > 1);
}

void drop_collective_dim(Op& op, const DroppedDims& dropped) {
  for (const char* param : {"scatter_dimension", "split_axis"}) {
    if (op.params.find(param) != nullptr) erase_dim(op, param, dropped.operands[0]);
  }
  for (const char* param : {"axis", "concat_axis"}) {
    if (op.params.find(param) != nullptr) erase_dim(op, param, dropped.result);
  }
}

// A pair that suits any group, then one pair fewer.
std::vector<Op> with_fewer_pairs(const Site& site) {
  const DimsList* perm = site.params().find<DimsList>("perm");
  if (perm == nullptr) return {};
  std::vector<Op> ops(1, *site.op);
  ops[0].params.set("perm", DimsList{{0, 1}});
  for (size_t i = 0; i < perm->size() && perm->size() > 1; ++i) {
    DimsList fewer = *perm;
    fewer.erase(fewer.begin() + i);
    ops.emplace_back(*site.op).params.set("perm", std::move(fewer));
  }
  return ops;
}

OpGenerator collective(void (*draw)(Draft&), Growth (*growth)(const Site&), int weight) {
  return {.draw = draw,
          .weight = weight,
          .places = true,
          .collective = true,
          .fits = [](const Draft& draft) { return !draft.nesting.mapped.empty(); },
          .link = link_collective,
          .growth = growth,
          .traits = {"several-axes"},
          .describe = describe_collective,
          .tunable = {"axis", "scatter_dimension", "split_axis", "concat_axis"},
          .drop_dim = drop_collective_dim,
          .simpler = with_fewer_pairs};
}

const OpGenerators::Add kPsum({"psum"}, collective(draw_psum, sum_growth, 3));
const OpGenerators::Add kAllGather({"all_gather"}, collective(draw_all_gather, nullptr, 2));
const OpGenerators::Add kPsumScatter({"psum_scatter"},
                                     collective(draw_psum_scatter, sum_growth, 2));
const OpGenerators::Add kAllToAll({"all_to_all"}, collective(draw_all_to_all, nullptr, 2));
const OpGenerators::Add kPpermute({"ppermute"}, collective(draw_ppermute, nullptr, 2));

}  // namespace
}  // namespace shardcheck::gen
