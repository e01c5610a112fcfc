# All that the build, the tests and --target jax need, without root. See docs/install.md.
name: shardcheck
channels: [conda-forge]
dependencies:
  - gxx >=16
  # posix_spawn_file_actions_addclosefrom_np came with this glibc.
  - sysroot_linux-64 >=2.34
  - cmake >=4.4
  - ninja
  - benchmark
  - cli11
  - eigen
  - fmt
  - gmock
  - gtest
  - libboost-devel
  - nlohmann_json
  - pugixml
  - rapidcheck
  - yaml-cpp
  - python >=3.11
  - pip
  - pip: [jax, flatbuffers]
