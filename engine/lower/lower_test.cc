#include "engine/lower/lower.h"

#include <gmock/gmock.h>

#include "engine/checked_case_test.h"
#include "engine/lower/backward.h"
#include "engine/lower/batching.h"
#include "spec/files.h"

namespace shardcheck::lower {
namespace {

using partition::case_of;
using partition::checked_traffic;
using testing::HasSubstr;
using testing::ThrowsMessage;

Case one_op(std::string_view mesh, std::string_view inputs, std::string_view op) {
  return case_of(
      fmt::format("{{kind: program, mesh: '{}', inputs: {{{}}}, program: [{{out: r, op: {}}}]}}",
                  mesh, inputs, op));
}

// The values are checked too.
int64_t received_bytes(std::string_view mesh, std::string_view inputs, std::string_view op) {
  SCOPED_TRACE(fmt::format("{} on {}", op, mesh));
  return checked_traffic(one_op(mesh, inputs, op)).received_bytes;
}

// Those of the ops that take operands and have no body, but lack an entry.
template <class Entry>
std::vector<std::string_view> ops_without() {
  std::vector<std::string_view> names = OpSchemas::names();
  std::erase_if(names, [](std::string_view name) {
    const OpSchema& schema = OpSchemas::get(name);
    return schema.has_body || schema.max_operands == 0 || Registry<Entry>::find(name) != nullptr;
  });
  return names;
}

TEST(Lower, OnlyCollectivesLackABatchedForm) {
  EXPECT_THAT(ops_without<OpBatcher>(),
              testing::ElementsAre("all_gather", "all_to_all", "ppermute", "psum", "psum_scatter"));
}

TEST(Lower, OnlyDiscreteOpsAndRewrittenCollectivesLackATranspose) {
  EXPECT_THAT(ops_without<OpTranspose>(), testing::ElementsAre("all_gather", "all_to_all", "argmax",
                                                               "eq", "lt", "psum", "psum_scatter"));
}

TEST(Lower, AShardedBatchMovesNothing) {
  const std::string conv =
      "conv_general_dilated, window_strides: [1], padding: SAME, dimension_numbers: [NWC, WIO, "
      "NWC]";
  const std::string dot = "dot_general, dimension_numbers: [[[2], [1]], [[], []]]";
  const std::vector<std::string> ops = {
      "mul, in: [a, s]",
      "pad, in: [a, s], padding_config: [[1, 0, 0], [0, -1, 1], [0, 0, 0]]",
      "reshape, in: [a], new_sizes: [8, 3]",
      "reduce_max, in: [a], axes: [0, 2]",
      "sort, in: [a], dimension: 1, is_stable: true, num_keys: 1",
      "dynamic_slice, in: [a, i, i, i], slice_sizes: [1, 2, 2]",
      "dynamic_slice, in: [w, i, i, i], slice_sizes: [1, 2, 2]",
      "dynamic_update_slice, in: [a, k, i, i, i]",
      "reshard, in: [a], out_sharding: 'P()'",
      "fft, in: [a], fft_type: RFFT, fft_lengths: [4, 3]",
      dot + ", in: [a, w]",
      dot + ", in: [w, k]",
      conv + ", in: [a, w]",
      conv + ", in: [a, k]",
      "grad, in: [w], results: [c], body: [{out: c, op: " + conv + ", in: [a, w]}]",
      "grad, in: [a], results: [c], body: [{out: c, op: " + conv + ", in: [a, k]}]",
      "scan, in: [a], num_carry: 0, results: [c], body: [{out: c, op: mul, in: [a, s]}]"};
  for (const std::string& op : ops) {
    for (const char* mesh : {"x=4", "x=4:auto"}) {
      EXPECT_EQ(
          received_bytes(mesh,
                         "a: 'f32[8@x,2,4,3]', k: 'f32[8@x,2,3,3]', s: 'f32[8@x]', "
                         "i: 'i32[8@x]', w: 'f32[2,3,3]'",
                         "vmap, in: [a, k, s, i], results: [b], body: [{out: b, op: " + op + "}]"),
          0);
    }
  }
}

TEST(Lower, CollectivesMoveTheLeast) {
  constexpr int64_t kShardBytes = 4 * 8 * 4;
  const std::vector<std::pair<std::string, int64_t>> collectives = {
      {"psum", 2 * 3 * kShardBytes},
      {"all_gather, axis: 1", 4 * 3 * kShardBytes},
      {"all_gather, axis: 0, tiled: true", 4 * 3 * kShardBytes},
      {"psum_scatter, scatter_dimension: 0", 3 * kShardBytes},
      {"psum_scatter, scatter_dimension: 1, tiled: true", 3 * kShardBytes},
      {"all_to_all, split_axis: 0, concat_axis: 1", 3 * kShardBytes},
      {"all_to_all, split_axis: 1, concat_axis: 1, tiled: true", 3 * kShardBytes},
      {"ppermute, perm: [[0, 1], [1, 2], [3, 3]]", 2 * kShardBytes}};
  for (const auto& [collective, bytes] : collectives) {
    for (const char* mesh : {"x=4, y=1", "x=2, y=2", "x=2:auto, y=2:auto"}) {
      const std::string op = fmt::format(
          R"y(shard_map, in: [a], in_specs: ["P(('x','y'))"], out_specs: ["P(('x','y'))"],
             results: [b], body: [{{in: [a], out: b, axis_name: [y, x], op: {}}}])y",
          collective);
      EXPECT_EQ(received_bytes(mesh, "a: 'f32[16@(x,y),8]'", op), bytes);
    }
  }
}

TEST(Lower, AnFftTradesItsShardedDimensionForAnother) {
  // An all-to-all there and one back, in which three quarters of the array move.
  EXPECT_EQ(received_bytes("x=4", "a: 'c64[8,60@x]'",
                           "fft, in: [a], fft_type: IFFT, fft_lengths: [8, 60]"),
            2 * 8 * 45 * 8);
}

TEST(Lower, TrainingStepsAreExactAndMoveTheLeast) {
  ByName<int64_t> bytes;
  for (const char* file : {"mlp", "embedding", "convolution"}) {
    for (Case& c : read_case_file(data_path("conformance") + "/training/" + file + ".yaml")) {
      SCOPED_TRACE(c.name);
      c = partition::with_values(std::move(c));
      for (const auto& [name, reference] : evaluate(c))
        EXPECT_TRUE(reference.bound.empty()) << name;
      bytes[c.name] = checked_traffic(c).received_bytes;
    }
  }
  // An all-reduce of the weights over 4 devices, or an all-gather and a reduce-scatter.
  for (const char* name : {"data-parallel-4", "data-parallel-deferred-sum", "data-parallel-manual",
                           "fully-sharded-4", "fully-sharded-manual"}) {
    EXPECT_EQ(bytes.at(name), 2 * 3 * 64 * 4) << name;
  }
  // An all-reduce of the output, and no weight moves.
  EXPECT_EQ(bytes.at("tensor-parallel-1x4"), 2 * 3 * 32 * 4);
}

TEST(Lower, AKernelsGradientLeavesTheImageWhereItIs) {
  // A halo of one element across each of 3 edges, both ways, and an all-reduce of 3 floats.
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[1,64@x,1]', w: 'f32[3,1,1]'",
                           "grad, in: [w], results: [b], body: [{op: conv_general_dilated, "
                           "in: [a, w], out: b, window_strides: [1], padding: SAME, "
                           "dimension_numbers: [NWC, WIO, NWC]}]"),
            (6 + 2 * 3 * 3) * 4);
}

