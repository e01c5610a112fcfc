# grad, vmap and scan.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: grad.R1-sharded-operand
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: grad
    in: [a]
    out: r
    body:
      - {op: mul, in: [a, a], out: b}
    results: [b]
expect: {types: {r: "f32[4@x,2]"}}
---
name: grad.R1-through-a-reshard
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: grad
    in: [a]
    out: r
    body:
      - {op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}
    results: [b]
expect: {types: {r: "f32[4@x,2]"}}
---
name: grad.R2-reduced-weights
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]", w: "f32[2,3]{R:x}"}
program:
  - op: grad
    in: [w]
    out: r
    body:
      - {op: dot_general, in: [a, w], out: b, dimension_numbers: [[[1], [0]], [[], []]]}
    results: [b]
expect: {types: {r: "f32[2,3]{U:x}"}}
---
name: grad.R2-unreduced-operand
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}"}
program:
  - op: grad
    in: [a]
    out: r
    body:
      - {op: reshard, in: [a], out: b, out_sharding: "P()"}
    results: [b]
expect: {types: {r: "f32[4]{R:x}"}}
---
name: vmap.C1-batches-differ
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]", c: "f32[4,2]"}
program:
  - op: vmap
    in: [a, c]
    out: r
    body:
      - {op: add, in: [a, c], out: b}
    results: [b]
expect: {rejected: true, rule: vmap.C1}
---
name: vmap.C2-example-names-the-batch-axis
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: vmap
    in: [a]
    out: r
    body:
      - {op: reshard, in: [a], out: b, out_sharding: "P('x')"}
      - {op: reduce_sum, in: [b], out: c, axes: [0]}
    results: [c]
expect: {rejected: true, rule: vmap.C2}
---
name: vmap.R1-batch-and-example-sharded
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,2@y]"}
program:
  - op: vmap
    in: [a]
    out: r
    body:
      - {op: neg, in: [a], out: b}
    results: [b]
expect: {types: {r: "f32[4@x,2@y]"}}
---
name: vmap.R1-outer-value-is-stacked
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]", c: "f32[3]"}
program:
  - op: vmap
    in: [a]
    out: r
    body: []
    results: [c]
expect: {types: {r: "f32[4@x,3]"}}
---
name: scan.C1-steps-sharded
kind: program
mesh: x=2
inputs: {a: "f32[4@x,2]"}
program:
  - op: scan
    in: [a]
    out: r
    num_carry: 0
    body:
      - {op: neg, in: [a], out: b}
    results: [b]
expect: {rejected: true, rule: scan.C1}
---
name: scan.C2-carry-gains-an-axis
kind: program
mesh: x=2
inputs: {c: "f32[2]", a: "f32[3,2@x]"}
program:
  - op: scan
    in: [c, a]
    out: r
    num_carry: 1
    body:
      - {op: add, in: [c, a], out: b}
    results: [b]
expect: {rejected: true, rule: scan.C2}
---
name: scan.C3-carry-starts-to-vary
kind: program
mesh: x=2
inputs: {c: "f32[2]", a: "f32[4@x,2]"}
program:
  - op: shard_map
    in: [c, a]
    out: r
    in_specs: ["P()", "P('x')"]
    out_specs: ["P('x')"]
    body:
      - {op: scan, in: [c, a], out: s, num_carry: 1, body: [{op: add, in: [c, a], out: b}],
         results: [b]}
    results: [s]
expect: {rejected: true, rule: scan.C3}
---
name: scan.R1-running-sums
kind: program
mesh: x=2
inputs: {c: "f32[2@x]", a: "f32[3,2@x]"}
program:
  - op: scan
    in: [c, a]
    out: [last, r]
    num_carry: 1
    body:
      - {op: add, in: [c, a], out: b}
    results: [b, b]
expect: {types: {r: "f32[3,2@x]"}}
