# shard_map and the collectives.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: shard_map.C1-operand-on-another-mesh
kind: program
mesh: x=2
inputs: {c: "f32[4]"}
program:
  - {op: mesh_cast, in: [c], out: a, mesh: "x=2:auto", out_sharding: "P()"}
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    body:
      - {op: neg, in: [a], out: b}
    results: [b]
expect: {rejected: true, rule: shard_map.C1}
---
name: shard_map.C2-mapped-twice
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    body:
      - {op: shard_map, in: [a], out: b, in_specs: ["P()"], out_specs: ["P()"], axis_names: [x],
         body: [], results: [a]}
    results: [b]
expect: {rejected: true, rule: shard_map.C2}
---
name: shard_map.C3-axis-not-mapped
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2@y]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x', 'y')"]
    out_specs: ["P('x')"]
    axis_names: [x]
    body:
      - {op: neg, in: [a], out: b}
    results: [b]
expect: {rejected: true, rule: shard_map.C3}
---
name: shard_map.C4-spec-differs
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P()"]
    out_specs: ["P()"]
    body:
      - {op: neg, in: [a], out: b}
    results: [b]
expect: {rejected: true, rule: shard_map.C4}
---
name: shard_map.C5-reads-an-outer-value
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]", c: "f32[2,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    body:
      - {op: add, in: [a, c], out: b}
    results: [b]
expect: {rejected: true, rule: shard_map.C5}
---
name: shard_map.C6-varying-result
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P()"]
    body:
      - {op: neg, in: [a], out: b}
    results: [b]
expect: {rejected: true, rule: shard_map.C6}
---
name: shard_map.R2-unchecked
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P()"]
    check_vma: false
    body:
      - {op: all_gather, in: [a], out: b, axis_name: x, axis: 0, tiled: true}
    results: [b]
expect: {types: {r: "f32[4,2]"}}
---
name: shard_map.C7-maps-the-batch-axis
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: vmap
    in: [a]
    out: r
    body:
      - {op: shard_map, in: [a], out: b, in_specs: ["P()"], out_specs: ["P()"], axis_names: [x],
         body: [], results: [a]}
    results: [b]
expect: {rejected: true, rule: shard_map.C7}
---
name: shard_map.R1-auto-axes
kind: program
mesh: x=2:auto
inputs: {a: "f32[4@x,2]", c: "f32[2,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    body:
      - {op: add, in: [a, c], out: b}
    results: [b]
expect: {types: {r: "f32[4,2]"}}
---
name: shard_map.R2-partly-manual
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2@y]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P(None, 'x')"]
    axis_names: [x]
    body:
      - {op: neg, in: [a], out: b}
    results: [b]
expect: {types: {r: "f32[2,4@(x,y)]"}}
---
name: collective.C1-outside-shard-map
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - {op: psum, in: [a], out: r, axis_name: x}
expect: {rejected: true, rule: collective.C1}
---
name: collective.C1-axis-not-mapped
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    axis_names: [x]
    body:
      - {op: psum, in: [a], out: b, axis_name: y}
    results: [b]
expect: {rejected: true, rule: collective.C1}
---
name: collective.C2-untiled-and-sharded
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2@y]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    axis_names: [x]
    body:
      - {op: all_gather, in: [a], out: b, axis_name: x, axis: 0}
    results: [b]
expect: {rejected: true, rule: collective.C2}
---
name: collective.C3-varies-over-one-of-two
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P()"]
    body:
      - {op: psum, in: [a], out: b, axis_name: [x, y]}
    results: [b]
expect: {rejected: true, rule: collective.C3}
---
name: collective.R1-psum
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2@y]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P()"]
    axis_names: [x]
    body:
      - {op: psum, in: [a], out: b, axis_name: x}
    results: [b]
expect: {types: {r: "f32[2,2@y]"}}
---
name: collective.R1-psum-scatter
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    body:
      - {op: psum_scatter, in: [a], out: b, axis_name: x, scatter_dimension: 1}
    results: [b]
expect: {types: {r: "f32[4@x]"}}
---
name: collective.R1-all-to-all
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P(None, 'x')"]
    body:
      - {op: all_to_all, in: [a], out: b, axis_name: x, split_axis: 1, concat_axis: 0, tiled: true}
    results: [b]
expect: {types: {r: "f32[4,2@x]"}}
---
name: collective.R1-ppermute
kind: program
mesh: x=4
inputs: {a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [a]
    out: r
    in_specs: ["P('x')"]
    out_specs: ["P('x')"]
    body:
      - {op: ppermute, in: [a], out: b, axis_name: x, perm: [[0, 1], [1, 2], [2, 3]]}
    results: [b]
expect: {types: {r: "f32[4@x,2]"}}
