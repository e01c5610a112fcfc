# Reshards that stress the copy loops in different ways.
- {name: gather-small, kind: program, mesh: "x=8", inputs: {a: "f32[64@x,64]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: gather-large, kind: program, mesh: "x=8", inputs: {a: "f32[2048@x,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: rows-to-columns-small, kind: program, mesh: "x=8", inputs: {a: "f32[128@x,128]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: rows-to-columns-large, kind: program, mesh: "x=8", inputs: {a: "f32[4096@x,4096]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: swap-axes, kind: program, mesh: "x=2, y=4", inputs: {a: "bf16[4096@x,4096@y]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
- {name: reorder-axes, kind: program, mesh: "x=4, y=2", inputs: {a: "f32[4096@(x,y),2048]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(('y','x'))"}]}
- {name: sequence-to-heads, kind: program, mesh: "x=2, y=4", inputs: {a: "bf16[8@x,1024@y,16,128]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x', None, 'y')"}]}
- {name: narrow-minor, kind: program, mesh: "x=8", inputs: {a: "f32[262144@x,32]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: odd-mesh, kind: program, mesh: "x=2, y=3", inputs: {a: "f32[3072@x,3072@y]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
- {name: three-axes, kind: program, mesh: "x=2, y=2, z=4", inputs: {a: "f32[256@(x,y),256@z,128]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('z', None, ('y','x'))"}]}

# Reshards of transformer training.
- {name: data-to-tensor-parallel, kind: program, mesh: "d=8", inputs: {a: "bf16[16@d,512,2048]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, None, 'd')"}]}
- {name: tensor-to-data-parallel, kind: program, mesh: "d=8", inputs: {a: "bf16[16,512,2048@d]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('d')"}]}
- {name: heads-to-sequence, kind: program, mesh: "d=2, s=4", inputs: {a: "bf16[4@d,2048,16@s,64]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('d', 's')"}]}
- {name: gather-weights, kind: program, mesh: "d=4, t=2", inputs: {a: "bf16[1024@d,4096@t]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 't')"}]}
- {name: scatter-gradients, kind: program, mesh: "d=4, t=2", inputs: {a: "f32[1024,2048@t]{U:d}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('d', 't')"}]}
- {name: dispatch-to-experts, kind: program, mesh: "e=8", inputs: {a: "bf16[8@e,16,64,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'e')"}]}
