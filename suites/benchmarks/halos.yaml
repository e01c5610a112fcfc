# Windows over sharded spatial dimensions, so that each device needs its neighbours' edges.
- name: halo-convolution-1d
  kind: program
  mesh: x=8
  inputs: {a: "f32[2,8192@x,8]", w: "f32[5,8,8]"}
  program:
    - {op: conv_general_dilated, in: [a, w], out: b, window_strides: [1], padding: SAME,
       dimension_numbers: [NWC, WIO, NWC]}

- name: halo-convolution-2d
  kind: program
  mesh: x=4, y=2
  inputs: {a: "f32[1,128@x,128@y,4]", w: "f32[3,3,4,4]"}
  program:
    - {op: conv_general_dilated, in: [a, w], out: b, window_strides: [1, 1], padding: SAME,
       dimension_numbers: [NHWC, HWIO, NHWC]}

- name: halo-pooling
  kind: program
  mesh: x=4, y=2
  inputs: {a: "f32[2,256@x,256@y,4]"}
  program:
    - {op: reduce_window, in: [a], out: b, reducer: max, window_dimensions: [1, 3, 3, 1],
       window_strides: [1, 2, 2, 1], padding: SAME}
