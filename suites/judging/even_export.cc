#include "suites/judging/even_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "spec/notation.h"
#include "suites/judging/results.h"
#include "suites/judging/shards.h"

namespace shardcheck::judging {
namespace {

std::optional<Fault> check_side(const char* side, const Mesh& mesh,
                                const std::vector<BoundaryValue>& values,
                                const std::optional<std::vector<Sharding>>& written,
                                const std::vector<Sharding>& got) {
  std::vector<Sharding> expected = written.value_or(std::vector<Sharding>());
  for (size_t i = 0; !written && i < values.size(); ++i) {
    expected.push_back(largest_even_prefix(mesh, values[i].array.shape, values[i].sharding));
  }
  if (got == expected) return std::nullopt;
  Fault fault{.fault = FaultClass::WrongType, .key = "exported sharding"};
  if (got.size() != expected.size()) {
    fault.description =
        fmt::format("{} {} are exported, not {}", got.size(), side, expected.size());
    return fault;
  }
  const auto [wrong, right] = std::mismatch(got.begin(), got.end(), expected.begin());
  fault.description = fmt::format("{}/{} is exported as {}, not {}", side, wrong - got.begin(),
                                  to_text(*wrong), to_text(*right));
  return fault;
}

bool nests_in(const Box& inner, const Box& outer) {
  return element_count(inner) == 0 ||
         std::equal(inner.begin(), inner.end(), outer.begin(), [](const Range& a, const Range& b) {
           return a.begin >= b.begin && a.end <= b.end;
         });
}

// Adds to `gathered_bytes` what all-gathering the inner value to the boundary must bring in.
std::optional<Fault> check_boundary(const std::string& name, const Mesh& mesh,
                                    const Sharding& even_sharding, const Reference& reference,
                                    const Answer& answer, int64_t& gathered_bytes) {
  const Array& whole = reference.value;
  const AnsweredValue* even = find_value(answer, name);
  const AnsweredValue* inner = find_value(answer, name + "/inner");
  if (even == nullptr || inner == nullptr)
    return missing_result(even == nullptr ? name : name + "/inner");
  if (auto fault = check_ownership(*even, owners(mesh, whole.shape(), even_sharding))) return fault;
  if (auto fault = check_coverage(*inner, whole.shape(), mesh)) return fault;

  std::map<int, const Box*> even_box;
  for (const Shard& shard : even->shards) even_box[shard.device] = &shard.box;
  for (const Shard& shard : inner->shards) {
    const Box& outer = *even_box.at(shard.device);
    if (!nests_in(shard.box, outer)) {
      return Fault{
          .fault = FaultClass::WrongLayout,
          .description = fmt::format(
              "'{}': device {} holds {} inside, which is not within its {} at the boundary", name,
              shard.device, to_text(shard.box), to_text(outer)),
          .key = "blocks do not nest",
          .value = name};
    }
    gathered_bytes += (element_count(outer) - element_count(shard.box)) * byte_width(whole.dtype());
  }
  if (auto fault = check_elements(*even, reference)) return fault;
  return check_elements(*inner, reference);
}

}  // namespace

std::optional<Fault> check_even_shardings(const Case& c, const Answer& answer) {
  const auto& body = c.as<EvenExportCase>();
  if (auto fault =
          check_side("arguments", body.mesh, body.arguments, c.expect.arguments, answer.arguments))
    return fault;
  return check_side("results", body.mesh, body.results, c.expect.results, answer.results);
}

std::optional<Fault> check_even_boundaries(const Case& c, const Answer& answer) {
  const ByName<Reference> references = evaluate(c);
  const std::vector<Input> values = case_inputs(c);
  int64_t sliced_away_bytes = 0;
  int64_t gathered_bytes = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const bool is_argument = i < answer.arguments.size();
    const Sharding& sharding =
        is_argument ? answer.arguments[i] : answer.results.at(i - answer.arguments.size());
    if (auto fault = check_boundary(values[i].name, values[i].type.mesh, sharding,
                                    references.at(values[i].name), answer,
                                    is_argument ? sliced_away_bytes : gathered_bytes)) {
      return fault;
    }
  }
  if (!answer.traffic || answer.traffic->received_bytes == gathered_bytes) return std::nullopt;
  return Fault{.fault = FaultClass::WrongLayout,
               .description = fmt::format(
                   "the boundaries move {} bytes, where local slices and all-gathers move {}",
                   answer.traffic->received_bytes, gathered_bytes),
               .key = "boundary traffic"};
}

}  // namespace shardcheck::judging
