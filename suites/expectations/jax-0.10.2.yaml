format: 1
target: jax 0.10.2
faults:
  - class: crash
    message: killed by SIGABRT
    when: ["kind:program", "op:conv_general_dilated"]
    note: killed by SIGABRT
    case:
      format: 1
      kind: program
      name: fuzz-12-2191
      mesh: "x=2:auto, y=2"
      inputs: {a: "f32[1,1,2]", b: "f32[1,1,2@x]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC], feature_group_count: 2}
      values: {a: [1, 2], b: [3, 4]}
  - class: crash
    message: Check failed ShapeUtil Compatible
    when: ["kind:program", "op:conv_general_dilated"]
    note: "convolution_handler.cc:832] Check failed: ShapeUtil::Compatible(shard_shape, sharded_conv->shape())"
    case:
      format: 1
      kind: program
      name: fuzz-12-902
      mesh: x=2
      inputs: {a: "f32[4,1,1]", b: "f32[1,1,2]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC], batch_group_count: 2, out_sharding: "P('x', None, None)"}
      values: {a: [1, 2, 3, 4], b: [5, 6]}
  - class: crash
    message: Check failed new_input_batch_size new_output_batch_size
    when: ["kind:program", "op:conv_general_dilated"]
    note: "convolution_handler.cc:984] Check failed: new_input_batch_size % new_output_batch_size == 0 (1 vs. 0)"
    case:
      format: 1
      kind: program
      name: fuzz-12-15142
      mesh: x=2
      inputs: {a: "f32[6@x,1,1]", b: "f32[1,1,3]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC], batch_group_count: 3}
      values: {a: [1, 2, 3, 4, 5, 6], b: [7, 8, 9]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:conv_general_dilated"]
    note: "spmd_partitioner.cc:1115] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
    case:
      format: 1
      kind: program
      name: fuzz-12-878
      mesh: x=2
      inputs: {a: "f32[1,2@x,1]", b: "f32[1,1,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[-1, 0]], dimension_numbers: [NWC, WIO, NWC], lhs_dilation: [2]}
      values: {a: [1, 2], b: [3]}
  - class: crash
    message: Check failed factorSharding For the operation the result has unreduced
    when: ["kind:program", "op:dot_general", "op:shard_map"]
    note: "LLVM ERROR: F0102 15:22:1798903325.512890 15325 external/shardy/shardy/dialect/sdy/transforms/export/explicit_reshards_util.cc:774] Check failed: factorSharding For the operation 0x7f472c0e38b0, the result has unreduced axes while the opera"
    case:
      format: 1
      kind: program
      name: fuzz-12-13620
      mesh: x=2, y=2
      inputs: {a: "f32[14@y]", b: "f32[28@(x,y)]"}
      program:
        - op: shard_map
          in: [a]
          out: t0
          in_specs: [P()]
          out_specs: [P('x')]
          axis_names: [x]
          body: []
          results: [a]
        - {op: dot_general, in: [b, t0], out: t1, dimension_numbers: [[[0], [0]], [[], []]], out_sharding: "P(unreduced={'x','y'})"}
      values:
        a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]
        b: [15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42]
  - class: crash
    message: Check failed size_per_partition num_partitions
    when: ["kind:program", "op:fft"]
    note: "fft_handler.cc:117] Check failed: size_per_partition % num_partitions == 0 (1 vs. 0)"
    case:
      format: 1
      kind: program
      name: fuzz-12-1117
      mesh: x=2
      inputs: {a: "c128[1,1,2@x]"}
      program:
        - {op: fft, in: [a], out: t0, fft_type: FFT, fft_lengths: [2]}
      values: {a: [1+0j, 2+0j]}
  - class: crash
    message: Unsupported indices type
    when: ["kind:program", "op:gather"]
    note: "gather_scatter_handler.cc:240] Unsupported indices type: S16"
    case:
      format: 1
      kind: program
      name: fuzz-12-128
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "i16[1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2], b: [0]}
  - class: crash
    message: Check failed ShapeUtil IsScalarWithElementType
    when: ["kind:program", "op:grad", "op:reduce_window", "op:sort"]
    note: "spmd_partitioner_util.h:118] Check failed: ShapeUtil::IsScalarWithElementType(value.shape(), primitive_type)"
    case:
      format: 1
      kind: program
      name: fuzz-12-2468
      mesh: "x=4:auto"
      inputs: {a: "f32[1,2]", b: "f32[1,4@x]"}
      program:
        - op: grad
          in: [a]
          out: t3
          body:
            - {op: reduce_window, in: [b], out: t0, reducer: sum, window_dimensions: [1, 3], window_strides: [1, 1], padding: VALID}
            - {op: sort, in: [t0, a], out: [t1, t2], dimension: 0, is_stable: true, num_keys: 1}
          results: [t2]
      values: {a: [1, 2], b: [3, 4, 5, 6]}
  - class: crash
    message: Check failed ShapeUtil IsScalarWithElementType
    when: ["kind:program", "op:mul", "op:scatter_add", "op:sharding_constraint"]
    note: "spmd_partitioner_util.h:118] Check failed: ShapeUtil::IsScalarWithElementType(value.shape(), primitive_type)"
    case:
      format: 1
      kind: program
      name: fuzz-12-17917
      mesh: "x=2:auto"
      inputs: {a: "f32[1,1]", b: "f32[1,1]", c: "i16[1,1]", d: "f32[1]"}
      program:
        - {op: mul, in: [a, b], out: t0}
        - {op: sharding_constraint, in: [t0], out: t1, sharding: "P('x', None)"}
        - {op: scatter_add, in: [t0, c, d], out: t2, dimension_numbers: {update_window_dims: [], inserted_window_dims: [1], scatter_dims_to_operand_dims: [1], operand_batching_dims: [0], scatter_indices_batching_dims: [0]}, mode: clip}
      values: {a: [1], b: [2], c: [0], d: [3]}
  - class: crash
    message: Check failed shard_count
    when: ["kind:program", "op:pad"]
    note: "spmd_partitioner.cc:1020] Check failed: shard_count > 1 (1 vs. 1)"
    case:
      format: 1
      kind: program
      name: fuzz-12-1227
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "f32[]"}
      program:
        - {op: pad, in: [a, b], out: t0, padding_config: [[-2, 1, 0]]}
      values: {a: [1, 2], b: [3]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:pad"]
    note: "spmd_partitioner.cc:1115] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
    case:
      format: 1
      kind: program
      name: fuzz-12-46
      mesh: x=2
      inputs: {a: "f32[2@x]", b: "f32[]"}
      program:
        - {op: pad, in: [a, b], out: t0, padding_config: [[-1, 0, 1]]}
      values: {a: [1, 2], b: [3]}
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:reduce_window"]
    note: "spmd_partitioner.cc:1115] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
    case:
      format: 1
      kind: program
      name: fuzz-12-1449
      mesh: x=2
      inputs: {a: "f32[2@x]"}
      program:
        - {op: reduce_window, in: [a], out: t0, reducer: sum, window_dimensions: [1], window_strides: [1], padding: [[-1, 0]], base_dilation: [2]}
      values: {a: [1, 2]}
  - class: crash
    message: Check failed computation Accept is OK
    when: ["kind:program", "op:reduce_window"]
    note: 'algebraic_simplifier.cc:586] Check failed: computation->Accept(this) is OK (INTERNAL: RET_CHECK failure (external/xla/xla/hlo/ir/hlo_computation.cc:1766) ShapeUtil::Compatible(old_instruction->shape(), new_instruction->shape()) "reduce-wind'
    case:
      format: 1
      kind: program
      name: fuzz-12-5772
      mesh: x=2
      inputs: {a: "f32[2]"}
      program:
        - {op: reduce_window, in: [a], out: t0, reducer: sum, window_dimensions: [1], window_strides: [1], padding: [[0, -1]]}
      values: {a: [1, 2]}
  - class: crash
    message: Check failed ShapeUtil Compatible vs
    when: ["kind:program", "op:reduce_window"]
    note: "spmd_partitioner.cc:5429] Check failed: ShapeUtil::Compatible(shard_shape, sharded_rw->shape()) f32[1]{0} vs f32[0]{0}"
    case:
      format: 1
      kind: program
      name: fuzz-12-4319
      mesh: "x=3:auto"
      inputs: {a: "f32[3@x]"}
      program:
        - {op: reduce_window, in: [a], out: t0, reducer: sum, window_dimensions: [4], window_strides: [1], padding: [[1, 0]]}
      values: {a: [1, 2, 3]}
  - class: crash
    message: killed by SIGSEGV
    when: ["kind:program", "op:reshard"]
    note: killed by SIGSEGV
    case:
      format: 1
      kind: program
      name: fuzz-12-300
      mesh: x=2
      inputs: {a: "c64[]"}
      program:
        - {op: reshard, in: [a], out: t0, out_sharding: "P(unreduced={'x'})"}
      values: {a: [1+0j]}
  - class: crash
    message: Check failed grouped_sharding device_groups num_groups reference device_groups num_groups
    when: ["kind:program", "op:scatter"]
    note: "spmd_partitioner_util.cc:2370] Check failed: grouped_sharding.device_groups.num_groups() == reference.device_groups.num_groups() (2 vs. 4)"
    case:
      format: 1
      kind: program
      name: fuzz-12-12796
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,1]", b: "i32[2@x,2,2@y]", c: "f32[2,2@y]"}
      program:
        - {op: scatter, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0, 1], scatter_dims_to_operand_dims: [0, 1]}, mode: clip}
      values: {a: [1], b: [0, 0, 0, 0, 0, 0, 0, 0], c: [2, 3, 4, 5]}
  - class: crash
    message: Check failed factorSharding For the operation the result has unreduced
    when: ["kind:program", "op:scatter_add"]
    note: "LLVM ERROR: F0102 15:22:1798903326.552480 16433 external/shardy/shardy/dialect/sdy/transforms/export/explicit_reshards_util.cc:774] Check failed: factorSharding For the operation 0x7f0e7007a080, the result has unreduced axes while the opera"
    case:
      format: 1
      kind: program
      name: fuzz-12-6894
      mesh: x=2
      inputs: {a: "f32[1]", b: "i32[2@x,1]", c: "f32[2,1]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [1], inserted_window_dims: [], scatter_dims_to_operand_dims: [0]}, mode: clip, out_sharding: "P(None, unreduced={'x'})"}
      values: {a: [1], b: [0, 0], c: [2, 3]}
  - class: internal-error
    message: NotImplementedError in multi_broadcast_in_dim
    when: ["kind:program", "op:add"]
    note: "NotImplementedError: in multi_broadcast_in_dim"
    case:
      format: 1
      kind: program
      name: fuzz-12-3190
      mesh: x=2
      inputs: {a: "f32[]{U:x}", b: "f32[1]{U:x}"}
      program:
        - {op: add, in: [a, b], out: t0}
      values: {a: [1], b: [2]}
  - class: crash
    message: Check failed grouped_sharding device_groups num_groups reference device_groups num_groups
    when: ["kind:program", "op:scatter_add"]
    note: "spmd_partitioner_util.cc:2370] Check failed: grouped_sharding.device_groups.num_groups() == reference.device_groups.num_groups() (2 vs. 4)"
    case:
      format: 1
      kind: program
      name: fuzz-12-20765
      mesh: x=2, y=2
      inputs: {a: "f32[1,2]", b: "i32[2@y,2@x,2,1]", c: "f32[1,2,2,2@y]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [0], inserted_window_dims: [], scatter_dims_to_operand_dims: [0], operand_batching_dims: [1], scatter_indices_batching_dims: [0]}, mode: clip, out_sharding: "P(None, None)"}
      values: {a: [1, 2], b: [0, 0, 0, 0, 0, 0, 0, 0], c: [3, 4, 5, 6, 7, 8, 9, 10]}
  - class: internal-error
    message: ValueError Cannot lower jaxpr with verifier errors
    when: ["kind:program", "op:all_gather", "op:shard_map"]
    note: "ValueError: Cannot lower jaxpr with verifier errors:"
    case:
      format: 1
      kind: program
      name: fuzz-12-2408
      mesh: x=2
      inputs: {a: "f32[0]"}
      program:
        - op: shard_map
          in: [a]
          out: t1
          in_specs: [P(None)]
          out_specs: [P('x')]
          body:
            - {op: all_gather, in: [a], out: t0, axis_name: [x], axis: 0, tiled: true}
          results: [t0]
      values: {a: []}
  - class: internal-error
    message: ShardingTypeError out_sharding unreduced axes should be in operand specs that
    when: ["kind:program", "op:broadcast_in_dim", "op:grad"]
    note: "ShardingTypeError: out_sharding's unreduced axes should be in operand's specs that were summed over. Got operand=ShapedArray(float32[1]), axes=frozenset({0}), unreduced_spec=frozenset({'x'})"
    case:
      format: 1
      kind: program
      name: fuzz-12-4221
      mesh: x=2
      inputs: {a: "f32[]{R:x}"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: broadcast_in_dim, in: [a], out: t0, shape: [1], broadcast_dimensions: [], out_sharding: P(None)}
          results: [t0]
      values: {a: [1]}
  - class: internal-error
    message: ShardingTypeError This reshape is not supported Please specify the sharding
    when: ["kind:program", "op:conv_general_dilated", "op:grad"]
    note: "ShardingTypeError: This reshape is not supported. Please specify the sharding of the output via the `out_sharding` argument of jax.lax.reshape. Got operand type: float32[2,2@x,1,1], new sizes: (4, 1, 1)"
    case:
      format: 1
      kind: program
      name: fuzz-12-3993
      mesh: x=2
      inputs: {a: "f32[1,2,2]", b: "f32[2,2@x,1]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [WCN, IOW, WCN], batch_group_count: 2, out_sharding: "P(None, None, None)"}
          results: [t0]
      values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8]}
  - class: internal-error
    message: AssertionError Expected last op to be sdy sharding_constraint but got
    when: ["kind:program", "op:fft"]
    note: "AssertionError: Expected last op to be sdy.sharding_constraint, but got: stablehlo.fft and output type=c64[1]{U:x}"
    case:
      format: 1
      kind: program
      name: fuzz-12-3711
      mesh: x=2
      inputs: {a: "c64[1]{U:x}"}
      program:
        - {op: fft, in: [a], out: t0, fft_type: FFT, fft_lengths: [1]}
      values: {a: [1+0j]}
  - class: internal-error
    message: JaxRuntimeError INTERNAL RET_CHECK failure LayoutUtil
    when: ["kind:program", "op:fft"]
    note: "JaxRuntimeError: INTERNAL: RET_CHECK failure (external/xla/xla/backends/cpu/runtime/fft_thunk.cc:168) LayoutUtil::IsMonotonicWithDim0Major(input_shape_.layout()) "
    case:
      format: 1
      kind: program
      name: fuzz-12-939
      mesh: x=2
      inputs: {a: "c128[1,4@x]"}
      program:
        - op: shard_map
          in: [a]
          out: t2
          in_specs: ["P(None, 'x')"]
          out_specs: ["P('x', None)"]
          body:
            - {op: fft, in: [a], out: t0, fft_type: FFT, fft_lengths: [2]}
            - {op: psum_scatter, in: [t0], out: t1, axis_name: [x], scatter_dimension: 1, tiled: true}
          results: [t1]
      values: {a: [1+0j, 2+0j, 3+0j, 4+0j]}
  - class: internal-error
    message: JaxRuntimeError INVALID_ARGUMENT during context Slice dim size greater than dynamic
    when: ["kind:program", "op:gather"]
    note: "JaxRuntimeError: INVALID_ARGUMENT: during context [hlo verifier]: Slice dim size 2 greater than dynamic slice dimension: 1."
    case:
      format: 1
      kind: program
      name: fuzz-12-8293
      mesh: x=4, y=2
      inputs: {a: "f32[2@y,2]", b: "i32[4@y,1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [0, 1], collapsed_slice_dims: [], start_index_map: [1]}, slice_sizes: [2, 1], out_sharding: "P(None, None, 'x')"}
      values: {a: [1, 2, 3, 4], b: [0, 0, 0, 0]}
  - class: internal-error
    message: TypeError Error interpreting argument to reduce_sum as JAX value The
    when: ["kind:program", "op:grad", "op:pad"]
    note: "TypeError: Error interpreting argument to reduce_sum as a JAX value. The problematic value is of type <class 'NoneType'> and was passed to reduce_sum at position 0."
    case:
      format: 1
      kind: program
      name: fuzz-12-2523
      mesh: x=2
      inputs: {a: "f32[]", b: "f32[]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: pad, in: [b, a], out: t0, padding_config: []}
          results: [t0]
      values: {a: [1], b: [2]}
  - class: internal-error
    message: ShardingTypeError reduce_window on sharded dims where out dim is not
    when: ["kind:program", "op:grad", "op:select_and_scatter_add"]
    note: "ShardingTypeError: reduce_window on sharded dims where out dim (1) is not divisible by mesh axes (2) with spec (x) is not implemented. Got input type=f32[2@x] and output shape=(1,)"
    case:
      format: 1
      kind: program
      name: fuzz-12-11798
      mesh: x=2
      inputs: {a: "f32[1]", b: "f32[2@x]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: select_and_scatter_add, in: [a, b], out: t0, select: ge, window_dimensions: [1], window_strides: [2], padding: VALID}
          results: [t0]
      values: {a: [1], b: [2, 3]}
  - class: internal-error
    message: ShardingTypeError padding on sharded dims where out dim is not
    when: ["kind:program", "op:grad"]
    note: "ShardingTypeError: padding on sharded dims where out dim (3) is not divisible by mesh axes (2) with spec (x) is not implemented. Got input type=f32[2@x] and output shape=(3,)"
    case:
      format: 1
      kind: program
      name: fuzz-12-9719
      mesh: x=2
      inputs: {a: "f32[2@x]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: reduce_window, in: [a], out: t0, reducer: min, window_dimensions: [2], window_strides: [1], padding: VALID, base_dilation: [2]}
          results: [t0]
      values: {a: [1, 2]}
  - class: internal-error
    message: ValueError Expected cotangent type but got
    when: ["kind:program", "op:grad", "op:shard_map"]
    note: "ValueError: Expected cotangent type float32[1] but got float32[1@y]"
    case:
      format: 1
      kind: program
      name: fuzz-12-471
      mesh: x=2, y=1
      inputs: {a: "f32[1]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - op: shard_map
              in: [a]
              out: t0
              in_specs: [P('y')]
              out_specs: [P('y')]
              axis_names: [y]
              body: []
              results: [a]
          results: [t0]
      values: {a: [1]}
  - class: internal-error
    message: JaxRuntimeError INTERNAL during context Expected sort to have to have
    when: ["kind:program", "op:pad", "op:select_and_scatter_add", "op:sort"]
    note: "JaxRuntimeError: INTERNAL: during context [hlo verifier]: Expected sort to have to have the same dimensions for all operands. First operand shape is: f32[4]"
    case:
      format: 1
      kind: program
      name: fuzz-12-17265
      mesh: "x=2:auto"
      inputs: {a: "f32[1]", b: "f32[4@x]", c: "f32[]", d: "f32[3]"}
      program:
        - {op: select_and_scatter_add, in: [a, b], out: t0, select: ge, window_dimensions: [4], window_strides: [1], padding: VALID}
        - {op: pad, in: [t0, c], out: t1, padding_config: [[0, -1, 0]]}
        - {op: sort, in: [t1, d], out: [t2, t3], dimension: 0, is_stable: true, num_keys: 1}
      values: {a: [1], b: [2, 3, 4, 5], c: [6], d: [7, 8, 9]}
  - class: internal-error
    message: JaxRuntimeError INTERNAL RET_CHECK failure hlo sharding IsManualSubgroup Cross partition allreduce
    when: ["kind:program", "op:psum", "op:shard_map"]
    note: "JaxRuntimeError: INTERNAL: RET_CHECK failure (external/xla/xla/service/spmd/spmd_partitioner.cc:3698) hlo->sharding().IsManualSubgroup() Cross-partition allreduce must be in (partial) manual partitioning mode."
    case:
      format: 1
      kind: program
      name: fuzz-12-3224
      mesh: x=1, y=2
      inputs: {a: "f32[2@y]"}
      program:
        - op: shard_map
          in: [a]
          out: t1
          in_specs: [P(None)]
          out_specs: [P(None)]
          axis_names: [x]
          body:
            - {op: psum, in: [a], out: t0, axis_name: [x]}
          results: [t0]
      values: {a: [1, 2]}
  - class: internal-error
    message: AssertionError
    when: ["kind:program", "op:psum_scatter", "op:shard_map"]
    note: "AssertionError: (0, P(None, 'x'))"
    case:
      format: 1
      kind: program
      name: fuzz-12-1887
      mesh: x=2, y=2
      inputs: {a: "f32[2,2@x]"}
      program:
        - op: shard_map
          in: [a]
          out: t1
          in_specs: ["P(None, None)"]
          out_specs: ["P('y', None)"]
          axis_names: [y]
          body:
            - {op: psum_scatter, in: [a], out: t0, axis_name: [y], scatter_dimension: 0, tiled: true}
          results: [t0]
      values: {a: [1, 2, 3, 4]}
  - class: internal-error
    message: AssertionError in getr
    when: ["kind:program"]
    note: "AssertionError: in getr"
    case:
      format: 1
      kind: program
      name: fuzz-12-1865
      mesh: "x=2:auto, y=2"
      inputs: {a: "f32[]{R:y}"}
      program:
        - {op: reduce_sum, in: [a], out: t0, axes: []}
      values: {a: [1]}
  - class: internal-error
    message: NotImplementedError device_indices_map doesn work with unreduced Please file bug at
    when: ["kind:program", "op:reshard"]
    note: "NotImplementedError: device_indices_map doesn't work with unreduced. Please file a bug at https://github.com/jax-ml/jax/issues"
    case:
      format: 1
      kind: program
      name: fuzz-12-5472
      mesh: x=2
      inputs: {a: "f32[1]"}
      unplaced: [a]
      program:
        - {op: reshard, in: [a], out: t0, out_sharding: "P(unreduced={'x'})"}
      values: {a: [1]}
  - class: internal-error
    message: ValueError Using pspec is dangerous when PartitionSpec has non empty
    when: ["kind:program"]
    note: "ValueError: Using *pspec is dangerous when PartitionSpec has non-empty unreduced/reduced set. Please use *spec.partitions"
    case:
      format: 1
      kind: program
      name: fuzz-12-582
      mesh: "x=2:auto, y=2"
      inputs: {a: "f32[]"}
      program:
        - {op: reshard, in: [a], out: t0, out_sharding: "P(unreduced={'y'})"}
      values: {a: [1]}
  - class: internal-error
    message: JaxRuntimeError INTERNAL during context RET_CHECK failure output_dimension output_dimension broadcast shape
    when: ["kind:program"]
    note: "JaxRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1524) output_dimension >= 0 && output_dimension < broadcast->shape().dimensions().size() && (broadcast->shape().dimensions"
    case:
      format: 1
      kind: program
      name: fuzz-12-1125
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[2@y,1]", b: "i32[2@x]", c: "f32[1]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [0], inserted_window_dims: [0], scatter_dims_to_operand_dims: [1, 0]}, mode: clip}
      values: {a: [1, 2], b: [0, 0], c: [3]}
  - class: internal-error
    message: JaxRuntimeError INTERNAL during context Expected instruction to have shape equal
    when: ["kind:program"]
    note: "JaxRuntimeError: INTERNAL: during context [hlo verifier]: Expected instruction to have shape equal to f32[2], actual shape is f32[1]:"
    case:
      format: 1
      kind: program
      name: fuzz-12-7510
      mesh: "x=4:auto"
      inputs: {a: "f32[4@x]"}
      program:
        - {op: slice, in: [a], out: t0, start_indices: [3], limit_indices: [4], strides: [3]}
      values: {a: [1, 2, 3, 4]}
  - class: internal-error
    message: AssertionError in getu
    when: ["kind:program"]
    note: "AssertionError: in getu"
    case:
      format: 1
      kind: program
      name: fuzz-12-3405
      mesh: "x=2, y=2:auto"
      inputs: {a: "f32[]{U:x}"}
      program:
        - {op: slice, in: [a], out: t0, start_indices: [], limit_indices: []}
      values: {a: [1]}
  - class: wrong-layout
    message: buffer shape of an empty result
    note: "'t0': the buffer on device 0 has shape [0,2], but its sharding promises [0,1]"
    case:
      format: 1
      kind: program
      name: fuzz-12-3396
      mesh: x=2
      inputs: {a: "f32[0,2@x]", b: "f32[0,2@x]", c: "i32[]", d: "i32[]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c, d], out: t0}
      values: {a: [], b: [], c: [0], d: [0]}
  - class: wrong-layout
    message: wrong box
    when: ["kind:program", "op:sort", "sort:along", "sort:sharded", "sort:two-operands", "sort:unplaced"]
    note: "'t1': device 0 holds [0:1, 0:1], not [0:2, 0:1]"
    case:
      format: 1
      kind: program
      name: fuzz-12-6515
      mesh: x=2
      inputs: {a: "f32[2@x,1]", b: "f32[2,1]"}
      unplaced: [b]
      program:
        - {op: sort, in: [a, b], out: [t0, t1], dimension: 1, is_stable: true, num_keys: 1}
      values: {a: [1, 2], b: [3, 4]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["broadcast_in_dim:unreduced", "kind:program", "op:broadcast_in_dim"]
    note: added over the partial sums, every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-5949
      mesh: x=2
      inputs: {a: "f32[1]{U:x}"}
      program:
        - {op: broadcast_in_dim, in: [a], out: t0, shape: [2], broadcast_dimensions: [0]}
      values: {a: [1]}
  - class: wrong-value
    when: ["concatenate:joined", "concatenate:unplaced", "concatenate:unreduced", "kind:program", "op:concatenate", "refused:unreduced.C3"]
    note: added over the partial sums, 1 of 2 values is from another place in the array
    case:
      format: 1
      kind: program
      name: fuzz-12-5795
      mesh: x=2
      inputs: {a: "f32[1]", b: "f32[1]{U:x}"}
      unplaced: [a]
      program:
        - {op: concatenate, in: [a, b], out: t0, dimension: 0}
      values: {a: [1], b: [2]}
  - class: wrong-value
    when: ["concatenate:joined", "concatenate:sharded", "concatenate:sharded+joined", "dtype:integer", "kind:program", "op:concatenate", "op:scatter_add", "scatter_add:indexed", "scatter_add:out-sharding", "scatter_add:partial-window", "scatter_add:sharded", "scatter_add:sharded+indexed", "scatter_add:sharded+partial-window"]
    note: 2 of 8 values are wrong, such as 1 for 3, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-4491
      mesh: x=2
      inputs: {a: "f32[2@x]", b: "f32[2@x]", c: "i32[1]", d: "f32[1]"}
      program:
        - {op: concatenate, in: [a, b], out: t0, dimension: 0}
        - {op: scatter_add, in: [t0, c, d], out: t1, dimension_numbers: {update_window_dims: [0], inserted_window_dims: [], scatter_dims_to_operand_dims: [0]}, mode: clip, out_sharding: P(None)}
      values: {a: [1, 2], b: [3, 4], c: [0], d: [5]}
  - class: wrong-value
    when: ["concatenate:joined", "concatenate:sharded", "concatenate:sharded+joined", "dtype:integer", "kind:program", "mesh:auto", "op:concatenate", "op:scatter_add", "scatter_add:indexed", "scatter_add:sharded", "scatter_add:sharded+indexed"]
    note: 2 of 6 values are wrong, such as 1 for 3, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-14696
      mesh: "x=2:auto"
      inputs: {a: "f32[1]", b: "f32[2@x]", c: "i32[1]", d: "f32[]"}
      program:
        - {op: concatenate, in: [a, b], out: t0, dimension: 0}
        - {op: scatter_add, in: [t0, c, d], out: t1, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: clip}
      values: {a: [1], b: [2, 3], c: [0], d: [4]}
  - class: wrong-value
    when: ["concatenate:joined", "concatenate:sharded", "concatenate:sharded+joined", "dtype:integer", "kind:program", "op:concatenate", "op:scatter_add", "op:shard_map", "scatter_add:drop", "scatter_add:indexed", "scatter_add:partial-window", "shard_map:sharded"]
    note: 1 of 4 values is from another place in the array, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-20253
      mesh: x=2
      inputs: {a: "f32[2@x]", b: "f32[2@x]", c: "i32[1]", d: "f32[1]"}
      program:
        - {op: concatenate, in: [a, b], out: t0, dimension: 0}
        - op: shard_map
          in: [t0, c, d]
          out: t2
          in_specs: [P('x'), P(None), P(None)]
          out_specs: [P('x')]
          body:
            - {op: scatter_add, in: [t0, c, d], out: t1, dimension_numbers: {update_window_dims: [0], inserted_window_dims: [], scatter_dims_to_operand_dims: [0]}, mode: drop}
          results: [t1]
      values: {a: [1, 2], b: [3, 4], c: [-1], d: [5]}
  - class: wrong-value
    when: ["conv_general_dilated:feature-groups", "conv_general_dilated:sharded", "conv_general_dilated:sharded+feature-groups", "conv_general_dilated:sharded-kernel", "conv_general_dilated:sharded-output-features", "kind:program", "mesh:auto", "op:conv_general_dilated"]
    note: 1 of 2 values is zero, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-17495
      mesh: "x=2:auto"
      inputs: {a: "f32[1,1,2]", b: "f32[1,1,2@x]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, CNW], feature_group_count: 2}
      values: {a: [1, 2], b: [3, 4]}
  - class: wrong-value
    when: ["conv_general_dilated:negative-low", "conv_general_dilated:padding", "conv_general_dilated:window", "kind:program", "op:conv_general_dilated"]
    note: every value is wrong, such as 2484 for 0
    case:
      format: 1
      kind: program
      name: fuzz-12-6691
      mesh: x=2
      inputs: {a: "f32[2,2,4]", b: "f32[2,4,2]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[-2, 2]], dimension_numbers: [NWC, WIO, NWC]}
      values:
        a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
        b: [17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32]
  - class: wrong-value
    when: ["conv_general_dilated:batch-groups", "conv_general_dilated:sharded", "conv_general_dilated:sharded+batch-groups", "conv_general_dilated:sharded-kernel", "conv_general_dilated:sharded-output-features", "kind:program", "mesh:auto", "op:conv_general_dilated"]
    note: 2 of 4 values are wrong, such as 8 for 4, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-141
      mesh: "x=2:auto"
      inputs: {a: "f32[2,1,1]", b: "f32[1,1,4@x]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC], batch_group_count: 2}
      values: {a: [1, 2], b: [3, 4, 5, 6]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["conv_general_dilated:sharded", "kind:program", "mesh:several-axes", "op:conv_general_dilated"]
    note: every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-2389
      mesh: x=2, y=2
      inputs: {a: "f32[1,2@y,1]", b: "f32[1,1,2]"}
      unplaced: [b]
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[0, -1]], dimension_numbers: [NWC, WIO, NWC], out_sharding: "P(None, None, 'x')"}
      values: {a: [1, 2], b: [3, 4]}
  - class: wrong-value
    when: ["conv_general_dilated:feature-groups", "conv_general_dilated:out-sharding", "conv_general_dilated:sharded", "conv_general_dilated:sharded+feature-groups", "conv_general_dilated:sharded-output-features", "kind:program", "op:conv_general_dilated"]
    note: 8 of 10 values are wrong, such as 14 for 7, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-19932
      mesh: x=2
      inputs: {a: "f32[1,1,5]", b: "f32[1,1,10]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC], feature_group_count: 5, out_sharding: "P(None, None, 'x')"}
      values: {a: [1, 2, 3, 4, 5], b: [6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}
  - class: wrong-value
    when: ["conv_general_dilated:negative-high", "conv_general_dilated:out-sharding", "conv_general_dilated:padding", "conv_general_dilated:sharded", "conv_general_dilated:sharded+negative-high", "conv_general_dilated:sharded+padding", "conv_general_dilated:sharded+window", "conv_general_dilated:sharded-spatial", "conv_general_dilated:window", "kind:program", "op:conv_general_dilated"]
    note: every value is wrong, such as 145 for 62
    case:
      format: 1
      kind: program
      name: fuzz-12-4201
      mesh: x=2
      inputs: {a: "f32[1,6,1]", b: "f32[5,1,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[2, -2]], dimension_numbers: [NWC, WIO, NWC], out_sharding: "P(None, 'x', None)"}
      values: {a: [1, 2, 3, 4, 5, 6], b: [7, 8, 9, 10, 11]}
  - class: wrong-value
    when: ["dot_general:batch", "dot_general:contracting", "dot_general:out-sharding", "dot_general:sharded", "dot_general:sharded+batch", "dot_general:sharded+contracting", "kind:program", "mesh:several-axes", "op:dot_general"]
    note: 4 of 8 values are zero, on 4 of 8 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-11690
      mesh: x=4, y=2
      inputs: {a: "f32[4@x,4@y]", b: "f32[4@x,4@y,2]"}
      program:
        - {op: dot_general, in: [a, b], out: t0, dimension_numbers: [[[0], [0]], [[1], [1]]], out_sharding: "P('x', 'y')"}
      values:
        a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
        b: [17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48]
  - class: wrong-value
    when: ["dtype:integer", "dynamic_slice:out-of-range", "dynamic_slice:partial", "dynamic_slice:sharded", "dynamic_slice:sharded+out-of-range", "dynamic_slice:sharded+partial", "dynamic_slice:sharded+start", "dynamic_slice:start", "kind:program", "op:dynamic_slice"]
    note: 1 of 2 values is from another place in the array, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-286
      mesh: x=2
      inputs: {a: "f32[4@x]", b: "i32[]"}
      program:
        - {op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}
      values: {a: [1, 2, 3, 4], b: [3]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_slice:out-of-range", "dynamic_slice:partial", "dynamic_slice:repeated", "dynamic_slice:start", "kind:program", "op:dynamic_slice"]
    note: every value is wrong, such as 3 for 2
    case:
      format: 1
      kind: program
      name: fuzz-12-3754
      mesh: x=2
      inputs: {a: "f32[3]", b: "i32[]", c: "i32[]"}
      program:
        - {op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}
        - {op: dynamic_slice, in: [t0, c], out: t1, slice_sizes: [1]}
      values: {a: [1, 2, 3], b: [0], c: [2]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_slice:out-of-range", "dynamic_slice:partial", "dynamic_slice:start", "gather:indexed", "kind:program", "op:dynamic_slice", "op:gather"]
    note: every value is wrong, such as 3 for 2
    case:
      format: 1
      kind: program
      name: fuzz-12-8681
      mesh: x=2
      inputs: {a: "f32[3]", b: "i32[]", c: "i32[1]"}
      program:
        - {op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}
        - {op: gather, in: [t0, c], out: t1, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2, 3], b: [2], c: [0]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_slice:out-of-range", "dynamic_slice:partial", "dynamic_slice:start", "kind:program", "op:dynamic_slice", "op:reshard", "reshard:sharded", "reshard:slices"]
    note: 1 of 2 values is from another place in the array, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-21335
      mesh: x=2
      inputs: {a: "f32[3]", b: "i32[]"}
      program:
        - {op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}
        - {op: reshard, in: [t0], out: t1, out_sharding: P('x')}
      values: {a: [1, 2, 3], b: [2]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:partial", "dynamic_update_slice:unreduced", "kind:program", "op:dynamic_update_slice", "refused:unreduced.C2"]
    note: added over the partial sums, every value is wrong, such as 1 for 3
    case:
      format: 1
      kind: program
      name: fuzz-12-5621
      mesh: x=2
      inputs: {a: "f32[2]{U:x}", b: "f32[1]{U:x}", c: "i32[]{U:x}"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
      values: {a: [1, 2], b: [3], c: [0]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:out-of-range", "dynamic_update_slice:partial", "dynamic_update_slice:sharded", "dynamic_update_slice:sharded+out-of-range", "dynamic_update_slice:sharded+partial", "dynamic_update_slice:sharded+start", "dynamic_update_slice:start", "kind:program", "mesh:auto", "op:dynamic_update_slice"]
    note: 1 of 2 values is wrong, such as 2 for 3, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-131
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]", b: "f32[1]", c: "i32[]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
      values: {a: [1, 2], b: [3], c: [2]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:partial", "dynamic_update_slice:sharded", "dynamic_update_slice:sharded+partial", "kind:program", "op:dynamic_update_slice", "op:scatter", "scatter:indexed", "scatter:out-sharding", "scatter:partial-window", "scatter:sharded", "scatter:sharded+indexed", "scatter:sharded+partial-window"]
    note: 2 of 8 values are wrong, such as 5 for 3, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-21149
      mesh: x=2
      inputs: {a: "f32[4@x]", b: "f32[2@x]", c: "i32[]", d: "i32[1]", e: "f32[1]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
        - {op: scatter, in: [t0, d, e], out: t1, dimension_numbers: {update_window_dims: [0], inserted_window_dims: [], scatter_dims_to_operand_dims: [0]}, mode: clip, out_sharding: P(None)}
      values: {a: [1, 2, 3, 4], b: [5, 6], c: [0], d: [0], e: [7]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:partial", "dynamic_update_slice:sharded", "dynamic_update_slice:sharded+partial", "kind:program", "mesh:auto", "op:dynamic_update_slice", "op:scatter", "scatter:indexed", "scatter:sharded", "scatter:sharded+indexed"]
    note: 1 of 4 values is wrong, such as 5 for 3, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-10013
      mesh: "x=2:auto"
      inputs: {a: "f32[4@x]", b: "f32[2]", c: "i32[]", d: "i32[1]", e: "f32[]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
        - {op: scatter, in: [t0, d, e], out: t1, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: clip}
      values: {a: [1, 2, 3, 4], b: [5, 6], c: [0], d: [0], e: [7]}
  - class: wrong-value
    when: ["dtype:integer", "dynamic_update_slice:partial", "dynamic_update_slice:sharded", "dynamic_update_slice:sharded+partial", "kind:program", "op:dynamic_update_slice", "op:scatter_add", "scatter_add:indexed", "scatter_add:out-sharding", "scatter_add:sharded", "scatter_add:sharded+indexed"]
    note: 2 of 8 values are wrong, such as 5 for 3, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-14668
      mesh: x=2
      inputs: {a: "f32[4@x]", b: "f32[2@x]", c: "i32[]", d: "i32[1]", e: "f32[]"}
      program:
        - {op: dynamic_update_slice, in: [a, b, c], out: t0}
        - {op: scatter_add, in: [t0, d, e], out: t1, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: clip, out_sharding: P(None)}
      values: {a: [1, 2, 3, 4], b: [5, 6], c: [0], d: [0], e: [7]}
  - class: wrong-value
    when: ["dtype:c64", "dtype:integer", "fft:along", "fft:sharded", "fft:sharded+along", "kind:program", "mesh:auto", "op:fft", "op:scatter", "scatter:indexed", "scatter:sharded", "scatter:sharded+indexed"]
    note: 1 of 4 values is wrong, such as 10+0j for -2+3.0099345e-19j, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-20484
      mesh: "x=2:auto"
      inputs: {a: "c64[4@x]", b: "i32[1]", c: "c64[]"}
      program:
        - {op: fft, in: [a], out: t0, fft_type: FFT, fft_lengths: [4]}
        - {op: scatter, in: [t0, b, c], out: t1, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: clip}
      values: {a: [1+0j, 2+0j, 3+0j, 4+0j], b: [0], c: [5+0j]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["full:out-sharding", "full:unreduced", "kind:program", "op:full"]
    note: added over the partial sums, every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-20755
      mesh: x=2
      inputs: {}
      program:
        - {op: full, in: [], out: t0, shape: [2], dtype: f32, fill_value: -1, out_sharding: "P(None, unreduced={'x'})"}
  - class: wrong-value
    when: ["dtype:integer", "gather:indexed", "gather:out-of-range", "gather:partial-window", "gather:repeated", "kind:program", "op:gather"]
    note: every value is wrong, such as 3 for 2
    case:
      format: 1
      kind: program
      name: fuzz-12-10229
      mesh: x=2
      inputs: {a: "f32[3]", b: "i32[1]", c: "i32[1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [0], collapsed_slice_dims: [], start_index_map: [0]}, slice_sizes: [2]}
        - {op: gather, in: [t0, c], out: t1, dimension_numbers: {offset_dims: [0], collapsed_slice_dims: [], start_index_map: [0]}, slice_sizes: [1]}
      values: {a: [1, 2, 3], b: [0], c: [2]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["dtype:integer", "gather:indexed", "gather:out-sharding", "gather:unreduced", "kind:program", "op:gather"]
    note: added over the partial sums, every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-875
      mesh: x=2
      inputs: {a: "f32[1]", b: "i32[1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}, slice_sizes: [1], out_sharding: "P(unreduced={'x'})"}
      values: {a: [1], b: [0]}
  - class: wrong-value
    when: ["dtype:integer", "gather:indexed", "gather:out-of-range", "gather:out-sharding", "gather:partial-window", "gather:sharded", "kind:program", "op:gather"]
    note: 1 of 2 values is from another place in the array, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-2842
      mesh: x=2
      inputs: {a: "f32[3]", b: "i32[1]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [0], collapsed_slice_dims: [], start_index_map: [0]}, slice_sizes: [2], out_sharding: P('x')}
      values: {a: [1, 2, 3], b: [2]}
  - class: wrong-value
    when: ["kind:program", "op:pad", "pad:interior", "pad:unreduced", "refused:pad.C2"]
    note: added over the partial sums, 1 of 3 values is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-5322
      mesh: x=2
      inputs: {a: "f32[2]{U:x}", b: "f32[]"}
      program:
        - {op: pad, in: [a, b], out: t0, padding_config: [[0, 0, 1]]}
      values: {a: [1, 2], b: [3]}
  - class: wrong-value
    when: ["dtype:integer", "gather:index-vector", "gather:indexed", "gather:out-of-range", "gather:partial-window", "gather:sharded", "kind:program", "mesh:auto", "op:gather", "op:sharding_constraint", "sharding_constraint:sharded"]
    note: 1 of 2 values is from another place in the array, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-10809
      mesh: "x=2:auto"
      inputs: {a: "f32[1,3]", b: "i32[2]"}
      program:
        - {op: gather, in: [a, b], out: t0, dimension_numbers: {offset_dims: [0], collapsed_slice_dims: [0], start_index_map: [0, 1]}, slice_sizes: [1, 2]}
        - {op: sharding_constraint, in: [t0], out: t1, sharding: P('x')}
      values: {a: [1, 2, 3], b: [0, 2]}
  - class: wrong-value
    when: ["kind:program", "op:reduce_max", "reduce_max:along", "reduce_max:sharded", "reduce_max:sharded+along"]
    note: 2 of 12 values are wrong, such as 11 for nan, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-9663
      mesh: x=2
      inputs: {a: "f32[3,2,2@x]"}
      program:
        - {op: reduce_max, in: [a], out: t0, axes: [2]}
      values: {a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, nan]}
  - class: wrong-value
    when: ["kind:program", "op:pad", "pad:edge", "pad:unreduced", "refused:pad.C2"]
    note: added over the partial sums, 1 of 2 values is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-5537
      mesh: x=2
      inputs: {a: "f32[1]{U:x}", b: "f32[]"}
      program:
        - {op: pad, in: [a, b], out: t0, padding_config: [[0, 1, 0]]}
      values: {a: [1], b: [2]}
  - class: wrong-value
    when: ["kind:program", "op:reduce_min", "reduce_min:along", "reduce_min:sharded", "reduce_min:sharded+along"]
    note: 2 of 8 values are wrong, such as 8 for nan, on 2 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-853
      mesh: x=2
      inputs: {a: "f32[4,2@x]"}
      program:
        - {op: reduce_min, in: [a], out: t0, axes: [1]}
      values: {a: [1, 2, 3, 4, 5, 6, nan, 8]}
  - class: wrong-value
    when: ["kind:program", "op:reduce_window", "reduce_window:negative-low", "reduce_window:padding", "reduce_window:sharded", "reduce_window:sharded+negative-low", "reduce_window:sharded+padding", "reduce_window:sharded+window", "reduce_window:window"]
    note: every value is wrong, such as 6 for 7
    case:
      format: 1
      kind: program
      name: fuzz-12-1760
      mesh: x=2
      inputs: {a: "f32[4@x]"}
      program:
        - {op: reduce_window, in: [a], out: t0, reducer: sum, window_dimensions: [3], window_strides: [1], padding: [[-2, 2]]}
      values: {a: [1, 2, 3, 4]}
  - class: wrong-value
    when: ["kind:program", "mesh:odd-axis", "mesh:several-axes", "op:reshard", "reshard:gathers", "reshard:multi-axis", "reshard:sharded", "reshard:unreduced"]
    note: added over the partial sums, 4 of 6 values are wrong, such as 0 for 3
    case:
      format: 1
      kind: program
      name: fuzz-12-3136
      mesh: x=3, y=2
      inputs: {a: "f32[6@(x,y)]"}
      program:
        - {op: reshard, in: [a], out: t0, out_sharding: "P(None, unreduced={'x','y'})"}
      values: {a: [1, 2, 3, 4, 5, 6]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["dtype:integer", "kind:program", "op:scatter", "scatter:indexed", "scatter:out-sharding", "scatter:unreduced"]
    note: added over the partial sums, every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-1445
      mesh: x=2
      inputs: {a: "f32[1]", b: "i32[1]", c: "f32[]"}
      program:
        - {op: scatter, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: clip, out_sharding: "P(None, unreduced={'x'})"}
      values: {a: [1], b: [0], c: [2]}
  - class: wrong-value
    message: a multiple of the expected
    when: ["dtype:integer", "kind:program", "op:scatter_add", "scatter_add:indexed", "scatter_add:out-sharding", "scatter_add:unreduced"]
    note: added over the partial sums, every value is twice the expected
    case:
      format: 1
      kind: program
      name: fuzz-12-266
      mesh: x=2
      inputs: {a: "f32[1]", b: "i32[1]", c: "f32[]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}, mode: clip, out_sharding: "P(None, unreduced={'x'})"}
      values: {a: [1], b: [0], c: [2]}
  - class: wrong-value
    when: ["dtype:integer", "kind:program", "mesh:auto", "mesh:several-axes", "op:scatter_add", "scatter_add:batching", "scatter_add:indexed", "scatter_add:multi-axis", "scatter_add:sharded", "scatter_add:sharded+batching", "scatter_add:sharded-indices"]
    note: 8 of 16 values are wrong, such as 18 for 21, on 4 of 4 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-12856
      mesh: "x=2:auto, y=2:auto"
      inputs: {a: "f32[1,4@(x,y)]", b: "i32[2,4@y,1]", c: "f32[2@x,4]"}
      program:
        - {op: scatter_add, in: [a, b, c], out: t0, dimension_numbers: {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0], operand_batching_dims: [1], scatter_indices_batching_dims: [1]}, mode: clip}
      values: {a: [1, 2, 3, 4], b: [0, 0, 0, 0, 0, 0, 0, 0], c: [5, 6, 7, 8, 9, 10, 11, 12]}
  - class: wrong-value
    when: ["kind:program", "op:select_and_scatter_add", "select_and_scatter_add:sharded", "select_and_scatter_add:sharded+window", "select_and_scatter_add:window"]
    note: 1 of 6 values is zero, on 1 of 2 devices
    case:
      format: 1
      kind: program
      name: fuzz-12-304
      mesh: x=2
      inputs: {a: "f32[4]", b: "f32[6@x]"}
      program:
        - {op: select_and_scatter_add, in: [a, b], out: t0, select: ge, window_dimensions: [3], window_strides: [1], padding: VALID}
      values: {a: [1, 2, 3, 4], b: [5, 6, 7, 8, 9, 10]}
  - class: wrongly-refused
    message: TypeError select cases must have the same shapes got
    when: ["kind:program", "op:clamp", "op:grad"]
    note: "TypeError: select cases must have the same shapes, got [(1,), ()]."
    case:
      format: 1
      kind: program
      name: fuzz-12-2945
      mesh: x=2
      inputs: {a: "f32[]", b: "f32[1]", c: "f32[1]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: clamp, in: [a, b, c], out: t0}
          results: [t0]
      values: {a: [1], b: [2], c: [3]}
  - class: wrong-value
    when: ["kind:program", "mesh:auto", "op:slice", "slice:sharded", "slice:sharded+start", "slice:sharded+stride", "slice:start", "slice:stride"]
    note: every value is wrong, such as 1 for 2
    case:
      format: 1
      kind: program
      name: fuzz-12-678
      mesh: "x=2:auto"
      inputs: {a: "f32[2@x]"}
      program:
        - {op: slice, in: [a], out: t0, start_indices: [1], limit_indices: [2], strides: [3]}
      values: {a: [1, 2]}
  - class: wrongly-refused
    message: ValueError Axes mentioned in field of ShapedArray should be of
    when: ["kind:program", "op:conv_general_dilated", "op:mesh_cast", "op:shard_map"]
    note: "ValueError: Axes mentioned in `manual_axis_type` field of ShapedArray should be of type `Manual`. Got manual_axis_type=ManualAxisType(varying=frozenset({'x'}), unreduced=frozenset(), reduced=frozenset()) with axis: x of type AxisType.Auto"
    case:
      format: 1
      kind: program
      name: fuzz-12-4247
      mesh: x=1
      inputs: {a: "f32[1,1,1,1]", b: "f32[1,1,1,1@x]"}
      program:
        - {op: mesh_cast, in: [a], out: t0, mesh: "x=1:auto", out_sharding: "P(None, None, None, None)"}
        - op: shard_map
          in: [b]
          out: t2
          in_specs: ["P(None, None, None, 'x')"]
          out_specs: ["P(None, None, None, 'x')"]
          body:
            - {op: conv_general_dilated, in: [t0, b], out: t1, window_strides: [1, 1], padding: VALID, dimension_numbers: [CWNH, OIHW, CWNH]}
          results: [t1]
      values: {a: [1], b: [2]}
  - class: wrongly-refused
    message: ShardingTypeError Please specify the output sharding via parameter of
    when: ["kind:program", "op:conv_general_dilated", "op:vmap"]
    note: "ShardingTypeError: Please specify the output sharding via `out_sharding` parameter of `conv_general_dilated`"
    case:
      format: 1
      kind: program
      name: fuzz-12-1815
      mesh: x=2
      inputs: {a: "f32[2@x,1,1,1]", b: "f32[1,1,1]"}
      program:
        - op: vmap
          in: [a]
          out: t1
          body:
            - {op: conv_general_dilated, in: [b, a], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [WNC, OIW, WNC]}
          results: [t0]
      values: {a: [1, 2], b: [3]}
  - class: wrongly-refused
    message: ShardingTypeError This reshape is not supported Please specify the sharding
    when: ["kind:program", "op:conv_general_dilated", "op:vmap"]
    note: "ShardingTypeError: This reshape is not supported. Please specify the sharding of the output via the `out_sharding` argument of jax.lax.reshape. Got operand type: float32[2,2@x,1,1], new sizes: (4, 1, 1)"
    case:
      format: 1
      kind: program
      name: fuzz-12-3633
      mesh: x=2
      inputs: {a: "f32[2,2@x,1,1]", b: "f32[1,1,2]"}
      program:
        - op: vmap
          in: [a]
          out: t1
          body:
            - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, CWN]}
          results: [t0]
      values: {a: [1, 2, 3, 4], b: [5, 6]}
  - class: wrongly-refused
    message: ShardingTypeError Use to provide output PartitionSpec for the gather indexing
    when: ["kind:program", "op:dynamic_slice", "op:vmap"]
    note: "ShardingTypeError: Use `.at[...].get(out_sharding=)` to provide output PartitionSpec for the gather indexing as out sharding could not be resolved unambiguously (or would require collectives on inputs). Got operand=ShapedArray(float32[1,4@x"
    case:
      format: 1
      kind: program
      name: fuzz-12-10102
      mesh: x=2
      inputs: {a: "f32[1,4@x]", b: "i32[]"}
      program:
        - op: vmap
          in: [a]
          out: t1
          body:
            - {op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}
          results: [t0]
      values: {a: [1, 2, 3, 4], b: [0]}
  - class: wrongly-refused
    message: IndivisibleError shape is incompatible with mesh_shape OrderedDict dim_size is not
    when: ["kind:export_call", "op:sharding_constraint"]
    note: "IndivisibleError: shape=[2, 4] is incompatible with mesh_shape=OrderedDict([('i', 4), ('j', 2)]): dim_size=2 is not divisible by axis_size=4."
    case:
      format: 1
      kind: export_call
      name: fuzz-12-12116
      mesh: "x=2:auto, y=4:auto"
      inputs: {a: "f32[2]"}
      program:
        - {op: sharding_constraint, in: [a], out: t0, sharding: P('x')}
      call: {mesh: "i=4:auto, j=2:auto"}
      values: {a: [1, 2]}
  - class: wrongly-refused
    message: ShardingTypeError Use to provide output PartitionSpec for the scatter update
    when: ["kind:program"]
    note: "ShardingTypeError: Use `.at[...].set/add/mul/...(out_sharding=)` to provide output PartitionSpec for the scatter update as out sharding could not be resolved unambiguously (or would require collectives on inputs). Got operand=ShapedArray(ui"
    case:
      format: 1
      kind: program
      name: fuzz-12-10559
      mesh: x=2
      inputs: {a: "f32[2@x,1]", b: "f32[2@x,1]", c: "i32[1]"}
      program:
        - op: grad
          in: [a]
          out: t1
          body:
            - {op: scatter, in: [b, c, a], out: t0, dimension_numbers: {update_window_dims: [0, 1], inserted_window_dims: [], scatter_dims_to_operand_dims: [1]}, mode: clip}
          results: [t0]
      values: {a: [1, 2], b: [3, 4], c: [0]}
  - class: wrongly-refused
    message: ShardingTypeError Arguments to sort must have equal shardings got NamedSharding
    when: ["kind:program", "op:grad", "op:sort"]
    note: "ShardingTypeError: Arguments to sort must have equal shardings, got: NamedSharding(mesh=AbstractMesh('x': 2, axis_types=(Explicit,), device_kind=cpu, num_cores=None, platform=cpu), spec=P('x', None)) NamedSharding(mesh=AbstractMesh('x': 2, "
    case:
      format: 1
      kind: program
      name: fuzz-12-2867
      mesh: x=2
      inputs: {a: "f32[2@x,1]", b: "f32[2@x,1]"}
      program:
        - op: grad
          in: [a]
          out: t2
          body:
            - {op: sort, in: [b, a], out: [t0, t1], dimension: 1, is_stable: true, num_keys: 1}
          results: [t1]
      values: {a: [1, 2], b: [3, 4]}
  - class: wrongly-refused
    message: ShardingTypeError select cases must have the same shardings got
    when: ["kind:program", "op:pad", "op:vmap"]
    note: "ShardingTypeError: select cases must have the same shardings, got [NamedSharding(mesh=AbstractMesh('x': 1, axis_types=(Explicit,), device_kind=cpu, num_cores=None, platform=cpu), spec=P(None, None)), NamedSharding(mesh=AbstractMesh('x': 1, "
    case:
      format: 1
      kind: program
      name: fuzz-12-5723
      mesh: x=1
      inputs: {a: "f32[1]", b: "f32[1@x]"}
      program:
        - op: vmap
          in: [a]
          out: t1
          body:
            - {op: pad, in: [b, a], out: t0, padding_config: [[0, 0, 0]]}
          results: [t0]
      values: {a: [1], b: [2]}
  - class: wrongly-refused
    message: NotImplementedError unreduced rule for dynamic_slice is not implemented Please file
    when: ["kind:program", "op:reshard", "op:scan"]
    note: "NotImplementedError: unreduced rule for dynamic_slice is not implemented. Please file an issue at https://github.com/jax-ml/jax/issues"
    case:
      format: 1
      kind: program
      name: fuzz-12-10574
      mesh: x=2
      inputs: {a: "f32[1]{U:x}"}
      program:
        - op: scan
          in: [a]
          out: t1
          num_carry: 0
          body:
            - {op: reshard, in: [a], out: t0, out_sharding: "P(unreduced={'x'})"}
          results: [t0]
      values: {a: [1]}
  - class: wrongly-refused
    message: ShardingTypeError padding on sharded dims where out dim is not
    when: ["kind:program"]
    note: "ShardingTypeError: padding on sharded dims where out dim (3) is not divisible by mesh axes (2) with spec (x) is not implemented. Got input type=f32[2@x] and output shape=(3,)"
    case:
      format: 1
      kind: program
      name: fuzz-12-42
      mesh: x=2
      inputs: {a: "f32[2@x]"}
      program:
        - {op: select_and_scatter_add, in: [a, a], out: t0, select: ge, window_dimensions: [2], window_strides: [1], padding: [[0, 1]]}
      values: {a: [1, 2]}
  - class: wrongly-refused
    message: ValueError cannot contain when no mesh axis_types are Got mesh
    when: ["kind:program", "op:shard_map", "op:sharding_constraint", "op:vmap"]
    note: "ValueError: P(UNCONSTRAINED,) cannot contain `P.UNCONSTRAINED` when no mesh axis_types are `Auto`. Got mesh axis_types: (Manual,)"
    case:
      format: 1
      kind: program
      name: fuzz-12-2302
      mesh: "x=2:auto"
      inputs: {a: "f32[1]"}
      program:
        - op: shard_map
          in: []
          out: t2
          in_specs: []
          out_specs: [P(None)]
          body:
            - op: vmap
              in: [a]
              out: t1
              body:
                - {op: sharding_constraint, in: [a], out: t0, sharding: P()}
              results: [t0]
          results: [t1]
      values: {a: [1]}
  - class: internal-error
    message: JaxRuntimeError INVALID_ARGUMENT Expected output feature dimension to be divisible by
    when: ["kind:program", "op:conv_general_dilated"]
    note: "JaxRuntimeError: INVALID_ARGUMENT: Expected output feature dimension (value 1) to be divisible by feature_group_count (value 2); got <conv>(f32[1,1,6], f32[1,3,1])"
    case:
      format: 1
      kind: program
      name: fuzz-1-311
      mesh: "x=2:auto"
      inputs: {a: "f32[1,1,6]", b: "f32[1,3,2@x]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID, dimension_numbers: [NWC, WIO, NWC], feature_group_count: 2}
      values: {a: [1, 2, 3, 4, 5, 6], b: [7, 8, 9, 10, 11, 12]}
