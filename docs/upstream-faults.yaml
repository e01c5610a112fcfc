# Shrunk findings of `shardcheck fuzz` on JAX 0.12.2. upstream-faults.md describes them.
- {name: slice-strided-start, kind: program, mesh: "x=2:auto", inputs: {a: "f32[2@x]"}, values: {a: [1, 2]},
   program: [{op: slice, in: [a], out: b, start_indices: [1], limit_indices: [2], strides: [3]}]}
- {name: update-slice-clamp, kind: program, mesh: "x=2:auto", inputs: {a: "f32[2@x]", u: "f32[1]", i: "i32[]"},
   values: {a: [1, 2], u: [3], i: [2]},
   program: [{op: dynamic_update_slice, in: [a, u, i], out: b}]}
- {name: max-drops-nan, kind: program, mesh: x=2, inputs: {a: "f32[3,2,2@x]"},
   values: {a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, nan]},
   program: [{op: reduce_max, in: [a], out: b, axes: [2]}]}
- {name: window-negative-low, kind: program, mesh: x=2, inputs: {a: "f32[4@x]"}, values: {a: [1, 2, 3, 4]},
   program: [{op: reduce_window, in: [a], out: b, reducer: sum, window_dimensions: [3], window_strides: [1],
              padding: [[-2, 2]]}]}
- {name: conv-negative-low, kind: program, mesh: x=2, inputs: {a: "f32[1,4@x,1]", w: "f32[3,1,1]"},
   values: {a: [1, 2, 3, 4], w: [5, 6, 7]},
   program: [{op: conv_general_dilated, in: [a, w], out: b, window_strides: [1], padding: [[-2, 2]],
              dimension_numbers: [NWC, WIO, NWC]}]}
- {name: conv-negative-high, kind: program, mesh: x=2, inputs: {a: "f32[1,6,1]", w: "f32[5,1,1]"},
   values: {a: [1, 2, 3, 4, 5, 6], w: [7, 8, 9, 10, 11]},
   program: [{op: conv_general_dilated, in: [a, w], out: b, window_strides: [1], padding: [[2, -2]],
              dimension_numbers: [NWC, WIO, NWC], out_sharding: "P(None, 'x', None)"}]}
- {name: reshard-odd-mesh, kind: program, mesh: "x=3, y=2", inputs: {a: "f32[6@(x,y),3]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
- {name: pad-negative-interior, kind: program, mesh: x=2, inputs: {a: "f32[2@x]", p: "f32[]"},
   program: [{op: pad, in: [a, p], out: b, padding_config: [[-1, 0, 1]]}]}
- {name: pad-to-one-element, kind: program, mesh: "x=2:auto", inputs: {a: "f32[2@x]", p: "f32[]"},
   program: [{op: pad, in: [a, p], out: b, padding_config: [[-2, 1, 0]]}]}
- {name: window-over-all-shards, kind: program, mesh: "x=3:auto", inputs: {a: "f32[3@x]"},
   program: [{op: reduce_window, in: [a], out: b, reducer: sum, window_dimensions: [4], window_strides: [1],
              padding: [[1, 0]]}]}
- {name: grad-wraps-index, kind: program, mesh: x=1, inputs: {u: "f32[]", a: "f32[2]", i: "i64[1]"},
   values: {u: [1], a: [2, 3], i: [4294967297]},
   program: [{op: grad, in: [u], out: g, results: [b], body: [
     {op: scatter_add, in: [a, i, u], out: b, mode: drop, dimension_numbers:
      {update_window_dims: [], inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}}]}]}
