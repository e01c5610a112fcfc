#include <gtest/gtest.h>
#include <mpi.h>

#include "engine/backends/mpi/mpi_backend.h"
#include "engine/backends/testing/transport_test.h"

// Under mpirun. An argument gives the size of the pieces that large messages are cut into.
int main(int argc, char** argv) {
  using namespace shardcheck;
  testing::InitGoogleTest(&argc, argv);
  MPI_Init(&argc, &argv);
  JoinedBackend joined = argc > 1 ? make_mpi_backend(1, std::stoll(argv[1])) : make_mpi_backend(1);
  const bool passed = test::passes_transport_tests(*joined.backend);
  joined.backend.reset();
  MPI_Finalize();
  return passed ? 0 : 1;
}
