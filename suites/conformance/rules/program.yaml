# What holds for every op.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: program.C1-operands-on-two-meshes
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
program:
  - {op: mesh_cast, in: [a], out: b, mesh: "x=2:auto", out_sharding: "P()"}
  - {op: add, in: [a, b], out: r}
expect: {rejected: true, rule: program.C1}
---
name: program.R1-types-omit-auto-axes
kind: program
mesh: x=2, y=2:auto
inputs: {a: "f32[4@x,2@y]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: neg, in: [a], out: r}
expect:
  types: {r: "f32[4@x,2]"}
  values: {r: [-1, -2, -3, -4, -5, -6, -7, -8]}
---
name: program.R1-auto-axes-lift-the-op-rules
kind: program
mesh: x=2:auto
inputs: {a: "i32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: cumsum, in: [a], out: r, axis: 0, reverse: false}
expect:
  types: {r: "i32[4]"}
  values: {r: [1, 3, 6, 10]}
---
name: program.R2-unplaced-operand
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", h: "f32[4]"}
unplaced: [h]
values: {a: [1, 2, 3, 4], h: [10, 20, 30, 40]}
program:
  - {op: add, in: [a, h], out: r}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [11, 22, 33, 44]}
---
name: program.R3-result-stays-unplaced
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", h: "f32[2]"}
unplaced: [h]
values: {a: [1, 2, 3, 4], h: [5, 6]}
program:
  - {op: neg, in: [h], out: n}
  - {op: concatenate, in: [a, n], out: r, dimension: 0}
expect:
  types: {r: "f32[6@x]"}
  values: {r: [1, 2, 3, 4, -5, -6]}
---
name: out_sharding.C1-auto-axis
kind: program
mesh: x=2, y=2:auto
inputs: {a: "f32[4]"}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P('y')"}
expect: {rejected: true, rule: out_sharding.C1}
---
name: out_sharding.C2-surplus-none
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P('x', None)"}
expect: {rejected: true, rule: out_sharding.C2}
---
name: out_sharding.R1-trailing-none-may-be-left-out
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: broadcast_in_dim, in: [a], out: r, shape: [2, 4], broadcast_dimensions: [1],
     out_sharding: "P('x')"}
expect:
  types: {r: "f32[2@x,4]"}
  values: {r: [1, 2, 3, 4, 1, 2, 3, 4]}
