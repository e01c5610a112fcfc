#pragma once

#include <shardcheck/shardcheck.h>

#include <optional>
#include <set>

// A toy sharding system. It places arrays on a mesh, and has the one op `reshard`.
namespace toy {

namespace sc = shardcheck;

// Thrown where the toy gives an answer other than "accepted".
struct Declined {
  sc::Outcome outcome;
  std::string message;
};

inline int64_t coordinate(const sc::Mesh& mesh, int position, int axis) {
  for (int minor = std::ssize(mesh.axes()) - 1; minor > axis; --minor)
    position /= mesh.axes()[minor].size;
  return position % mesh.axes()[axis].size;
}

// The indices that the device at `position` holds.
inline sc::Box box_of(const sc::ArrayType& type, int position) {
  if (!type.spec.unreduced.empty() || !type.spec.reduced.empty())
    throw Declined{sc::Outcome::Skipped, "no partial sums"};
  if (type.spec.dims.size() > type.shape.size())
    throw Declined{sc::Outcome::Refused, "the spec is longer than the shape"};
  sc::Box box = sc::whole_box(type.shape);
  std::set<int> used;
  for (size_t dim = 0; dim < type.spec.dims.size(); ++dim) {
    for (const std::string& name : type.spec.dims[dim]) {
      const std::optional<int> axis = type.mesh.find_axis(name);
      if (!axis || !used.insert(*axis).second || box[dim].size() % type.mesh.axis(name).size != 0)
        throw Declined{sc::Outcome::Refused, "cannot split along " + name};
      const int64_t width = box[dim].size() / type.mesh.axis(name).size;
      const int64_t begin = box[dim].begin + width * coordinate(type.mesh, position, *axis);
      box[dim] = {begin, begin + width};
    }
  }
  return box;
}

class ToyTarget final : public sc::Target {
 public:
  const sc::TargetInfo& info() override { return info_; }

  std::vector<sc::Answer> answer(std::span<const sc::Case> cases,
                                 const sc::AskOptions& /*options*/) override {
    std::vector<sc::Answer> answers;
    for (const sc::Case& c : cases) {
      try {
        answers.push_back({.values = run(c)});
      } catch (const Declined& declined) {
        answers.push_back({.outcome = declined.outcome, .message = declined.message});
      }
    }
    return answers;
  }

 private:
  struct Value {
    sc::ArrayType type;
    std::optional<sc::Array> data;
  };

  static sc::AnsweredValue place(const std::string& name, const Value& value) {
    sc::AnsweredValue placed{.name = name, .type = value.type};
    for (int position = 0; position < value.type.mesh.size(); ++position) {
      sc::Shard shard{.device = value.type.mesh.devices()[position],
                      .box = box_of(value.type, position)};
      if (value.data) shard.data = value.data->slice(shard.box);
      placed.shards.push_back(shard);
    }
    return placed;
  }

  static std::vector<sc::AnsweredValue> run(const sc::Case& c) {
    if (c.kind() == sc::CaseKind::Layout) return {place("array", {c.as<sc::LayoutCase>().array})};
    const auto& body = c.as<sc::ProgramCase>();
    sc::ByName<Value> values;
    for (const sc::Input& input : body.inputs) {
      Value& value = values[input.name] = {input.type};
      value.type.mesh = body.mesh;
      box_of(value.type, 0);  // declines what it cannot place
      if (c.values.contains(input.name)) value.data = c.values.at(input.name);
    }
    for (const sc::Op& op : body.program) {
      if (op.params.find("mesh") != nullptr) throw Declined{sc::Outcome::Skipped, "one mesh only"};
      Value& value = values[op.out[0]] = values.at(op.in[0]);
      value.type.spec = op.params.get<sc::PartitionSpec>("out_sharding");
    }
    std::vector<sc::AnsweredValue> results;
    for (const std::string& name : sc::result_names(c))
      results.push_back(place(name, values[name]));
    return results;
  }

  sc::TargetInfo info_{.name = "toy",
                       .version = "1",
                       .kinds = {sc::CaseKind::Layout, sc::CaseKind::Program},
                       .ops = {"reshard"},
                       .follows_typing_rules = false};
};

}  // namespace toy
