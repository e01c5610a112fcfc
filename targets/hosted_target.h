#pragma once

#include <memory>
#include <string>
#include <vector>

#include "targets/target.h"

// A Target that is written in C++ and linked into this program.
namespace shardcheck {

// Asks `inner` one case at a time. Cases that its info() rules out are skipped, and an exception is
// an internal error.
std::unique_ptr<Target> make_guarded_target(std::unique_ptr<Target> inner);

// Starts `argv`, a program that must go on to call serve_target(), and asks it. Its crashes and
// hangs are then answers.
std::unique_ptr<Target> make_hosted_target(const std::vector<std::string>& argv,
                                           const TargetOptions& options);

// Whether make_hosted_target() started this process.
bool is_target_host();
[[noreturn]] void serve_target(Target& target);

}  // namespace shardcheck
