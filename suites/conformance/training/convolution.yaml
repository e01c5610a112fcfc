# One step of gradient descent on two convolutions, the second with a stride. The images are
# sharded, so both passes exchange halos.

- name: convolution-rows
  kind: program
  mesh: h=4
  inputs: {x: "f32[1,8@h,8,1]", target: "f32[1,4@h,4,1]",
           first: "f32[3,3,1,2]", second: "f32[3,3,2,1]"}
  program: &network
    - op: grad
      in: [first, second]
      out: [d_first, d_second]
      body:
        - {op: conv_general_dilated, in: [x, first], out: h, window_strides: [1, 1],
           padding: SAME, dimension_numbers: [NHWC, HWIO, NHWC]}
        - {op: full, out: zero, shape: [], dtype: f32, fill_value: 0}
        - {op: lt, in: [zero, h], out: active}
        - {op: convert_element_type, in: [active], out: gate, new_dtype: f32}
        - {op: mul, in: [h, gate], out: hidden}
        - {op: conv_general_dilated, in: [hidden, second], out: y, window_strides: [2, 2],
           padding: SAME, dimension_numbers: [NHWC, HWIO, NHWC]}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [first, d_first], out: new_first}
    - {op: sub, in: [second, d_second], out: new_second}
  expect: {types: {new_first: "f32[3,3,1,2]", new_second: "f32[3,3,2,1]"}}

- name: convolution-tiles
  kind: program
  mesh: h=2, w=2
  inputs: {x: "f32[1,8@h,8@w,1]", target: "f32[1,4@h,4@w,1]",
           first: "f32[3,3,1,2]", second: "f32[3,3,2,1]"}
  program: *network

- name: convolution-batch-and-rows
  kind: program
  mesh: d=2, h=3
  inputs: {x: "f32[2@d,6@h,6,1]", target: "f32[2@d,3@h,3,1]",
           first: "f32[3,3,1,2]", second: "f32[3,3,2,1]"}
  program: *network

- name: convolution-auto
  kind: program
  mesh: h=4:auto, w=2:auto
  inputs: {x: "f32[1,8@h,8@w,1]", target: "f32[1,4@h,4@w,1]",
           first: "f32[3,3,1,2]", second: "f32[3,3,2,1]"}
  program: *network

# Pooling in place of the stride. On explicit axes JAX 0.10.2 refuses the gradient, since it pads
# the pooling's cotangent to a size that does not split evenly.
- name: convolution-pooled
  kind: program
  mesh: h=2, w=2
  inputs: {x: "f32[1,8@h,8@w,1]", target: "f32[1,4@h,4@w,1]",
           first: "f32[3,3,1,2]", second: "f32[3,3,2,1]"}
  program: &pooled
    - op: grad
      in: [first, second]
      out: [d_first, d_second]
      body:
        - {op: conv_general_dilated, in: [x, first], out: h, window_strides: [1, 1],
           padding: SAME, dimension_numbers: [NHWC, HWIO, NHWC]}
        - {op: full, out: zero, shape: [], dtype: f32, fill_value: 0}
        - {op: lt, in: [zero, h], out: active}
        - {op: convert_element_type, in: [active], out: gate, new_dtype: f32}
        - {op: mul, in: [h, gate], out: hidden}
        - {op: reduce_window, in: [hidden], out: pooled, reducer: sum, padding: VALID,
           window_dimensions: [1, 2, 2, 1], window_strides: [1, 2, 2, 1]}
        - {op: conv_general_dilated, in: [pooled, second], out: y, window_strides: [1, 1],
           padding: SAME, dimension_numbers: [NHWC, HWIO, NHWC]}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [first, d_first], out: new_first}
    - {op: sub, in: [second, d_second], out: new_second}

- name: convolution-pooled-auto
  kind: program
  mesh: h=4:auto, w=2:auto
  inputs: {x: "f32[1,8@h,8@w,1]", target: "f32[1,4@h,4@w,1]",
           first: "f32[3,3,1,2]", second: "f32[3,3,2,1]"}
  program: *pooled
