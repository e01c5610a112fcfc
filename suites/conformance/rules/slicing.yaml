# Ops that cut, extend or join arrays.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: slice.C1-uneven-slice
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
program:
  - {op: slice, in: [a], out: r, start_indices: [0], limit_indices: [3]}
expect: {rejected: true, rule: slice.C1}
---
name: slice.C1-uneven-split
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
program:
  - {op: split, in: [a], out: [r, s], sizes: [3, 5], axis: 0}
expect: {rejected: true, rule: slice.C1}
---
name: slice.R1-strided
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: slice, in: [a], out: r, start_indices: [3], limit_indices: [8], strides: [3]}
expect:
  types: {r: "f32[2@x]"}
  values: {r: [4, 7]}
---
name: slice.R1-split
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: split, in: [a], out: [r, s], sizes: [2, 6], axis: 0}
expect:
  types: {r: "f32[2@x]", s: "f32[6@x]"}
  values: {r: [1, 2], s: [3, 4, 5, 6, 7, 8]}
---
name: slice.R1-dynamic
kind: program
mesh: x=2
inputs: {a: "f32[8@x]", i: "i32[]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], i: [3]}
program:
  - {op: dynamic_slice, in: [a, i], out: r, slice_sizes: [4]}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [4, 5, 6, 7]}
---
name: pad.C1-uneven
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", v: "f32[]"}
program:
  - {op: pad, in: [a, v], out: r, padding_config: [[1, 0, 0]]}
expect: {rejected: true, rule: pad.C1}
---
name: pad.C2-partial-sums
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}", v: "f32[]"}
program:
  - {op: pad, in: [a, v], out: r, padding_config: [[1, 1, 0]]}
expect: {rejected: true, rule: pad.C2}
---
name: pad.R1-interior
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", v: "f32[]"}
values: {a: [1, 2, 3, 4], v: [9]}
program:
  - {op: pad, in: [a, v], out: r, padding_config: [[1, 0, 1]]}
expect:
  types: {r: "f32[8@x]"}
  values: {r: [9, 1, 9, 2, 9, 3, 9, 4]}
---
name: concatenate.C1-pieces-differ
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", b: "f32[2]"}
program:
  - {op: concatenate, in: [a, b], out: r, dimension: 0}
expect: {rejected: true, rule: concatenate.C1}
---
name: concatenate.R1-along-the-sharded-dimension
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", b: "f32[2@x]"}
values: {a: [1, 2, 3, 4], b: [5, 6]}
program:
  - {op: concatenate, in: [a, b], out: r, dimension: 0}
expect:
  types: {r: "f32[6@x]"}
  values: {r: [1, 2, 3, 4, 5, 6]}
---
name: update_slice.C1-update-differs
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", u: "f32[2]", i: "i32[]"}
program:
  - {op: dynamic_update_slice, in: [a, u, i], out: r}
expect: {rejected: true, rule: update_slice.C1}
---
name: update_slice.C2-update-unplaced
kind: program
mesh: x=2
inputs: {a: "f32[4]", u: "f32[2]", i: "i32[]"}
unplaced: [u]
program:
  - {op: dynamic_update_slice, in: [a, u, i], out: r}
expect: {rejected: true, rule: update_slice.C2}
---
name: update_slice.R1-across-shards
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", u: "f32[2@x]", i: "i32[]"}
values: {a: [1, 2, 3, 4], u: [8, 9], i: [1]}
program:
  - {op: dynamic_update_slice, in: [a, u, i], out: r}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [1, 8, 9, 4]}
