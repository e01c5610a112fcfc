# reshard, mesh_cast and sharding_constraint.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: reshard.C1-other-axis-types
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
program:
  - {op: reshard, in: [a], out: r, mesh: "x=2:auto", out_sharding: "P()"}
expect: {rejected: true, rule: reshard.C1}
---
name: reshard.C1-other-mesh-shape
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x]"}
program:
  - {op: reshard, in: [a], out: r, mesh: "x=4", out_sharding: "P('x')"}
expect: {rejected: true, rule: reshard.C1}
---
name: reshard.R1-axes-trade-places
kind: program
mesh: x=2, y=2
devices: [3, 1, 0, 2]
inputs: {a: "f32[2@x,4@y]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P(None, ('y','x'))"}
expect:
  types: {r: "f32[2,4@(y,x)]"}
  values: {r: [1, 2, 3, 4, 5, 6, 7, 8]}
---
name: reshard.R1-on-the-mesh-of-a-cast
kind: program
mesh: x=2:auto
inputs: {a: "f32[4@x]"}
program:
  - {op: mesh_cast, in: [a], out: b, mesh: "x=2", out_sharding: "P()"}
  - {op: reshard, in: [b], out: r, out_sharding: "P('x')"}
expect:
  types: {b: "f32[4]", r: "f32[4@x]"}
---
name: reshard.R2-unplaced-operand
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
unplaced: [a]
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P('x')"}
expect:
  types: {r: "f32[4@x]"}
---
name: reshard.R3-completes-some-sums
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4]{U:(x,y)}"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: reshard, in: [a], out: s, out_sharding: "P('x', unreduced={'y'})"}
  - {op: reshard, in: [s], out: r, out_sharding: "P()"}
expect:
  types: {s: "f32[4@x]{U:y}"}
  values: {r: [1, 2, 3, 4]}
---
name: reshard.R3-makes-partial-sums
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: reshard, in: [a], out: s, out_sharding: "P(unreduced={'x'})"}
  - {op: reshard, in: [s], out: r, out_sharding: "P()"}
expect:
  types: {s: "f32[4]{U:x}"}
  values: {r: [1, 2, 3, 4]}
---
name: mesh_cast.C1-other-order
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "y=2:auto, x=2", out_sharding: "P()"}
expect: {rejected: true, rule: mesh_cast.C1}
---
name: mesh_cast.C2-nothing-changes
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2", out_sharding: "P('x')"}
expect: {rejected: true, rule: mesh_cast.C2}
---
name: mesh_cast.C3-gathers-an-explicit-axis
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2, y=2:auto", out_sharding: "P()"}
expect: {rejected: true, rule: mesh_cast.C3}
---
name: mesh_cast.C3-gains-an-explicit-axis
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2, y=2:auto", out_sharding: "P('x')"}
expect: {rejected: true, rule: mesh_cast.C3}
---
name: mesh_cast.C3-loses-only-some-axes
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@(x,y)]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2, y=2:auto", out_sharding: "P('x')"}
expect: {rejected: true, rule: mesh_cast.C3}
---
name: mesh_cast.C4-out-of-manual
kind: program
mesh: x=2:manual
inputs: {a: "f32[4]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2", out_sharding: "P()"}
expect: {rejected: true, rule: mesh_cast.C4}
---
name: mesh_cast.C5-sharded-axis-turns-manual
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2:manual", out_sharding: "P()"}
expect: {rejected: true, rule: mesh_cast.C5}
---
name: mesh_cast.C6-would-complete-a-sum
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2:auto", out_sharding: "P()"}
expect: {rejected: true, rule: mesh_cast.C6}
---
name: mesh_cast.C6-would-drop-a-reduced-axis
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4]{R:x}"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2, y=2:auto", out_sharding: "P()"}
expect: {rejected: true, rule: mesh_cast.C6}
---
name: mesh_cast.R1-keeps-its-axes
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2, y=2:auto", out_sharding: "P('x')"}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [1, 2, 3, 4]}
---
name: mesh_cast.R2-gains-two-axes
kind: program
mesh: x=2:auto, y=2:auto, z=2
inputs: {a: "f32[4@y,2@z]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2, y=2, z=2", out_sharding: "P(('x','y'), 'z')"}
expect:
  types: {r: "f32[4@(x,y),2@z]"}
  values: {r: [1, 2, 3, 4, 5, 6, 7, 8]}
---
name: mesh_cast.R3-loses-two-axes
kind: program
mesh: x=2, y=2, z=2
inputs: {a: "f32[4@(x,y),2@z]"}
program:
  - {op: mesh_cast, in: [a], out: r, mesh: "x=2:auto, y=2:auto, z=2", out_sharding: "P(None, 'z')"}
expect:
  types: {r: "f32[4,2@z]"}
---
name: mesh_cast.R4-unused-axis-turns-manual
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: mesh_cast, in: [a], out: b, mesh: "x=2, y=2:manual", out_sharding: "P('x')"}
  - {op: neg, in: [b], out: r}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [-1, -2, -3, -4]}
---
name: constraint.C1-explicit-axis
kind: program
mesh: x=2, y=2:auto
inputs: {a: "f32[4@x]"}
program:
  - {op: sharding_constraint, in: [a], out: r, sharding: "P('x')"}
expect: {rejected: true, rule: constraint.C1}
---
name: constraint.C2-asks-for-a-move
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
program:
  - {op: sharding_constraint, in: [a], out: r, sharding: "P('x')"}
expect: {rejected: true, rule: constraint.C2}
---
name: constraint.C2-restates-the-type
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - {op: sharding_constraint, in: [a], out: r, sharding: "P('x')"}
expect:
  types: {r: "f32[4@x,2]"}
---
name: constraint.R1-uneven
kind: program
mesh: x=4:auto
inputs: {a: "f32[6]"}
values: {a: [1, 2, 3, 4, 5, 6]}
program:
  - {op: sharding_constraint, in: [a], out: b, sharding: "P('x')"}
  - {op: reduce_sum, in: [b], out: r, axes: [0]}
expect:
  types: {r: "f32[]"}
  values: {r: [21]}
