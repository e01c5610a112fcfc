# dot_general.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: dot.C1-batch-differs
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,2]", b: "f32[2@y,2]"}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [1]], [[0], [0]]]}
expect: {rejected: true, rule: dot.C1}
---
name: dot.C1-batch-axes-in-another-order
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@(x,y),2]", b: "f32[4@(y,x),2]"}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [1]], [[0], [0]]]}
expect: {rejected: true, rule: dot.C1}
---
name: dot.C2-both-contractions-sharded
kind: program
mesh: x=2
inputs: {a: "f32[2,2@x]", b: "f32[2@x,2]"}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [0]], [[], []]]}
expect: {rejected: true, rule: dot.C2}
---
name: dot.C3-contractions-differ
kind: program
mesh: x=2
inputs: {a: "f32[2,2@x]", b: "f32[2,2]"}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [0]], [[], []]],
     out_sharding: "P(unreduced={'x'})"}
expect: {rejected: true, rule: dot.C3}
---
name: dot.C4-other-axis-unreduced
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2,2@x]", b: "f32[2@x,2]"}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [0]], [[], []]],
     out_sharding: "P(unreduced={'y'})"}
expect: {rejected: true, rule: dot.C4}
---
name: dot.C4-partial-products
kind: program
mesh: x=2
inputs: {a: "f32[2,2@x]", b: "f32[2@x,2]"}
values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8]}
program:
  - {op: dot_general, in: [a, b], out: s, dimension_numbers: [[[1], [0]], [[], []]],
     out_sharding: "P(unreduced={'x'})"}
  - {op: reshard, in: [s], out: r, out_sharding: "P()"}
expect:
  types: {s: "f32[2,2]{U:x}"}
  values: {r: [19, 22, 43, 50]}
---
name: dot.R1-free-dimensions
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,2]", b: "f32[2,2@y]"}
values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8]}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [0]], [[], []]]}
expect:
  types: {r: "f32[2@x,2@y]"}
  values: {r: [19, 22, 43, 50]}
---
name: dot.R1-batch-comes-from-the-left
kind: program
mesh: x=2
inputs: {a: "f32[2,2]", b: "f32[2@x,2]"}
values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8]}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [1]], [[0], [0]]]}
expect:
  types: {r: "f32[2]"}
  values: {r: [17, 53]}
---
name: out_sharding.R1-sharded-contraction
kind: program
mesh: x=2
inputs: {a: "f32[2,2@x]", b: "f32[2@x,2]"}
values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8]}
program:
  - {op: dot_general, in: [a, b], out: r, dimension_numbers: [[[1], [0]], [[], []]],
     out_sharding: "P('x')"}
expect:
  types: {r: "f32[2@x,2]"}
  values: {r: [19, 22, 43, 50]}
