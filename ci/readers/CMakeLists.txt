# libFuzzer targets, which ci/fuzz-readers links and runs. A test build only compiles them.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cc)

if(NOT SHARDCHECK_SANITIZE MATCHES fuzzer)
  add_library(shardcheck_fuzzers OBJECT ${fuzzers})
  target_link_libraries(shardcheck_fuzzers PRIVATE shardcheck_spec)
  target_compile_options(shardcheck_fuzzers PRIVATE -O0)
  return()
endif()

# The readers outside spec/, without the rest of their folders.
set(protocol_sources targets/wire.cc)
set(results_sources reports/bench_record.cc reports/json_input.cc reports/page/text.cc
  reports/run_record.cc)

foreach(source ${fuzzers})
  cmake_path(GET source STEM fuzzer)
  string(REPLACE _fuzzer _sources needed ${fuzzer})
  list(TRANSFORM ${needed} PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(${fuzzer} ${source} ${${needed}})
  shardcheck_link(${fuzzer} spec)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
