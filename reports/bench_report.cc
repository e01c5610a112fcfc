#include "reports/bench_report.h"

#include <algorithm>

#include "reports/bench_sections.h"
#include "reports/page/text.h"

namespace shardcheck {
namespace {

using report::Tone;

void show_bench(report::Page& page, const BenchRecord& bench) {
  const int64_t failed = report::failed_benchmarks(bench);
  const int64_t timed = std::count_if(bench.benchmarks.begin(), bench.benchmarks.end(),
                                      [](const Benchmark& each) { return each.was_timed(); });
  report::Cell verdict{report::counted(timed, "benchmark") + " timed",
                       timed > 0 ? Tone::Good : Tone::Warning};
  if (failed > 0) verdict = {report::counted(failed, "benchmark") + " failed", Tone::Bad};
  page.headline(report::junit_suite(bench).name, verdict);
  page.totals({report::total("timed", timed, Tone::Good),
               report::total("failed", failed, Tone::Bad),
               report::total("skipped", bench.benchmarks.size() - timed - failed)});
  report::show_benchmarks(page, bench, "Benchmarks");
}

}  // namespace

void write_bench_reports(const BenchRecord& bench, const std::string& dir) {
  report::write_junit({report::junit_suite(bench)}, dir);
  report::write_pages([&](report::Page& page) { show_bench(page, bench); }, dir);
}

std::string bench_for_terminal(const BenchRecord& bench, bool colour) {
  return report::for_terminal([&](report::Page& page) { show_bench(page, bench); }, colour);
}

}  // namespace shardcheck
