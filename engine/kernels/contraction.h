#pragma once

#include "engine/backends/backend.h"
#include "engine/kernels/contraction_kernel.h"

namespace shardcheck::kernels {

// Large contractions in host memory run as Eigen's matrix products.
void contract(Backend& backend, const Contraction& contraction);

}  // namespace shardcheck::kernels
