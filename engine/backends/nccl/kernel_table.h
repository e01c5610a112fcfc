#pragma once

#include <typeinfo>

// The GPU entry point of each kernel type. SHARDCHECK_KERNEL fills it at start-up.
namespace shardcheck::gpu {

inline constexpr int kThreadsPerBlock = 256;

// `entry` takes the kernel by value and an int64_t count. Returns true.
bool add_kernel(const std::type_info& type, const void* entry);

// Throws std::logic_error for a type that lacks SHARDCHECK_KERNEL.
const void* kernel_entry(const std::type_info& type);

}  // namespace shardcheck::gpu
