# Ops that work element by element.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: elementwise.C1-different-axes
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x]", b: "f32[4@y]"}
program:
  - {op: add, in: [a, b], out: r}
expect: {rejected: true, rule: elementwise.C1}
---
name: elementwise.C1-different-order
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@(x,y)]", b: "f32[4@(y,x)]"}
program:
  - {op: max, in: [a, b], out: r}
expect: {rejected: true, rule: elementwise.C1}
---
name: layout.C2-result-would-repeat-an-axis
kind: program
mesh: x=2
inputs: {a: "f32[4@x,4]", b: "f32[4,4@x]"}
program:
  - {op: add, in: [a, b], out: r}
expect: {rejected: true, rule: layout.C2}
---
name: elementwise.C2-one-side-reduced
kind: program
mesh: x=2
inputs: {a: "f32[4]{R:x}", b: "f32[4]"}
program:
  - {op: sub, in: [a, b], out: r}
expect: {rejected: true, rule: elementwise.C2}
---
name: elementwise.C3-one-side-unreduced
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}", b: "f32[4]"}
program:
  - {op: add, in: [a, b], out: r}
expect: {rejected: true, rule: elementwise.C3}
---
name: elementwise.C3-both-unreduced
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: add, in: [a, a], out: s}
  - {op: reshard, in: [s], out: r, out_sharding: "P()"}
expect:
  types: {s: "f32[4]{U:x}"}
  values: {r: [2, 4, 6, 8]}
---
name: elementwise.C4-factor-not-reduced
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}", b: "f32[4]"}
program:
  - {op: mul, in: [a, b], out: r}
expect: {rejected: true, rule: elementwise.C4}
---
name: elementwise.C4-factor-reduced
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}", b: "f32[4]{R:x}"}
values: {a: [1, 2, 3, 4], b: [2, 2, 3, -1]}
program:
  - {op: mul, in: [a, b], out: s}
  - {op: reshard, in: [s], out: r, out_sharding: "P()"}
expect:
  types: {s: "f32[4]{U:x}"}
  values: {r: [2, 4, 9, -4]}
---
name: elementwise.R1-unary
kind: program
mesh: x=2, y=2
inputs: {a: "i32[4@(y,x)]"}
values: {a: [-1, 2, -3, 4]}
program:
  - {op: abs, in: [a], out: r}
expect:
  types: {r: "i32[4@(y,x)]"}
  values: {r: [1, 2, 3, 4]}
---
name: elementwise.R2-axes-from-both-sides
kind: program
mesh: x=2, y=2
inputs: {a: "f32[2@x,1]", b: "f32[1,2@y]"}
values: {a: [1, 2], b: [3, 5]}
program:
  - {op: mul, in: [a, b], out: r}
expect:
  types: {r: "f32[2@x,2@y]"}
  values: {r: [3, 5, 6, 10]}
---
name: elementwise.R2-scalar
kind: program
mesh: x=2
inputs: {a: "f32[4@x]", b: "f32[]"}
values: {a: [1, 2, 3, 4], b: [3]}
program:
  - {op: lt, in: [a, b], out: r}
expect:
  types: {r: "bool[4@x]"}
  values: {r: [1, 1, 0, 0]}
---
name: convert.C1-float-sums-to-integer
kind: program
mesh: x=2
inputs: {a: "f32[4]{U:x}"}
program:
  - {op: convert_element_type, in: [a], out: r, new_dtype: i32}
expect: {rejected: true, rule: convert.C1}
---
name: convert.C1-complex-sums-to-integer
kind: program
mesh: x=1
inputs: {a: "c64[4]{U:x}"}
program:
  - {op: convert_element_type, in: [a], out: r, new_dtype: i32}
expect: {rejected: true, rule: convert.C1}
---
name: convert.C1-sums-to-bool
kind: program
mesh: x=2
inputs: {a: "i32[4]{U:x}"}
program:
  - {op: convert_element_type, in: [a], out: r, new_dtype: bool}
expect: {rejected: true, rule: convert.C1}
---
name: convert.R1-keeps-the-sharding
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@y]{U:x}"}
program:
  - {op: convert_element_type, in: [a], out: r, new_dtype: f64}
expect:
  types: {r: "f64[4@y]{U:x}"}
---
name: select.C1-cases-differ
kind: program
mesh: x=2
inputs: {w: "bool[]", a: "f32[4@x]", b: "f32[4]"}
program:
  - {op: select_n, in: [w, a, b], out: r}
expect: {rejected: true, rule: select.C1}
---
name: select.C2-selector-differs
kind: program
mesh: x=2
inputs: {w: "bool[4]", a: "f32[4@x]", b: "f32[4@x]"}
program:
  - {op: select_n, in: [w, a, b], out: r}
expect: {rejected: true, rule: select.C2}
---
name: select.R1-as-the-cases
kind: program
mesh: x=2
inputs: {w: "bool[4@x]", a: "f32[4@x]", b: "f32[4@x]"}
values: {w: [0, 1, 1, 0], a: [1, 2, 3, 4], b: [5, 6, 7, 8]}
program:
  - {op: select_n, in: [w, a, b], out: r}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [1, 6, 7, 4]}
---
name: clamp.R1-bounds-may-differ
kind: program
mesh: x=2, y=2
inputs: {low: "f32[4@y]", a: "f32[4@x]", high: "f32[]"}
values: {low: [2, 0, 0, 0], a: [1, 2, 3, 4], high: [3]}
program:
  - {op: clamp, in: [low, a, high], out: r}
expect:
  types: {r: "f32[4@x]"}
  values: {r: [2, 2, 3, 3]}
