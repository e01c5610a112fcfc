#include "suites/judging/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "spec/axis_types.h"
#include "spec/notation.h"
#include "suites/judging/shards.h"

namespace shardcheck::judging {
namespace {

Fault wrong_type(const AnsweredValue& value, const ArrayType& expected) {
  return {.fault = FaultClass::WrongType,
          .description = fmt::format("'{}' has the type {}, not {}", value.name,
                                     to_text(value.type), to_text(expected)),
          .value = value.name};
}

// The placement that the spec fixes for a result, if it fixes one.
const ArrayType* fixed_placement(const Case& c, const Typing& typing, const std::string& name) {
  if (c.kind() == CaseKind::TreeReshard) return &typing.destinations.at(name);
  if (c.kind() == CaseKind::ExportCall) return nullptr;
  const ArrayType& type = typing.types.at(name);
  return all_axes_are(type.mesh, AxisType::Explicit) && !type.mesh.empty() ? &type : nullptr;
}

// Judges one result at a time.
class ResultCheck {
 public:
  ResultCheck(const Case& c, const Typing& typing, bool follows_spec)
      : case_(c), typing_(typing), follows_spec_(follows_spec) {
    if (!follows_spec) shapes_ = case_shapes(c);
  }

  std::optional<Fault> type(const AnsweredValue& value) const {
    const auto written = case_.expect.types.find(value.name);
    if (written != case_.expect.types.end() && (follows_spec_ || typing_.refusal))
      return same(value, written->second);
    if (follows_spec_) return same(value, typing_.types.at(value.name));
    const Shaped& shaped = shapes_.at(value.name);
    if (value.type.dtype == shaped.dtype && value.type.shape == shaped.shape) return std::nullopt;
    return wrong_type(value, replicated_type(shaped.dtype, shaped.shape));
  }

  std::optional<Fault> layout(const AnsweredValue& value) const {
    if (!follows_spec_) return check_coverage(value, value.type.shape, Mesh());
    const ArrayType& type = typing_.types.at(value.name);
    // `expect` may have given another type than the spec does.
    const ArrayType* placement =
        same_type(type, value.type) ? fixed_placement(case_, typing_, value.name) : nullptr;
    if (placement != nullptr) return check_ownership(value, owners(*placement));
    // An export runs on the devices of its arguments, if it has any.
    const bool runs_anywhere =
        case_.kind() == CaseKind::ExportCall && case_.as<ExportCallCase>().inputs.empty();
    return check_coverage(value, value.type.shape, runs_anywhere ? Mesh() : type.mesh);
  }

  std::optional<Fault> elements(const AnsweredValue& value, const Reference& reference) const {
    const auto written = case_.expect.values.find(value.name);
    if (written == case_.expect.values.end()) return check_elements(value, reference);
    std::optional<Fault> fault = check_elements(value, Reference{written->second, reference.bound});
    if (fault && !check_elements(value, reference))
      fault->detail = "The oracle agrees with the target; check the case's `expect`.";
    return fault;
  }

 private:
  static std::optional<Fault> same(const AnsweredValue& value, const ArrayType& expected) {
    if (same_type(value.type, expected)) return std::nullopt;
    return wrong_type(value, expected);
  }

  const Case& case_;
  const Typing& typing_;
  bool follows_spec_;
  Shapes shapes_;
};

std::string groups_text(const Groups& groups) {
  std::string text;
  for (const std::vector<std::string>& group : groups) {
    text += text.empty() ? "[" : " [";
    for (const std::string& path : group) text += (&path == group.data() ? "" : ", ") + path;
    text += "]";
  }
  return text.empty() ? "none" : text;
}

}  // namespace

const AnsweredValue* find_value(const Answer& answer, const std::string& name) {
  const auto found = std::find_if(answer.values.begin(), answer.values.end(),
                                  [&](const AnsweredValue& value) { return value.name == name; });
  return found == answer.values.end() ? nullptr : &*found;
}

Fault missing_result(const std::string& name) {
  return {.fault = FaultClass::InternalError,
          .description = fmt::format("the answer lacks '{}'", name),
          .key = "missing result",
          .value = name};
}

std::optional<Fault> check_layout_case(const Case& c, const Answer& answer, bool follows_spec) {
  const AnsweredValue* value = find_value(answer, "array");
  if (value == nullptr) return missing_result("array");
  if (!c.expect.shards) {
    const ArrayType& array = c.as<LayoutCase>().array;
    return follows_spec ? check_ownership(*value, owners(array))
                        : check_coverage(*value, array.shape, array.mesh);
  }
  // `expect.shards` says nothing of partial sums.
  AnsweredValue boxes = *value;
  for (Shard& shard : boxes.shards) shard.part = 0;
  std::vector<Ownership> written;
  for (const auto& [device, box] : *c.expect.shards) written.push_back({device, box});
  return check_ownership(boxes, written);
}

std::optional<Fault> check_results(const Case& c, const Typing& typing, const Answer& answer,
                                   bool follows_spec, bool has_run) {
  const ResultCheck check(c, typing, follows_spec);
  const ByName<Reference> references = has_run ? evaluate(c) : ByName<Reference>();
  std::unordered_map<std::string_view, const AnsweredValue*> answered;
  for (const AnsweredValue& value : answer.values) answered.emplace(value.name, &value);
  for (const std::string& name : result_names(c)) {
    const auto found = answered.find(name);
    if (found == answered.end()) return missing_result(name);
    const AnsweredValue* value = found->second;
    if (auto fault = check.type(*value)) return fault;
    if (!has_run) continue;
    if (auto fault = check.layout(*value)) return fault;
    if (auto fault = check.elements(*value, references.at(name))) return fault;
  }
  return std::nullopt;
}

std::optional<Fault> check_groups(Groups expected, Groups got) {
  for (Groups* groups : {&expected, &got}) {
    for (std::vector<std::string>& group : *groups) std::sort(group.begin(), group.end());
    std::sort(groups->begin(), groups->end());
  }
  if (expected == got) return std::nullopt;
  return Fault{.fault = FaultClass::WrongLayout,
               .description = fmt::format("the reshard calls are {}, not {}", groups_text(got),
                                          groups_text(expected)),
               .key = "groups"};
}

}  // namespace shardcheck::judging
