format: 1
target: jax 0.7.2
faults:
  - class: wrong-value
    when: ["dtype:integer", "dynamic_slice:out-of-range", "dynamic_slice:partial", "dynamic_slice:sharded", "dynamic_slice:sharded+out-of-range", "dynamic_slice:sharded+partial", "dynamic_slice:sharded+start", "dynamic_slice:start", "kind:program", "op:dynamic_slice"]
    note: 1 of 2 values is from another place in the array, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-16
      mesh: x=2
      inputs: {a: "f32[4@x]", b: "i32[]"}
      program:
        - {op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}
      values: {a: [1, 2, 3, 4], b: [3]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:pad"]
    note: "spmd_partitioner.cc:1040] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-61
      mesh: x=2
      inputs: {a: "f32[2@x]", b: "f32[]"}
      program:
        - {op: pad, in: [a, b], out: t0, padding_config: [[-1, 0, 1]]}
      values: {a: [1, 2], b: [3]}
  - class: wrong-value
    when: ["conv_general_dilated:negative-high", "conv_general_dilated:padding", "conv_general_dilated:sharded", "conv_general_dilated:sharded+negative-high", "conv_general_dilated:sharded+padding", "conv_general_dilated:sharded+window", "conv_general_dilated:sharded+window-dilation", "conv_general_dilated:sharded-spatial", "conv_general_dilated:window", "conv_general_dilated:window-dilation", "kind:program", "mesh:odd-axis", "op:conv_general_dilated"]
    note: every value is wrong, such as 138 for 105
    case:
      format: 1
      kind: program
      name: fuzz-1-196
      mesh: x=3
      inputs: {a: "f32[1,9@x,1]", b: "f32[3,1,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[1, -1]], dimension_numbers: [NWC, WIO, NWC], rhs_dilation: [3]}
      values: {a: [1, 2, 3, 4, 5, 6, 7, 8, 9], b: [10, 11, 12]}
  - class: wrong-value
    when: ["kind:program", "op:select_and_scatter_add", "select_and_scatter_add:padding", "select_and_scatter_add:sharded", "select_and_scatter_add:sharded+padding", "select_and_scatter_add:sharded+stride", "select_and_scatter_add:sharded+window", "select_and_scatter_add:stride", "select_and_scatter_add:window"]
    note: 1 of 4 values is zero, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-294
      mesh: x=2
      inputs: {a: "f32[2]", b: "f32[4@x]"}
      program:
        - {op: select_and_scatter_add, in: [a, b], out: t0, select: ge, window_dimensions: [4], window_strides: [2], padding: [[2, 0]]}
      values: {a: [1, 2], b: [3, -9, 5, 6]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:out-of-range", "dynamic_update_slice:partial", "dynamic_update_slice:sharded", "dynamic_update_slice:sharded+out-of-range", "dynamic_update_slice:sharded+partial", "dynamic_update_slice:sharded+start", "dynamic_update_slice:start", "kind:program", "mesh:auto", "op:dynamic_update_slice"]
    note: 1 of 2 values is wrong, such as 2 for 3, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-513
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "f32[1]", c: "i32[]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
      values: {a: [1, 2], b: [3], c: [2]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:conv_general_dilated"]
    note: "spmd_partitioner.cc:1040] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-394
      mesh: x=2
      inputs: {a: "f32[1,2@x,1]", b: "f32[1,1,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[-1, 0]], dimension_numbers: [NWC, WIO, NWC], lhs_dilation: [2]}
      values: {a: [1, 2], b: [3]}
  - class: internal-error
    message: XlaRuntimeError INTERNAL Buffer Definition Event RET_CHECK failure LayoutUtil
    when: ["kind:program", "op:fft"]
    note: "XlaRuntimeError: INTERNAL: Buffer Definition Event: RET_CHECK failure (external/xla/xla/backends/cpu/runtime/fft_thunk.cc:167) LayoutUtil::IsMonotonicWithDim0Major(input_shape_.layout()) "
    case:
      format: 1
      kind: program
      name: fuzz-1-418
      mesh: "x=3:auto"
      inputs: {a: "f32[1,2]"}
      program:
        - {op: fft, in: [a], out: t0, fft_type: RFFT, fft_lengths: [2]}
        - {op: sharding_constraint, in: [t0], out: t1, sharding: "P(None, 'x')"}
      values: {a: [1, 2]}
  - class: internal-error
    message: XlaRuntimeError INTERNAL during context RET_CHECK failure output_dimension output_dimension broadcast shape
    when: ["kind:program"]
    note: "XlaRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1328) output_dimension >= 0 && output_dimension < broadcast->shape().dimensions().size() && (broadcast->shape().dimensions"
    case:
      format: 1
      kind: program
      name: fuzz-1-650
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2@x,1]", b: "i32[2@y]", c: "f32[]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0, 1], scatter_dims_to_operand_dims: [1, 0]}, mode: clip}
      values: {a: [1, 2], b: [0, 0], c: [3]}
  - class: internal-error
    message: AssertionError Unexpected XLA sharding override GSPMDSharding NamedSharding
    when: ["kind:program"]
    note: "AssertionError: Unexpected XLA sharding override: (XLA) GSPMDSharding({replicated}, memory_kind=device) != NamedSharding(mesh=Mesh('x': 2, axis_types=(Explicit,)), spec=PartitionSpec('x',), memory_kind=device) (User sharding)"
    case:
      format: 1
      kind: program
      name: fuzz-1-792
      mesh: x=2
      inputs: {a: "f32[0]"}
      program:
        - {op: reshard, in: [a], out: t0, out_sharding: P('x')}
      values: {a: []}
  - class: wrong-value
    when: ["dtype:integer", "kind:program", "mesh:auto", "mesh:odd-axis", "mesh:several-axes", "op:scatter_add", "scatter_add:batching", "scatter_add:indexed", "scatter_add:sharded", "scatter_add:sharded+batching", "scatter_add:sharded-indices"]
    note: 18 of 36 values are wrong, such as 48 for 52, on 6 of 6 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-675
      mesh: "x=3:auto, y=2:auto"
      inputs: {a: "f32[6@x,1]", b: "i32[3,6@y,1]", c: "f32[3@x,1,6]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [1], inserted_window_dims: [], scatter_dims_to_operand_dims: [1], operand_batching_dims: [0], scatter_indices_batching_dims: [1]}, mode: clip}
      values:
        a: [1, 2, 3, 4, 5, 6]
        b: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        c: [7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24]
  - class: internal-error
    message: XlaRuntimeError INVALID_ARGUMENT Expected output feature dimension to be divisible by
    when: ["kind:program", "op:conv_general_dilated"]
    note: "XlaRuntimeError: INVALID_ARGUMENT: Expected output feature dimension (value 3) to be divisible by feature_group_count (value 2); got <conv>(f32[2,1,2], f32[1,1,3])"
    case:
      format: 1
      kind: program
      name: fuzz-1-866
      mesh: x=2, y=2
      inputs: {a: "f32[2@y,1,3]", b: "f32[1,1,6@x]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[0, 1]], dimension_numbers: [NWC, WIO, NWC], feature_group_count: 3, out_sharding: "P(None, None, 'x')"}
      values: {a: [1, 2, 3, 4, 5, 6], b: [7, 8, 9, 10, 11, 12]}
  - class: wrong-value
    when: ["dtype:integer", "kind:program", "op:scatter_add", "op:select_and_scatter_add", "scatter_add:indexed", "scatter_add:out-sharding", "scatter_add:sharded", "scatter_add:sharded+indexed", "select_and_scatter_add:sharded"]
    note: 2 of 8 values are wrong, such as 1 for 3, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-869
      mesh: x=2
      inputs: {a: "i32[4]", b: "i32[4@x]", c: "i32[1]", d: "i32[]"}
      program:
        - {op: select_and_scatter_add, in: [a, b], out: t0, select: ge, window_dimensions: [1], window_strides: [1], padding: VALID}
        - {op: scatter_add, in: [t0, c, d], out: t1, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: clip, out_sharding: P(None)}
      values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8], c: [0], d: [9]}
  - class: crash
    message: Unsupported indices type
    when: ["kind:program", "op:gather"]
    note: "gather_scatter_handler.cc:235] Unsupported indices type: S16"
    case:
      format: 1
      kind: program
      name: fuzz-1-938
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "i16[1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2], b: [0]}
  - class: internal-error
    message: ShardingTypeError Please specify the output sharding via parameter of
    when: ["kind:program", "op:conv_general_dilated", "op:grad"]
    note: "ShardingTypeError: Please specify the output sharding via `out_sharding` parameter of `conv_general_dilated`"
    case:
      format: 1
      kind: program
      name: fuzz-1-997
      mesh: x=2
      inputs: {a: "f32[1,1,1]", b: "f32[1,2@x,1]"}
      unplaced: [a]
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: conv_general_dilated, in: [b, a], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC]}
          results: [t0]
      values: {a: [1], b: [2, 3]}
