# Arrays just large enough for the paths that generated cases never take: threads, blocks,
# streaming stores, and more data than a staging buffer holds.
---
name: large-sum-overflows-staging
kind: program
mesh: x=3
inputs: {a: "i64[3@x,200001]"}
program:
  - {op: reduce_sum, in: [a], out: r, axes: [0]}
---
name: large-pieces-with-long-runs
kind: program
mesh: x=2
inputs: {a: "i64[4@x,200002]"}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P(None, 'x')"}
---
name: large-gather-with-odd-runs
kind: program
mesh: x=7
inputs: {a: "i32[260,1799@x]"}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P()"}
---
name: large-columns-of-bytes
kind: program
mesh: x=4
inputs: {a: "u8[270004@x,4]"}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P(None, 'x')"}
---
name: large-product-of-several-blocks
kind: program
mesh: x=2
inputs: {a: "f32[520@x,260]", b: "f32[260,5]"}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [0]], [[], []]]}
