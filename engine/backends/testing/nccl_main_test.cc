#include <gtest/gtest.h>

#include <iostream>

#include "engine/backends/nccl/nccl_backend.h"
#include "engine/backends/testing/fork_ranks.h"
#include "engine/backends/testing/transport_test.h"

// The argument is the number of ranks.
int main(int argc, char** argv) {
  using namespace shardcheck;
  testing::InitGoogleTest(&argc, argv);
  const test::RanksOutcome outcome =
      test::fork_ranks(argc > 1 ? std::stoi(argv[1]) : 1, [](SideChannel& channel) {
        return test::passes_transport_tests(*make_nccl_backend(channel).backend);
      });
  std::cerr << outcome.errors;
  return outcome.succeeded ? 0 : 1;
}
