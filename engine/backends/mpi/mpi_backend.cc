#include "engine/backends/mpi/mpi_backend.h"

#include <mpi.h>

#include <array>
#include <optional>
#include <stdexcept>

#include "engine/backends/cpu/host_backend.h"
#include "engine/backends/group_cache.h"

namespace shardcheck {
namespace {

void check(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(fmt::format("{} failed: {}", call, text.data()));
}

#define CALL_MPI(function, ...) check(function(__VA_ARGS__), #function)

struct Reduction {
  MPI_Datatype type;
  MPI_Op op;
  int64_t element_bytes;
};

// MPI has no 16-bit floats, and its float min and max need not keep NaN. Narrow integers are left
// out because the vectorised sums of Open MPI 4.1 saturate.
std::optional<Reduction> reduction_of(DType dtype, Reducer reducer) {
  const bool sums = reducer == Reducer::Sum;
  MPI_Op op = reducer == Reducer::Max ? MPI_MAX : MPI_MIN;
  if (sums) op = MPI_SUM;
  // Signed integers are summed as unsigned, so that they wrap.
  switch (dtype) {
    case DType::I32:
      return Reduction{sums ? MPI_UINT32_T : MPI_INT32_T, op, 4};
    case DType::I64:
      return Reduction{sums ? MPI_UINT64_T : MPI_INT64_T, op, 8};
    case DType::U32:
      return Reduction{MPI_UINT32_T, op, 4};
    case DType::U64:
      return Reduction{MPI_UINT64_T, op, 8};
    case DType::F32:
    case DType::C64:
      return sums ? std::optional(Reduction{MPI_FLOAT, op, 4}) : std::nullopt;
    case DType::F64:
    case DType::C128:
      return sums ? std::optional(Reduction{MPI_DOUBLE, op, 8}) : std::nullopt;
    default:
      return std::nullopt;
  }
}

class Communicator {
 public:
  explicit Communicator(GroupPlace place) {
    CALL_MPI(MPI_Comm_split, MPI_COMM_WORLD, place.group, place.position, &handle_);
  }
  Communicator(Communicator&& other) noexcept
      : handle_(std::exchange(other.handle_, MPI_COMM_NULL)) {}
  ~Communicator() {
    if (handle_ != MPI_COMM_NULL) MPI_Comm_free(&handle_);
  }

