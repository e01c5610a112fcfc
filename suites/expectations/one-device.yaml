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
  - class: wrong-value
    when: ["conv_general_dilated:negative-low", "conv_general_dilated:padding", "conv_general_dilated:window", "kind:program", "op:conv_general_dilated"]
    note: every value is wrong, such as 1332 for 761
    case:
      format: 1
      kind: program
      name: fuzz-1-323
      mesh: x=2
      inputs: {a: "f32[2,4,2]", b: "f32[4,2,2]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[-1, 1]], dimension_numbers: [NWC, WIO, NWC]}
      values:
        a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
        b: [17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32]
  - class: wrong-value
    when: ["dtype:i64", "dtype:integer", "kind:program", "op:grad", "op:scatter_add", "scatter_add:drop", "scatter_add:huge-index", "scatter_add:index-dtype", "scatter_add:indexed", "scatter_add:out-of-range"]
    note: the backward pass wraps the index to 32 bits; JAX's own jvp gives 0
    case:
      format: 1
      kind: program
      name: fuzz-1-5668
      mesh: x=2
      inputs: {a: "f32[]", b: "f32[2]", c: "i64[1]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: scatter_add, in: [b, c, a], out: t0, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: drop}
          results: [t0]
      values: {a: [1], b: [2, 3], c: [4294967297]}
