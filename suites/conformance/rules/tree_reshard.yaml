# PyTrees whose leaves live on different sets of devices.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: tree_reshard.C1-other-length
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  right: {mesh: "x=2", devices: [2, 3]}
  all: {mesh: "x=2, y=2"}
tree: ["f32[4@x] on left", "f32[4@x] on right"]
to: ["P() on all"]
expect: {rejected: true, rule: tree_reshard.C1}
---
name: tree_reshard.C1-other-keys
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  all: {mesh: "x=2, y=2"}
tree: {a: "f32[4@x] on left"}
to: {b: "P() on all"}
expect: {rejected: true, rule: tree_reshard.C1}
---
name: tree_reshard.C2-null-over-a-leaf
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  right: {mesh: "x=2", devices: [2, 3]}
  all: {mesh: "x=2, y=2"}
tree: ["f32[4@x] on left", "f32[4@x] on right"]
to: ["P() on all", null]
expect: {rejected: true, rule: tree_reshard.C2}
---
name: tree_reshard.C2-null-over-nothing
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  right: {mesh: "x=2", devices: [2, 3]}
tree: {a: "f32[4@x] on left", b: [null, {}]}
to: {a: "P() on right", b: null}
expect:
  groups: [[a]]
---
name: tree_reshard.C3-partial-sums
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  right: {mesh: "x=2", devices: [2, 3]}
tree: ["f32[4]{U:x} on left"]
to: "P() on right"
expect: {rejected: true, rule: tree_reshard.C3}
---
name: layout.C4-destination-of-a-host-leaf
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
tree: ["f32[3]"]
to: "P('x') on left"
expect: {rejected: true, rule: layout.C4}
---
name: layout.C6-destination-of-no-leaf
kind: tree_reshard
meshes:
  loose: {mesh: "x=2:auto"}
tree: [null]
to: "P(unreduced={'x'}) on loose"
expect: {rejected: true, rule: layout.C6}
---
name: tree_reshard.R1-prefix
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  right: {mesh: "x=2", devices: [2, 3]}
  all: {mesh: "x=2, y=2"}
tree:
  params: ["f32[8@x,4] on left", "f32[8,4@x] on right"]
  bias: "f32[4] on left"
  step: "i32[]"
to: {params: "P('y') on all", bias: "P() on right", step: "P() on all"}
expect:
  groups: [[bias, params/0], [params/1]]
---
name: tree_reshard.R2-order-of-devices-is-irrelevant
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  right: {mesh: "x=2", devices: [2, 3]}
  flipped: {mesh: "y=2", devices: [1, 0]}
tree: {a: "f32[4@x] on left", b: "f32[4@y] on flipped"}
to: "P('x') on right"
expect:
  groups: [[a, b]]
---
name: tree_reshard.R2-overlapping-sets-stay-apart
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  middle: {mesh: "x=2", devices: [1, 2]}
tree: {a: "f32[4@x] on left", b: "f32[4@x] on middle"}
to: "P('x') on left"
expect:
  groups: [[a], [b]]
---
name: tree_reshard.R3-only-host-leaves
kind: tree_reshard
meshes:
  right: {mesh: "x=2", devices: [2, 3]}
tree: {a: "f32[4]", b: "i32[2]"}
to: "P('x') on right"
expect:
  groups: []
---
name: tree_reshard.R4-donation
kind: tree_reshard
meshes:
  left: {mesh: "x=2", devices: [0, 1]}
  right: {mesh: "x=2", devices: [2, 3]}
tree: {a: "f32[4@x] on left", b: "f32[4@x] on right", c: "f32[4]"}
to: "P('x') on right"
donate: true
expect:
  groups: [[a], [b]]
