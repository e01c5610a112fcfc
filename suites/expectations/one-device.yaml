format: 1
target: jax 0.10.2
faults:
  - class: crash
    message: Check failed computation Accept is OK
    when: ["kind:program", "op:reduce_window"]
    note: 'algebraic_simplifier.cc:586] Check failed: computation->Accept(this) is OK (INTERNAL: RET_CHECK failure (external/xla/xla/hlo/ir/hlo_computation.cc:1766) ShapeUtil::Compatible(old_instruction->shape(), new_instruction->shape()) "reduce-wind'
    case:
      format: 1
      kind: program
      name: fuzz-2-17
      mesh: x=2
      inputs: {a: "f32[2]"}
      program:
        - {op: reduce_window, in: [a], out: t0, reducer: sum, window_dimensions: [1], window_strides: [1], padding: [[-1, 0]]}
      values: {a: [1, 2]}
  - class: wrong-value
    when: ["conv_general_dilated:negative-low", "conv_general_dilated:padding", "conv_general_dilated:window", "kind:program", "op:conv_general_dilated", "op:vmap", "vmap:along"]
    note: every value is off by more than rounding allows
    case:
      format: 1
      kind: program
      name: fuzz-2-4364
      mesh: x=2
      inputs: {j: "f32[1]", g: "f32[1,2,5]", h: "f32[2,2,4]"}
      program:
        - op: vmap
          in: [j]
          out: t9
          body:
            - {op: conv_general_dilated, in: [g, h], out: t6, window_strides: [1], padding: [[-2, 2]], dimension_numbers: [NCW, OIW, NCW]}
          results: [t6]
      values:
        g: [10, 11, 43, 14, -10, -26, 38, -40, -18, -15]
        h: [7, -5, 26, 2, -27, -10, -7, -6, 6, -18, -21, -9, 22, 27, -20, 32]
        j: [1]
  - class: wrong-value
    when: ["dtype:integer", "dynamic_slice:partial", "gather:indexed", "gather:partial-window", "kind:program", "op:dynamic_slice", "op:gather", "op:scan", "scan:along"]
    note: every value is wrong, such as 3 for 2
    case:
      format: 1
      kind: program
      name: fuzz-2-766
      mesh: x=2
      inputs: {a: "i32[1]", b: "f32[1,3]", c: "i32[]", d: "i32[1]"}
      program:
        - op: scan
          in: [a]
          out: t2
          num_carry: 0
          body:
            - {op: dynamic_slice, in: [b, c, a], out: t0, slice_sizes: [1, 2]}
            - {op: gather, in: [t0, d], out: t1, dimension_numbers: {offset_dims: [0], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1, 1]}
          results: [t1]
      values: {a: [2], b: [1, 2, 3], c: [0], d: [0]}
