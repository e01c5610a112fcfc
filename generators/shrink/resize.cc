#include "generators/shrink/shrinker.h"

namespace shardcheck::gen {
namespace {

// Carries new sizes through a case, op by op.
class Resizer {
 public:
  Resizer(const Graph& graph, Resizing resizing)
      : graph_(graph),
        equal_(graph.links(true)),
        resizing_(std::move(resizing)),
        settled_(graph.values().size()) {}

  // Leaves the values as they are. Throws InputError if an op cannot be made to fit.
  void apply(Case& c) {
    const std::vector<Op*> ops = all_ops(c);
    for (size_t i = 0; i < ops.size(); ++i)
      refit(*ops[i], graph_.sites()[i], scoped_meshes(c).at(""));
    for (const ArrayPart& part : array_parts(c)) {
      const Value& input = graph_.value(part.name);
      *part.shape = new_shape(input);
      const int64_t dim = dropped_dim(input);
      for (PartitionSpec* spec : part.specs) erase_at(spec->dims, dim);
      if (part.sharding != nullptr) erase_at(part.sharding->dims, dim);
    }
  }

  // Those that cannot be cut to size are left to be drawn anew.
  void crop(ByName<Array>& values) {
    for (auto& [name, array] : values) {
      const Value& input = graph_.value(name);
      Box box;
      for (int dim = 0; dim < input.rank(); ++dim) {
        const int64_t size =
            resizing_.at(input, dim) == Resizing::kDropped ? 1 : resizing_.at(input, dim);
        if (size > input.size(dim)) break;
        const int64_t begin = resizing_.keeps_last ? input.size(dim) - size : 0;
        box.push_back({begin, begin + size});
      }
      if (std::ssize(box) < input.rank() || new_shape(input) == input.shape()) continue;
      const Array kept = array.slice(box);
      array = Array(array.dtype(), new_shape(input));
      std::copy(kept.bytes().begin(), kept.bytes().end(), array.mutable_bytes().begin());
    }
  }

 private:
  template <class List>
  static void erase_at(List& list, int64_t dim) {
    if (dim != DroppedDims::kNone && dim < std::ssize(list)) list.erase(list.begin() + dim);
  }

  int64_t dropped_dim(const Value& value) {
    for (int dim = 0; dim < value.rank(); ++dim) {
      if (resizing_.at(value, dim) == Resizing::kDropped) return dim;
    }
    return DroppedDims::kNone;
  }

  Dims new_shape(const Value& value) {
    const auto first = resizing_.sizes.begin() + value.first_dim;
    Dims shape(first, first + value.rank());
    std::erase(shape, Resizing::kDropped);
    return shape;
  }

  void drop_dims(Op& op, const Site& site) {
    DroppedDims dropped{.result = dropped_dim(site.out())};
    for (const Value* operand : site.operands) dropped.operands.push_back(dropped_dim(*operand));
    for (const Value* result : site.results) dropped.results.push_back(dropped_dim(*result));
    for (const char* name : {"out_sharding", "sharding"}) {
      if (op.params.find(name) == nullptr) continue;
      PartitionSpec spec = op.params.get<PartitionSpec>(name);
      erase_at(spec.dims, dropped.result);
      op.params.set(name, std::move(spec));
    }
    if (site.generator->drop_dim != nullptr) site.generator->drop_dim(op, dropped);
  }

  // A simpler op may have fewer operands and results than its site.
  static const Value& value_at(const Site& site, const std::string& name) {
    for (const auto values : {site.operands, site.results}) {
      for (const Value* value : values) {
        if (value->name == name) return *value;
      }
    }
    bad_input("'{}' is new to its op", name);
  }

  void refit(Op& op, const Site& site, const Mesh& mesh) {
    drop_dims(op, site);
    // The links carry sizes into a body and out of it.
    if (!op.results.empty()) return;
    std::vector<Shaped> before;
    std::vector<Shaped> operands;
    for (const std::string& name : op.in) {
      const Value& operand = value_at(site, name);
      erase_at(before.emplace_back(Shaped{operand.type->dtype, operand.shape()}).shape,
               dropped_dim(operand));
      operands.push_back({operand.type->dtype, new_shape(operand)});
    }
    if (site.generator->refit != nullptr)
      site.generator->refit(op, {before, operands, new_shape(site.out())});
    if (site.generator->require != nullptr) site.generator->require(op, operands);
    for (const std::string& name : op.in) settled_[graph_.position(value_at(site, name))] = true;
    for (size_t i = 0; i < operands.size(); ++i)
      settle(value_at(site, op.in[i]), operands[i].shape);
    const std::vector<Shaped> results = result_shapes(op, operands, {Shapes{}, mesh});
    for (size_t i = 0; i < results.size(); ++i)
      settle(value_at(site, op.out.at(i)), results[i].shape);
  }

