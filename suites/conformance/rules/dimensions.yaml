# Ops that make arrays, and that add, drop or reorder whole dimensions.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: creation.R1-replicated
kind: program
mesh: x=2
inputs: {}
program:
  - {op: iota, in: [], out: r, dtype: i32, size: 4}
expect:
  types: {r: "i32[4]"}
  values: {r: [0, 1, 2, 3]}
---
name: out_sharding.R1-sharded-iota
kind: program
mesh: x=2
inputs: {}
program:
  - {op: broadcasted_iota, in: [], out: r, dtype: i32, shape: [2, 4], dimension: 1,
     out_sharding: "P(None, 'x')"}
expect:
  types: {r: "i32[2,4@x]"}
  values: {r: [0, 1, 2, 3, 0, 1, 2, 3]}
---
name: out_sharding.R1-sharded-constant
kind: program
mesh: x=2
inputs: {}
program:
  - {op: full, in: [], out: r, shape: [4], dtype: f32, fill_value: 7, out_sharding: "P('x')"}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [7, 7, 7, 7]}
---
name: broadcast.R1-new-dimensions-are-unsharded
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: broadcast_in_dim, in: [a], out: r, shape: [4, 2], broadcast_dimensions: [0]}
expect:
  types: {r: "f32[4@x,2]"}
  values: {r: [1, 1, 2, 2, 3, 3, 4, 4]}
---
name: transpose.R1-axes-follow
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,4@y,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: transpose, in: [a], out: r, permutation: [1, 2, 0]}
expect:
  types: {r: "f32[4@y,1,2@x]"}
  values: {r: [1, 5, 2, 6, 3, 7, 4, 8]}
---
name: squeeze.R1-drops-an-axis-of-size-one
kind: program
mesh: x=2, y=1
inputs: {a: "f32[1@y,4@x]"}
program:
  - {op: squeeze, in: [a], out: r, dimensions: [0]}
expect:
  types: {r: "f32[4@x]"}
---
name: rev.R1-shards-swap
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: rev, in: [a], out: r, dimensions: [0]}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [4, 3, 2, 1]}
