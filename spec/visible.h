#pragma once

#include "spec/case.h"
#include "spec/ops/bodies.h"

namespace shardcheck {

// The entries that an op or its body reads. A body gets these and not all that is visible, since a
// copy of everything for each body would make long programs quadratic.
template <class T>
ByName<T> read_by(const Op& op, const ByName<T>& visible) {
  ByName<T> read;
  for (const std::string_view name : names_read(op)) {
    if (const auto found = visible.find(name); found != visible.end()) read.insert(*found);
  }
  return read;
}

inline Shapes shapes_of(const ByName<ArrayType>& types) {
  Shapes shapes;
  for (const auto& [name, type] : types) shapes.emplace(name, Shaped{type.dtype, type.shape});
  return shapes;
}

}  // namespace shardcheck
