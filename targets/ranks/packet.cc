#include "targets/ranks/packet.h"

#include <nlohmann/json.hpp>

#include "spec/case_file.h"
#include "targets/wire.h"

namespace shardcheck::ranks {

// texts: the argument, the case without its values, and the name of each array.
Packet request_packet(Say kind, const Case& c, int64_t argument) {
  Case bare = c;
  bare.values.clear();
  Packet packet{kind, {std::to_string(argument), wire::to_frame(case_to_json(bare))}};
  for (const auto& [name, array] : c.values) {
    packet.texts.push_back(name);
    packet.arrays.push_back(array);
  }
  return packet;
}

const std::string& case_text(const Packet& packet) { return packet.texts.at(1); }

Request read_request(const Packet& packet) {
  Request request{case_from_json(wire::Json::parse(case_text(packet))),
                  std::stoll(packet.texts.at(0))};
  for (size_t i = 0; i < packet.arrays.size(); ++i) {
    request.c.values.emplace(packet.texts.at(2 + i), packet.arrays[i]);
  }
  return request;
}

// texts: the answer without its data, and a letter a shard that says whether it has an array.
Packet answer_packet(Answer answer) {
  Packet packet;
  std::string has_data;
  for (AnsweredValue& value : answer.values) {
    for (Shard& shard : value.shards) {
      has_data += shard.data ? 'y' : 'n';
      if (shard.data) packet.arrays.push_back(std::move(*shard.data));
      shard.data.reset();
    }
  }
  packet.texts = {wire::answer_to_frame(answer), std::move(has_data)};
  return packet;
}

Answer read_answer(const Packet& packet) {
  Answer answer = wire::answer_from_frame(packet.texts.at(0));
  size_t shard_index = 0;
  size_t array_index = 0;
  for (AnsweredValue& value : answer.values) {
    for (Shard& shard : value.shards) {
      if (packet.texts.at(1).at(shard_index++) == 'y') shard.data = packet.arrays.at(array_index++);
    }
  }
  return answer;
}

Packet timing_packet(const std::optional<Timing>& timing) {
  if (!timing) return {};
  return {.texts = {wire::to_frame(wire::timing_to_json(*timing))}};
}

std::optional<Timing> read_timing(const Packet& packet) {
  if (packet.texts.empty()) return std::nullopt;
  return wire::timing_from_json(wire::from_frame(packet.texts[0]));
}

// texts: whether ranks share a GPU, then each setting's name and value.
Packet info_packet(const TargetInfo& info) {
  Packet packet{.texts = {info.ranks_share_gpu ? "y" : "n"}};
  for (const auto& [name, value] : info.settings) {
    packet.texts.push_back(name);
    packet.texts.push_back(value);
  }
  return packet;
}

TargetInfo read_info(const Packet& packet) {
  TargetInfo info;
  info.ranks_share_gpu = packet.texts.at(0) == "y";
  for (size_t i = 1; i < packet.texts.size(); i += 2) {
    info.settings[packet.texts[i]] = packet.texts.at(i + 1);
  }
  return info;
}

}  // namespace shardcheck::ranks
