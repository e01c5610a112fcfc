#include "engine/collectives.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/plan/exchange.h"
#include "engine/rules/even_export.h"
#include "spec/notation.h"
#include "spec/runs.h"

namespace shardcheck {
namespace {

// An array as the devices hold it, by mesh position.
struct Held {
  Shaped whole;
  Sharding sharding;
  std::vector<Array> buffers;
};

std::vector<AxisRef> all_axes(const Sharding& sharding, std::vector<AxisRef> others = {}) {
  for (const DimSharding& dim : sharding.dims) others.append_range(dim.axes);
  return others;
}

// For each mesh position, its number among the devices that differ from it only along the axes.
std::vector<int> members_along(const Mesh& mesh, std::vector<AxisRef> axes) {
  std::vector<int> members;
  for (const Tile& tile : layout_of(mesh, {}, Sharding{.unreduced = std::move(axes)}))
    members.push_back(tile.part);
  return members;
}

// The groups of such devices, numbered in mesh order. Nothing if they are not all of one size, as
// with the sub-axes (1)2 and (2)3 against (1)3.
std::optional<std::vector<int>> groups_of(const std::vector<int>& members) {
  std::map<int, int> seen;
  std::vector<int> groups;
  groups.reserve(members.size());
  for (const int member : members) groups.push_back(seen[member]++);
  const auto is_full = [&](const auto& entry) { return entry.second == seen.at(0); };
  if (!std::all_of(seen.begin(), seen.end(), is_full)) return std::nullopt;
  return groups;
}

class Runner {
 public:
  explicit Runner(const Mesh& mesh) : mesh_(mesh), backend_(make_cpu_backend()) {}

  const Traffic& traffic() const { return traffic_; }

  Held place(const Array& whole, const Sharding& sharding) {
    Held held{{whole.dtype(), whole.shape()}, sharding};
    const Layout layout = layout_of(mesh_, whole.shape(), sharding);
    const int parts = part_count(layout);
    for (const Tile& tile : layout)
      held.buffers.push_back(partial_sum(whole, tile.part, parts).slice(tile.box));
    note_buffers(held);
    return held;
  }

  bool is_even(const Held& in, const CollectiveOp& op) const {
    const auto divides = [&](const Sharding& sharding) {
      return even_sharding(mesh_, in.whole.shape, sharding) == sharding;
    };
    return divides(in.sharding) && divides(op.result);
  }

  // Nothing if the op cannot give the buffers that its result's sharding promises.
  std::optional<Held> apply(const CollectiveOp& op, const Held& in) {
    const bool goes_by_axes = is_even(in, op) && op.action != CollectiveAction::Permute;
    Held out{in.whole, op.result};
    if (!goes_by_axes) {
      out.buffers = relayout(op, in);
    } else if (op.action == CollectiveAction::Unreduce) {
      out.buffers = unreduce(op, in);
    } else {
      out.buffers = exchange_in_groups(op, in);
    }
    const Layout promised = layout_of(mesh_, in.whole.shape, op.result);
    const auto fits = [](const Array& buffer, const Tile& tile) {
      return buffer.shape() == box_shape(tile.box);
    };
    if (!std::equal(out.buffers.begin(), out.buffers.end(), promised.begin(), promised.end(), fits))
      return std::nullopt;
    note_buffers(out);
    return out;
  }

 private:
  static int part_count(const Layout& layout) {
    int parts = 1;
    for (const Tile& tile : layout) parts = std::max(parts, tile.part + 1);
    return parts;
  }

  // The shape of a group's buffers when they are joined along the gathered axes.
  Dims joined_shape(const CollectiveOp& op, const Held& in) const {
    Dims shape = in.buffers[0].shape();
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      for (const AxisRef& axis : op.gathered.dims[dim].axes)
        shape[dim] *= axis.sub ? axis.sub->size : mesh_.axis(axis.name).size;
    }
    return shape;
  }

  std::vector<Array> relayout(const CollectiveOp& op, const Held& in) {
    const Move move{in.whole.dtype, layout_of(mesh_, in.whole.shape, in.sharding),
                    layout_of(mesh_, in.whole.shape, op.result)};
    const bool keeps_shape = box_shape(move.has[0].box) == box_shape(move.needs[0].box);
    if (in.sharding.unreduced != op.result.unreduced) return {};
    if (op.action == CollectiveAction::Permute && is_even(in, op) && !keeps_shape) return {};
    return exchange(op, move, in);
  }