  // Gives a value the shape that its op decided. Those not yet read that had its sizes follow.
  void settle(const Value& value, const Dims& shape) {
    if (shape.size() != new_shape(value).size())
      bad_input("'{}' cannot lose a dimension", value.name);
    settled_[graph_.position(value)] = true;
    auto size = shape.begin();
    for (int dim = 0; dim < value.rank(); ++dim) {
      if (resizing_.at(value, dim) == Resizing::kDropped) continue;
      if (std::exchange(resizing_.at(value, dim), *size) != *size)
        follow(equal_.group(value, dim), *size);
      ++size;
    }
  }

  void follow(int group, int64_t size) {
    for (const Value& value : graph_.values()) {
      for (int dim = 0; dim < value.rank() && !settled_[graph_.position(value)]; ++dim) {
        if (equal_.group(value, dim) == group) resizing_.at(value, dim) = size;
      }
    }
  }

  const Graph& graph_;
  const Links equal_;
  Resizing resizing_;
  std::vector<bool> settled_;
};

enum class Attempt : uint8_t { Taken, Declined, OtherVerdict };

Attempt attempt(Shrinker& shrinker, Case candidate, const Resizing& resizing) {
  Resizer resizer(shrinker.graph(), resizing);
  try {
    resizer.apply(candidate);
    if (!shrinker.has_same_verdict(type_case(candidate))) return Attempt::OtherVerdict;
  } catch (const InputError&) {
    return Attempt::Declined;
  }
  resizer.crop(candidate.values);
  return shrinker.offer(std::move(candidate)) ? Attempt::Taken : Attempt::Declined;
}

// A result that no longer splits evenly often does again once a parameter moves a little.
bool offer_nudged(Shrinker& shrinker, const Case& base, const Resizing& resizing, size_t position) {
  const size_t enough = shrinker.offered_count() + 2;
  Case nudged = base;
  Op& nudged_op = *all_ops(nudged)[position];
  const Op op = nudged_op;
  for (const int64_t nudge : {-1, 1, -2, 2, -3, 3}) {
    for (const std::string_view name : shrinker.graph().sites()[position].generator->tunable) {
      if (op.params.find(name) == nullptr) continue;
      Param param = *op.params.find(name);
      for (int64_t* number : numbers_in(param)) {
        *number += nudge;
        nudged_op = op;
        nudged_op.params.set(name, param);
        *number -= nudge;
        if (attempt(shrinker, nudged, resizing) == Attempt::Taken) return true;
        if (shrinker.offered_count() >= enough) return false;
      }
    }
  }
  return false;
}

}  // namespace

Resizing::Resizing(const Graph& graph) {
  for (const Value& value : graph.values())
    sizes.insert(sizes.end(), value.shape().begin(), value.shape().end());
}

bool offer_resized(Shrinker& shrinker, const Case& base, const Resizing& resizing) {
  constexpr size_t kMostOpsToNudge = 2;
  const Attempt first = attempt(shrinker, base, resizing);
  if (first != Attempt::OtherVerdict) return first == Attempt::Taken;
  const size_t op_count = shrinker.graph().sites().size();
  for (size_t i = 0; i < op_count && op_count <= kMostOpsToNudge; ++i) {
    if (offer_nudged(shrinker, base, resizing, i)) return true;
  }
  return false;
}

void scale_group(const Graph& graph, const Links& links, int group, int64_t from, int64_t to,
                 Resizing& resizing) {
  for (const Value& value : graph.values()) {
    for (int dim = 0; dim < value.rank(); ++dim) {
      if (links.group(value, dim) != group || value.size(dim) % from != 0) continue;
      resizing.at(value, dim) = value.size(dim) / from * to;
    }
  }
}

}  // namespace shardcheck::gen
