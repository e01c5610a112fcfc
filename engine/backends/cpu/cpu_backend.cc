#include "engine/backends/cpu/cpu_backend.h"

#include "engine/backends/cpu/host_backend.h"
#include "spec/errors.h"

namespace shardcheck {
namespace {

class CpuBackend final : public HostBackend {
 public:
  using HostBackend::HostBackend;

  int rank() const override { return 0; }
  int rank_count() const override { return 1; }

  void send_and_receive(std::span<const Message> sends,
                        std::span<const Message> receives) override {
    SHARDCHECK_ASSERT(sends.empty() && receives.empty());
  }

  bool can_reduce(DType /*dtype*/, Reducer /*reducer*/) const override { return true; }

  // In a group of one, every collective is a copy.
  void collective(const Collective& call) override {
    const StridedCopy whole{.from = call.from, .to = call.to, .run_bytes = call.block_bytes};
    copy({&whole, 1});
  }

  std::vector<std::string> gather(std::string bytes) override {
    std::vector<std::string> by_rank;
    by_rank.push_back(std::move(bytes));
    return by_rank;
  }
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(int threads) {
  return std::make_unique<CpuBackend>(threads);
}

}  // namespace shardcheck
