# gather, scatter and scatter_add.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: gather.C1-rows-sharded
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]", i: "i32[2,1]"}
program:
  - {op: gather, in: [a, i], out: r, slice_sizes: [1, 2], mode: clip,
     dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}}
expect: {rejected: true, rule: gather.C1}
---
name: gather.C2-batch-differs
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,4]", i: "i32[2@y,1]"}
program:
  - {op: gather, in: [a, i], out: r, slice_sizes: [1, 1], mode: clip,
     dimension_numbers: {offset_dims: [], collapsed_slice_dims: [1], start_index_map: [1],
     operand_batching_dims: [0], start_indices_batching_dims: [0]}}
expect: {rejected: true, rule: gather.C2}
---
name: gather.C3-lookups-sharded
kind: program
mesh: x=2
inputs: {a: "f32[4,2]", i: "i32[2@x,1]"}
program:
  - {op: gather, in: [a, i], out: r, slice_sizes: [1, 2], mode: clip,
     dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}}
expect: {rejected: true, rule: gather.C3}
---
name: gather.C4-two-meshes
kind: program
mesh: x=2
inputs: {a: "f32[4,2]", i: "i32[2,1]"}
program:
  - {op: mesh_cast, in: [i], out: c, mesh: "x=2:auto", out_sharding: "P()"}
  - {op: gather, in: [a, c], out: r, slice_sizes: [1, 2], mode: clip,
     dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]},
     out_sharding: "P()"}
expect: {rejected: true, rule: gather.C4}
---
name: gather.R1-whole-rows
kind: program
mesh: x=2
inputs: {a: "f32[4,2@x]", i: "i32[2,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], i: [9, 1]}
program:
  - {op: gather, in: [a, i], out: r, slice_sizes: [1, 2], mode: clip,
     dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}}
expect:
  types: {r: "f32[2,2@x]"}
  values: {r: [7, 8, 3, 4]}
---
name: gather.R1-batch-from-either-side
kind: program
mesh: x=2
inputs: {a: "f32[2,4]", i: "i32[2@x,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], i: [3, 0]}
program:
  - {op: gather, in: [a, i], out: r, slice_sizes: [1, 1], mode: clip,
     dimension_numbers: {offset_dims: [], collapsed_slice_dims: [1], start_index_map: [1],
     operand_batching_dims: [0], start_indices_batching_dims: [0]}}
expect:
  types: {r: "f32[2@x]"}
  values: {r: [4, 5]}
---
name: out_sharding.R1-sharded-table
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2]", i: "i32[2@y,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], i: [3, -1]}
program:
  - {op: gather, in: [a, i], out: r, slice_sizes: [1, 2], mode: clip,
     dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]},
     out_sharding: "P('y')"}
expect:
  types: {r: "f32[2@y,2]"}
  values: {r: [7, 8, 1, 2]}
---
name: scatter.C1-window-differs
kind: program
mesh: x=2
inputs: {a: "f32[4,2@x]", i: "i32[2,1]", u: "f32[2,2]"}
program:
  - {op: scatter_add, in: [a, i, u], out: r, mode: drop,
     dimension_numbers: {update_window_dims: [1], inserted_window_dims: [0],
     scatter_dims_to_operand_dims: [0]}}
expect: {rejected: true, rule: scatter.C1}
---
name: scatter.C2-batch-differs
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2,4]", i: "i32[2@x,1]", u: "f32[2@y]"}
program:
  - {op: scatter, in: [a, i, u], out: r, mode: clip, dimension_numbers: {update_window_dims: [],
     inserted_window_dims: [1], scatter_dims_to_operand_dims: [1], operand_batching_dims: [0],
     scatter_indices_batching_dims: [0]}}
expect: {rejected: true, rule: scatter.C2}
---
name: scatter.C3-updates-sharded
kind: program
mesh: x=2
inputs: {a: "f32[4,2]", i: "i32[2,1]", u: "f32[2@x,2]"}
program:
  - {op: scatter_add, in: [a, i, u], out: r, mode: drop,
     dimension_numbers: {update_window_dims: [1], inserted_window_dims: [0],
     scatter_dims_to_operand_dims: [0]}}
expect: {rejected: true, rule: scatter.C3}
---
name: scatter.C4-rows-sharded
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]", i: "i32[2,1]", u: "f32[2,2]"}
program:
  - {op: scatter_add, in: [a, i, u], out: r, mode: drop,
     dimension_numbers: {update_window_dims: [1], inserted_window_dims: [0],
     scatter_dims_to_operand_dims: [0]}}
expect: {rejected: true, rule: scatter.C4}
---
name: scatter.C5-two-meshes
kind: program
mesh: x=2
inputs: {a: "f32[4,2]", i: "i32[2,1]", u: "f32[2,2]"}
program:
  - {op: mesh_cast, in: [i], out: c, mesh: "x=2:auto", out_sharding: "P()"}
  - {op: scatter_add, in: [a, c, u], out: r, mode: drop,
     dimension_numbers: {update_window_dims: [1], inserted_window_dims: [0],
     scatter_dims_to_operand_dims: [0]}, out_sharding: "P()"}
expect: {rejected: true, rule: scatter.C5}
---
name: scatter.R1-whole-rows
kind: program
mesh: x=2
inputs: {a: "f32[4,2@x]", i: "i32[2,1]", u: "f32[2,2@x]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], i: [1, 4], u: [10, 20, 30, 40]}
program:
  - {op: scatter_add, in: [a, i, u], out: r, mode: drop,
     dimension_numbers: {update_window_dims: [1], inserted_window_dims: [0],
     scatter_dims_to_operand_dims: [0]}}
expect:
  types: {r: "f32[4,2@x]"}
  values: {r: [1, 2, 13, 24, 5, 6, 7, 8]}
---
name: scatter.R1-batch-from-the-updates
kind: program
mesh: x=2
inputs: {a: "f32[2,4]", i: "i32[2,1]", u: "f32[2@x]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], i: [0, 2], u: [10, 20]}
program:
  - {op: scatter, in: [a, i, u], out: r, mode: clip, dimension_numbers: {update_window_dims: [],
     inserted_window_dims: [1], scatter_dims_to_operand_dims: [1], operand_batching_dims: [0],
     scatter_indices_batching_dims: [0]}}
expect:
  types: {r: "f32[2@x,4]"}
  values: {r: [10, 2, 3, 4, 5, 6, 20, 8]}
---
name: out_sharding.R1-scatter-into-sharded-rows
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]", i: "i32[2,1]", u: "f32[2,2]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], i: [3, 3], u: [10, 20, 30, 40]}
program:
  - {op: scatter_add, in: [a, i, u], out: r, mode: drop,
     dimension_numbers: {update_window_dims: [1], inserted_window_dims: [0],
     scatter_dims_to_operand_dims: [0]}, out_sharding: "P('x')"}
expect:
  types: {r: "f32[4@x,2]"}
  values: {r: [1, 2, 3, 4, 5, 6, 47, 68]}
