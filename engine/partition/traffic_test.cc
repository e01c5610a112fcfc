#include "engine/checked_case_test.h"

namespace shardcheck::partition {
namespace {

// Of a one-op program whose values are checked too.
int64_t received_bytes(std::string_view mesh, std::string_view inputs, std::string_view op) {
  const std::string yaml =
      fmt::format("{{kind: program, mesh: '{}', inputs: {{{}}}, program: [{{out: r, op: {}}}]}}",
                  mesh, inputs, op);
  SCOPED_TRACE(yaml);
  return checked_traffic(case_of(yaml)).received_bytes;
}

// The least that an all-reduce can move: a reduce-scatter, then an all-gather.
int64_t all_reduce_bytes(int64_t devices, int64_t bytes) { return 2 * (devices - 1) * bytes; }

constexpr std::string_view kConv =
    "conv_general_dilated, in: [a, w], window_strides: [1], padding: SAME, "
    "dimension_numbers: [NWC, WIO, NWC]";

TEST(Traffic, WindowsFetchOnlyHalos) {
  // Three inner edges, each crossed both ways by one row of 2 x 3 floats.
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[2,16@x,3]', w: 'f32[3,3,5]'", kConv), 6 * 24);
  // A halo of 3 reaches past the neighbouring shard of 2: devices lack 3, 5, 5 and 3 elements.
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[8@x]'",
                           "reduce_window, in: [a], reducer: max, window_dimensions: [7], "
                           "window_strides: [1], padding: SAME"),
            16 * 4);
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[16@x]'",
                           "reduce_window, in: [a], reducer: sum, window_dimensions: [2], "
                           "window_strides: [2], padding: VALID"),
            0);
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[16@x]', s: 'f32[8@x]'",
                           "select_and_scatter_add, in: [s, a], select: ge, "
                           "window_dimensions: [2], window_strides: [2], padding: VALID"),
            0);
}

TEST(Traffic, BatchDimensionsMoveNothing) {
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[4@x,6,3]', w: 'f32[3,3,5]'", kConv), 0);
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[4@x,2,3]', b: 'f32[4@x,3,5]'",
                           "dot_general, in: [a, b], dimension_numbers: [[[2], [1]], [[0], [0]]]"),
            0);
  for (const char* op :
       {"cumsum, in: [a], axis: 1", "reduce_max, in: [a], axes: [1]",
        "argmax, in: [a], axis: 1, index_dtype: i32", "rev, in: [a], dimensions: [1]",
        "sort, in: [a], dimension: 1, is_stable: true, num_keys: 1",
        "reshape, in: [a], new_sizes: [24]", "concatenate, in: [a, a], dimension: 1",
        "transpose, in: [a], permutation: [1, 0]", "mul, in: [a, a]"}) {
    EXPECT_EQ(received_bytes("x=4", "a: 'f32[4@x,6]'", op), 0);
    EXPECT_EQ(received_bytes("x=4:auto", "a: 'f32[4@x,6]'", op), 0);
  }
}

TEST(Traffic, DepthwiseConvolutionsStayOnTheirFeatures) {
  EXPECT_EQ(received_bytes("x=4:auto", "a: 'f32[2,6,8@x]', w: 'f32[3,1,16@x]'",
                           std::string(kConv) + ", feature_group_count: 8"),
            0);
}

TEST(Traffic, AShardedContractionCostsOneReduction) {
  const auto bytes_for = [](std::string_view out_sharding) {
    return received_bytes(
        "x=2", "a: 'f32[4,64@x]', b: 'f32[64@x,6]'",
        fmt::format("dot_general, in: [a, b], dimension_numbers: [[[1], [0]], [[], []]], "
                    "out_sharding: \"{}\"",
                    out_sharding));
  };
  EXPECT_EQ(bytes_for("P()"), all_reduce_bytes(2, 96));
  EXPECT_EQ(bytes_for("P('x')"), 96);
  EXPECT_EQ(bytes_for("P(unreduced={'x'})"), 0);
}

TEST(Traffic, ReductionsAndScansSendOneValueABlock) {
  const std::string_view input = "a: 'f32[64@x]'";
  EXPECT_EQ(received_bytes("x=2:auto", input, "reduce_sum, in: [a], axes: [0]"),
            all_reduce_bytes(2, 4));
  EXPECT_EQ(received_bytes("x=4:auto", input, "argmax, in: [a], axis: 0, index_dtype: i32"),
            4 * 3 * (4 + 8));
  EXPECT_EQ(received_bytes("x=4:auto", input, "cumsum, in: [a], axis: 0"), (1 + 2 + 3) * 4);
}

TEST(Traffic, IndexedOpsLeaveTheOperandInPlace) {
  EXPECT_EQ(
      received_bytes("x=2:auto", "a: 'f32[64@x,4]', i: 'i32[3,1]'",
                     "gather, in: [a, i], slice_sizes: [1, 4], mode: clip, dimension_numbers: "
                     "{offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}"),
      all_reduce_bytes(2, 48));
  EXPECT_EQ(received_bytes("x=4:auto", "a: 'f32[64@x]', u: 'f32[20]', i: 'i32[]'",
                           "dynamic_update_slice, in: [a, u, i]"),
            0);
}

TEST(Traffic, CastsAndNewPartialSumsMoveNothing) {
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[8@x]'",
                           R"y(mesh_cast, in: [a], mesh: "x=4:auto", out_sharding: "P()")y"),
            0);
  EXPECT_EQ(received_bytes("x=4", "a: 'f32[8@x]'",
                           R"y(reshard, in: [a], out_sharding: "P(unreduced={'x'})")y"),
            0);
}

// These are large enough for Eigen, and end in ragged blocks.
TEST(Traffic, LargeContractionsAreRightToo) {
  for (const char* dtype : {"f32", "f64", "bf16", "i32"}) {
    EXPECT_EQ(
        received_bytes("x=2", fmt::format("a: '{0}[2@x,260,9]', b: '{0}[2@x,17,9]'", dtype),
                       "dot_general, in: [a, b], dimension_numbers: [[[2], [2]], [[0], [0]]]"),
        0);
  }
  EXPECT_EQ(received_bytes("x=2", "a: 'f32[2@x,12,180]', w: 'f32[3,90,16]'",
                           std::string(kConv) + ", feature_group_count: 2"),
            0);
}

}  // namespace
}  // namespace shardcheck::partition
