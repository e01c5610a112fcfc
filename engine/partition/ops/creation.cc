#include "engine/kernels/copy_kernel.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

std::vector<Value> create(const OpCall& call, Schedule::Work work) {
  return call.finish({}, call.plan_moved(call.type(), {}, {}), std::move(work));
}

std::vector<Value> iota(const OpCall& call) {
  return create(call, [along = call.op.params.get_or<int64_t>("dimension", 0)](const Local& local) {
    const View& out = local.out[0];
    Loops<1> value({out.begin(along)});
    for (int dim = 0; dim < out.rank(); ++dim) value.add(out.size(dim), {dim == along ? 1 : 0});
    local.launch(kernels::IotaKernel{out.elements, value}, value.total());
  });
}

std::vector<Value> full(const OpCall& call) {
  return create(call, [value = call.op.params.get<double>("fill_value")](const Local& local) {
    local.fill(local.out[0], value);
  });
}

const OpPartitions::Add kIota({"iota", "broadcasted_iota"}, {iota});
const OpPartitions::Add kFull({"full"}, {full});

}  // namespace
}  // namespace shardcheck::partition
