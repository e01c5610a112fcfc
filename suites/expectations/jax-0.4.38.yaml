format: 1
target: jax 0.4.38
faults:
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:out-of-range", "dynamic_update_slice:partial", "dynamic_update_slice:sharded", "dynamic_update_slice:sharded+out-of-range", "dynamic_update_slice:sharded+partial", "dynamic_update_slice:sharded+start", "dynamic_update_slice:start", "kind:program", "mesh:auto", "op:dynamic_update_slice"]
    note: 1 of 2 values is wrong, such as 2 for 3, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-17
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "f32[1]", c: "i32[]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
      values: {a: [1, 2], b: [3], c: [2]}
  - class: wrong-value
    when: ["kind:program", "mesh:auto", "op:select_and_scatter_add", "select_and_scatter_add:sharded", "select_and_scatter_add:sharded+window", "select_and_scatter_add:window"]
    note: 1 of 2 values is zero, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-77
      mesh: "x=2:auto"
      inputs: {a: "f32[1]", b: "f32[2@x]"}
      program:
        - {op: select_and_scatter_add, in: [a, b], out: t0, select: ge, window_dimensions: [2], window_strides: [1], padding: VALID}
      values: {a: [1], b: [2, -7]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["concatenate:joined", "concatenate:sharded", "concatenate:sharded+joined", "kind:program", "mesh:auto", "mesh:several-axes", "op:concatenate"]
    note: every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-1-23
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2]", b: "f32[2@x]"}
      program:
        - {op: concatenate, in: [a, b], out: t0, dimension: 0}
      values: {a: [1, 2], b: [3, 4]}
  - class: crash
    message: Check failed target IsManualSubgroup sharding IsManualSubgroup
    when: ["kind:program", "op:all_gather", "op:shard_map"]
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
            - {op: all_gather, in: [a], out: t0, axis_name: [x], axis: 0, tiled: true}
          results: [t0]
      values: {a: [1]}
  - class: internal-error
    message: XlaRuntimeError INVALID_ARGUMENT during context Binary op compare with different element
    when: ["kind:program"]
    note: "XlaRuntimeError: INVALID_ARGUMENT: during context [hlo verifier]: Binary op compare with different element types: s64[] and s32[]."
    case:
      format: 1
      kind: program
      name: fuzz-1-269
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
  - class: wrong-value
    message: a multiple of the expected
    when: ["conv_general_dilated:sharded", "conv_general_dilated:sharded+window", "conv_general_dilated:sharded-kernel", "conv_general_dilated:sharded-spatial", "conv_general_dilated:window", "kind:program", "mesh:auto", "mesh:several-axes", "op:conv_general_dilated"]
    note: every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-1-527
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,4@y,1]", b: "f32[2@x,1,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC]}
      values: {a: [1, 2, 3, 4], b: [5, 6]}
  - class: crash
    message: Check failed target IsManualSubgroup sharding IsManualSubgroup
    when: ["kind:program", "op:grad", "op:psum_scatter", "op:shard_map"]
    note: "spmd_partitioner.cc:512] Check failed: target.IsManualSubgroup() == sharding().IsManualSubgroup() (0 vs. 1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-401
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,2]"}
      program:
        - op: grad
          in: [a]
          out: t2
          body:
            - op: shard_map
              in: []
              out: t1
              in_specs: []
              out_specs: [P('y')]
              axis_names: [y]
              body:
                - {op: psum_scatter, in: [a], out: t0, axis_name: [y], scatter_dimension: 1, tiled: true}
              results: [t0]
          results: [t1]
      values: {a: [1, 2]}
  - class: internal-error
    message: XlaRuntimeError INTERNAL during context RET_CHECK failure SameElementType broadcast broadcast dimensions
    when: ["kind:program", "op:gather"]
    note: "XlaRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1245) SameElementType(broadcast->shape(), operand_shape) %broadcast = s16[1]{0} broadcast(s32[1]{0} %constant), dimensions"
    case:
      format: 1
      kind: program
      name: fuzz-1-425
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "i16[1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2], b: [0]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:pad"]
    note: "spmd_partitioner.cc:991] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-547
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "f32[]"}
      program:
        - {op: pad, in: [a, b], out: t0, padding_config: [[-1, 0, 1]]}
      values: {a: [1, 2], b: [3]}
  - class: internal-error
    message: XlaRuntimeError INVALID_ARGUMENT Expected output feature dimension to be divisible by
    when: ["kind:program", "op:conv_general_dilated", "op:shard_map"]
    note: "XlaRuntimeError: INVALID_ARGUMENT: Expected output feature dimension (value 1) to be divisible by feature_group_count (value 2); got <conv>(f32[1,1,2], f32[1,1,1])"
    case:
      format: 1
      kind: program
      name: fuzz-1-810
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,1,2]", b: "f32[1,4,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [WNC, IOW, NCW], feature_group_count: 2}
        - op: shard_map
          in: [t0]
          out: t1
          in_specs: ["P(None, ('y','x'), None)"]
          out_specs: ["P(('x','y'), None, None)"]
          body: []
          results: [t0]
      values: {a: [1, 2], b: [3, 4, 5, 6]}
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
  - class: internal-error
    message: XlaRuntimeError INTERNAL during context RET_CHECK failure SameElementType broadcast broadcast
    when: ["kind:program", "op:gather"]
    note: "XlaRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1245) SameElementType(broadcast->shape(), operand_shape) %broadcast.2 = u32[1,1]{1,0} broadcast(s32[1]{0} %constant.14), d"
    case:
      format: 1
      kind: program
      name: fuzz-1-818
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,2,2@x]", b: "u32[1,1]"}
      program:
        - {op: broadcast_in_dim, in: [a], out: t0, shape: [2, 2, 2], broadcast_dimensions: [0, 1, 2]}
        - {op: reshape, in: [t0], out: t1, new_sizes: [2, 4]}
        - {op: gather, in: [t1, b], out: t2, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0, 1], start_index_map: [1]}, slice_sizes: [1, 1]}
        - {op: sharding_constraint, in: [t1], out: t3, sharding: "P(None, 'y')"}
      values: {a: [1, 2, 3, 4], b: [0]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:concatenate", "op:dot_general", "op:select_and_scatter_add"]
    note: "spmd_partitioner.cc:991] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (2 vs. -1)"
  - class: crash
    message: Check failed target IsManualSubgroup sharding IsManualSubgroup
    when: ["kind:program", "op:all_to_all", "op:shard_map"]
    note: "spmd_partitioner.cc:512] Check failed: target.IsManualSubgroup() == sharding().IsManualSubgroup() (0 vs. 1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-670
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2]"}
      program:
        - op: shard_map
          in: []
          out: t1
          in_specs: []
          out_specs: [P('y')]
          axis_names: [y]
          body:
            - {op: all_to_all, in: [a], out: t0, axis_name: [y], split_axis: 0, concat_axis: 0}
          results: [t0]
      values: {a: [1, 2]}
  - class: internal-error
    message: XlaRuntimeError INTERNAL during context RET_CHECK failure SameElementType broadcast broadcast dim
    when: ["kind:program", "op:gather"]
    note: "XlaRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1245) SameElementType(broadcast->shape(), operand_shape) %broadcast = s16[1,1]{1,0} broadcast(s32[1]{0} %constant.10), dim"
    case:
      format: 1
      kind: program
      name: fuzz-1-836
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2,2@y]", b: "f32[2@y]", c: "i16[1,1]"}
      program:
        - {op: sharding_constraint, in: [a], out: t0, sharding: "P('x', None)"}
        - {op: gather, in: [b, c], out: t1, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2, 3, 4], b: [5, 6], c: [0]}
  - class: crash
    message: Check failed target IsManualSubgroup sharding IsManualSubgroup
    when: ["kind:program", "op:ppermute", "op:shard_map"]
    note: "spmd_partitioner.cc:512] Check failed: target.IsManualSubgroup() == sharding().IsManualSubgroup() (0 vs. 1)"
    case:
      format: 1
      kind: program
      name: fuzz-1-691
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1]"}
      program:
        - op: shard_map
          in: []
          out: t1
          in_specs: []
          out_specs: [P('y')]
          axis_names: [y]
          body:
            - {op: ppermute, in: [a], out: t0, axis_name: [y], perm: [[0, 1]]}
          results: [t0]
      values: {a: [1]}
  - class: wrong-value
    when: ["add:broadcast", "add:sharded", "add:sharded+broadcast", "concatenate:joined", "concatenate:sharded", "concatenate:sharded+joined", "kind:program", "mesh:auto", "mesh:several-axes", "op:add", "op:concatenate"]
    note: every value is wrong, such as 6 for 5
    case:
      format: 1
      kind: program
      name: fuzz-1-854
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2@y]", b: "f32[1]", c: "f32[1]"}
      program:
        - {op: concatenate, in: [a, b], out: t0, dimension: 0}
        - {op: add, in: [c, t0], out: t1}
      values: {a: [1, 2], b: [3], c: [4]}
  - class: internal-error
    message: XlaRuntimeError INTERNAL during context RET_CHECK failure SameElementType broadcast broadcast di
    when: ["kind:program", "op:gather", "op:vmap"]
    note: "XlaRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1245) SameElementType(broadcast->shape(), operand_shape) %broadcast = u32[1,1,1]{2,1,0} broadcast(s32[1]{0} %constant), di"
    case:
      format: 1
      kind: program
      name: fuzz-1-904
      mesh: "x=2:auto"
      inputs: {a: "u32[1,1,1]", b: "f32[2@x]"}
      program:
        - op: vmap
          in: [a]
          out: t1
          body:
            - {op: gather, in: [b, a], out: t0, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
          results: [t0]
      values: {a: [0], b: [1, 2]}
  - class: wrong-value
    when: ["grad:sharded", "kind:program", "mesh:auto", "mul:sharded", "op:grad", "op:mul", "op:reduce_window", "reduce_window:sharded", "reduce_window:sharded+stride", "reduce_window:sharded+window", "reduce_window:stride", "reduce_window:window"]
    note: 2 of 4 values are wrong, such as 126 for 63, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-1-978
      mesh: "x=2:auto"
      inputs: {a: "f32[4]", b: "f32[4@x]", c: "f32[1]"}
      program:
        - op: grad
          in: [a]
          out: t3
          body:
            - {op: mul, in: [a, b], out: t0}
            - {op: reduce_window, in: [t0], out: t1, reducer: sum, window_dimensions: [3], window_strides: [2], padding: VALID}
            - {op: mul, in: [t1, c], out: t2}
          results: [t2]
      values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8], c: [9]}
