#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "spec/case_file.h"
#include "spec/files.h"
#include "spec/ops/checks.h"

namespace shardcheck {
namespace {

// One op on the inputs a, b and c, as far as `types` go.
Shapes shapes_of(const std::vector<std::string>& types, const std::string& op) {
  std::string inputs;
  std::string names;
  for (size_t i = 0; i < types.size(); ++i) {
    inputs += fmt::format("{:c}: '{}', ", 'a' + i, types[i]);
    names += fmt::format("{:c}, ", 'a' + i);
  }
  const bool names_results = op.contains("out: [");
  const std::string text =
      fmt::format("{{kind: program, mesh: x=2, inputs: {{{}}}, program: [{{in: [{}], {}op: {}}}]}}",
                  inputs, names, names_results ? "" : "out: r, ", op);
  return case_shapes(parse_cases(text).at(0));
}

struct Example {
  std::vector<std::string> types;
  std::string op;
  std::string outcome;
};

TEST(Schemas, GiveTheRecordedShapes) {
  int compared = 0;
  for (const char* file : {"/recorded/rules.jsonl", "/recorded/values.jsonl"}) {
    for (const Case& c : read_case_file(data_path("conformance") + file)) {
      const Shapes shapes = case_shapes(c);
      for (const auto& [name, type] : c.expect.types) {
        EXPECT_EQ(shapes.at(name), (Shaped{type.dtype, type.shape})) << c.name;
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 2000);
}

TEST(Schemas, GiveShapesAtTheEdges) {
  const std::vector<Example> examples = {
      {{"f32[1,0]", "f32[3,1]"}, "lt", "bool[3,0]"},
      {{"f32[2,5]"}, "top_k, k: 0, out: [v, r]", "i32[2,0]"},
      {{}, "full, shape: [2], dtype: u8, fill_value: 255", "u8[2]"},
      {{"f32[0]", "f32[]"}, "pad, padding_config: [[2, -1, 5]]", "f32[1]"},
      {{"f32[2]"},
       "reduce_window, reducer: max, window_dimensions: [3], window_strides: [1], padding: VALID",
       "f32[0]"},
      {{"f32[3]", "f32[5]"},
       "select_and_scatter_add, select: ge, window_dimensions: [2], window_strides: [2], padding: "
       "SAME",
       "f32[5]"},
  };
  for (const Example& example : examples) {
    EXPECT_EQ(schema::shaped_text(shapes_of(example.types, example.op).at("r")), example.outcome);
  }
}

void expect_refused(const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    EXPECT_THAT([&] { shapes_of(example.types, example.op); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(example.outcome)))
        << example.op;
  }
}

TEST(Schemas, RefuseWrongDtypes) {
  expect_refused({
      {{"f32[2]", "i32[2]"}, "add", "differ in dtype"},
      {{"bool[2]", "bool[2]"}, "add", "is bool"},
      {{"u8[2]"}, "abs", "is u8"},
      {{"c64[2]", "c64[2]"}, "lt", "is c64"},
      {{"bool[]", "f32[2]", "i32[2]"}, "select_n", "differ in dtype"},
      {{"f32[]", "f32[2]", "f32[2]"}, "select_n", "selector"},
      {{"f32[2]", "f32[]"}, "dynamic_slice, slice_sizes: [1]", "must be an integer"},
      {{"f32[129]"}, "argmax, axis: 0, index_dtype: i8", "cannot hold the indices"},
      {{}, "full, shape: [], dtype: i8, fill_value: 128", "out of range"},
      {{}, "full, shape: [], dtype: i32, fill_value: 0.5", "not whole"},
  });
}

TEST(Schemas, RefuseWrongShapes) {
  expect_refused({
      {{"f32[2]", "f32[3]"}, "add", "do not broadcast"},
      {{"f32[2]", "f32[1,2]"}, "add", "do not broadcast"},
      {{"f32[1]", "f32[2]", "f32[]"}, "clamp", "lower bound"},
      {{"f32[2]"}, "broadcast_in_dim, shape: [3], broadcast_dimensions: [0]", "equal or 1"},
      {{"f32[2]"}, "reshape, new_sizes: [3]", "holds 3 elements"},
      {{"f32[2,2]"}, "transpose, permutation: [0, 0]", "named twice"},
      {{"f32[2,2]"}, "transpose, permutation: [0]", "needs 2"},
      {{"f32[2]"}, "squeeze, dimensions: [0]", "not of size 1"},
      {{"f32[2]"}, "rev, dimensions: [-1]", "dimension -1"},
      {{"f32[2]"}, "slice, start_indices: [0], limit_indices: [3]", "does not fit"},
      {{"f32[2]"}, "slice, start_indices: [2], limit_indices: [1]", "is past"},
      {{"f32[2]"}, "slice, start_indices: [0], limit_indices: [1], strides: [0]", "least allowed"},
      {{"f32[2]", "f32[]"}, "pad, padding_config: [[-2, -1, 0]]", "removes more"},
      {{"f32[2]", "f32[]"}, "pad, padding_config: [[0, 0]]", "needs 3"},
      {{"f32[2,2]", "f32[2,3]"}, "concatenate, dimension: 0", "only in dimension 0"},
      {{"f32[2]"}, "split, sizes: [3], axis: 0", "must add up"},
      {{"f32[2]", "f32[3]", "i32[]"}, "dynamic_update_slice", "does not fit"},
      {{"f32[2]", "f32[1]"}, "dynamic_update_slice", "start indices"},
      {{"f32[0]"}, "argmax, axis: 0, index_dtype: i32", "is empty"},
      {{"f32[2]"}, "sort, dimension: 0, is_stable: true, num_keys: 2", "num_keys"},
      {{"f32[2]"}, "top_k, k: 3, out: [v, r]", "k is 3"},
      {{"f32[2]", "f32[3]"}, "dot_general, dimension_numbers: [[[0], [0]], [[], []]]", "sizes"},
      {{"f32[2]", "f32[2]"}, "dot_general, dimension_numbers: [[[0], [0]], [[0], [0]]]", "twice"},
  });
}

TEST(Schemas, RefuseWrongWindows) {
  const std::string conv = "conv_general_dilated, window_strides: [1], padding: SAME, ";
  const std::string nwc = conv + "dimension_numbers: [NWC, WIO, NWC]";
  const std::string select =
      "select_and_scatter_add, select: ge, window_dimensions: [2], window_strides: [2], ";
  expect_refused({
      {{"f32[1,4,2]", "f32[2,1,1]"}, nwc, "input features"},
      {{"f32[1,4,2]", "f32[2,1,3]"}, nwc + ", feature_group_count: 2", "do not divide"},
      {{"f32[1,4,1]", "f32[2,1,1]"}, nwc + ", batch_group_count: 0", "least allowed"},
      {{"f32[1,4,1]", "f32[2,1,1]"}, nwc + ", lhs_dilation: [2]", "written out"},
      {{"f32[1,4,1]", "f32[0,1,1]"}, nwc, "kernel"},
      {{"f32[1,4,1]", "f32[2,1,1]"}, conv + "dimension_numbers: [NHC, WIO, NWC]", "one 'W'"},
      {{"f32[1,4,1]", "f32[2,1,1]"}, conv + "dimension_numbers: [NWC, NIO, NWC]", "not 'N'"},
      {{"f32[3]", "f32[4]"}, select + "padding: VALID", "each window"},
      {{"f32[1]", "f32[4]"}, select + "padding: [[-1, 0]]", "least allowed"},
  });
}

TEST(Schemas, RefuseWrongIndexDimensions) {
  const auto gather = [](std::string_view sizes, std::string_view offset,
                         std::string_view collapsed) {
    return fmt::format(
        "gather, mode: clip, slice_sizes: {}, dimension_numbers: {{offset_dims: {}, "
        "collapsed_slice_dims: {}, start_index_map: [0]}}",
        sizes, offset, collapsed);
  };
  const std::string scatter =
      "scatter, mode: drop, dimension_numbers: {update_window_dims: [1], inserted_window_dims: [], "
      "scatter_dims_to_operand_dims: [0]}";
  expect_refused({
      {{"f32[4]", "i32[3,1]"}, gather("[2]", "[]", "[0]"), "must be 1"},
      {{"f32[4]", "i32[3,1]"}, gather("[5]", "[1]", "[]"), "does not fit"},
      {{"f32[4]", "i32[3,1]"}, gather("[1]", "[2]", "[]"), "offset_dims names dimension 2"},
      {{"f32[4]", "i32[3,1]"}, gather("[1]", "[1]", "[0]"), "offset_dims has 1"},
      {{"f32[4]", "i32[3,2]"}, gather("[1]", "[]", "[0]"), "start_index_map has 1"},
      {{"f32[4]", "i32[]"}, gather("[1]", "[]", "[0]"), "index vector"},
      {{"f32[4]", "i32[3,1]", "f32[2,2]"}, scatter, "one window for each"},
      {{"f32[4]", "i32[3,1]", "f32[3,5]"}, scatter, "does not fit"},
      {{"f32[4]", "i32[3,1]", "f32[3]"}, scatter, "rank 2"},
  });
}

TEST(Schemas, GiveShapesThroughBodies) {
  const std::string map = "shard_map, in_specs: [P('x')], out_specs: [P()], results: [n], body: ";
  const auto collective = [&](std::string_view op) {
    return fmt::format("{}[{{in: [a], out: n, axis_name: x, op: {}}}]", map, op);
  };
  const std::vector<Example> examples = {
      {{"f32[3,5]"},
       "vmap, body: [{op: reduce_sum, in: [a], out: n, axes: [0]}], results: [n]",
       "f32[3]"},
      {{"i8[2]", "f32[0,5]"},
       "scan, num_carry: 1, body: [], results: [a, a], out: [c, r]",
       "i8[0,2]"},
      {{"f32[4,6]"}, collective("all_gather, axis: 2"), "f32[2,6,2]"},
      {{"f32[4,6]"}, collective("psum_scatter, scatter_dimension: 1, tiled: true"), "f32[2,3]"},
      {{"f32[4,6]"}, collective("all_to_all, split_axis: 0, concat_axis: 1"), "f32[6,2]"},
      {{"c64[2,3]"}, "fft, fft_type: IRFFT, fft_lengths: [2, 5]", "f32[2,5]"},
  };
  for (const Example& example : examples) {
    EXPECT_EQ(schema::shaped_text(shapes_of(example.types, example.op).at("r")), example.outcome);
  }
}

TEST(Schemas, RefuseWrongBodies) {
  const std::string same = ", body: [], results: [a]";
  expect_refused({
      {{"i32[2]"}, "grad" + same, "real float"},
      {{"f32[2]"}, "grad, body: [], results: [a, a]", "needs 1"},
      {{"f32[2]"}, "vmap, body: [], results: []", "must return"},
      {{"f32[2]"}, "vmap, body: [], results: [n]", "unknown value"},
      {{"f32[2]"}, "vmap, body: [{op: neg, in: [a], out: a}], results: [a]", "defined twice"},
      {{"f32[]"}, "vmap" + same, "no dimension"},
      {{"f32[2]", "f32[3]"}, "vmap" + same, "agree in dimension 0"},
      {{"f32[2]"}, "scan, num_carry: 1" + same, "left to scan"},
      {{"f32[2]", "f32[3]"}, "scan, num_carry: 1, body: [], results: [b]", "its next value"},
      {{"f32[3]"}, "shard_map, in_specs: [P('x')], out_specs: [P()]" + same, "evenly"},
      {{"f32[2]"}, "shard_map, in_specs: [], out_specs: [P()]" + same, "in_specs has 0"},
      {{"f32[2]"}, "psum, axis_name: y", "no axis 'y'"},
      {{"f32[3]"}, "psum_scatter, axis_name: x, scatter_dimension: 0", "exactly"},
      {{"f32[2]"}, "ppermute, axis_name: x, perm: [[0, 2]]", "members are"},
      {{"f32[2]"}, "ppermute, axis_name: x, perm: [[0, 1], [1, 1]]", "repeats"},
      {{"f32[4]"}, "fft, fft_type: FFT, fft_lengths: [4]", "c64 or c128"},
      {{"c64[4]"}, "fft, fft_type: IRFFT, fft_lengths: [4]", "the shape [3]"},
  });
}

TEST(Schemas, RefuseWhatWouldOverflow) {
  const std::string big = "72057594037927936";  // 2^56
  expect_refused({
      {{"f32[1000]", "f32[]"}, "pad, padding_config: [[0, 0, " + big + "]]", "limit"},
      {{"f32[0]"}, "reshape, new_sizes: [0, " + big + ", " + big + "]", "limit"},
      {{"f32[" + big + "]", "f32[1]"}, "concatenate, dimension: 0", "limit"},
      {{"f32[" + big + ",1]", "f32[1,512]"}, "mul", "limit"},
      {{"f32[1000]"},
       "reduce_window, reducer: sum, window_dimensions: [1], window_strides: [1], padding: VALID, "
       "base_dilation: [" +
           big + "]",
       "limit"},
      {{"f32[1,1,1,1,1,1,1]", "f32[1,1,1,1,1,1,1]"},
       "dot_general, dimension_numbers: [[[], []], [[], []]]",
       "rank 14"},
  });
}

}  // namespace
}  // namespace shardcheck
