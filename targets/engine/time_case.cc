#include "targets/engine/time_case.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <vector>

#include "engine/backends/collective_shape.h"
#include "engine/engine.h"
#include "engine/plan/exchange.h"
#include "engine/rules/typing.h"
#include "targets/engine/forwarding_backend.h"

namespace shardcheck {
namespace {

// One call to the transport, without its addresses.
struct Transfer {
  std::vector<Message> sends;
  std::vector<Message> receives;
  std::optional<Collective> collective;
  std::vector<std::vector<int>> groups;
  int64_t sent_bytes = 0;
  int64_t received_bytes = 0;
};

// What one run asked of the back end.
struct Recording {
  int64_t live_bytes = 0;
  int64_t peak_bytes = 0;
  int64_t copied_bytes = 0;
  std::vector<Transfer> transfers;
};

int64_t total_bytes(std::span<const Message> messages) {
  int64_t bytes = 0;
  for (const Message& message : messages) bytes += message.bytes;
  return bytes;
}

class RecordingBackend : public ForwardingBackend {
 public:
  using ForwardingBackend::ForwardingBackend;

  // From here on, calls cost no more than passing them on.
  Recording stop() {
    stopped_ = true;
    return recording_;
  }

  Buffer allocate(int64_t bytes) override {
    Buffer buffer = ForwardingBackend::allocate(bytes);
    if (stopped_) return buffer;
    recording_.live_bytes += bytes;
    recording_.peak_bytes = std::max(recording_.peak_bytes, recording_.live_bytes);
    return {buffer.get(), [this, buffer, bytes](std::byte*) { recording_.live_bytes -= bytes; }};
  }

  void copy(std::span<const StridedCopy> copies) override {
    ForwardingBackend::copy(copies);
    if (stopped_) return;
    for (const StridedCopy& copy : copies) {
      recording_.copied_bytes +=
          copy.run_bytes * element_count(std::span(copy.counts).first(copy.rank));
    }
  }

  void send_and_receive(std::span<const Message> sends,
                        std::span<const Message> receives) override {
    ForwardingBackend::send_and_receive(sends, receives);
    if (stopped_ || (sends.empty() && receives.empty())) return;
    recording_.transfers.push_back({.sends = {sends.begin(), sends.end()},
                                    .receives = {receives.begin(), receives.end()},
                                    .sent_bytes = total_bytes(sends),
                                    .received_bytes = total_bytes(receives)});
  }

  void collective(const Collective& call) override {
    ForwardingBackend::collective(call);
    if (stopped_) return;
    recording_.transfers.push_back({.collective = call,
                                    .groups = *call.groups,
                                    .sent_bytes = from_bytes(call),
                                    .received_bytes = to_bytes(call)});
  }

 private:
  Recording recording_;
  bool stopped_ = false;
};

double seconds_each(Backend& backend, int64_t iterations, const std::function<void()>& queue_work) {
  queue_work();
  const double seconds = backend.time([&] {
    for (int64_t iteration = 0; iteration < iterations; ++iteration) queue_work();
  });
  return seconds / iterations;
}

// Reading memory that was never written costs less than it should.
Buffer written_buffer(Backend& backend, int64_t bytes) {
  const std::vector<std::byte> filler(std::min(bytes, int64_t{16} << 20), std::byte{1});
  Buffer buffer = backend.allocate(bytes);
  for (int64_t done = 0; done < bytes; done += std::ssize(filler)) {
    backend.upload(buffer.get() + done,
                   std::span(filler).first(std::min(std::ssize(filler), bytes - done)));
  }
  return buffer;
}

void lay_end_to_end(std::vector<Message>& messages, std::byte* data) {
  for (Message& message : messages) {
    message.data = data;
    data += message.bytes;
  }
}

std::optional<double> bare_seconds(Backend& backend, Recording recording, int64_t iterations) {
  std::vector<Transfer>& transfers = recording.transfers;
  const int64_t plain_bytes = transfers.empty() ? recording.copied_bytes : 0;
  int64_t sent_bytes = plain_bytes;
  int64_t received_bytes = plain_bytes;
  for (const Transfer& transfer : transfers) {
    sent_bytes = std::max(sent_bytes, transfer.sent_bytes);
    received_bytes = std::max(received_bytes, transfer.received_bytes);
  }
  const Buffer from = written_buffer(backend, sent_bytes);
  const Buffer to = backend.allocate(received_bytes);
  for (Transfer& transfer : transfers) {
    lay_end_to_end(transfer.sends, from.get());
    lay_end_to_end(transfer.receives, to.get());
    if (!transfer.collective) continue;
    transfer.collective->groups = &transfer.groups;
    transfer.collective->from = from.get();
    transfer.collective->to = to.get();
  }

  // Even a rank with nothing to do takes part, since timing begins with a barrier.
  const StridedCopy plain{.from = from.get(), .to = to.get(), .run_bytes = plain_bytes};
  const double seconds = seconds_each(backend, iterations, [&] {
    if (plain_bytes > 0) backend.copy({&plain, 1});
    for (const Transfer& transfer : transfers) {
      if (transfer.collective) {
        backend.collective(*transfer.collective);
      } else {
        backend.send_and_receive(transfer.sends, transfer.receives);
      }
    }
  });
  if (plain_bytes == 0 && transfers.empty()) return std::nullopt;
  return seconds;
}

}  // namespace

std::optional<Timing> time_case(Backend& backend, const Case& c, int64_t iterations) {
  SHARDCHECK_ASSERT(iterations > 0);
  if (c.kind() == CaseKind::Layout) return std::nullopt;
  forget_plans();
  const auto start = std::chrono::steady_clock::now();
  const Typing typing = type_case(c);
  if (typing.refusal) return std::nullopt;

  Timing timing;
  RecordingBackend recorder(backend);
  std::unique_ptr<Execution> execution = prepare(recorder, c, typing);
  timing.compile_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  // The first run also puts the inputs on their devices.
  execution->run();
  Recording recording = recorder.stop();
  timing.counters["peak_bytes"] = static_cast<double>(recording.peak_bytes);
  timing.run_seconds = seconds_each(backend, iterations, [&] { execution->run(); });

  execution.reset();
  timing.bare_seconds = bare_seconds(backend, std::move(recording), iterations);
  return timing;
}

}  // namespace shardcheck
