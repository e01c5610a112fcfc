#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/rules/typing.h"
#include "reports/run_record.h"
#include "targets/target.h"

namespace shardcheck {

struct JudgeOptions {
  bool strict_spec = false;
  bool types_only = false;  // the target was not asked to run the case
  // Fail a case whose traffic or largest buffer exceeds the least possible by this factor; 0 for
  // never.
  double max_waste = 0;
};

struct Fault {
  FaultClass fault = FaultClass::WrongValue;
  std::string description;
  std::string detail;
  // What tells this cause from others of its class and survives shrinking, such as a failed check's
  // words without their numbers. Empty if nothing does.
  std::string key;
  // Whether the key alone names the cause, whatever op shows it.
  bool key_is_cause = false;
  std::string value;  // the name of the result that is wrong, if one is
  std::optional<Evidence> evidence;
  TrafficLimits allowed;  // of waste
};

struct Judgement {
  Verdict verdict = Verdict::Passed;
  std::optional<Fault> fault;  // when failed
  std::string reason;          // when expected or skipped
  bool executed = false;
  std::optional<int64_t> received_bytes;
  std::optional<int64_t> least_bytes;
};

// Holds an answer against the rules, the oracles and the case's own `expect`.
Judgement judge(const Case& c, const Typing& typing, const Answer& answer, const TargetInfo& target,
                const JudgeOptions& options = {});

}  // namespace shardcheck
