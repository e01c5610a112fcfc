# Values at the ends of their dtypes, which generated data never reach.
---
name: floats-saturate-in-i64
kind: program
mesh: x=2
inputs: {a: "f64[4@x]"}
values: {a: [9223372036854775808.0, -9223372036854775808.0, 9223372036854774784.0, 1.0e+30]}
program:
  - {op: convert_element_type, in: [a], out: r, new_dtype: i64}
expect:
  values:
    r: [9223372036854775807, -9223372036854775808, 9223372036854774784, 9223372036854775807]
---
name: u64-keys-past-the-sign-bit
kind: program
mesh: x=2
inputs: {a: "u64[2@x,2]"}
values: {a: [9223372036854775808, 1, 18446744073709551615, 9223372036854775807]}
program:
  - {op: sort, in: [a], out: [r], dimension: 1, is_stable: true, num_keys: 1}
expect:
  values: {r: [1, 9223372036854775808, 9223372036854775807, 18446744073709551615]}
