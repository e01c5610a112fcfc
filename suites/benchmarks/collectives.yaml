# Each collective over a size sweep. The size is that of one device's whole buffer, as in nccl-tests.
# A plan runs as the back end's own collective when each rank hosts one device: with --ranks 8 for
# the sweeps, and with --ranks 2 or 4 for the cases at the end.

- {name: all-gather/4KiB, kind: program, mesh: "x=8", inputs: {a: "f32[32@x,32]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-gather/16KiB, kind: program, mesh: "x=8", inputs: {a: "f32[64@x,64]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-gather/64KiB, kind: program, mesh: "x=8", inputs: {a: "f32[128@x,128]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-gather/256KiB, kind: program, mesh: "x=8", inputs: {a: "f32[256@x,256]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-gather/1MiB, kind: program, mesh: "x=8", inputs: {a: "f32[512@x,512]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-gather/4MiB, kind: program, mesh: "x=8", inputs: {a: "f32[1024@x,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-gather/16MiB, kind: program, mesh: "x=8", inputs: {a: "f32[2048@x,2048]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}

- {name: all-reduce/4KiB, kind: program, mesh: "x=8", inputs: {a: "f32[32,32]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce/16KiB, kind: program, mesh: "x=8", inputs: {a: "f32[64,64]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce/64KiB, kind: program, mesh: "x=8", inputs: {a: "f32[128,128]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce/256KiB, kind: program, mesh: "x=8", inputs: {a: "f32[256,256]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce/1MiB, kind: program, mesh: "x=8", inputs: {a: "f32[512,512]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce/4MiB, kind: program, mesh: "x=8", inputs: {a: "f32[1024,1024]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce/16MiB, kind: program, mesh: "x=8", inputs: {a: "f32[2048,2048]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}

- {name: reduce-scatter/4KiB, kind: program, mesh: "x=8", inputs: {a: "f32[32,32]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: reduce-scatter/16KiB, kind: program, mesh: "x=8", inputs: {a: "f32[64,64]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: reduce-scatter/64KiB, kind: program, mesh: "x=8", inputs: {a: "f32[128,128]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: reduce-scatter/256KiB, kind: program, mesh: "x=8", inputs: {a: "f32[256,256]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: reduce-scatter/1MiB, kind: program, mesh: "x=8", inputs: {a: "f32[512,512]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: reduce-scatter/4MiB, kind: program, mesh: "x=8", inputs: {a: "f32[1024,1024]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: reduce-scatter/16MiB, kind: program, mesh: "x=8", inputs: {a: "f32[2048,2048]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}

- {name: all-to-all/4KiB, kind: program, mesh: "x=8", inputs: {a: "f32[8@x,32,32]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: all-to-all/16KiB, kind: program, mesh: "x=8", inputs: {a: "f32[8@x,64,64]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: all-to-all/64KiB, kind: program, mesh: "x=8", inputs: {a: "f32[8@x,128,128]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: all-to-all/256KiB, kind: program, mesh: "x=8", inputs: {a: "f32[8@x,256,256]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: all-to-all/1MiB, kind: program, mesh: "x=8", inputs: {a: "f32[8@x,512,512]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: all-to-all/4MiB, kind: program, mesh: "x=8", inputs: {a: "f32[8@x,1024,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}

- {name: all-gather-of-2/4MiB, kind: program, mesh: "x=2", inputs: {a: "f32[1024@x,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce-of-2/4MiB, kind: program, mesh: "x=2", inputs: {a: "f32[1024,1024]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: reduce-scatter-of-2/4MiB, kind: program, mesh: "x=2", inputs: {a: "f32[1024,1024]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: all-to-all-of-2/4MiB, kind: program, mesh: "x=2", inputs: {a: "f32[2@x,1024,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}

- {name: all-gather-of-4/4MiB, kind: program, mesh: "x=4", inputs: {a: "f32[1024@x,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: all-reduce-of-4/4MiB, kind: program, mesh: "x=4", inputs: {a: "f32[1024,1024]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]}
- {name: reduce-scatter-of-4/4MiB, kind: program, mesh: "x=4", inputs: {a: "f32[1024,1024]{U:x}"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]}
- {name: all-to-all-of-4/4MiB, kind: program, mesh: "x=4", inputs: {a: "f32[4@x,1024,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
