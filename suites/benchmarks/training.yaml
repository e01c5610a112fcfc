# Whole training steps. A gradient is checked one weight at a time before it is timed, so the models
# have few weights and long batches.

- name: training-data-parallel-8
  kind: program
  mesh: d=8
  inputs: {x: "f32[512@d,8]", target: "f32[512@d,8]", up: "f32[8,16]", down: "f32[16,8]"}
  program: &plain
    - op: grad
      in: [up, down]
      out: [d_up, d_down]
      body:
        - {op: dot_general, in: [x, up], out: h, dimension_numbers: [[[1], [0]], [[], []]]}
        - {op: full, out: zero, shape: [], dtype: f32, fill_value: 0}
        - {op: lt, in: [zero, h], out: active}
        - {op: convert_element_type, in: [active], out: gate, new_dtype: f32}
        - {op: mul, in: [h, gate], out: hidden}
        - {op: dot_general, in: [hidden, down], out: y,
           dimension_numbers: [[[1], [0]], [[], []]]}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [up, d_up], out: new_up}
    - {op: sub, in: [down, d_down], out: new_down}

- name: training-data-parallel-4x2
  kind: program
  mesh: d=4, e=2
  inputs: {x: "f32[512@(d,e),8]", target: "f32[512@(d,e),8]", up: "f32[8,16]", down: "f32[16,8]"}
  program: *plain

- name: training-fully-sharded-8
  kind: program
  mesh: d=8
  inputs: {x: "f32[512@d,8]", target: "f32[512@d,8]", up: "f32[8@d,16]", down: "f32[16@d,8]"}
  program: &gathered
    - op: grad
      in: [up, down]
      out: [d_up, d_down]
      body:
        - {op: reshard, in: [up], out: whole_up, out_sharding: "P()"}
        - {op: reshard, in: [down], out: whole_down, out_sharding: "P()"}
        - {op: dot_general, in: [x, whole_up], out: h, dimension_numbers: [[[1], [0]], [[], []]]}
        - {op: full, out: zero, shape: [], dtype: f32, fill_value: 0}
        - {op: lt, in: [zero, h], out: active}
        - {op: convert_element_type, in: [active], out: gate, new_dtype: f32}
        - {op: mul, in: [h, gate], out: hidden}
        - {op: dot_general, in: [hidden, whole_down], out: y,
           dimension_numbers: [[[1], [0]], [[], []]]}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [up, d_up], out: new_up}
    - {op: sub, in: [down, d_down], out: new_down}

- name: training-fully-sharded-2x4
  kind: program
  mesh: r=2, d=4
  inputs: {x: "f32[512@(r,d),8]", target: "f32[512@(r,d),8]",
           up: "f32[8@d,16]", down: "f32[16@d,8]"}
  program: *gathered

- name: training-tensor-parallel-1x8
  kind: program
  mesh: d=1, t=8
  inputs: {x: "f32[512@d,8]", target: "f32[512@d,8]", up: "f32[8,16@t]", down: "f32[16@t,8]"}
  program: &split
    - op: grad
      in: [up, down]
      out: [d_up, d_down]
      body:
        - {op: dot_general, in: [x, up], out: h, dimension_numbers: [[[1], [0]], [[], []]]}
        - {op: full, out: zero, shape: [], dtype: f32, fill_value: 0}
        - {op: lt, in: [zero, h], out: active}
        - {op: convert_element_type, in: [active], out: gate, new_dtype: f32}
        - {op: mul, in: [h, gate], out: hidden}
        - {op: dot_general, in: [hidden, down], out: y,
           dimension_numbers: [[[1], [0]], [[], []]], out_sharding: "P('d')"}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [up, d_up], out: new_up}
    - {op: sub, in: [down, d_down], out: new_down}

- name: training-tensor-parallel-4x2
  kind: program
  mesh: d=4, t=2
  inputs: {x: "f32[512@d,8]", target: "f32[512@d,8]", up: "f32[8,16@t]", down: "f32[16@t,8]"}
  program: *split

- name: training-embedding-8x1
  kind: program
  mesh: d=8, t=1
  inputs: {ids: "i32[512@d,1]", target: "f32[512@d,8]", table: "f32[64@t,8]"}
  program: &lookup
    - op: grad
      in: [table]
      out: [d_table]
      body:
        - {op: gather, in: [table, ids], out: y, slice_sizes: [1, 8], out_sharding: "P('d')",
           dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [table, d_table], out: new_table}

- name: training-embedding-2x4
  kind: program
  mesh: d=2, t=4
  inputs: {ids: "i32[512@d,1]", target: "f32[512@d,8]", table: "f32[64@t,8]"}
  program: *lookup

- name: training-convolution-8
  kind: program
  mesh: h=8
  inputs: {x: "f32[2,64@h,64,1]", target: "f32[2,32@h,32,1]",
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

- name: training-convolution-4x2
  kind: program
  mesh: h=4, w=2
  inputs: {x: "f32[2,64@h,64@w,1]", target: "f32[2,32@h,32@w,1]",
           first: "f32[3,3,1,2]", second: "f32[3,3,2,1]"}
  program: *network
