# conv_general_dilated, with the windows that are hard to shard.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: conv.C1-sharded-kernel
kind: program
mesh: x=2
inputs: {a: "f32[2,4,1]", w: "f32[1,1,2@x]"}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
expect: {rejected: true, rule: conv.C1}
---
name: conv.C1-axis-of-size-one-is-replicated
kind: program
mesh: x=2, y=1
inputs: {a: "f32[1,8@x,1]", w: "f32[3,1,1@y]"}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
expect:
  types: {r: "f32[1,8@x,1]"}
---
name: conv.C2-sharded-features
kind: program
mesh: x=2
inputs: {a: "f32[1,4,2@x]", w: "f32[1,2,1]"}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
expect: {rejected: true, rule: conv.C2}
---
name: conv.C2-even-over-an-axis-of-size-one
kind: program
mesh: x=1
inputs: {a: "f32[1,4,2@x]", w: "f32[1,2,1]"}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
expect: {rejected: true, rule: conv.C2}
---
name: conv.C3-uneven-width
kind: program
mesh: x=2
inputs: {a: "f32[1,8@x,1]", w: "f32[2,1,1]"}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NWC]}
expect: {rejected: true, rule: conv.C3}
---
name: conv.C4-unreduced-result
kind: program
mesh: x=2
inputs: {a: "f32[1,4,2@x]", w: "f32[1,2@x,1]"}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC], out_sharding: "P(unreduced={'x'})"}
expect: {rejected: true, rule: conv.C4}
---
name: conv.R1-batch
kind: program
mesh: x=2
inputs: {a: "f32[2@x,4,1]", w: "f32[2,1,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NWC]}
expect:
  types: {r: "f32[2@x,3,1]"}
  values: {r: [21, 32, 43, 65, 76, 87]}
---
name: conv.R1-halo-on-both-sides
kind: program
mesh: x=2
inputs: {a: "f32[1,8@x,1]", w: "f32[3,1,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 10, 100]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
expect:
  types: {r: "f32[1,8@x,1]"}
  values: {r: [210, 321, 432, 543, 654, 765, 876, 87]}
---
name: conv.R1-stride
kind: program
mesh: x=2
inputs: {a: "f32[1,8@x,1]", w: "f32[3,1,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 10, 100]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [2], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
expect:
  types: {r: "f32[1,4@x,1]"}
  values: {r: [321, 543, 765, 87]}
---
name: conv.R1-kernel-dilation
kind: program
mesh: x=2
inputs: {a: "f32[1,8@x,1]", w: "f32[2,1,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NWC], rhs_dilation: [4]}
expect:
  types: {r: "f32[1,4@x,1]"}
  values: {r: [51, 62, 73, 84]}
---
name: conv.R1-input-dilation
kind: program
mesh: x=2
inputs: {a: "f32[1,4@x,1]", w: "f32[2,1,1]"}
values: {a: [1, 2, 3, 4], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: [[1, 1]],
     dimension_numbers: [NWC, WIO, NWC], lhs_dilation: [2]}
expect:
  types: {r: "f32[1,8@x,1]"}
  values: {r: [10, 1, 20, 2, 30, 3, 40, 4]}
---
name: conv.R1-both-dilations-and-a-stride
kind: program
mesh: x=2
inputs: {a: "f32[1,4@x,1]", w: "f32[2,1,1]"}
values: {a: [1, 2, 3, 4], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [2], padding: [[0, 0]],
     dimension_numbers: [NWC, WIO, NWC], lhs_dilation: [3], rhs_dilation: [3]}
expect:
  types: {r: "f32[1,4@x,1]"}
  values: {r: [21, 0, 0, 43]}
---
name: conv.R1-negative-padding
kind: program
mesh: x=2
inputs: {a: "f32[1,8@x,1]", w: "f32[2,1,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: [[-3, 0]],
     dimension_numbers: [NWC, WIO, NWC]}
expect:
  types: {r: "f32[1,4@x,1]"}
  values: {r: [54, 65, 76, 87]}
---
name: conv.R1-halo-wider-than-a-shard
kind: program
mesh: x=4
inputs: {a: "f32[1,4@x,1]", w: "f32[5,1,1]"}
values: {a: [1, 2, 3, 4], w: [1, 1, 1, 1, 1]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
expect:
  types: {r: "f32[1,4@x,1]"}
  values: {r: [6, 10, 10, 9]}
---
name: conv.R1-feature-groups
kind: program
mesh: x=2
inputs: {a: "f32[1,4@x,2]", w: "f32[2,1,2]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 1, 10, -1]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC], feature_group_count: 2}
expect:
  types: {r: "f32[1,4@x,2]"}
  values: {r: [31, -2, 53, -2, 75, -2, 7, 8]}
---
name: conv.R1-batch-groups
kind: program
mesh: x=2
inputs: {a: "f32[4@x,1,1]", w: "f32[1,1,2]"}
values: {a: [1, 2, 3, 4], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NWC], batch_group_count: 2}
expect:
  types: {r: "f32[2@x,1,2]"}
  values: {r: [1, 30, 2, 40]}
---
name: conv.R1-unplaced-kernel
kind: program
mesh: x=2
inputs: {a: "f32[1,8@x,1]", w: "f32[3,1,1]"}
unplaced: [w]
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 10, 100]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NWC]}
expect:
  types: {r: "f32[1,6@x,1]"}
  values: {r: [321, 432, 543, 654, 765, 876]}
---
name: conv.R1-two-sharded-spatial-dimensions
kind: program
mesh: x=2, y=2
inputs: {a: "f32[1,2@x,2@y,1]", w: "f32[2,2,1,1]"}
values: {a: [1, 2, 3, 4], w: [1, 1, 1, 1]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1, 1], padding: SAME,
     dimension_numbers: [NHWC, HWIO, NHWC]}
expect:
  types: {r: "f32[1,2@x,2@y,1]"}
  values: {r: [10, 6, 7, 4]}
---
name: conv.R2-width-axes-land-on-the-features
kind: program
mesh: x=2
inputs: {a: "f32[1,4@x,1]", w: "f32[1,1,2]"}
values: {a: [1, 2, 3, 4], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NCW]}
expect:
  types: {r: "f32[1,2@x,4]"}
  values: {r: [1, 2, 3, 4, 10, 20, 30, 40]}
