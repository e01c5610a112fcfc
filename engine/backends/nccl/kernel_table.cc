#include "engine/backends/nccl/kernel_table.h"

#include <fmt/core.h>

#include <stdexcept>
#include <typeindex>
#include <unordered_map>

namespace shardcheck::gpu {
namespace {

std::unordered_map<std::type_index, const void*>& entries() {
  static std::unordered_map<std::type_index, const void*> instance;
  return instance;
}

}  // namespace

bool add_kernel(const std::type_info& type, const void* entry) {
  entries().emplace(type, entry);
  return true;
}

const void* kernel_entry(const std::type_info& type) {
  const auto found = entries().find(type);
  if (found != entries().end()) return found->second;
  throw std::logic_error(fmt::format("kernel {} lacks SHARDCHECK_KERNEL", type.name()));
}

}  // namespace shardcheck::gpu
