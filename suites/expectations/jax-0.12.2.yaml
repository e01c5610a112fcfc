format: 1
target: jax 0.12.2
faults:
  - class: crash
    message: Check failed get_first_valid_element_offset_on_dilated_shard swd padding_low
    when: ["kind:program", "op:conv_general_dilated"]
    note: "spmd_partitioner.cc:1366] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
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
    message: Check failed shard_count
    when: ["kind:program", "op:pad"]
    note: "spmd_partitioner.cc:1264] Check failed: shard_count > 1 (1 vs. 1)"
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
    note: "spmd_partitioner.cc:1366] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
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
    note: "spmd_partitioner.cc:1366] Check failed: get_first_valid_element_offset_on_dilated_shard(0) == swd->padding_low() (1 vs. -1)"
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
    message: Check failed ShapeUtil Compatible vs
    when: ["kind:program", "op:reduce_window"]
    note: "spmd_partitioner.cc:7855] Check failed: ShapeUtil::Compatible(shard_shape, sharded_rw->shape()) f32[1]{0} vs f32[0]{0}"
    case:
      format: 1
      kind: program
      name: fuzz-12-4319
      mesh: "x=3:auto"
      inputs: {a: "f32[3@x]"}
      program:
        - {op: reduce_window, in: [a], out: t0, reducer: sum, window_dimensions: [4], window_strides: [1], padding: [[1, 0]]}
      values: {a: [1, 2, 3]}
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
    note: "ShardingTypeError: out_sharding's unreduced axes should be in operand's specs that were reduce_sum over. Got operand=ShapedArray(float32[1]), axes=frozenset({0}), unreduced_spec=frozenset({'x'})"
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
    message: AttributeError object has no attribute
    when: ["kind:program", "op:fft"]
    note: "AttributeError: 'UnreducedArray' object has no attribute 'val'"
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
    note: "JaxRuntimeError: INTERNAL: RET_CHECK failure (external/xla+/xla/service/spmd/spmd_partitioner.cc:4728) hlo->sharding().IsManualSubgroup() Cross-partition allreduce must be in (partial) manual partitioning mode."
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
    message: ValueError Using pspec is dangerous when PartitionSpec has non empty
    when: ["kind:program"]
    note: "ValueError: Using *pspec is dangerous when PartitionSpec has non-empty unreduced/reduced set. Please use *spec.partitions"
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
    message: JaxRuntimeError INTERNAL during context RET_CHECK failure output_dimension output_dimension broadcast shape
    when: ["kind:program"]
    note: "JaxRuntimeError: INTERNAL: during context [hlo verifier]: RET_CHECK failure (external/xla+/xla/hlo/transforms/hlo_verifier.cc:1826) output_dimension >= 0 && output_dimension < broadcast->shape().dimensions().size() && (broadcast->shape().di"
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
  - class: wrong-type
    when: ["kind:program", "op:sort", "sort:along", "sort:sharded", "sort:two-operands", "sort:unplaced"]
    note: "'t1' has the type f32[2@x,1], not f32[2,1]"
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
    when: ["conv_general_dilated:negative-low", "conv_general_dilated:padding", "conv_general_dilated:sharded", "conv_general_dilated:sharded+negative-low", "conv_general_dilated:sharded+padding", "conv_general_dilated:sharded+window", "conv_general_dilated:sharded-spatial", "conv_general_dilated:window", "kind:program", "op:conv_general_dilated"]
    note: every value is wrong, such as 38 for 39
    case:
      format: 1
      kind: program
      name: fuzz-12-181
      mesh: x=2
      inputs: {a: "f32[1,4@x,1]", b: "f32[3,1,1]"}
      program:
        - {op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: [[-2, 2]], dimension_numbers: [NWC, WIO, NWC]}
      values: {a: [1, 2, 3, 4], b: [5, 6, 7]}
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
  - class: wrongly-refused
    message: ValueError Axes mentioned in field of ShapedArray should be of
    when: ["kind:program", "op:conv_general_dilated", "op:mesh_cast", "op:shard_map"]
    note: "ValueError: Axes mentioned in `manual_axis_type` field of ShapedArray should be of type `Manual`. Got manual_axis_type=ManualAxisType(varying=frozenset({'x'}), unreduced=frozenset(), reduced=frozenset(), unreduced_kind=None) with axis: x of"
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
    note: "IndivisibleError: shape=[2, 4] is incompatible with mesh_shape=OrderedDict({'i': 4, 'j': 2}): dim_size=2 is not divisible by axis_size=4."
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
  - class: crash
    message: Check failed sliced has_value Could not slice dimension with size
    when: ["kind:program", "op:reshard"]
    note: "hlo_sharding_util.cc:3038] Check failed: sliced.has_value() Could not slice dimension 0 with size 2"
    case:
      format: 1
      kind: program
      name: fuzz-1-336
      mesh: x=3, y=2
      inputs: {a: "f32[6@(x,y),3]"}
      program:
        - {op: reshard, in: [a], out: t0, out_sharding: "P('y', 'x')"}
      values: {a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18]}
  - class: crash
    message: Check failed sliced has_value Could not slice dimension with size
    when: ["kind:program", "op:sharding_constraint"]
    note: "hlo_sharding_util.cc:3038] Check failed: sliced.has_value() Could not slice dimension 0 with size 3"
    case:
      format: 1
      kind: program
      name: fuzz-1-404
      mesh: "x=2:auto, y=3:auto"
      inputs: {a: "f32[6,2@x]"}
      program:
        - {op: sharding_constraint, in: [a], out: t0, sharding: "P(('x','y'), None)"}
      values: {a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
