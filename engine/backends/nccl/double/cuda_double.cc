#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "engine/backends/nccl/double/double.h"
#include "engine/backends/nccl/launch.h"

struct CUstream_st {
  std::thread::id thread = std::this_thread::get_id();
  std::deque<std::function<bool()>> steps;
  bool was_polled = false;  // since the last step was queued
};

struct CUevent_st {
  std::optional<std::chrono::steady_clock::time_point> reached;
};

namespace shardcheck::gpu_double {
namespace {

constexpr size_t kArenaBytes = size_t{16} << 30;
constexpr size_t kAlignment = 256;
constexpr std::byte kPoison{0xa5};

// All device memory. It is mapped in only while the stream runs.
class Arena {
 public:
  std::byte* allocate(size_t bytes) {
    if (live_.empty()) used_ = 0;
    if (used_ + padded(bytes) > kArenaBytes) return nullptr;
    std::byte* memory = base_ + used_;
    used_ += padded(bytes);
    live_[memory] = bytes;
    return memory;
  }

  size_t release(const std::byte* memory) {
    const auto entry = live_.extract(memory);
    require(!entry.empty(), "freeing what is not allocated");
    return entry.mapped();
  }

  bool holds(const std::byte* first, size_t bytes) const {
    auto entry = live_.upper_bound(first);
    if (entry == live_.begin()) return false;
    --entry;
    return first + bytes <= entry->first + entry->second;
  }

  bool contains(const std::byte* pointer) const {
    return pointer >= base_ && pointer < base_ + kArenaBytes;
  }
  bool is_empty() const { return live_.empty(); }
  void protect(int access) { mprotect(base_, kArenaBytes, access); }

  // With a margin that shows writes past the end.
  static size_t padded(size_t bytes) { return (bytes / kAlignment + 2) * kAlignment; }

 private:
  std::byte* base_ = static_cast<std::byte*>(
      mmap(nullptr, kArenaBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  size_t used_ = 0;
  std::map<const std::byte*, size_t> live_;
};

Arena arena;
std::optional<CUstream_st> only_stream;
int selected_device = -1;

void enqueue_once(cudaStream_t stream, std::function<void()> work) {
  enqueue(stream, [work = std::move(work)] {
    work();
    return true;
  });
}

void require_side(bool is_device, const void* pointer, size_t bytes) {
  if (is_device) return require_device_memory(pointer, bytes);
  require(!arena.contains(static_cast<const std::byte*>(pointer)), "device memory as host memory");
}

}  // namespace

void misuse(std::string_view what) {
  fmt::print(stderr, "misuse: {}\n", what);
  _exit(1);
}

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoi(text);
}

int current_device() {
  require(selected_device >= 0, "no GPU was selected");
  return selected_device;
}

void require_device_memory(const void* pointer, size_t bytes) {
  require(bytes == 0 || arena.holds(static_cast<const std::byte*>(pointer), bytes),
          "outside live device memory");
}

void require_stream(cudaStream_t stream) {
  require(only_stream && stream == &*only_stream, "not the rank's stream");
  require(stream->thread == std::this_thread::get_id(), "a second thread");
}

void enqueue(cudaStream_t stream, std::function<bool()> step) {
  require_stream(stream);
  require(!is_group_open(), "work queued in an open group would overtake it");
  stream->steps.push_back(std::move(step));
  stream->was_polled = false;
}

}  // namespace shardcheck::gpu_double

using namespace shardcheck::gpu_double;

cudaError_t shardcheck::gpu::launch(const void* /*entry*/, const KernelCall& call,
                                    cudaStream_t stream) {
  require(call.count > 0, "an empty grid");
  std::vector<std::max_align_t> kernel(call.kernel_bytes / sizeof(std::max_align_t) + 1);
  std::memcpy(kernel.data(), call.kernel, call.kernel_bytes);
  // Backwards, to expose a kernel that relies on the host's order.
  enqueue_once(stream, [kernel, call] {
    for (int64_t end = call.count; end > 0; --end) call.run_on_host(kernel.data(), end - 1, end);
  });
  return cudaSuccess;
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorNoDevice ? "no CUDA-capable device is detected" : "an error";
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (setting("DOUBLE_GPUS", 1) == 0) return cudaErrorNoDevice;
  *count = setting("DOUBLE_GPUS", 1);
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  require(device >= 0 && device < setting("DOUBLE_GPUS", 1), "no such GPU");
  selected_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device();
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  *prop = {.name = "test double"};
  prop->uuid.bytes[0] = static_cast<char>(device);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* /*pool*/, int /*device*/) {
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  current_device();
  require(!only_stream, "a second stream");
  *stream = &only_stream.emplace();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  require_stream(stream);
  require(arena.is_empty(), "device memory leaked");
  only_stream.reset();
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  misuse("a blocking wait never sees NCCL's errors");
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  require_stream(stream);
  require(!is_group_open(), "waiting in an open group");
  if (stream->steps.empty()) return cudaSuccess;
  if (!std::exchange(stream->was_polled, true)) return cudaErrorNotReady;
  arena.protect(PROT_READ | PROT_WRITE);
  while (!stream->steps.empty() && stream->steps.front()()) stream->steps.pop_front();
  arena.protect(PROT_NONE);
  return stream->steps.empty() ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  std::byte* memory = arena.allocate(bytes);
  if (memory == nullptr) return cudaErrorMemoryAllocation;
  enqueue_once(stream, [=] { std::fill_n(memory, Arena::padded(bytes), kPoison); });
  *pointer = memory;
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  auto* memory = static_cast<std::byte*>(pointer);
  const size_t bytes = arena.release(memory);
  enqueue_once(stream, [=] {
    require(std::all_of(memory + bytes, memory + Arena::padded(bytes),
                        [](std::byte each) { return each == kPoison; }),
            "a write past the end of a buffer");
    std::fill_n(memory, bytes, kPoison);
  });
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  require_side(kind != cudaMemcpyDeviceToHost, to, bytes);
  require_side(kind != cudaMemcpyHostToDevice, from, bytes);
  enqueue_once(stream, [=] { std::memcpy(to, from, bytes); });
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  enqueue_once(stream, [event] { event->reached = std::chrono::steady_clock::now(); });
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  require(start->reached && end->reached, "timing an event that has not happened");
  *milliseconds = std::chrono::duration<float, std::milli>(*end->reached - *start->reached).count();
  return cudaSuccess;
}
