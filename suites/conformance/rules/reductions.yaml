# Ops that combine or order the elements along dimensions.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: reduce.C1-axis-is-not-summed
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,4]"}
program:
  - {op: reduce_sum, in: [a], out: r, axes: [0], out_sharding: "P(unreduced={'y'})"}
expect: {rejected: true, rule: reduce.C1}
---
name: reduce.R1-sum-over-shards
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,4@y]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reduce_sum, in: [a], out: r, axes: [0]}
expect:
  types: {r: "f32[4@y]"}
  values: {r: [6, 8, 10, 12]}
---
name: reduce.R1-max-over-shards
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,4@y]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reduce_max, in: [a], out: r, axes: [1]}
expect:
  types: {r: "f32[2@x]"}
  values: {r: [4, 8]}
---
name: reduce.R1-first-maximum-wins
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 7, 7, 2]}
program:
  - {op: argmax, in: [a], out: r, axis: 0, index_dtype: i32}
expect:
  types: {r: "i32[]"}
  values: {r: [1]}
---
name: reduce.R2-leaves-partial-sums
kind: program
mesh: x=2
inputs: {a: "f32[2@x,4]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reduce_sum, in: [a], out: s, axes: [0], out_sharding: "P(unreduced={'x'})"}
  - {op: reshard, in: [s], out: r, out_sharding: "P('x')"}
expect:
  types: {s: "f32[4]{U:x}", r: "f32[4@x]"}
  values: {r: [6, 8, 10, 12]}
---
name: reduce.R2-keeps-partial-sums
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2,4]{U:x}"}
program:
  - {op: reduce_sum, in: [a], out: r, axes: [0], out_sharding: "P('y')"}
expect:
  types: {r: "f32[4@y]{U:x}"}
---
name: reduce.R2-keeps-reduced-axes
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2,4]{R:x}"}
program:
  - {op: reduce_sum, in: [a], out: r, axes: [0], out_sharding: "P('y')"}
expect:
  types: {r: "f32[4@y]{R:x}"}
---
name: cumulative.C1-sharded-axis
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
program:
  - {op: cumsum, in: [a], out: r, axis: 0, reverse: false}
expect: {rejected: true, rule: cumulative.C1}
---
name: cumulative.R1-other-dimension-sharded
kind: program
mesh: x=2
inputs: {a: "f32[2@x,2]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: cummax, in: [a], out: r, axis: 1, reverse: true}
expect:
  types: {r: "f32[2@x,2]"}
  values: {r: [2, 2, 4, 4]}
---
name: sort.C1-sharded-dimension
kind: program
mesh: x=2
inputs: {a: "f32[2,4@x]"}
program:
  - {op: sort, in: [a], out: r, dimension: 1, is_stable: true, num_keys: 1}
expect: {rejected: true, rule: sort.C1}
---
name: sort.C2-operands-differ
kind: program
mesh: x=2
inputs: {a: "f32[2@x,2]", b: "i32[2,2]"}
program:
  - {op: sort, in: [a, b], out: [r, s], dimension: 1, is_stable: true, num_keys: 1}
expect: {rejected: true, rule: sort.C2}
---
name: sort.C3-two-meshes
kind: program
mesh: x=2
inputs: {a: "f32[2,2]", b: "i32[2,2]"}
program:
  - {op: mesh_cast, in: [b], out: c, mesh: "x=2:auto", out_sharding: "P()"}
  - {op: sort, in: [a, c], out: [r, s], dimension: 1, is_stable: true, num_keys: 1}
expect: {rejected: true, rule: sort.C3}
---
name: sort.R1-keys-and-values
kind: program
mesh: x=2
inputs: {a: "f32[2@x,2]", b: "i32[2@x,2]"}
values: {a: [2, 1, 3, 4], b: [5, 6, 7, 8]}
program:
  - {op: sort, in: [a, b], out: [r, s], dimension: 1, is_stable: true, num_keys: 1}
expect:
  types: {r: "f32[2@x,2]", s: "i32[2@x,2]"}
  values: {r: [1, 2, 3, 4], s: [6, 5, 7, 8]}
---
name: top_k.C1-last-dimension-sharded
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
program:
  - {op: top_k, in: [a], out: [r, i], k: 2}
expect: {rejected: true, rule: top_k.C1}
---
name: top_k.R1-batch-sharded
kind: program
mesh: x=2
inputs: {a: "f32[2@x,3]"}
values: {a: [1, 3, 2, 5, 4, 5]}
program:
  - {op: top_k, in: [a], out: [r, i], k: 2}
expect:
  types: {r: "f32[2@x,2]", i: "i32[2@x,2]"}
  values: {r: [3, 2, 5, 5], i: [1, 2, 0, 2]}
