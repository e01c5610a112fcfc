#include "engine/backends/nccl/placement.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "engine/backends/nccl/nccl_backend.h"
#include "engine/backends/nccl/status.h"

namespace shardcheck {

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cannot_run("no GPU is usable ({}); an NVIDIA GPU and a driver for CUDA {} are needed",
             cudaGetErrorString(status), CUDART_VERSION / 1000);
}

namespace gpu {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

int count_distinct(const std::vector<std::string>& items) {
  return static_cast<int>(std::set(items.begin(), items.end()).size());
}

// NCCL refuses two ranks on one GPU of one host. So each rank poses as a host of its own, and they
// talk through sockets.
void pose_as_separate_host(int rank) {
  setenv("NCCL_HOSTID", fmt::format("shardcheck-{}", rank).c_str(), 1);
  setenv("NCCL_NET", "Socket", 1);
  setenv("NCCL_NET_PLUGIN", "none", 1);
  for (const char* name : {"NCCL_IB_DISABLE", "NCCL_P2P_DISABLE", "NCCL_SHM_DISABLE"}) {
    setenv(name, "1", 1);
  }
  for (const char* name : {"NCCL_NVLS_ENABLE", "NCCL_MNNVL_ENABLE", "NCCL_RAS_ENABLE"}) {
    setenv(name, "0", 1);
  }
}

}  // namespace

Placement place_rank(SideChannel& channel) {
  const int rank = channel.rank();
  const std::vector<std::string> hosts = channel.all_gather(host_name());
  const auto local_rank = std::count(hosts.begin(), hosts.begin() + rank, hosts[rank]);
  const int device = static_cast<int>(local_rank % count_gpus());
  CALL_GPU(cudaSetDevice, device);
  cudaDeviceProp properties{};
  CALL_GPU(cudaGetDeviceProperties, &properties, device);

  // By identity, since a launcher may show each rank only its own GPU, as number 0.
  const std::string identity(properties.uuid.bytes, sizeof properties.uuid.bytes);
  Placement placement{static_cast<int>(hosts.size()), count_distinct(channel.all_gather(identity)),
                      properties.name};

  // It would override the id that rank 0 hands out.
  unsetenv("NCCL_COMM_ID");
  if (count_distinct(hosts) == 1) {
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    setenv("NCCL_SOCKET_FAMILY", "AF_INET", 1);
  }
  if (placement.gpu_count < placement.rank_count) pose_as_separate_host(rank);
  return placement;
}

}  // namespace gpu
}  // namespace shardcheck
