# Reshapes that split or merge dimensions.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: reshape.C1-regroups
kind: program
mesh: x=2
inputs: {a: "f32[4@x,6]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [6, 4]}
expect: {rejected: true, rule: reshape.C1}
---
name: reshape.C1-splits-two-dimensions
kind: program
mesh: x=2
inputs: {a: "f32[4@x,6]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [2, 2, 2, 3]}
expect: {rejected: true, rule: reshape.C1}
---
name: reshape.C2-axis-does-not-divide
kind: program
mesh: x=2
inputs: {a: "f32[6@x]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [3, 2]}
expect: {rejected: true, rule: reshape.C2}
---
name: reshape.C3-minor-dimension-sharded
kind: program
mesh: x=2
inputs: {a: "f32[3,4@x]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [12]}
expect: {rejected: true, rule: reshape.C3}
---
name: reshape.C4-out-sharding-drops-the-sum
kind: program
mesh: x=2
inputs: {a: "f32[4,2]{U:x}"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [8], out_sharding: "P()"}
expect: {rejected: true, rule: reshape.C4}
---
name: reshape.R1-unsharded
kind: program
mesh: x=2
inputs: {a: "f32[4,6]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [3, 8]}
expect:
  types: {r: "f32[3,8]"}
---
name: reshape.R1-same-shape
kind: program
mesh: x=1
inputs: {a: "f32[1@x,6]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [1, 6]}
expect:
  types: {r: "f32[1@x,6]"}
---
name: reshape.R2-ones
kind: program
mesh: x=2, y=1
inputs: {a: "f32[1@y,4@x]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [4, 1, 1]}
expect:
  types: {r: "f32[4@x,1,1]"}
---
name: reshape.R3-fills-the-major-dimension
kind: program
mesh: x=2, y=2
inputs: {a: "f32[12@(x,y)]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [4, 3]}
expect:
  types: {r: "f32[4@(x,y),3]"}
---
name: reshape.R3-spills-into-the-next
kind: program
mesh: x=2, y=2
inputs: {a: "f32[8@(x,y)]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [2, 4]}
expect:
  types: {r: "f32[2@x,4@y]"}
  values: {r: [1, 2, 3, 4, 5, 6, 7, 8]}
---
name: reshape.R4-joins-the-axes
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2@y]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [8]}
expect:
  types: {r: "f32[8@(x,y)]"}
  values: {r: [1, 2, 3, 4, 5, 6, 7, 8]}
---
name: reshape.R5-partial-sums-lose-a-dimension
kind: program
mesh: x=2
inputs: {a: "f32[4,2]{U:x}"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [8]}
expect:
  types: {r: "f32[8]{U:x}"}
---
name: out_sharding.R1-any-reshape
kind: program
mesh: x=2
inputs: {a: "f32[4@x,6]"}
program:
  - {op: reshape, in: [a], out: r, new_sizes: [6, 4], out_sharding: "P(None, 'x')"}
expect:
  types: {r: "f32[6,4@x]"}