// The elements that the lowered form of a case's first op writes.
int64_t written_elements(const Case& c) {
  const auto& body = c.as<ProgramCase>();
  const Lowered lowered = lower_op(body.program[0], body.program[0].in, type_case(c), body.mesh);
  int64_t written = 0;
  for (const Step* step : lowered.steps) {
    for (const Var x : step->out) written += element_count(lowered.trace.shape(x));
  }
  return written;
}

TEST(Lower, TheGradientOfAScanIsLinearInItsLength) {
  const auto written = [](int length) {
    const Case c = one_op("x=2", fmt::format("a: 'f32[{},2@x]'", length),
                          "grad, in: [a], results: [b], body: [{op: scan, in: [a], out: b, "
                          "num_carry: 0, results: [c], body: [{op: mul, in: [a, a], out: c}]}]");
    EXPECT_EQ(checked_traffic(c).received_bytes, 0);
    return written_elements(c);
  };
  EXPECT_EQ(written(40), 10 * written(4));
}

TEST(Lower, StatesItsLimits) {
  const Case deep = one_op("x=2", "a: 'f32[2@x,1,1,1,1,1,1,1,1,1,1,1]'",
                           R"y(shard_map, in: [a], in_specs: ["P('x')"], out_specs: ["P('x')"],
                              body: [], results: [a])y");
  EXPECT_THAT([&] { checked_traffic(deep); }, ThrowsMessage<CannotRun>(HasSubstr("rank 13")));
  const Case long_scan =
      one_op("x=1", "a: 'i8[200000]'", "scan, in: [a], num_carry: 0, body: [], results: [a]");
  EXPECT_THAT([&] { checked_traffic(long_scan); }, ThrowsMessage<CannotRun>(HasSubstr("unrolls")));
  const Case endless = one_op("x=1", "a: 'i8[1000000000000,0]'",
                              "scan, in: [a], num_carry: 0, body: [], results: [a]");
  EXPECT_THAT([&] { checked_traffic(endless); }, ThrowsMessage<CannotRun>(HasSubstr("unrolls")));
}

}  // namespace
}  // namespace shardcheck::lower
