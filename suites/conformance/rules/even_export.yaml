# Function arguments and results made evenly sharded.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: even_export.C1-rank
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4,3]", sharding: '[{"x"}]'}]
results: []
expect: {rejected: true, rule: even_export.C1}
---
name: even_export.C2-unknown-axis
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{"q"}]'}]
results: []
expect: {rejected: true, rule: even_export.C2}
---
name: even_export.C3-priority-on-nothing
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{}p1]'}]
results: []
expect: {rejected: true, rule: even_export.C3}
---
name: even_export.C4-whole-axis-as-sub-axis
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{"x":(1)4}]'}]
results: []
expect: {rejected: true, rule: even_export.C4}
---
name: even_export.C4-does-not-divide
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{"x":(1)3}]'}]
results: []
expect: {rejected: true, rule: even_export.C4}
---
name: even_export.C5-part-and-whole
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{"x":(1)2}], replicated={"x"}'}]
results: []
expect: {rejected: true, rule: even_export.C5}
---
name: even_export.C5-overlapping-parts
kind: even_export
mesh: x=8
arguments: [{array: "f32[4,4]", sharding: '[{"x":(1)4}, {"x":(2)4}]'}]
results: []
expect: {rejected: true, rule: even_export.C5}
---
name: even_export.C6-could-merge
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{"x":(1)2, "x":(2)2}]'}]
results: []
expect: {rejected: true, rule: even_export.C6}
---
name: even_export.C6-reverse-order-is-valid
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[2]", sharding: '[{"x":(2)2, "x":(1)2}]'}]
results: []
expect:
  arguments: ['[{"x":(2)2}]']
---
name: even_export.C7-unsorted
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{}], replicated={"y", "x"}'}]
results: []
expect: {rejected: true, rule: even_export.C7}
---
name: even_export.R1-already-even
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[8,0]", sharding: '[{"x"}p1, {"y"}]'}]
results: []
expect:
  arguments: ['[{"x"}p1, {"y"}]']
---
name: even_export.R2-drops-the-minor-axis
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4]", sharding: '[{"x", "y"}]'}]
results: []
expect:
  arguments: ['[{"x"}]']
---
name: even_export.R2-axis-of-size-one-stops-the-walk
kind: even_export
mesh: a=1, x=4
arguments: [{array: "f32[2]", sharding: '[{"a", "x"}]'}]
results: []
expect:
  arguments: ['[{}]']
---
name: even_export.R3-arguments-and-results
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[4,3]", sharding: '[{"y", "x"}, {}]'}]
results: [{array: "f32[2]", sharding: '[{"x"}]'}]
expect:
  arguments: ['[{"y", "x":(1)2}, {}]']
  results: ['[{"x":(1)2}]']
---
name: even_export.R3-six-over-four
kind: even_export
mesh: x=4
arguments: [{array: "f32[6]", sharding: '[{"x"}]'}]
results: []
expect:
  arguments: ['[{"x":(1)2}]']
---
name: even_export.R3-keeps-the-pre-size
kind: even_export
mesh: x=8
arguments: [{array: "f32[6]", sharding: '[{"x":(2)4}]'}]
results: []
expect:
  arguments: ['[{"x":(2)2}]']
---
name: even_export.R4-stays-open-and-loses-its-priority
kind: even_export
mesh: x=4, y=2
arguments: [{array: "f32[6]", sharding: '[{"x", ?}p2]'}]
results: []
expect:
  arguments: ['[{"x":(1)2, ?}]']
---
name: even_export.R5-dropped-axes-join-no-list
kind: even_export
mesh: x=4, y=2, z=2
arguments: [{array: "f32[3]", sharding: '[{"x"}], replicated={"y"}, unreduced={"z"}'}]
results: []
expect:
  arguments: ['[{}], replicated={"y"}, unreduced={"z"}']
