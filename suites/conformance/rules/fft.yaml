# fft.
# A case is named after the rule of spec/RULES.md that it shows.
---
name: fft.C1-odd-half-spectrum
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
program:
  - {op: fft, in: [a], out: r, fft_type: RFFT, fft_lengths: [4]}
expect: {rejected: true, rule: fft.C1}
---
name: fft.R1-both-dimensions-sharded
kind: program
mesh: x=2, y=2
inputs: {a: "c64[4@x,6@y]"}
program:
  - {op: fft, in: [a], out: r, fft_type: FFT, fft_lengths: [4, 6]}
expect: {types: {r: "c64[4@x,6@y]"}}
---
name: fft.R1-inverse-of-a-half-spectrum
kind: program
mesh: x=2
inputs: {a: "c128[4@x]"}
program:
  - {op: fft, in: [a], out: r, fft_type: IRFFT, fft_lengths: [6]}
expect: {types: {r: "f64[6@x]"}}
---
name: fft.R1-partial-sums
kind: program
mesh: x=2
inputs: {a: "c64[4]{U:x}"}
program:
  - {op: fft, in: [a], out: r, fft_type: FFT, fft_lengths: [4]}
expect: {types: {r: "c64[4]{U:x}"}}
