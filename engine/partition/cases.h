#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/partition/collect.h"
#include "engine/rules/typing.h"

namespace shardcheck::partition {

// An accepted case, and the schedule that answers it.
struct CasePlan {
  const Case& c;
  const Typing& typing;
  Schedule schedule;
  std::vector<Output> outputs;
  std::optional<Groups> groups;

  void add_output(std::string name, ArrayType type, const Tiled& tiled) {
    schedule.keep(tiled);
    outputs.push_back({std::move(name), std::move(type), tiled});
  }
};

// A layout has nothing to run.
inline void plan_body(const LayoutCase&, CasePlan&) {}
void plan_body(const ProgramCase& body, CasePlan& plan);
void plan_body(const ExportCallCase& body, CasePlan& plan);
void plan_body(const EvenExportCase& body, CasePlan& plan);
void plan_body(const TreeReshardCase& body, CasePlan& plan);

}  // namespace shardcheck::partition
