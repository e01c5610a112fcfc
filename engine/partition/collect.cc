#include "engine/partition/collect.h"

#include <algorithm>

namespace shardcheck::partition {
namespace {

// Ranks run one program on one schedule, so their reports need no framing but the count of links.
class ReportWriter {
 public:
  void bytes(std::span<const std::byte> data) {
    text_.append(reinterpret_cast<const char*>(data.data()), data.size());
  }
  template <class T>
  void value(const T& plain) {
    bytes(std::as_bytes(std::span(&plain, 1)));
  }
  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

class ReportReader {
 public:
  explicit ReportReader(std::string_view text) : text_(text) {}

  void bytes(std::span<std::byte> data) {
    SHARDCHECK_ASSERT(data.size() <= text_.size());
    text_.remove_prefix(text_.copy(reinterpret_cast<char*>(data.data()), data.size()));
  }
  template <class T>
  T value() {
    T plain;
    bytes(std::as_writable_bytes(std::span(&plain, 1)));
    return plain;
  }

 private:
  std::string_view text_;
};

Array to_host(Backend& backend, DType dtype, const Box& box, const Buffer& buffer) {
  if (is_empty(box)) return {dtype, box_shape(box)};
  if (backend.is_host_memory()) return {dtype, box_shape(box), buffer};
  Array array(dtype, box_shape(box));
  backend.download(array.mutable_bytes(), buffer.get());
  return array;
}

// Has every shard's box, and the data of those that this rank hosts.
AnsweredValue own_shards(const Schedule& schedule, const Output& output) {
  const Layout& layout = *output.tiled.layout;
  const Buffers& buffers = schedule.buffers(output.tiled);
  SHARDCHECK_ASSERT(buffers.size() == layout.size());
  AnsweredValue value{output.name, output.type};
  value.shards.reserve(layout.size());
  for (size_t i = 0; i < layout.size(); ++i) {
    const Tile& tile = layout[i];
    Shard& shard = value.shards.emplace_back(Shard{tile.device, tile.box, {}, tile.part});
    if (schedule.hosts(tile)) {
      shard.data = to_host(schedule.backend(), output.tiled.dtype, tile.box, buffers[i]);
    }
  }
  return value;
}

std::string write_report(const Answer& answer) {
  ReportWriter report;
  for (const AnsweredValue& value : answer.values) {
    for (const Shard& shard : value.shards) {
      if (shard.data) report.bytes(shard.data->bytes());
    }
  }
  const Traffic& traffic = *answer.traffic;
  report.value(traffic.received_bytes);
  report.value(traffic.largest_buffer_bytes);
  for (const Traffic::Step& step : traffic.steps) report.value(step.received_bytes);
  report.value(traffic.links.size());
  for (const Traffic::Link& link : traffic.links) report.value(link);
  return report.take();
}

void merge_report(ReportReader report, int rank, int rank_count, Answer& answer) {
  for (AnsweredValue& value : answer.values) {
    for (Shard& shard : value.shards) {
      if (rank_of_device(shard.device, rank_count) != rank) continue;
      report.bytes(shard.data.emplace(value.type.dtype, box_shape(shard.box)).mutable_bytes());
    }
  }
  Traffic& traffic = *answer.traffic;
  traffic.received_bytes += report.value<int64_t>();
  traffic.largest_buffer_bytes = std::max(traffic.largest_buffer_bytes, report.value<int64_t>());
  for (Traffic::Step& step : traffic.steps) step.received_bytes += report.value<int64_t>();
  // A rank reports the links into its own devices, so no link comes twice.
  for (auto links = report.value<size_t>(); links > 0; --links) {
    traffic.links.push_back(report.value<Traffic::Link>());
  }
}

}  // namespace

Answer collect(const Schedule& schedule, std::span<const Output> outputs, bool detailed_traffic) {
  Backend& backend = schedule.backend();
  backend.synchronize();
  Answer answer{.traffic = schedule.traffic(detailed_traffic)};
  answer.values.reserve(outputs.size());
  for (const Output& output : outputs) answer.values.push_back(own_shards(schedule, output));
  if (backend.rank_count() == 1) return answer;

  const std::vector<std::string> reports =
      backend.gather(backend.rank() == 0 ? std::string() : write_report(answer));
  for (int rank = 1; rank < std::ssize(reports); ++rank) {
    merge_report(ReportReader(reports[rank]), rank, backend.rank_count(), answer);
  }
  std::vector<Traffic::Link>& links = answer.traffic->links;
  std::sort(links.begin(), links.end(), [](const Traffic::Link& a, const Traffic::Link& b) {
    return std::pair(a.from, a.to) < std::pair(b.from, b.to);
  });
  return answer;
}

}  // namespace shardcheck::partition
