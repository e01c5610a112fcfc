# reduce_window and select_and_scatter_add.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: reduce_window.C1-uneven
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
program:
  - {op: reduce_window, in: [a], out: r, reducer: sum, window_dimensions: [2], window_strides: [1],
     padding: VALID}
expect: {rejected: true, rule: reduce_window.C1}
---
name: reduce_window.R1-pooling
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reduce_window, in: [a], out: r, reducer: max, window_dimensions: [3], window_strides: [2],
     padding: SAME}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [3, 5, 7, 8]}
---
name: reduce_window.R1-halo-wider-than-a-shard
kind: program
mesh: x=4
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: reduce_window, in: [a], out: r, reducer: sum, window_dimensions: [4], window_strides: [1],
     padding: [[3, 0]]}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [1, 3, 6, 10]}
---
name: reduce_window.R1-negative-padding
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reduce_window, in: [a], out: r, reducer: min, window_dimensions: [2], window_strides: [1],
     padding: [[-2, -1]]}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [3, 4, 5, 6]}
---
name: reduce_window.R1-window-dilation
kind: program
mesh: x=2
inputs: {a: "f32[8@x]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
program:
  - {op: reduce_window, in: [a], out: r, reducer: sum, window_dimensions: [2], window_strides: [1],
     padding: VALID, window_dilation: [6]}
expect:
  types: {r: "f32[2@x]"}
  values: {r: [8, 10]}
---
name: reduce_window.R1-base-dilation
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: reduce_window, in: [a], out: r, reducer: sum, window_dimensions: [2], window_strides: [1],
     padding: VALID, base_dilation: [2]}
expect:
  types: {r: "f32[6@x]"}
  values: {r: [1, 2, 2, 3, 3, 4]}
---
name: select_and_scatter.R1-as-the-operand
kind: program
mesh: x=2, y=2
inputs: {g: "f32[2@y]", a: "f32[4@x]"}
values: {g: [10, 20], a: [1, 2, 9, 4]}
program:
  - {op: select_and_scatter_add, in: [g, a], out: r, select: ge, window_dimensions: [3],
     window_strides: [1], padding: [[0, 0]]}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [0, 0, 30, 0]}
