#pragma once

#include "engine/backends/backend.h"

namespace shardcheck::test {

// Runs the tests that every back end with ranks must pass. All ranks call it together.
bool passes_transport_tests(Backend& backend);

}  // namespace shardcheck::test
