#pragma once

#include <utility>

#include "engine/backends/backend.h"

namespace shardcheck {

// Passes every call on. A derived class overrides those that it wants to observe.
class ForwardingBackend : public Backend {
 public:
  explicit ForwardingBackend(Backend& inner) : inner_(&inner) {}

  int rank() const override { return inner_->rank(); }
  int rank_count() const override { return inner_->rank_count(); }
  bool is_host_memory() const override { return inner_->is_host_memory(); }

  Buffer allocate(int64_t bytes) override { return inner_->allocate(bytes); }
  void upload(std::byte* to, std::span<const std::byte> from) override { inner_->upload(to, from); }
  void download(std::span<std::byte> to, const std::byte* from) override {
    inner_->download(to, from);
  }

  void copy(std::span<const StridedCopy> copies) override { inner_->copy(copies); }
  void run(const KernelCall& call) override { inner_->run(call); }

  void send_and_receive(std::span<const Message> sends,
                        std::span<const Message> receives) override {
    inner_->send_and_receive(sends, receives);
  }
  bool can_reduce(DType dtype, Reducer reducer) const override {
    return inner_->can_reduce(dtype, reducer);
  }
  void collective(const Collective& call) override { inner_->collective(call); }

  void synchronize() override { inner_->synchronize(); }
  std::vector<std::string> gather(std::string bytes) override {
    return inner_->gather(std::move(bytes));
  }
  double time(const std::function<void()>& queue_work) override { return inner_->time(queue_work); }

 private:
  Backend* inner_;
};

}  // namespace shardcheck
