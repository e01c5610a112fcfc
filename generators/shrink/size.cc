#include "generators/shrink/size.h"

#include <bit>
#include <cstring>

#include "generators/op_generator.h"
#include "generators/shrink/parts.h"

namespace shardcheck::gen {
namespace {

// Beyond this, numbers are ordered by their length alone, so that sums of them cannot overflow.
uint64_t weight_of(int64_t number) {
  constexpr uint64_t kExactUpTo = uint64_t{1} << 32;
  const uint64_t magnitude = number < 0 ? -static_cast<uint64_t>(number) : number;
  const uint64_t weight =
      magnitude < kExactUpTo ? magnitude : kExactUpTo + std::bit_width(magnitude);
  return 2 * weight + (number < 0 ? 1 : 0);
}

uint64_t weight_of(DType dtype) { return dtype == DType::F32 ? 0 : dtype == DType::I32 ? 1 : 2; }

template <class Leaf>
uint64_t node_count(const Tree<Leaf>& tree) {
  uint64_t count = 1;
  for (const Tree<Leaf>& child : tree.children) count += node_count(child);
  return count;
}

void add_mesh(const Mesh& mesh, Size& size) {
  size.devices += mesh.size();
  size.mesh += (mesh.has_default_devices() ? 0 : 1) +
               (std::is_sorted(mesh.devices().begin(), mesh.devices().end()) ? 0 : 1);
  size.mesh +=
      mesh.empty() || *std::max_element(mesh.devices().begin(), mesh.devices().end()) < mesh.size()
          ? 0
          : 1;
  for (size_t i = 0; i < mesh.axes().size(); ++i) {
    size.mesh += 4 + static_cast<int>(mesh.axes()[i].type);
    size.names += mesh.axes()[i].name == axis_name(i) ? 0 : 1;
  }
}

void add_shardings(const Case& c, std::string_view scope, Size& size) {
  const auto add_spec = [&](PartitionSpec& spec) {
    ++size.shardings;
    for (const Axes* axes : axis_lists(spec)) size.shardings += axes->size();
  };
  const auto add_sharding = [&](Sharding& sharding) {
    for (const DimSharding& dim : sharding.dims)
      size.shardings += (dim.open ? 1 : 0) + (dim.priority ? 1 : 0);
    for (const auto* axes : axis_lists(sharding)) {
      for (const AxisRef& axis : *axes) size.shardings += axis.sub ? 2 : 1;
    }
  };
  edited(c, scope, {.spec = add_spec, .sharding = add_sharding});
}

uint64_t choice_weight(const Op& op, const std::string& name, const std::string& choice) {
  // SAME is written out before it can shrink, so it outweighs any padding that it stands for.
  if (choice == "SAME") return uint64_t{1} << 40;
  for (const ParamSchema& param : OpSchemas::get(op.name).params) {
    if (param.name == name)
      return std::find(param.choices.begin(), param.choices.end(), choice) - param.choices.begin();
  }
  return 0;
}

bool is_unusual_layout(const std::string& layout) {
  return !layout.ends_with("WIO") && !(layout.starts_with('N') && layout.ends_with("WC"));
}

void add_op(const Op& op, Size& size) {
  // An op outweighs the operands that any one op can lose.
  size.nodes += 1024 + op.in.size() + op.out.size() + op.results.size();
  for (auto [name, param] : op.params.entries()) {
    ++size.params;
    for (const int64_t* number : numbers_in(param)) size.params += 1 + weight_of(*number);
    if (const auto* dtype = std::get_if<DType>(&param)) size.dtypes += weight_of(*dtype);
    if (const auto* flag = std::get_if<bool>(&param)) size.params += *flag ? 1 : 0;
    if (const auto* choice = std::get_if<std::string>(&param))
      size.params += choice_weight(op, name, *choice);
    if (const auto* layouts = std::get_if<std::vector<std::string>>(&param))
      size.params += std::count_if(layouts->begin(), layouts->end(), is_unusual_layout);
  }
}

void add_input(const Value& input, Size& size) {
  size.ranks += input.rank();
  // Empty arrays have faults of their own, so a case is simpler without them.
  for (const int64_t extent : input.shape())
    size.extents += weight_of(extent == 0 ? 1 << 20 : extent);
  size.dtypes += weight_of(input.type->dtype);
}

uint64_t weight_of_values(const Graph& graph, const Value& input) {
  uint64_t weight = 0;
  if (holds_positions(graph, input)) {
    for (int64_t i = 0; i < input.data->size(); ++i) weight += weight_of(input.data->integer(i));
    return weight;
  }
  const Array plainest = plainest_values(graph, input);
  const std::span<const std::byte> wanted = plainest.bytes();
  const std::span<const std::byte> given = input.data->bytes();
  const int64_t width = byte_width(plainest.dtype());
  for (size_t offset = 0; offset < wanted.size(); offset += width)
    weight += std::memcmp(&wanted[offset], &given[offset], width) != 0 ? 1 : 0;
  return weight;
}

void add_particulars(const Case& c, Size& size) {
  if (const auto* body = std::get_if<ProgramCase>(&c.body)) {
    size.nodes += body->results.size();
    // Unplaced inputs count for more than the empty spec that they would have.
    for (const Input& input : body->inputs) size.shardings += input.type.mesh.empty() ? 2 : 0;
  } else if (const auto* even = std::get_if<EvenExportCase>(&c.body)) {
    size.nodes += even->arguments.size() + even->results.size();
  } else if (const auto* tree = std::get_if<TreeReshardCase>(&c.body)) {
    size.nodes += node_count(tree->tree) + node_count(tree->to);
    size.params += tree->donate ? 1 : 0;
  }
}

}  // namespace

Size size_of(const Case& c, const Graph& graph) {
  Size size;
  add_particulars(c, size);
  for (const auto& [scope, mesh] : scoped_meshes(c)) {
    add_mesh(mesh, size);
    add_shardings(c, scope, size);
  }
  for (const Site& site : graph.sites()) add_op(*site.op, size);
  for (const Value& value : graph.values()) {
    if (value.is_input) add_input(value, size);
    if (!graph.sites().empty()) size.names += value.name == Graph::plainest_name(value) ? 0 : 1;
  }
  return size;
}

uint64_t size_of_values(const Graph& graph) {
  uint64_t size = 0;
  for (const Value& value : graph.values()) {
    if (value.data != nullptr) size += weight_of_values(graph, value);
  }
  return size;
}

bool holds_positions(const Graph& graph, const Value& input) {
  for (const Site& site : graph.sites()) {
    for (size_t i = 0; i < site.operands.size(); ++i) {
      if (&site.in(i).whole() == &input && site.is_index(i)) return true;
    }
  }
  return false;
}

Array plainest_values(const Graph& graph, const Value& input) {
  Array values(input.type->dtype, input.shape());
  if (holds_positions(graph, input)) return values;
  int64_t first = 0;
  for (size_t i = 0; i < graph.position(input); ++i) {
    if (!holds_positions(graph, graph.values()[i]))
      first += element_count(graph.values()[i].shape());
  }
  // A prime that every dtype holds.
  const int64_t period = values.dtype() == DType::Bool ? 2 : 127;
  for (int64_t i = 0; i < values.size(); ++i) values.set_integer(i, (first + i + 1) % period);
  return values;
}

}  // namespace shardcheck::gen