---
name: conv.R3-sharded-features-and-kernel
kind: program
mesh: x=2
inputs: {a: "f32[1,2,2@x]", w: "f32[1,2@x,1]"}
values: {a: [1, 2, 3, 4], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NWC], out_sharding: "P(None, 'x')"}
expect:
  types: {r: "f32[1,2@x,1]"}
  values: {r: [21, 43]}
---
name: conv.R3-uneven-width-gathered
kind: program
mesh: x=2
inputs: {a: "f32[1,8@x,1]", w: "f32[2,1,1]"}
values: {a: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 10]}
program:
  - {op: conv_general_dilated, in: [a, w], out: r, window_strides: [1], padding: VALID,
     dimension_numbers: [NWC, WIO, NWC], out_sharding: "P()"}
expect:
  types: {r: "f32[1,7,1]"}
  values: {r: [21, 32, 43, 54, 65, 76, 87]}
---
name: conv.R1-then-pool-reshard-and-cast
kind: program
mesh: x=4, y=2
inputs: {a: "f32[16@x,128@y,8]", w: "f32[5,8,10]"}
program:
  - {op: conv_general_dilated, in: [a, w], out: b, window_strides: [1], padding: SAME,
     dimension_numbers: [NWC, WIO, NWC]}
  - {op: reduce_window, in: [b], out: c, reducer: max, window_dimensions: [1, 2, 1],
     window_strides: [1, 2, 1], padding: SAME}
  - {op: reshard, in: [c], out: d, out_sharding: "P(None, ('y','x'))"}
  - {op: mesh_cast, in: [d], out: e, mesh: "x=4:auto, y=2:auto", out_sharding: "P()"}
expect:
  types: {c: "f32[16@x,64@y,10]", d: "f32[16,64@(y,x),10]"}
