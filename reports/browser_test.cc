// Opens the HTML reports in headless Chromium.
#include <gmock/gmock.h>

#include <cstdlib>

#include "reports/collection_report.h"
#include "reports/compare_report.h"
#include "reports/page/text.h"
#include "reports/run_report.h"
#include "reports/samples_test.h"
#include "spec/files.h"

namespace shardcheck::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Uses each kind of control, and leaves what it saw in the title.
constexpr const char* kUseControls = R"(<script>
for (const kind of ["summary", "figure button", ".filter button"]) {
  [...document.querySelectorAll(kind)].slice(0, 4).forEach(control => control.click());
}
const box = document.querySelector(".filter input");
document.querySelectorAll("[aria-pressed=true]").forEach(button => button.click());
if (box) {
  box.value = "fault-29";
  box.dispatchEvent(new Event("input"));
}
document.title = `used:${document.querySelector(".filter output")?.textContent ?? ""}`;
</script>)";

struct Visit {
  std::string document;
  // Script errors. The page's policy also turns each request that it would make into one.
  std::vector<std::string> complaints;
};

Visit visit(const std::string& dir, const std::string& addition) {
  std::string page = read_file(dir + "/report.html");
  write_file(dir + "/visited.html", page.insert(page.rfind("</body>"), addition));
  setenv("PAGE_DIR", dir.c_str(), 1);
  // Chromium's sandbox cannot start as root or in most containers, and the page is our own.
  // NOLINTNEXTLINE(bugprone-command-processor)
  const int status = std::system(
      R"(cd "$PAGE_DIR"; browser=`command -v chromium || command -v chromium-browser`; )"
      R"(timeout 120 "$browser" --headless --no-sandbox --disable-gpu )"
      R"(--user-data-dir=profile --disable-background-networking --disable-component-update )"
      R"(--host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr )"
      R"(--dump-dom "$PWD/visited.html" >document.html 2>log.txt)");
  const std::string log = read_file(dir + "/log.txt");
  EXPECT_EQ(status, 0) << "this test needs Chromium, which ci/setup installs\n" << log;
  Visit result{read_file(dir + "/document.html")};
  for (const std::string& line : split(log, '\n')) {
    if (line.contains(":CONSOLE")) result.complaints.push_back(line);
  }
  return result;
}

void expect_clean(const std::string& dir, const std::string& title) {
  const Visit result = visit(dir, kUseControls);
  EXPECT_THAT(result.complaints, ElementsAre());
  EXPECT_NE(result.document.find("<title>" + title), std::string::npos) << "see " << dir;
}

TEST(Browser, NoticesAScriptErrorAndARequest) {
  const std::string dir = scratch_dir();
  write_run_reports(sample_run(0), dir);
  EXPECT_THAT(
      visit(dir, "<script>planted()</script><img src=\"planted.png\">").complaints,
      testing::UnorderedElementsAre(HasSubstr("planted is not defined"), HasSubstr("planted.png")));
}

TEST(Browser, FiltersManyFindings) {
  const std::string dir = scratch_dir();
  RunRecord run = sample_run(300);
  run.findings[7].description = run.findings[7].detail =
      "</pre></script><script>planted()</script>";
  write_run_reports(run, dir);
  expect_clean(dir, "used:11 of 300");
}

TEST(Browser, OpensAComparison) {
  const std::string dir = scratch_dir();
  std::mt19937_64 random(1);
  const BenchRecord before = sample_bench(random);
  BenchRecord after = sample_bench(random);
  slow_down(after.benchmarks[4], 1.2);
  slow_down(after.benchmarks[17], 0.8);
  write_comparison_reports(compare_benchmarks(before, after), dir);
  expect_clean(dir, "used:0 of 30");
}

TEST(Browser, OpensRunsWithBenchmarksAndAHistory) {
  const std::string dir = scratch_dir();
  std::mt19937_64 random(1);
  Collection collection{
      {sample_run(3), sample_run(0)}, {sample_bench(random)}, sample_nights(random, 60, 41, 6)};
  collection.runs[1].target = {"engine"};
  write_collection_reports(collection, 0.05, dir, false);
  expect_clean(dir, "used:0 of 5");
}

}  // namespace
}  // namespace shardcheck::report
