# One step of gradient descent on an embedding table. Ids repeat, so rows add up their gradients.

- name: embedding-replicated
  kind: program
  mesh: d=4
  values: {ids: [0, 7, 3, 3, 5, 0, 6, 3]}
  inputs: {ids: "i32[8@d,1]", target: "f32[8@d,4]", table: "f32[8,4]"}
  program: &lookup
    - op: grad
      in: [table]
      out: [d_table]
      body:
        - {op: gather, in: [table, ids], out: y, slice_sizes: [1, 4], out_sharding: "P('d')",
           dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [table, d_table], out: new_table}
  expect: {types: {new_table: "f32[8,4]"}}

- name: embedding-rows-sharded
  kind: program
  mesh: d=2, t=4
  values: {ids: [0, 7, 3, 3, 5, 0, 6, 3]}
  inputs: {ids: "i32[8@d,1]", target: "f32[8@d,4]", table: "f32[8@t,4]"}
  program: *lookup
  expect: {types: {new_table: "f32[8@t,4]"}}

- name: embedding-rows-sharded-as-the-batch
  kind: program
  mesh: d=4
  values: {ids: [0, 7, 3, 3, 5, 0, 6, 3]}
  inputs: {ids: "i32[8@d,1]", target: "f32[8@d,4]", table: "f32[8@d,4]"}
  program: *lookup
  expect: {types: {new_table: "f32[8@d,4]"}}

- name: embedding-features-sharded
  kind: program
  mesh: d=2, t=2
  values: {ids: [0, 7, 3, 3, 5, 0, 6, 3]}
  inputs: {ids: "i32[8@d,1]", target: "f32[8@d,4@t]", table: "f32[8,4@t]"}
  program:
    - op: grad
      in: [table]
      out: [d_table]
      body:
        - {op: gather, in: [table, ids], out: y, slice_sizes: [1, 4], out_sharding: "P('d', 't')",
           dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [table, d_table], out: new_table}
  expect: {types: {new_table: "f32[8,4@t]"}}

- name: embedding-auto
  kind: program
  mesh: d=2:auto, t=4:auto
  values: {ids: [0, 7, 3, 3, 5, 0, 6, 3]}
  inputs: {ids: "i32[8@d,1]", target: "f32[8@d,4]", table: "f32[8@t,4]"}
  program:
    - op: grad
      in: [table]
      out: [d_table]
      body:
        - {op: gather, in: [table, ids], out: y, slice_sizes: [1, 4],
           dimension_numbers: {offset_dims: [1], collapsed_slice_dims: [0], start_index_map: [0]}}
        - {op: sub, in: [y, target], out: error}
        - {op: mul, in: [error, error], out: loss}
      results: [loss]
    - {op: sub, in: [table, d_table], out: new_table}
