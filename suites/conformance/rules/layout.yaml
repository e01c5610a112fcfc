# Which device holds which part of an array.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: layout.R1-first-axis-is-major
kind: layout
mesh: x=2, y=2
devices: [3, 1, 0, 2]
array: "f32[8@(y,x),6]"
expect:
  shards: {"3": [[0, 2], [0, 6]], "1": [[4, 6], [0, 6]], "0": [[2, 4], [0, 6]], "2": [[6, 8], [0, 6]]}
---
name: layout.R1-unused-axis-replicates
kind: layout
mesh: x=2, y=2
array: "f32[4@y]"
expect:
  shards: {"0": [[0, 2]], "1": [[2, 4]], "2": [[0, 2]], "3": [[2, 4]]}
---
name: layout.R1-auto-axis-on-some-devices
kind: layout
mesh: x=2:auto
devices: [7, 4]
array: "i8[6@x]"
expect:
  shards: {"7": [[0, 3]], "4": [[3, 6]]}
---
name: layout.C1-unknown-axis
kind: layout
mesh: x=2
array: "f32[4@q]"
expect: {rejected: true, rule: layout.C1}
---
name: layout.C2-axis-on-two-dimensions
kind: layout
mesh: x=2
array: "f32[4@x,4@x]"
expect: {rejected: true, rule: layout.C2}
---
name: layout.C2-even-of-size-one
kind: layout
mesh: x=1
array: "f32[4@(x,x)]"
expect: {rejected: true, rule: layout.C2}
---
name: layout.C2-sharded-and-unreduced
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P('x', unreduced={'x'})"}
expect: {rejected: true, rule: layout.C2}
---
name: layout.C3-spec-longer-than-rank
kind: program
mesh: x=2
inputs: {a: "f32[4]"}
program:
  - {op: reshard, in: [a], out: r, out_sharding: "P(None, 'x')"}
expect: {rejected: true, rule: layout.C3}
---
name: layout.C4-uneven
kind: layout
mesh: x=2, y=2
array: "f32[6@(x,y)]"
expect: {rejected: true, rule: layout.C4}
---
name: layout.C4-zero-is-a-multiple
kind: layout
mesh: x=2
array: "f32[0@x]"
expect:
  shards: {"0": [[0, 0]], "1": [[0, 0]]}
---
name: layout.C5-manual-axis
kind: layout
mesh: x=2:manual
array: "f32[4@x]"
expect: {rejected: true, rule: layout.C5}
---
name: layout.C6-unreduced-auto-axis
kind: program
mesh: x=2:auto
inputs: {a: "f32[4]{U:x}"}
program:
  - {op: add, in: [a, a], out: r}
expect: {rejected: true, rule: layout.C6}
