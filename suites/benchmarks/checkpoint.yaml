# A transformer's weights go from two pipeline stages, sharded for training, to other devices that
# serve it with tensor parallelism.
name: transformer-checkpoint
kind: tree_reshard
meshes:
  first: {mesh: "d=2, t=2", devices: [0, 1, 2, 3]}
  second: {mesh: "d=2, t=2", devices: [4, 5, 6, 7]}
  serving: {mesh: "t=4", devices: [2, 3, 4, 5]}
tree:
  embedding: "bf16[8192@t,512@d] on first"
  layers:
    - &early
      attention: {qkv: "bf16[512@d,3,8@t,64] on first", out: "bf16[8@t,64,512@d] on first"}
      mlp: {up: "bf16[512@d,2048@t] on first", down: "bf16[2048@t,512@d] on first"}
      norms: ["f32[512] on first", "f32[512] on first"]
    - *early
    - *early
    - &late
      attention: {qkv: "bf16[512@d,3,8@t,64] on second", out: "bf16[8@t,64,512@d] on second"}
      mlp: {up: "bf16[512@d,2048@t] on second", down: "bf16[2048@t,512@d] on second"}
      norms: ["f32[512] on second", "f32[512] on second"]
    - *late
    - *late
  final_norm: "f32[512] on second"
to:
  embedding: "P('t') on serving"
  layers:
    - &layer
      attention: {qkv: "P(None, None, 't') on serving", out: "P('t') on serving"}
      mlp: {up: "P(None, 't') on serving", down: "P('t') on serving"}
      norms: "P() on serving"
    - *layer
    - *layer
    - *layer
    - *layer
    - *layer
  final_norm: "P() on serving"
