#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shardcheck {

enum class AxisType : uint8_t { Explicit, Auto, Manual };

struct MeshAxis {
  std::string name;
  int64_t size = 1;
  AxisType type = AxisType::Explicit;

  bool operator==(const MeshAxis&) const = default;
};

// Named axes over devices. Immutable and cheap to copy. A device's position is its place in
// row-major order over the axes; its id is what the user calls it.
class Mesh {
 public:
  // No mesh: what an unplaced value is on. It has no axes and no devices.
  Mesh();
  // Ids default to 0..n-1. Throws InputError for repeated names or ids, or bad sizes.
  explicit Mesh(std::vector<MeshAxis> axes, std::vector<int> devices = {});

  bool empty() const { return data_->devices.empty(); }
  const std::vector<MeshAxis>& axes() const { return data_->axes; }
  // Device ids, by position.
  const std::vector<int>& devices() const { return data_->devices; }
  int size() const { return static_cast<int>(data_->devices.size()); }
  bool has_default_devices() const;

  std::optional<int> find_axis(std::string_view name) const;
  // The axis must exist.
  const MeshAxis& axis(std::string_view name) const;

  bool operator==(const Mesh& other) const;

 private:
  struct Data {
    std::vector<MeshAxis> axes;
    std::vector<int> devices;
  };
  std::shared_ptr<const Data> data_;
};

}  // namespace shardcheck
