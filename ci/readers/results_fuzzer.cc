#include "ci/readers/fuzzer.h"
#include "reports/bench_record.h"
#include "reports/json_input.h"
#include "spec/files.h"

namespace shardcheck::readers {

void try_input(std::string_view text) {
  const std::string path = program_dir() + "/results.json";
  write_file(path, text);
  unless_refused([&] { return report::read_results(path); });
  unless_refused([&] { return parse_bench(text, path); });
}

}  // namespace shardcheck::readers
