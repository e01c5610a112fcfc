// Ops that set their operands within a larger result.
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

Tiled fetch_embedded(const OpCall& call, const Value& x, const Value& result,
                     const Embedding& embedding) {
  const Box whole = whole_box(x.shape);
  const auto needed = [&](const Box& box) { return landing_in(box, whole, embedding); };
  return call.partitioner.fetch(x, result, needed, result.spec.unreduced);
}

std::vector<Value> pad(const OpCall& call) {
  const Value& x = call.in[0];
  const Axes kept = call.kept_unreduced(call.in);
  const Labelled operand{&x.spec, same_dims(x.rank())};
  Value result = call.plan_moved(call.type(), {&operand, 1}, kept);
  Embedding embedding;
  for (const Dims& entry : call.op.params.get<DimsList>("padding_config")) {
    embedding.push_back({entry[0], entry[2] + 1});
  }
  const Tiled fetched = fetch_embedded(call, x, result, embedding);
  const Tiled padding = call.partitioner.fetch(call.in[1], {.unreduced = kept});
  return call.finish({fetched, padding}, std::move(result), [embedding](const Local& local) {
    const View& out = local.out[0];
    View everywhere(local.in[1].elements, *out.box);
    everywhere.origin = 0;
    everywhere.strides.fill(0);
    local.copy(out, everywhere, *out.box);
    local.embed(out, local.in[0], embedding);
  });
}

std::vector<Value> concatenate(const OpCall& call) {
  const int64_t joined = call.op.params.get<int64_t>("dimension");
  std::vector<Labelled> operands;
  for (const Value& x : call.in) operands.push_back({&x.spec, same_dims(x.rank())});
  Value result = call.plan_moved(call.type(), operands, call.kept_unreduced(call.in));

  std::vector<Tiled> fetched;
  std::vector<Embedding> embeddings;
  Embedding embedding(result.rank());
  for (const Value& x : call.in) {
    fetched.push_back(fetch_embedded(call, x, result, embedding));
    embeddings.push_back(embedding);
    embedding[joined].low += x.shape[joined];
  }
  return call.finish(std::move(fetched), std::move(result), [embeddings](const Local& local) {
    for (size_t i = 0; i < local.in.size(); ++i)
      local.embed(local.out[0], local.in[i], embeddings[i]);
  });
}

const OpPartitions::Add kPad({"pad"}, {pad});
const OpPartitions::Add kConcatenate({"concatenate"}, {concatenate});

}  // namespace
}  // namespace shardcheck::partition
