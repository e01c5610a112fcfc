#include "spec/mesh.h"

#include <algorithm>
#include <numeric>

#include "spec/errors.h"
#include "spec/limits.h"

namespace shardcheck {
namespace {

int64_t checked_device_count(const std::vector<MeshAxis>& axes) {
  if (axes.empty()) bad_input("a mesh needs an axis; write x=1 for one device");
  if (axes.size() > kMaxMeshAxes)
    bad_input("a mesh has {} axes; the limit is {}", axes.size(), kMaxMeshAxes);
  int64_t count = 1;
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    if (axis->size < 1)
      bad_input("mesh axis '{}' has size {}; the least is 1", axis->name, axis->size);
    if (axis->size > kMaxDevices / count)
      bad_input("the mesh is too large; the limit is {} devices", kMaxDevices);
    if (std::any_of(axes.begin(), axis,
                    [&](const MeshAxis& other) { return other.name == axis->name; })) {
      bad_input("the mesh has two axes named '{}'", axis->name);
    }
    count *= axis->size;
  }
  return count;
}

void check_device_ids(std::vector<int> ids, int64_t count) {
  if (std::ssize(ids) != count)
    bad_input("the mesh has {} devices, but {} are listed", count, ids.size());
  std::sort(ids.begin(), ids.end());
  if (ids.front() < 0 || ids.back() >= kMaxDevices) {
    bad_input("device {} is outside 0 to {}", ids.front() < 0 ? ids.front() : ids.back(),
              kMaxDevices - 1);
  }
  if (const auto repeat = std::adjacent_find(ids.begin(), ids.end()); repeat != ids.end()) {
    bad_input("device {} is listed twice", *repeat);
  }
}

}  // namespace

Mesh::Mesh() {
  // Not owned, so that threads do not contend for a reference count.
  static const Data kNone;
  data_ = std::shared_ptr<const Data>(std::shared_ptr<const Data>(), &kNone);
}

Mesh::Mesh(std::vector<MeshAxis> axes, std::vector<int> devices) {
  const int64_t count = checked_device_count(axes);
  if (devices.empty()) {
    devices.resize(count);
    std::iota(devices.begin(), devices.end(), 0);
  } else {
    check_device_ids(devices, count);
  }
  data_ = std::make_shared<const Data>(Data{std::move(axes), std::move(devices)});
}

bool Mesh::has_default_devices() const {
  return empty() ||
         (std::is_sorted(devices().begin(), devices().end()) && devices().back() == size() - 1);
}

std::optional<int> Mesh::find_axis(std::string_view name) const {
  for (int index = 0; index < std::ssize(axes()); ++index) {
    if (axes()[index].name == name) return index;
  }
  return std::nullopt;
}

const MeshAxis& Mesh::axis(std::string_view name) const {
  const std::optional<int> index = find_axis(name);
  SHARDCHECK_ASSERT(index.has_value());
  return axes()[*index];
}

bool Mesh::operator==(const Mesh& other) const {
  return data_ == other.data_ || (axes() == other.axes() && devices() == other.devices());
}

}  // namespace shardcheck
