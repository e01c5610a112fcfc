# A function exported for some devices and called on others.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: export_call.C1-more-devices
kind: export_call
mesh: i=2:auto
inputs: {a: "f32[4,2]"}
program:
  - {op: reduce_sum, in: [a], out: b, axes: [0]}
call: {mesh: "i=4:auto", shardings: {a: "P('i')"}}
expect: {rejected: true, rule: export_call.C1}
---
name: export_call.C1-one-device
kind: export_call
mesh: i=2:auto
inputs: {a: "f32[4,2]"}
program:
  - {op: reduce_sum, in: [a], out: b, axes: [0]}
call: {mesh: "i=1:auto", shardings: {a: "P('i')"}}
expect: {rejected: true, rule: export_call.C1}
---
name: export_call.C2-input-annotation
kind: export_call
mesh: i=1:auto
inputs: {a: "f32[4,2]"}
in_shardings: {a: "P('i')"}
program:
  - {op: reduce_sum, in: [a], out: b, axes: [0]}
call: {mesh: "i=4:auto", shardings: {a: "P('i')"}}
expect: {rejected: true, rule: export_call.C2}
---
name: export_call.C2-output-annotation
kind: export_call
mesh: i=1:auto
inputs: {a: "f32[4,2]"}
out_shardings: {b: "P('i')"}
program:
  - {op: reduce_sum, in: [a], out: b, axes: [0]}
call: {mesh: "i=4:auto", shardings: {a: "P('i')"}}
expect: {rejected: true, rule: export_call.C2}
---
name: export_call.C2-constraint
kind: export_call
mesh: i=1:auto
inputs: {a: "f32[4,2]"}
program:
  - {op: sharding_constraint, in: [a], out: b, sharding: "P('i')"}
call: {mesh: "i=4:auto", shardings: {a: "P('i')"}}
expect: {rejected: true, rule: export_call.C2}
---
name: export_call.C3-cast
kind: export_call
mesh: i=2:auto
inputs: {a: "f32[4,2]"}
program:
  - {op: mesh_cast, in: [a], out: b, mesh: "i=2", out_sharding: "P()"}
call: {mesh: "i=2:auto", shardings: {a: "P('i')"}}
expect: {rejected: true, rule: export_call.C3}
---
name: export_call.R1-other-names-and-shape
kind: export_call
mesh: i=4:auto
inputs: {a: "f32[4,2]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
in_shardings: {a: "P('i')"}
program:
  - {op: reduce_sum, in: [a], out: b, axes: [0]}
call: {mesh: "x=2:auto, y=2:auto", shardings: {a: "P('x')"}}
expect:
  types: {b: "f32[2]"}
  values: {b: [16, 20]}
---
name: export_call.R1-other-devices
kind: export_call
mesh: i=2:auto
inputs: {a: "f32[4]"}
in_shardings: {a: "P('i')"}
program:
  - {op: neg, in: [a], out: b}
call: {mesh: "i=2:auto", devices: [3, 2], shardings: {a: "P('i')"}}
expect:
  types: {b: "f32[4]"}
---
name: export_call.R2-plain-export
kind: export_call
inputs: {a: "f32[4,2]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reduce_sum, in: [a], out: b, axes: [0]}
call: {mesh: "i=4:auto", shardings: {a: "P('i')"}}
expect:
  types: {b: "f32[2]"}
  values: {b: [16, 20]}
---
name: export_call.R2-annotation-names-no-axis
kind: export_call
mesh: i=1:auto
inputs: {a: "f32[4,2]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
in_shardings: {a: "P(None)"}
program:
  - {op: reduce_sum, in: [a], out: b, axes: [0]}
call: {mesh: "i=4:auto", shardings: {a: "P('i')"}}
expect:
  types: {b: "f32[2]"}
  values: {b: [16, 20]}
