#include <array>
#include <cctype>

#include "spec/errors.h"
#include "spec/limits.h"
#include "spec/notation.h"
#include "spec/scanner.h"

namespace shardcheck {
namespace {

AxisType read_axis_type(Scanner& in) {
  std::string name = in.name();
  for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
  for (const AxisType type : {AxisType::Explicit, AxisType::Auto, AxisType::Manual}) {
    if (name == to_text(type)) return type;
  }
  unknown_name("axis type", name, std::array<std::string_view, 3>{"explicit", "auto", "manual"});
}

Axes read_names_until(Scanner& in, std::string_view close) {
  Axes axes;
  in.items_until(close, [&] { axes.push_back(in.name()); });
  return axes;
}

// x=4, y=2:auto, or as Shardy prints it: sdy.mesh @mesh = <["x"=4, "y"=2]>
std::vector<MeshAxis> read_mesh_axes(Scanner& in) {
  if (in.take("#sdy.mesh") || in.take("sdy.mesh")) {
    if (in.take("@")) {
      in.name();
      in.expect("=");
    }
  }
  const bool angled = in.take("<");
  const bool bracketed = in.take("[");
  std::vector<MeshAxis> axes;
  do {
    MeshAxis axis{in.name()};
    in.expect("=");
    axis.size = in.integer();
    if (in.take(":")) axis.type = read_axis_type(in);
    axes.push_back(std::move(axis));
  } while (in.take(",") && !in.at_end());
  if (bracketed) in.expect("]");
  if (angled) in.expect(">");
  return axes;
}

// A Python tuple with an item for each axis. The first such tuple says how many there are.
template <class ReadItem>
void read_for_each_axis(Scanner& in, std::vector<MeshAxis>& axes, const ReadItem& read_item) {
  const bool is_first = axes.empty();
  size_t count = 0;
  in.expect("(");
  in.items_until(")", [&] {
    if (is_first) axes.push_back({.type = AxisType::Auto});
    if (count == axes.size()) in.fail("expected one item for each axis");
    read_item(axes[count++]);
  });
  if (count != axes.size()) in.fail("expected one item for each axis");
}

// What JAX prints after "Mesh(", in either form. Its axes are auto unless it says otherwise.
//   'x': 4, 'y': 2, axis_types=(Explicit, Auto), device_kind=cpu)
//   axis_sizes=(4, 2), axis_names=('x', 'y'), axis_types=(Explicit, Auto))
std::vector<MeshAxis> read_jax_mesh_axes(Scanner& in) {
  std::vector<MeshAxis> axes;
  in.items_until(")", [&] {
    const std::string word = in.name();
    if (in.take(":")) return axes.push_back({word, in.integer(), AxisType::Auto});
    in.expect("=");
    if (word == "axis_sizes") {
      read_for_each_axis(in, axes, [&](MeshAxis& axis) { axis.size = in.integer(); });
    } else if (word == "axis_names") {
      read_for_each_axis(in, axes, [&](MeshAxis& axis) { axis.name = in.name(); });
    } else if (word == "axis_types") {
      read_for_each_axis(in, axes, [&](MeshAxis& axis) { axis.type = read_axis_type(in); });
    } else if (word == "device_kind" || word == "num_cores" || word == "platform") {
      while (!in.sees(",") && !in.sees(")")) in.name();  // TPU v5 lite
    } else {
      in.fail(fmt::format("a mesh has no '{}'", word));
    }
  });
  for (const MeshAxis& axis : axes) {
    if (axis.name.empty()) in.fail("expected axis_names");
  }
  return axes;
}

// x, (x,y), or a Python list or set of names.
Axes read_axes(Scanner& in) {
  if (in.take("frozenset(") || in.take("set(")) {
    Axes axes = in.take("{") ? read_names_until(in, "}") : Axes();
    in.expect(")");
    return axes;
  }
  if (in.take("(")) return read_names_until(in, ")");
  if (in.take("[")) return read_names_until(in, "]");
  if (in.take("{")) return read_names_until(in, "}");
  return {in.name()};
}

void read_axes_once(Scanner& in, Axes& axes) {
  if (!axes.empty()) in.fail("these axes are given twice");
  axes = read_axes(in);
}

void read_dimension(Scanner& in, ArrayType& type) {
  if (type.rank() == kMaxRank) in.fail(fmt::format("the rank is past the limit of {}", kMaxRank));
  type.shape.push_back(in.integer());
  if (type.shape.back() < 0) in.fail("a size cannot be negative");
  type.spec.dims.push_back(in.take("@") ? read_axes(in) : Axes());
}

// U:x or R:(x,y)
void read_type_suffix(Scanner& in, PartitionSpec& spec) {
  const bool unreduced = in.take("U");
  if (!unreduced && !in.take("R")) in.fail("expected U (unreduced) or R (reduced)");
  in.expect(":");
  read_axes_once(in, unreduced ? spec.unreduced : spec.reduced);
}

AxisRef read_axis_ref(Scanner& in) {
  AxisRef axis{in.name()};
  if (in.take(":")) {
    in.expect("(");
    const int64_t pre_size = in.integer();
    in.expect(")");
    axis.sub = SubAxis{pre_size, in.integer()};
  }
  return axis;
}

int64_t read_priority(Scanner& in) {
  const std::string word = in.name();
  if (word.size() < 2 || word[0] != 'p' ||
      word.find_first_not_of("0123456789", 1) != std::string::npos) {
    in.fail("expected a priority such as p1");
  }
  return Scanner(std::string_view(word).substr(1), "a priority").integer();
}

DimSharding read_dim_sharding(Scanner& in) {
  DimSharding dim;
  in.expect("{");
  in.items_until("}", [&] {
    if (dim.open) in.fail("'?' must come last");
    dim.open = in.take("?");
    if (!dim.open) dim.axes.push_back(read_axis_ref(in));
  });
  if (!in.sees(",") && !in.sees("]") && !in.at_end()) dim.priority = read_priority(in);
  return dim;
}

void read_axis_list(Scanner& in, Sharding& sharding) {
  const bool replicated = in.take("replicated");
  if (!replicated && !in.take("unreduced")) in.fail("expected 'replicated' or 'unreduced'");
  std::vector<AxisRef>& axes = replicated ? sharding.replicated : sharding.unreduced;
  if (!axes.empty()) in.fail("this list is given twice");
  in.expect("=");
  in.expect("{");
  in.items_until("}", [&] { axes.push_back(read_axis_ref(in)); });
}

}  // namespace

Mesh parse_mesh(std::string_view text, std::vector<int> devices) {
  Scanner in(text, "a mesh such as x=4, y=2:auto");
  std::vector<MeshAxis> axes =
      in.take("Mesh(") || in.take("AbstractMesh(") ? read_jax_mesh_axes(in) : read_mesh_axes(in);
  in.expect_end();
  return Mesh(std::move(axes), std::move(devices));
}

ArrayType parse_type(std::string_view text, const Mesh& mesh) {
  Scanner in(text, "a type such as f32[16@x,8@(y,z),4]");
  const bool wrapped = in.take("ShapedArray");
  if (wrapped) in.expect("(");
  in.take("~");  // a weak type, which matters to no op here
  ArrayType type{.dtype = parse_dtype(in.name()), .mesh = mesh};
  in.expect("[");
  in.items_until("]", [&] { read_dimension(in, type); });
  while (in.take("{")) in.items_until("}", [&] { read_type_suffix(in, type.spec); });
  if (wrapped && in.take(",")) in.expect("weak_type=True");
  if (wrapped) in.expect(")");
  in.expect_end();
  element_count(type.shape);  // refuses an overflow
  return type;
}

PartitionSpec parse_spec(std::string_view text) {
  Scanner in(text, "a partition spec such as P('x', None, ('y','z'))");
  in.take("jax.");
  in.take("sharding.");
  if (in.sees("NamedSharding"))
    bad_input(
        "a NamedSharding is two fields: give its Mesh(...) as `mesh`, and only its P(...) here");
  if (!in.take("PartitionSpec")) in.expect("P");
  in.expect("(");
  PartitionSpec spec;
  in.items_until(")", [&] {
    const bool unreduced = in.take("unreduced");
    if (unreduced || in.take("reduced")) {
      in.expect("=");
      read_axes_once(in, unreduced ? spec.unreduced : spec.reduced);
    } else if (in.sees("UNCONSTRAINED") || in.sees("P.UNCONSTRAINED")) {
      in.fail("UNCONSTRAINED is not supported; write None or axes");
    } else {
      spec.dims.push_back(in.take("None") ? Axes() : read_axes(in));
    }
  });
  in.expect_end();
  return spec;
}

Sharding parse_sharding(std::string_view text) {
  Scanner in(text, R"(a sharding such as [{"x", ?}p1, {}], replicated={"y"})");
  in.take("#sdy.sharding");
  const bool wrapped = in.take("<");
  if (in.take("@")) {
    in.name();
    in.expect(",");
  }
  Sharding sharding;
  in.expect("[");
  in.items_until("]", [&] { sharding.dims.push_back(read_dim_sharding(in)); });
  while (in.take(",")) read_axis_list(in, sharding);
  if (wrapped) in.expect(">");
  in.expect_end();
  return sharding;
}

}  // namespace shardcheck
