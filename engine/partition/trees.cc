// Reshards a PyTree, with one exchange for each set of source devices.
#include "engine/partition/cases.h"

namespace shardcheck::partition {
namespace {

Layout placement_layout(const ArrayType& placement) {
  return layout_of(placement.mesh, placement.shape, placement.spec);
}

// `tiles` holds each leaf where it now lies.
void plan_call(const std::vector<std::string>& paths, ByName<Tiled>& tiles, CasePlan& plan) {
  std::vector<Tiled> sources;
  std::vector<Move> moves;
  for (const std::string& path : paths) {
    const Tiled& source = sources.emplace_back(tiles.at(path));
    moves.push_back(
        {source.dtype, *source.layout, placement_layout(plan.typing.destinations.at(path))});
  }
  plan.schedule.label(
      paths.size() == 1 ? paths[0] : fmt::format("{} and {} more", paths[0], paths.size() - 1));
  const std::vector<Tiled> moved = plan.schedule.exchange(std::move(sources), std::move(moves));
  for (size_t i = 0; i < paths.size(); ++i) tiles.at(paths[i]) = moved[i];
  plan.groups->push_back(paths);
}

}  // namespace

void plan_body(const TreeReshardCase& body, CasePlan& plan) {
  Schedule& schedule = plan.schedule;
  const std::vector<Input> leaves = case_inputs(plan.c);
  ByName<Tiled> tiles;
  for (const auto& [path, type] : leaves) {
    if (type.mesh.empty()) continue;
    tiles[path] = schedule.place(path, type.dtype, schedule.store(placement_layout(type)));
    if (body.donate) schedule.donate(tiles[path]);
  }
  plan.groups.emplace();
  for (const std::vector<std::string>& group : plan.typing.groups) plan_call(group, tiles, plan);
  for (const auto& [path, type] : leaves) {
    if (type.mesh.empty()) {
      const Layout& destination =
          schedule.store(placement_layout(plan.typing.destinations.at(path)));
      tiles[path] = schedule.put(path, type.dtype, destination);
    }
    plan.add_output(path, plan.typing.types.at(path), tiles.at(path));
  }
}

}  // namespace shardcheck::partition
