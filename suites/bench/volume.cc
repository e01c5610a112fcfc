#include "suites/bench/volume.h"

#include <algorithm>
#include <map>

#include "engine/plan/pattern.h"

namespace shardcheck::bench {
namespace {

std::optional<Move> sole_reshard(const Case& c, const Typing& typing) {
  if (c.kind() != CaseKind::Program) return std::nullopt;
  const auto& body = c.as<ProgramCase>();
  if (body.inputs.size() != 1 || body.program.size() != 1 || body.program[0].name != "reshard") {
    return std::nullopt;
  }
  const ArrayType& from = body.inputs[0].type;
  const ArrayType& to = typing.types.at(body.program[0].out[0]);
  if (from.mesh.devices() != to.mesh.devices()) return std::nullopt;

  Move move{from.dtype, layout_of(from.mesh, from.shape, from.spec),
            layout_of(to.mesh, to.shape, to.spec)};
  if (move.needs.back().part > move.has.back().part) return std::nullopt;
  move.reduce_by_position(Reducer::Sum);
  return move;
}

std::optional<Volume> collective_volume(const Move& move) {
  const plan::SitedMove sited = plan::sites_of(move, 0, 1);
  const auto pattern = plan::match_pattern(sited);
  if (!pattern) return std::nullopt;
  const int64_t elements =
      std::max(element_count(move.has[0].box), element_count(move.needs[0].box));
  const auto members = static_cast<double>(pattern->groups[0].size());
  const double passes = pattern->kind == CollectiveKind::AllReduce ? 2 : 1;
  return Volume{elements * byte_width(move.dtype), passes * (members - 1) / members};
}

}  // namespace

Volume volume_of(const Case& c, const Typing& typing, const Answer& answer) {
  if (const auto move = sole_reshard(c, typing)) {
    if (const auto volume = collective_volume(*move)) return *volume;
  }
  Volume volume;
  std::map<int, int64_t> bytes_by_device;
  for (const AnsweredValue& value : answer.values) {
    for (const Shard& shard : value.shards) {
      int64_t& bytes = bytes_by_device[shard.device];
      bytes += element_count(shard.box) * byte_width(value.type.dtype);
      volume.size_bytes = std::max(volume.size_bytes, bytes);
    }
  }
  return volume;
}

}  // namespace shardcheck::bench
