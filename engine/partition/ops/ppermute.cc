// The one collective that no plain op can stand for. By now its group is a dimension of the
// operand, with one index on each member.
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

std::vector<Value> ppermute(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value x = partitioner.summed(call.in[0]);
  const int64_t dim = call.op.params.get<int64_t>("dimension");
  std::vector<Range> sources(x.shape[dim]);
  for (const Dims& pair : call.op.params.get<DimsList>("perm")) {
    sources[pair[1]] = {pair[0], pair[0] + 1};
  }
  const auto needed = [&](Box box) {
    SHARDCHECK_ASSERT(box[dim].size() == 1);
    box[dim] = sources[box[dim].begin];
    return box;
  };
  const Tiled received = partitioner.fetch_exactly(x, partitioner.needs(x, x, needed), {});
  return call.finish({received}, x, [dim](const Local& local) {
    const View& row = local.in[0];
    if (row.size(dim) == 0) return local.fill(local.out[0], 0);
    local.copy(local.out[0], View(row.elements, *local.out[0].box), *local.out[0].box);
  });
}

const OpPartitions::Add kPpermute({"ppermute"}, {ppermute});

}  // namespace
}  // namespace shardcheck::partition
