#include "engine/backends/nccl/nccl_backend.h"

#include <cstdio>
#include <cstring>
#include <optional>

#include "engine/backends/group_cache.h"
#include "engine/backends/nccl/device_backend.h"
#include "engine/backends/nccl/placement.h"
#include "engine/backends/nccl/status.h"

namespace shardcheck {
namespace {

using Communicator = std::unique_ptr<ncclComm, ncclResult_t (*)(ncclComm_t)>;

struct Reduction {
  ncclDataType_t type;
  ncclRedOp_t op;
  int64_t element_bytes;
};

// NCCL has no 16-bit integers, and its float min and max discard NaN.
std::optional<Reduction> reduction_of(DType dtype, Reducer reducer) {
  ncclRedOp_t op = reducer == Reducer::Min ? ncclMin : ncclMax;
  if (reducer == Reducer::Sum && dtype != DType::Bool) op = ncclSum;
  if ((is_float(dtype) || is_complex(dtype)) && op != ncclSum) return std::nullopt;
  switch (dtype) {
    case DType::Bool:
    case DType::U8:
      return Reduction{ncclUint8, op, 1};
    case DType::I8:
      return Reduction{ncclInt8, op, 1};
    case DType::I32:
      return Reduction{ncclInt32, op, 4};
    case DType::U32:
      return Reduction{ncclUint32, op, 4};
    case DType::I64:
      return Reduction{ncclInt64, op, 8};
    case DType::U64:
      return Reduction{ncclUint64, op, 8};
    case DType::F16:
      return Reduction{ncclFloat16, op, 2};
    case DType::BF16:
      return Reduction{ncclBfloat16, op, 2};
    case DType::F32:
    case DType::C64:
      return Reduction{ncclFloat32, op, 4};
    case DType::F64:
    case DType::C128:
      return Reduction{ncclFloat64, op, 8};
    default:
      return std::nullopt;
  }
}

// Null for a lone rank, which needs none.
Communicator join_world(SideChannel& channel, int rank_count) {
  ncclComm_t world = nullptr;
  if (rank_count > 1) {
    ncclUniqueId id{};
    if (channel.rank() == 0) CALL_GPU(ncclGetUniqueId, &id);
    const std::string shared = channel.all_gather({id.internal, sizeof id.internal}).at(0);
    std::memcpy(id.internal, shared.data(), sizeof id.internal);
    CALL_GPU(ncclCommInitRank, &world, rank_count, id, channel.rank());
  }
  return {world, ncclCommDestroy};
}

void check_communicator(const Communicator& communicator) {
  ncclResult_t status = ncclSuccess;
  if (communicator) CALL_GPU(ncclCommGetAsyncError, communicator.get(), &status);
  gpu::check(status, "a transfer between ranks");
}

class NcclBackend : public gpu::DeviceBackend {
 public:
  NcclBackend(SideChannel& channel, int rank_count)
      : channel_(channel), rank_count_(rank_count), world_(join_world(channel, rank_count)) {}

  // A communicator must be idle when it is destroyed.
  ~NcclBackend() override {
    try {
      DeviceBackend::synchronize();
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
    }
  }

  int rank() const override { return channel_.rank(); }
  int rank_count() const override { return rank_count_; }

  void send_and_receive(std::span<const Message> sends,
                        std::span<const Message> receives) override {
    if (sends.empty() && receives.empty()) return;
    CALL_GPU(ncclGroupStart);
    for (const auto& [peer, data, bytes] : sends) {
      CALL_GPU(ncclSend, data, bytes, ncclUint8, peer, world_.get(), stream());
    }
    for (const auto& [peer, data, bytes] : receives) {
      CALL_GPU(ncclRecv, data, bytes, ncclUint8, peer, world_.get(), stream());
    }
    CALL_GPU(ncclGroupEnd);
  }

  bool can_reduce(DType dtype, Reducer reducer) const override {
    return reduction_of(dtype, reducer).has_value();
  }

  void collective(const Collective& call) override {
    if (call.block_bytes == 0) return;
    if (group_size(call) == 1) {
      const StridedCopy own{.from = call.from, .to = call.to, .run_bytes = call.block_bytes};
      return copy({&own, 1});
    }
    switch (call.kind) {
      case CollectiveKind::AllGather:
        return CALL_GPU(ncclAllGather, call.from, call.to, call.block_bytes, ncclUint8,
                        communicator_of(call), stream());
      case CollectiveKind::AllToAll:
        return all_to_all(call);
      case CollectiveKind::AllReduce:
      case CollectiveKind::ReduceScatter:
        return reduce(call);
    }
  }

  std::vector<std::string> gather(std::string bytes) override {
    synchronize();
    return channel_.gather(std::move(bytes));
  }

  double time(const std::function<void()>& queue_work) override {
    synchronize();
    // The GPUs leave a collective closer together than the hosts leave any barrier.
    if (world_) {
      const Buffer token = allocate(1);
      upload(token.get(), std::array{std::byte{0}});
      CALL_GPU(ncclAllReduce, token.get(), token.get(), 1, ncclUint8, ncclMax, world_.get(),
               stream());
    }
    return DeviceBackend::time(queue_work);
  }

 private:
  void check_transport() const override {
    check_communicator(world_);
    groups_.for_each(check_communicator);
  }

  ncclComm_t communicator_of(const Collective& call) {
    const Communicator* found = groups_.find(call, rank(), [&](GroupPlace place) {
      // Splitting needs an idle parent, and the cache may then destroy another child.
      synchronize();
      ncclComm_t child = nullptr;
      CALL_GPU(ncclCommSplit, world_.get(), place.group, place.position, &child, nullptr);
      return Communicator(child, ncclCommDestroy);
    });
    return found == nullptr ? world_.get() : found->get();
  }

  void all_to_all(const Collective& call) {
#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 28, 3)
    CALL_GPU(ncclAlltoAll, call.from, call.to, call.block_bytes, ncclUint8, communicator_of(call),
             stream());
#else
    const BlockMessages messages = as_messages(call, rank());
    copy({&messages.own, 1});
    send_and_receive(messages.sends, messages.receives);
#endif
  }

  void reduce(const Collective& call) {
    const Reduction how = reduction_of(call.dtype, call.reducer).value();
    const size_t count = call.block_bytes / how.element_bytes;
    ncclComm_t group = communicator_of(call);
    if (call.kind == CollectiveKind::AllReduce) {
      CALL_GPU(ncclAllReduce, call.from, call.to, count, how.type, how.op, group, stream());
    } else {
      CALL_GPU(ncclReduceScatter, call.from, call.to, count, how.type, how.op, group, stream());
    }
  }

  SideChannel& channel_;
  int rank_count_;
  Communicator world_;
  GroupCache<Communicator> groups_;
};

std::string nccl_version() {
  int code = 0;
  CALL_GPU(ncclGetVersion, &code);
  return fmt::format("{}.{}.{}", code / 10000, code / 100 % 100, code % 100);
}

}  // namespace

JoinedBackend make_nccl_backend(SideChannel& channel) {
  const gpu::Placement placement = gpu::place_rank(channel);
  JoinedBackend joined;
  joined.backend = std::make_unique<NcclBackend>(channel, placement.rank_count);
  joined.facts = {{"gpu", placement.gpu_name},
                  {"gpus", std::to_string(placement.gpu_count)},
                  {"nccl", nccl_version()}};
  joined.ranks_share_gpu = placement.gpu_count < placement.rank_count;
  return joined;
}

}  // namespace shardcheck
