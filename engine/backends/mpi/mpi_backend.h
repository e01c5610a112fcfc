#pragma once

#include <cstdint>

#include "engine/backends/joined_backend.h"

namespace shardcheck {

// One rank of MPI_COMM_WORLD. MPI is initialised, and stays so while the back end lives.
// MPI counts in ints, so no call is given more than `piece_bytes`, a multiple of 16.
JoinedBackend make_mpi_backend(int threads, int64_t piece_bytes = int64_t{1} << 30);

}  // namespace shardcheck
