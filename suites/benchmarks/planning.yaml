# Planning time against mesh size. For a name that begins "planning/", the time is that of compiling
# the case. One process that hosts every device plans every piece: n * n for an all-to-all.
- {name: planning/all-to-all/16, kind: program, mesh: "x=16", inputs: {a: "u8[16@x,16]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: planning/all-to-all/64, kind: program, mesh: "x=64", inputs: {a: "u8[64@x,64]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: planning/all-to-all/256, kind: program, mesh: "x=256", inputs: {a: "u8[256@x,256]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}
- {name: planning/all-to-all/1024, kind: program, mesh: "x=1024", inputs: {a: "u8[1024@x,1024]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]}

- {name: planning/swap-axes/16, kind: program, mesh: "x=4, y=4", inputs: {a: "u8[4@x,4@y]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
- {name: planning/swap-axes/64, kind: program, mesh: "x=8, y=8", inputs: {a: "u8[8@x,8@y]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
- {name: planning/swap-axes/256, kind: program, mesh: "x=16, y=16", inputs: {a: "u8[16@x,16@y]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
- {name: planning/swap-axes/1024, kind: program, mesh: "x=32, y=32", inputs: {a: "u8[32@x,32@y]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
- {name: planning/swap-axes/4096, kind: program, mesh: "x=64, y=64", inputs: {a: "u8[64@x,64@y]"},
   program: [{op: reshard, in: [a], out: b, out_sharding: "P('y', 'x')"}]}