  MPI_Comm get() const { return handle_; }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
};

class MpiBackend : public HostBackend {
 public:
  MpiBackend(int threads, int64_t piece_bytes) : HostBackend(threads), piece_bytes_(piece_bytes) {
    CALL_MPI(MPI_Comm_set_errhandler, MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    CALL_MPI(MPI_Comm_rank, MPI_COMM_WORLD, &rank_);
    CALL_MPI(MPI_Comm_size, MPI_COMM_WORLD, &rank_count_);
  }

  int rank() const override { return rank_; }
  int rank_count() const override { return rank_count_; }

  void send_and_receive(std::span<const Message> sends,
                        std::span<const Message> receives) override {
    requests_.clear();
    for (const Message& message : receives) {
      in_pieces(message.bytes, [&](int64_t offset, int bytes) {
        CALL_MPI(MPI_Irecv, message.data + offset, bytes, MPI_BYTE, message.peer, 0, MPI_COMM_WORLD,
                 &requests_.emplace_back());
      });
    }
    for (const Message& message : sends) {
      in_pieces(message.bytes, [&](int64_t offset, int bytes) {
        CALL_MPI(MPI_Isend, message.data + offset, bytes, MPI_BYTE, message.peer, 0, MPI_COMM_WORLD,
                 &requests_.emplace_back());
      });
    }
    CALL_MPI(MPI_Waitall, static_cast<int>(requests_.size()), requests_.data(),
             MPI_STATUSES_IGNORE);
  }

  bool can_reduce(DType dtype, Reducer reducer) const override {
    return reduction_of(dtype, reducer).has_value();
  }

  void collective(const Collective& call) override {
    if (call.block_bytes == 0) return;
    switch (call.kind) {
      case CollectiveKind::AllGather:
      case CollectiveKind::AllToAll:
        return move_blocks(call);
      case CollectiveKind::AllReduce:
        return all_reduce(call);
      case CollectiveKind::ReduceScatter:
        return reduce_scatter(call);
    }
  }

  std::vector<std::string> gather(std::string bytes) override {
    const int64_t size = std::ssize(bytes);
    std::vector<int64_t> sizes(rank_count_);
    CALL_MPI(MPI_Gather, &size, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
    if (rank_ != 0) {
      const Message message{0, reinterpret_cast<std::byte*>(bytes.data()), size};
      send_and_receive({&message, 1}, {});
      return {};
    }
    std::vector<std::string> all(rank_count_);
    all[0] = std::move(bytes);
    std::vector<Message> receives;
    for (int peer = 1; peer < rank_count_; ++peer) {
      all[peer].resize(sizes[peer]);
      receives.push_back({peer, reinterpret_cast<std::byte*>(all[peer].data()), sizes[peer]});
    }
    send_and_receive({}, receives);
    return all;
  }

  double time(const std::function<void()>& queue_work) override {
    CALL_MPI(MPI_Barrier, MPI_COMM_WORLD);
    return HostBackend::time(queue_work);
  }

 private:
  template <class Visit>
  void in_pieces(int64_t bytes, const Visit& visit) const {
    for (int64_t offset = 0; offset < bytes; offset += piece_bytes_) {
      visit(offset, static_cast<int>(std::min(piece_bytes_, bytes - offset)));
    }
  }

  bool fits_one_call(const Collective& call) const {
    return call.block_bytes * group_size(call) <= piece_bytes_;
  }

  MPI_Comm communicator_of(const Collective& call) {
    const Communicator* found =
        groups_.find(call, rank_, [](GroupPlace place) { return Communicator(place); });
    return found == nullptr ? MPI_COMM_WORLD : found->get();
  }

  void move_blocks(const Collective& call) {
    if (!fits_one_call(call)) {
      const BlockMessages messages = as_messages(call, rank_);
      copy({&messages.own, 1});
      send_and_receive(messages.sends, messages.receives);
      return;
    }
    const int bytes = static_cast<int>(call.block_bytes);
    MPI_Comm group = communicator_of(call);
    if (call.kind == CollectiveKind::AllGather) {
      CALL_MPI(MPI_Allgather, call.from, bytes, MPI_BYTE, call.to, bytes, MPI_BYTE, group);
    } else {
      CALL_MPI(MPI_Alltoall, call.from, bytes, MPI_BYTE, call.to, bytes, MPI_BYTE, group);
    }
  }

  void all_reduce(const Collective& call) {
    const Reduction how = reduction_of(call.dtype, call.reducer).value();
    MPI_Comm group = communicator_of(call);
    in_pieces(call.block_bytes, [&](int64_t offset, int bytes) {
      CALL_MPI(MPI_Allreduce, call.from + offset, call.to + offset, bytes / how.element_bytes,
               how.type, how.op, group);
    });
  }

  void reduce_scatter(const Collective& call) {
    const Reduction how = reduction_of(call.dtype, call.reducer).value();
    MPI_Comm group = communicator_of(call);
    if (fits_one_call(call)) {
      CALL_MPI(MPI_Reduce_scatter_block, call.from, call.to, call.block_bytes / how.element_bytes,
               how.type, how.op, group);
      return;
    }
    for (int root = 0; root < group_size(call); ++root) {
      in_pieces(call.block_bytes, [&](int64_t offset, int bytes) {
        CALL_MPI(MPI_Reduce, call.from + root * call.block_bytes + offset, call.to + offset,
                 bytes / how.element_bytes, how.type, how.op, root, group);
      });
    }
  }

  int64_t piece_bytes_;
  int rank_ = 0;
  int rank_count_ = 0;
  GroupCache<Communicator> groups_;
  std::vector<MPI_Request> requests_;
};

// "Open MPI v4.1.4", without the packaging details that follow.
std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  CALL_MPI(MPI_Get_library_version, text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace

JoinedBackend make_mpi_backend(int threads, int64_t piece_bytes) {
  return {.backend = std::make_unique<MpiBackend>(threads, piece_bytes),
          .facts = {{"mpi", library_version()}}};
}

}  // namespace shardcheck
