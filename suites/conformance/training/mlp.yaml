# One step of gradient descent on a two-layer perceptron, with a squared error. The ReLU is a
# product with a gate, which has a derivative at 0 too.

# Data parallel: the weights are replicated, so their gradients are all-reduced.
- name: data-parallel-4
  kind: program
  mesh: d=4
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8]", down: "f32[8,4]"}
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
  expect: {types: {new_up: "f32[4,8]", new_down: "f32[8,4]"}}

- name: data-parallel-2x3
  kind: program
  mesh: d=2, e=3
  devices: [5, 2, 0, 3, 1, 4]
  inputs: {x: "f32[12@(e,d),4]", target: "f32[12@(e,d),4]", up: "f32[4,8]", down: "f32[8,4]"}
  program: *plain

- name: data-parallel-auto
  kind: program
  mesh: d=8:auto
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8]", down: "f32[8,4]"}
  program: *plain

# Reduced weights have unreduced gradients, and the program says when they are summed.
- name: data-parallel-deferred-sum
  kind: program
  mesh: d=4
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8]{R:d}", down: "f32[8,4]{R:d}"}
  program:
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
    - {op: reshard, in: [d_up], out: sum_up, out_sharding: "P(reduced={'d'})"}
    - {op: reshard, in: [d_down], out: sum_down, out_sharding: "P(reduced={'d'})"}
    - {op: sub, in: [up, sum_up], out: new_up}
    - {op: sub, in: [down, sum_down], out: new_down}
  expect: {types: {d_up: "f32[4,8]{U:d}", new_up: "f32[4,8]{R:d}"}}

# The weights do not vary over d, so their gradients are summed over it.
- name: data-parallel-manual
  kind: program
  mesh: d=4
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8]", down: "f32[8,4]"}
  program:
    - op: shard_map
      in: [x, target, up, down]
      out: [next_up, next_down]
      in_specs: ["P('d')", "P('d')", "P()", "P()"]
      out_specs: ["P()", "P()"]
      body:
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
      results: [new_up, new_down]

# Fully sharded: the weights are gathered for use, and their gradients are reduce-scattered.
- name: fully-sharded-4
  kind: program
  mesh: d=4
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4@d,8]", down: "f32[8@d,4]"}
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
  expect: {types: {new_up: "f32[4@d,8]", new_down: "f32[8@d,4]"}}

- name: fully-sharded-in-2-replicas
  kind: program
  mesh: r=2, d=4
  inputs: {x: "f32[8@(r,d),4]", target: "f32[8@(r,d),4]", up: "f32[4,8@d]", down: "f32[8@d,4]"}
  program: *gathered
  expect: {types: {new_up: "f32[4,8@d]", new_down: "f32[8@d,4]"}}

- name: fully-sharded-auto
  kind: program
  mesh: d=4:auto
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4@d,8]", down: "f32[8@d,4]"}
  program: *gathered

- name: fully-sharded-manual
  kind: program
  mesh: d=4
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4@d,8]", down: "f32[8@d,4]"}
  program:
    - op: shard_map
      in: [x, target, up, down]
      out: [next_up, next_down]
      in_specs: ["P('d')", "P('d')", "P('d')", "P('d')"]
      out_specs: ["P('d')", "P('d')"]
      body:
        - op: grad
          in: [up, down]
          out: [d_up, d_down]
          body:
            - {op: all_gather, in: [up], out: whole_up, axis_name: d, axis: 0, tiled: true}
            - {op: all_gather, in: [down], out: whole_down, axis_name: d, axis: 0, tiled: true}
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
      results: [new_up, new_down]

# Tensor parallel: the hidden features are sharded, so the second layer ends in a sum.
- name: tensor-parallel-1x4
  kind: program
  mesh: d=1, t=4
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8@t]", down: "f32[8@t,4]"}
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
  expect: {types: {new_up: "f32[4,8@t]", new_down: "f32[8@t,4]"}}

- name: tensor-parallel-4x2
  kind: program
  mesh: d=4, t=2
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8@t]", down: "f32[8@t,4]"}
  program: *split
  expect: {types: {new_up: "f32[4,8@t]", new_down: "f32[8@t,4]"}}

- name: tensor-parallel-auto
  kind: program
  mesh: d=2:auto, t=4:auto
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8@t]", down: "f32[8@t,4]"}
  program: *plain

- name: tensor-parallel-manual
  kind: program
  mesh: d=2, t=2
  inputs: {x: "f32[8@d,4]", target: "f32[8@d,4]", up: "f32[4,8@t]", down: "f32[8@t,4]"}
  program:
    - op: grad
      in: [up, down]
      out: [d_up, d_down]
      body:
        - op: shard_map
          in: [x, up, down]
          out: [y]
          in_specs: ["P('d')", "P(None, 't')", "P('t')"]
          out_specs: ["P('d')"]
          body:
            - {op: dot_general, in: [x, up], out: h, dimension_numbers: [[[1], [0]], [[], []]]}
            - {op: full, out: zero, shape: [], dtype: f32, fill_value: 0}
            - {op: lt, in: [zero, h], out: active}
            - {op: convert_element_type, in: [active], out: gate, new_dtype: f32}
            - {op: mul, in: [h, gate], out: hidden}
            - {op: dot_general, in: [hidden, down], out: part,
               dimension_numbers: [[[1], [0]], [[], []]]}
            - {op: psum, in: [part], out: total, axis_name: t}
          results: [total]
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [up, d_up], out: new_up}
    - {op: sub, in: [down, d_down], out: new_down}
  expect: {types: {new_up: "f32[4,8@t]", new_down: "f32[8@t,4]"}}
