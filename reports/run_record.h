#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/excerpt.h"
#include "spec/answer.h"

// What `run` and `fuzz` found: the content of results.json.
namespace shardcheck {

enum class FaultClass : uint8_t {
  WrongValue,
  WrongLayout,
  WrongType,
  WronglyRefused,
  WronglyAccepted,
  InternalError,
  Crash,
  Hang,
  Waste,
};

enum class Verdict : uint8_t { Passed, Failed, Expected, Skipped };

std::string_view to_text(FaultClass fault);  // "wrong-value"
std::string_view to_text(Verdict verdict);
FaultClass parse_fault_class(std::string_view name);
Verdict parse_verdict(std::string_view name);

// Expected against got, on each device.
struct Evidence {
  std::string value;  // its name
  Array expected;     // the whole array
  struct OnDevice {
    Shard shard;                 // for an unreduced value: the total of the parts, as device -1
    std::vector<int64_t> wrong;  // flat indices into shard.data
  };
  std::vector<OnDevice> devices;
};

// One cause, however many cases showed it.
struct Finding {
  FaultClass fault = FaultClass::WrongValue;
  std::string signature;
  int64_t count = 1;
  Case shrunk;
  std::string description;            // "every value is twice the expected"
  std::string detail;                 // the target's own message, or the last of its output
  std::vector<std::string> features;  // of the shrunk case
  // "only-in-batch", "intermittent", "also-unsharded"
  std::vector<std::string> labels;
  // Why it does not fail the run, such as the expectation that lists it; empty if it does.
  std::string expected_because;
  std::optional<Evidence> evidence;
  std::optional<Excerpt> excerpt;  // in place of the evidence, once read back from results.json
  std::string case_file;           // relative to the output folder
  std::string script_file;         // likewise; empty if the target has none
  std::string replay_command;
  std::string script_command;
};

struct CaseRecord {
  std::string name;
  Verdict verdict = Verdict::Passed;
  std::string reason;     // unless passed
  std::string signature;  // of its finding
  std::optional<int64_t> received_bytes;
  std::optional<int64_t> least_bytes;
};

struct Counts {
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t expected = 0;
  int64_t skipped = 0;
  int64_t executed = 0;  // cases whose values the target computed and we compared

  int64_t total() const { return passed + failed + expected + skipped; }
  void add(Verdict verdict);
  Counts& operator+=(const Counts& other);
};

struct TargetRecord {
  std::string name;
  std::string version;
  std::string path;
  ByName<std::string> settings;
};

struct RunRecord {
  std::string command;  // "run" or "fuzz"
  uint64_t seed = 0;
  std::string shard;  // "3/8", or empty
  double seconds = 0;
  TargetRecord target;
  std::optional<TargetRecord> baseline;
  Counts counts;
  std::vector<CaseRecord> cases;  // `run` only
  std::vector<Finding> findings;
  // What was tested. An entry whose counts are all zero was never reached.
  ByName<Counts> kinds;
  ByName<Counts> ops;
  ByName<Counts> rules;
  ByName<int64_t> features;
  ByName<int64_t> skip_reasons;
  std::vector<std::string> notes;  // such as stale expectations
  // Why the run proves nothing (exit status 3); empty if it proves something.
  std::string inconclusive;
};

// 1 for a failure, otherwise 3 if the run proves nothing.
int exit_status(const RunRecord& run);

}  // namespace shardcheck
