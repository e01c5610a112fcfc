#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/backends/backend.h"

namespace shardcheck {

// Carries host bytes between ranks, for a transport that cannot. All ranks make each call together,
// and none returns before all have made it.
class SideChannel {
 public:
  virtual ~SideChannel() = default;

  virtual int rank() const = 0;
  // As Backend::gather.
  virtual std::vector<std::string> gather(std::string bytes) = 0;
  // Every rank gets every rank's bytes.
  virtual std::vector<std::string> all_gather(std::string bytes) = 0;
};

// A back end whose ranks have found each other.
struct JoinedBackend {
  std::unique_ptr<Backend> backend;
  std::map<std::string, std::string> facts;  // for reports: versions and hardware
  bool ranks_share_gpu = false;
};

}  // namespace shardcheck