  // Each group is a part of its own, so that no device gets data from outside its group.
  std::vector<Array> exchange_in_groups(const CollectiveOp& op, const Held& in) {
    const auto groups = groups_of(members_along(mesh_, all_axes(op.gathered, op.summed)));
    if (!groups) return {};
    const Dims shape = joined_shape(op, in);
    Move move{in.whole.dtype, layout_of(mesh_, shape, op.gathered),
              layout_of(mesh_, shape, op.sliced)};
    const std::vector<int> summands = members_along(mesh_, op.summed);
    const int summand_count = *std::max_element(summands.begin(), summands.end()) + 1;
    for (int position = 0; position < mesh_.size(); ++position) {
      move.has[position].part = (*groups)[position] * summand_count + summands[position];
      move.needs[position].part = (*groups)[position];
    }
    if (summand_count > 1) {
      move.reducer = Reducer::Sum;
      for (int part = 0; part < part_count(move.has); ++part)
        move.folds_into.push_back(part / summand_count);
    }
    return exchange(op, move, in);
  }

  std::vector<Array> unreduce(const CollectiveOp& op, const Held& in) const {
    const Dims shape = joined_shape(op, in);
    const Layout layout = layout_of(mesh_, shape, op.gathered);
    const std::vector<int> replicas = members_along(mesh_, op.summed);
    const int64_t width = byte_width(in.whole.dtype);
    std::vector<Array> buffers;
    for (int position = 0; position < mesh_.size(); ++position) {
      std::byte* to = buffers.emplace_back(in.whole.dtype, shape).mutable_bytes().data();
      if (replicas[position] != 0) continue;
      const std::byte* from = in.buffers[position].bytes().data();
      for_each_run(shape, layout[position].box, [&](int64_t in_whole, int64_t in_box, int64_t n) {
        std::memcpy(to + in_whole * width, from + in_box * width, n * width);
      });
    }
    return buffers;
  }

  std::vector<Array> exchange(const CollectiveOp& op, const Move& move, const Held& in) {
    Buffers sources;
    for (const Array& buffer : in.buffers) {
      sources.push_back(backend_->allocate(std::ssize(buffer.bytes())));
      if (buffer.size() > 0) backend_->upload(sources.back().get(), buffer.bytes());
    }
    const std::shared_ptr<const Exchange> planned = plan_exchange(*backend_, {move});
    const Buffers received = planned->run(*backend_, {&sources, 1})[0];
    const int64_t bytes_before = traffic_.received_bytes;
    planned->add_traffic(traffic_, false);
    traffic_.steps.push_back({"", op.name, traffic_.received_bytes - bytes_before});

    std::vector<Array> buffers;
    for (size_t i = 0; i < received.size(); ++i) {
      Array& buffer = buffers.emplace_back(move.dtype, box_shape(move.needs[i].box));
      if (buffer.size() > 0) backend_->download(buffer.mutable_bytes(), received[i].get());
    }
    return buffers;
  }

  void note_buffers(const Held& held) {
    for (const Array& buffer : held.buffers) {
      traffic_.largest_buffer_bytes =
          std::max<int64_t>(traffic_.largest_buffer_bytes, std::ssize(buffer.bytes()));
    }
  }

  const Mesh& mesh_;
  std::unique_ptr<Backend> backend_;
  Traffic traffic_;
};

AnsweredValue answered(const std::string& name, const Mesh& mesh, const Held& held) {
  AnsweredValue value{name, replicated_type(held.whole.dtype, held.whole.shape)};
  const Layout layout = layout_of(mesh, held.whole.shape, held.sharding);
  for (size_t i = 0; i < layout.size(); ++i)
    value.shards.push_back({layout[i].device, layout[i].box, held.buffers[i], layout[i].part});
  return value;
}

}  // namespace

Answer run_collectives(const Case& c, const CollectiveProgram& program) {
  const auto& body = c.as<ProgramCase>();
  Runner runner(body.mesh);
  std::vector<Held> values;
  for (size_t i = 0; i < body.inputs.size(); ++i)
    values.push_back(runner.place(c.values.at(body.inputs[i].name), program.inputs[i]));

  for (const CollectiveOp& op : program.ops) {
    const Held& in = values[op.operand];
    const bool changes_sums = !op.summed.empty() || op.action == CollectiveAction::Unreduce;
    if (changes_sums && !runner.is_even(in, op))
      return {.outcome = Outcome::Skipped, .message = "adds up uneven shards"};
    std::optional<Held> out = runner.apply(op, in);
    if (!out) {
      return {.outcome = Outcome::InternalError,
              .message = fmt::format("{} cannot turn {} into {}", op.name, to_text(in.sharding),
                                     to_text(op.result))};
    }
    values.push_back(std::move(*out));
  }

  Answer answer{.traffic = runner.traffic()};
  const std::vector<std::string> names = result_names(c);
  for (size_t i = 0; i < names.size(); ++i)
    answer.values.push_back(answered(names[i], body.mesh, values[program.results[i]]));
  return answer;
}

}  // namespace shardcheck
