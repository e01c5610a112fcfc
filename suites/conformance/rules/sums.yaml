# Unreduced values, which are partial sums, and reduced ones.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: unreduced.C1-not-linear
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}"}
program:
  - {op: abs, in: [a], out: r}
expect: {rejected: true, rule: unreduced.C1}
---
name: unreduced.C1-linear-but-not-taken
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}"}
program:
  - {op: neg, in: [a], out: r}
expect: {rejected: true, rule: unreduced.C1}
---
name: unreduced.C2-selector
kind: program
mesh: x=2
inputs: {w: "i32[]{U:x}", a: "f32[4]", b: "f32[4]"}
program:
  - {op: select_n, in: [w, a, b], out: r}
expect: {rejected: true, rule: unreduced.C2}
---
name: unreduced.C2-start-index
kind: program
mesh: x=2
inputs: {a: "f32[4]", u: "f32[2]", i: "i32[]{U:x}"}
program:
  - {op: dynamic_update_slice, in: [a, u, i], out: r}
expect: {rejected: true, rule: unreduced.C2}
---
name: unreduced.C2-start-of-a-slice
kind: program
mesh: x=2
inputs: {a: "f32[4]", i: "i32[]{U:x}"}
program:
  - {op: dynamic_slice, in: [a, i], out: r, slice_sizes: [2]}
expect: {rejected: true, rule: unreduced.C2}
---
name: unreduced.C3-unplaced-piece
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}", h: "f32[2]"}
unplaced: [h]
program:
  - {op: concatenate, in: [a, h], out: r, dimension: 0}
expect: {rejected: true, rule: unreduced.C3}
---
name: unreduced.R1-through-linear-ops
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@y,4]{U:x}"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: transpose, in: [a], out: t, permutation: [1, 0]}
  - {op: slice, in: [t], out: s, start_indices: [1, 0], limit_indices: [3, 2]}
  - {op: reshard, in: [s], out: r, out_sharding: "P()"}
expect:
  types: {s: "f32[2,2@y]{U:x}", r: "f32[2,2]"}
  values: {r: [2, 6, 3, 7]}
---
name: reduced.C1-not-taken
kind: program
mesh: x=2
inputs: {a: "f32[4]{R:x}"}
program:
  - {op: rev, in: [a], out: r, dimensions: [0]}
expect: {rejected: true, rule: reduced.C1}
---
name: reduced.R1-kept
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@y]{R:x}"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: neg, in: [a], out: r}
expect:
  types: {r: "f32[4@y]{R:x}"}
  values: {r: [-1, -2, -3, -4]}
---
name: reduced.C2-unreduced-scalar
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4]{R:x}", b: "f32[]{U:y}"}
program:
  - {op: add, in: [a, b], out: r}
expect: {rejected: true, rule: reduced.C2}
---
name: reduced.R2-scalar-beside-reduced
kind: program
mesh: x=2
inputs: {a: "f32[4]{R:x}", b: "f32[]"}
program:
  - {op: mul, in: [a, b], out: r}
expect:
  types: {r: "f32[4]{R:x}"}
