#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "reports/bench_record.h"
#include "reports/run_record.h"

// A history is a folder with one small file for each night.
namespace shardcheck::report {

inline constexpr int kNightFormat = 1;

struct Night {
  std::string date;  // "2027-01-02T03:04:05Z"
  std::string commit;

  struct Bench {
    std::string setup;
    std::string hardware;
    ByName<double> seconds;  // medians; none if the ranks shared a GPU
    ByName<double> received_bytes;
  };
  std::vector<Bench> benches;

  struct Run {
    std::string name;  // "fuzz on jax 0.10.2"
    Counts counts;
  };
  std::vector<Run> runs;

  std::string day() const { return date.substr(0, date.find('T')); }
};

// `date` is a day, or a day and time with its offset; empty for now. Throws InputError.
Night make_night(const std::string& commit, const std::string& date,
                 std::span<const BenchRecord> benches, std::span<const RunRecord> runs);
// Adding the same results for the same commit and day again replaces them.
void add_to_history(const Night& night, const std::string& dir);

bool is_night_file(const std::string& path);
Night read_night(const std::string& path);

// One benchmark's figure on one setup and one kind of hardware, oldest first.
struct Series {
  std::string benchmark;
  std::string machine;  // setup and hardware
  bool is_bytes = false;
  bool is_current = false;  // measured on the history's last day
  std::vector<const Night*> nights;
  std::vector<double> values;

  struct Step {
    size_t at = 0;  // the first night at the new level
    double before = 0;
    double after = 0;
  };
  std::vector<Step> steps;

  // Whether the last step is up and began in the last few nights.
  bool has_new_regression() const;
};

// `nights` are sorted by date, and outlive the result.
std::vector<Series> history_series(std::span<const Night> nights, double min_effect);

}  // namespace shardcheck::report
