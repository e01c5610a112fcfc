format: 1
target: jax 0.4.38
faults:
  - class: wrong-value
    when: ["kind:program", "mesh:auto", "op:select_and_scatter_add", "select_and_scatter_add:sharded", "select_and_scatter_add:sharded+window", "select_and_scatter_add:window"]
    note: 1 of 4 values is zero, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-155
      mesh: "x=2:auto"
      inputs: {a: "f32[3]", b: "f32[4@x]"}
      program:
        - {op: select_and_scatter_add, in: [a, b], out: t0, select: ge, window_dimensions: [2], window_strides: [1], padding: VALID}
      values: {a: [1, 2, 3], b: [4, 5, 6, 7]}
  - class: internal-error
    message: XlaRuntimeError INTERNAL during context RET_CHECK failure SameElementType broadcast broadcast dimensions
    when: ["kind:program", "op:gather"]
    note: "XlaRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1245) SameElementType(broadcast->shape(), operand_shape) %broadcast = s64[1]{0} broadcast(s32[1]{0} %constant), dimensions"
    case:
      format: 1
      kind: program
      name: fuzz-1-225
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "i64[1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2], b: [0]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_slice:out-of-range", "dynamic_slice:partial", "dynamic_slice:start", "gather:indexed", "kind:program", "mesh:auto", "op:dynamic_slice", "op:gather"]
    note: every value is wrong, such as 3 for 2
    case:
      format: 1
      kind: program
      name: fuzz-1-17
      mesh: "x=2:auto"
      inputs: {a: "f32[3]", b: "i32[]", c: "i32[1]"}
      program:
        - {op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}
        - {op: gather, in: [t0, c], out: t1, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2, 3], b: [2], c: [0]}
  - class: internal-error
    message: XlaRuntimeError INVALID_ARGUMENT Expected output feature dimension to be divisible by
    when: ["kind:program", "op:conv_general_dilated"]
    note: "XlaRuntimeError: INVALID_ARGUMENT: Expected output feature dimension (value 1) to be divisible by feature_group_count (value 2); got <conv>(f32[1,1,6], f32[1,3,1])"
    case:
      format: 1
      kind: program
      name: fuzz-1-52
      mesh: "x=2:auto"
      inputs: {a: "f32[1,1,6]", b: "f32[1,3,2@x]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC], feature_group_count: 2}
      values: {a: [1, 2, 3, 4, 5, 6], b: [7, 8, 9, 10, 11, 12]}
  - class: internal-error
    message: XlaRuntimeError INTERNAL during context RET_CHECK failure output_dimension broadcast broadcast dimensions
    when: ["kind:program"]
    note: "XlaRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1255) (output_dimension < broadcast->shape().rank()) && output_dimension >= 0 && (broadcast->shape().dimensions(output_dim"
    case:
      format: 1
      kind: program
      name: fuzz-1-368
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,2@x]", b: "i32[2@y]", c: "f32[1]"}
      program:
        - {op: scatter, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [0], inserted_window_dims: [1], scatter_dims_to_operand_dims: [0, 1]}, mode: clip}
      values: {a: [1, 2], b: [0, 0], c: [3]}
  - class: crash
    message: Check failed target IsManualSubgroup sharding IsManualSubgroup
    when: ["kind:program", "op:shard_map"]
    note: "spmd_partitioner.cc:512] Check failed: target.IsManualSubgroup() == sharding().IsManualSubgroup() (0 vs. 1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-257
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1]"}
      program:
        - op: shard_map
          in: []
          out: t1
          in_specs: []
          out_specs: [P('x')]
          axis_names: [x]
          body:
            - {op: ppermute, in: [a], out: t0, axis_name: [x], perm: [[1, 0]]}
          results: [t0]
      values: {a: [1]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:out-of-range", "dynamic_update_slice:partial", "dynamic_update_slice:sharded", "dynamic_update_slice:sharded+out-of-range", "dynamic_update_slice:sharded+partial", "dynamic_update_slice:sharded+start", "dynamic_update_slice:start", "kind:program", "mesh:auto", "op:dynamic_update_slice"]
    note: 1 of 2 values is wrong, such as 2 for 3, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-259
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "f32[1]", c: "i32[]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
      values: {a: [1, 2], b: [3], c: [2]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["conv_general_dilated:padding", "conv_general_dilated:sharded", "conv_general_dilated:sharded+padding", "conv_general_dilated:sharded+window", "conv_general_dilated:sharded-kernel", "conv_general_dilated:sharded-spatial", "conv_general_dilated:window", "kind:program", "mesh:auto", "mesh:several-axes", "op:conv_general_dilated"]
    note: every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-1-420
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,2@x,1]", b: "f32[2@x,1,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[0, 1]], dimension_numbers: [NWC, WIO, NWC]}
      values: {a: [1, 2], b: [3, 4]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:pad"]
    note: "spmd_partitioner.cc:991] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (2 vs. -1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-262
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "f32[]"}
      program:
        - {op: pad, in: [a, b], out: t0, padding_config: [[-1, 1, 2]]}
      values: {a: [1, 2], b: [3]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["concatenate:joined", "concatenate:sharded", "concatenate:sharded+joined", "kind:program", "mesh:auto", "mesh:several-axes", "op:concatenate"]
    note: every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-1-275
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2]", b: "f32[2@y]"}
      program:
        - {op: concatenate, in: [a, b], out: t0, dimension: 0}
      values: {a: [1, 2], b: [3, 4]}
  - class: crash
    message: Check failed size_per_partition num_partitions
    when: ["kind:program", "op:fft", "op:sharding_constraint"]
    note: "fft_handler.cc:116] Check failed: size_per_partition % num_partitions == 0 (1 vs. 0)"
    case:
      format: 1
      kind: program
      name: fuzz-1-652
      mesh: "x=2:auto"
      inputs: {a: "c128[1,1,2@x]"}
      program:
        - {op: fft, in: [a], out: t0, fft_type: FFT, fft_lengths: [2]}
        - {op: sharding_constraint, in: [t0], out: t1, sharding: "P(None, None, 'x')"}
      values: {a: [1+0j, 2+0j]}
  - class: wrong-value
    when: ["dtype:integer", "kind:program", "mesh:auto", "mesh:several-axes", "op:scatter_add", "scatter_add:batching", "scatter_add:indexed", "scatter_add:sharded", "scatter_add:sharded+batching", "scatter_add:sharded-indices"]
    note: 2 of 4 values are wrong, such as 16 for 19, on 2 of 4 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-816
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2@x,1,2@y]", b: "i32[2@x,2,2@y,1]", c: "f32[2,2,2]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [], inserted_window_dims: [1], scatter_dims_to_operand_dims: [1], operand_batching_dims: [0, 2], scatter_indices_batching_dims: [2, 1]}, mode: clip}
      values: {a: [1, 2, 3, 4], b: [0, 0, 0, 0, 0, 0, 0, 0], c: [5, 6, 7, 8, 9, 10, 11, 12]}
  - class: internal-error
    message: XlaRuntimeError INVALID_ARGUMENT during context Binary op compare with different element
    when: ["kind:program"]
    note: "XlaRuntimeError: INVALID_ARGUMENT: during context [hlo verifier]: Binary op compare with different element types: s64[] and s32[]."
    case:
      format: 1
      kind: program
      name: fuzz-1-923
      mesh: "x=2:auto"
      inputs: {a: "f32[2]"}
      program:
        - op: scan
          in: [a]
          out: t0
          num_carry: 0
          body: []
          results: [a]
        - {op: sharding_constraint, in: [t0], out: t1, sharding: P('x')}
      values: {a: [1, 2]}
