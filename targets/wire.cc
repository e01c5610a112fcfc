#include "targets/wire.h"

#include <algorithm>
#include <array>
#include <boost/beast/core/detail/base64.hpp>
#include <climits>

#include "spec/limits.h"
#include "spec/notation.h"
#include "targets/wire_field.h"

namespace shardcheck::wire {
namespace {

namespace base64 = boost::beast::detail::base64;

// In the order of Outcome.
constexpr std::array<std::string_view, 6> kOutcomes = {"accepted", "refused", "internal-error",
                                                       "crashed",  "hung",    "skipped"};

Json shard_to_json(const Shard& shard, DType dtype) {
  Json json = Json::object();
  json["device"] = shard.device;
  Json& box = json["box"] = Json::array();
  for (const Range& range : shard.box) box.push_back(Json::array({range.begin, range.end}));
  if (shard.part != 0) json["part"] = shard.part;
  if (shard.data) {
    if (shard.data->dtype() != dtype) json["dtype"] = short_name(shard.data->dtype());
    json["shape"] = shard.data->shape();
    json["data"] = encode_data(*shard.data);
  }
  return json;
}

Json value_to_json(const AnsweredValue& value) {
  Json json = type_to_json(value.type);
  json["name"] = value.name;
  Json& shards = json["shards"] = Json::array();
  for (const Shard& shard : value.shards) shards.push_back(shard_to_json(shard, value.type.dtype));
  return json;
}

Json shardings_to_json(const std::vector<Sharding>& shardings) {
  Json json = Json::array();
  for (const Sharding& sharding : shardings) json.push_back(to_text(sharding));
  return json;
}

Json traffic_to_json(const Traffic& traffic) {
  Json json = Json::object();
  json["received_bytes"] = traffic.received_bytes;
  json["largest_buffer_bytes"] = traffic.largest_buffer_bytes;
  for (const Traffic::Step& step : traffic.steps) {
    Json& entry = json["steps"].emplace_back();
    entry["op"] = step.op;
    entry["collective"] = step.collective;
    entry["received_bytes"] = step.received_bytes;
  }
  for (const Traffic::Link& link : traffic.links) {
    Json& entry = json["links"].emplace_back();
    entry["from"] = link.from;
    entry["to"] = link.to;
    entry["bytes"] = link.bytes;
  }
  return json;
}

Json collectives_to_json(const CollectiveProgram& program) {
  Json json = Json::object();
  json["inputs"] = shardings_to_json(program.inputs);
  Json& ops = json["ops"] = Json::array();
  for (const CollectiveOp& op : program.ops) {
    Json& entry = ops.emplace_back();
    entry["op"] = op.name;
    entry["operand"] = op.operand;
    entry["sharding"] = to_text(op.result);
    entry["summed"] = to_text(Sharding{.dims = {DimSharding{.axes = op.summed}}});
    entry["gathered"] = to_text(op.gathered);
    entry["sliced"] = to_text(op.sliced);
  }
  json["results"] = program.results;
  return json;
}

Json partitioning_to_json(const Partitioning& partitioning) {
  Json json = Json::object();
  json["values"] = Json::array();
  for (const ShardedValue& value : partitioning.values) {
    Json& entry = json["values"].emplace_back();
    entry["name"] = value.name;
    entry["shape"] = value.shape;
    entry["sharding"] = to_text(value.sharding);
    entry["boundary"] = value.is_boundary;
  }
  json["annotations"] = Json::array();
  for (const Annotation& annotation : partitioning.annotations) {
    Json& entry = json["annotations"].emplace_back();
    entry["name"] = annotation.name;
    entry["given"] = to_text(annotation.given);
    entry["became"] = shardings_to_json(annotation.became);
  }
  if (partitioning.collectives)
    json["collectives"] = collectives_to_json(*partitioning.collectives);
  return json;
}

Dims read_dims(const Field& field) {
  Dims dims = field.list([](const Field& size) { return size.count(kMaxElements); });
  if (dims.size() > kMaxRank) field.fail(fmt::format("has more than {} dimensions", kMaxRank));
  return dims;
}

Range read_range(const Field& field) {
  const Dims ends = read_dims(field);
  if (ends.size() != 2 || ends[0] > ends[1]) field.fail("needs [begin, end] for each dimension");
  return {ends[0], ends[1]};
}

Array read_data(const Field& field, DType dtype, Dims shape) {
  const std::string& text = field.text();
  const auto bytes = static_cast<size_t>(element_count(shape) * byte_width(dtype));
  const auto fail = [&] {
    field.fail(fmt::format("is not the base64 of the {} bytes of {}{}", bytes, short_name(dtype),
                           to_text(shape)));
  };
  if (text.size() != base64::encoded_size(bytes)) fail();
  std::shared_ptr<std::byte[]> memory(new std::byte[base64::decoded_size(text.size())]);
  if (base64::decode(memory.get(), text.data(), text.size()).first != bytes) fail();
  return {dtype, std::move(shape), std::move(memory)};
}

Shard read_shard(const Field& field, const ArrayType& type) {
  Shard shard;
  shard.device = static_cast<int>(field.at("device").count(INT_MAX));
  shard.box = field.at("box").list(read_range);
  if (shard.box.size() != type.shape.size()) field.at("box").fail("needs one range a dimension");
  if (const auto part = field.find("part")) shard.part = static_cast<int>(part->count(kMaxDevices));
  if (const auto data = field.find("data")) {
    const auto dtype = field.find("dtype");
    const auto shape = field.find("shape");
    shard.data = read_data(*data, dtype ? parse_dtype(dtype->text()) : type.dtype,
                           shape ? read_dims(*shape) : box_shape(shard.box));
  }
  return shard;
}

ArrayType read_type(const Field& field) {
  ArrayType type;
  type.dtype = parse_dtype(field.at("dtype").text());
  type.shape = read_dims(field.at("shape"));
  if (const auto spec = field.find("spec")) {
    type.spec.dims = spec->at("dims").list([](const Field& axes) { return axes.texts(); });
    if (type.spec.dims.size() > type.shape.size()) spec->fail("is longer than the shape");
    if (const auto axes = spec->find("unreduced")) type.spec.unreduced = axes->texts();
    if (const auto axes = spec->find("reduced")) type.spec.reduced = axes->texts();
  }
  type.spec.dims.resize(type.shape.size());
  return type;
}

AnsweredValue read_value(const Field& field) {
  AnsweredValue value{.name = field.at("name").text(), .type = read_type(field)};
  if (const auto shards = field.find("shards")) {
    value.shards = shards->list([&](const Field& shard) { return read_shard(shard, value.type); });
  }
  return value;
}

Sharding read_sharding(const Field& field) { return parse_sharding(field.text()); }

Traffic::Step read_step(const Field& field) {
  const auto op = field.find("op");
  return {op ? op->text() : "", field.at("collective").text(), field.at("received_bytes").count()};
}

Traffic::Link read_link(const Field& field) {
  return {static_cast<int>(field.at("from").count(INT_MAX)),
          static_cast<int>(field.at("to").count(INT_MAX)), field.at("bytes").count()};
}

Traffic read_traffic(const Field& field) {
  Traffic traffic{.received_bytes = field.at("received_bytes").count()};
  if (const auto bytes = field.find("largest_buffer_bytes")) {
    traffic.largest_buffer_bytes = bytes->count();
  }
  if (const auto steps = field.find("steps")) traffic.steps = steps->list(read_step);
  if (const auto links = field.find("links")) traffic.links = links->list(read_link);
  return traffic;
}

ShardedValue read_sharded_value(const Field& field) {
  const auto boundary = field.find("boundary");
  return {field.at("name").text(), read_dims(field.at("shape")),
          read_sharding(field.at("sharding")), boundary && boundary->boolean()};
}

Annotation read_annotation(const Field& field) {
  return {field.at("name").text(), read_sharding(field.at("given")),
          field.at("became").list(read_sharding)};
}

size_t read_place(const Field& field) { return static_cast<size_t>(field.count()); }

CollectiveOp read_collective(const Field& field) {
  CollectiveOp op{.name = field.at("op").text(),
                  .operand = read_place(field.at("operand")),
                  .result = read_sharding(field.at("sharding"))};
  if (op.name == "collective_permute") op.action = CollectiveAction::Permute;
  if (op.name.ends_with("_to_unreduced")) op.action = CollectiveAction::Unreduce;
  const auto read_axes = [&](std::string_view name) {
    const auto axes = field.find(name);
    return axes ? read_sharding(*axes).dims : std::vector<DimSharding>(op.result.dims.size());
  };
  op.gathered.dims = read_axes("gathered");
  op.sliced.dims = read_axes("sliced");
  for (const DimSharding& dim : read_axes("summed")) op.summed.append_range(dim.axes);
  return op;
}

Partitioning read_partitioning(const Field& field) {
  Partitioning partitioning{field.at("values").list(read_sharded_value),
                            field.at("annotations").list(read_annotation)};
  if (const auto program = field.find("collectives")) {
    partitioning.collectives = {program->at("inputs").list(read_sharding),
                                program->at("ops").list(read_collective),
                                program->at("results").list(read_place)};
  }
  return partitioning;
}

Outcome read_outcome(const Field& field) {
  const auto* found = std::find(kOutcomes.begin(), kOutcomes.end(), field.text());
  if (found == kOutcomes.end()) unknown_name("outcome", field.text(), kOutcomes);
  return static_cast<Outcome>(found - kOutcomes.begin());
}

// nlohmann copies values by recursion as it parses, so a deep line would overflow the stack.
void check_nesting(std::string_view frame) {
  // A case's tree takes two levels on the wire for each of its own.
  constexpr int kMaxDepth = 4 * kMaxNesting;
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < frame.size(); ++i) {
    const char letter = frame[i];
    if (letter == '\\') ++i;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > kMaxDepth)
      bad_input("the line is nested more than {} levels deep", kMaxDepth);
  }
}

}  // namespace

std::string to_frame(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json from_frame(std::string_view frame) {
  check_nesting(frame);
  Json json = Json::parse(frame, nullptr, false);
  if (!json.is_object()) bad_input("the line is not a JSON object");
  return json;
}

std::string answer_to_frame(const Answer& answer) { return to_frame(answer_to_json(answer)); }

Answer answer_from_frame(std::string_view frame) { return answer_from_json(from_frame(frame)); }

std::string encode_data(const Array& array) {
  const std::span<const std::byte> bytes = array.bytes();
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

Json arrays_to_json(const ByName<Array>& arrays) {
  Json json = Json::object();
  for (const auto& [name, array] : arrays) {
    json[name] = {{"dtype", short_name(array.dtype())},
                  {"shape", array.shape()},
                  {"data", encode_data(array)}};
  }
  return json;
}

ByName<Array> arrays_from_json(const Json& json) {
  return Field(json, "values").by_name([](const Field& array) {
    return read_data(array.at("data"), parse_dtype(array.at("dtype").text()),
                     read_dims(array.at("shape")));
  });
}

Json spec_to_json(const PartitionSpec& spec) {
  Json json = Json::object();
  json["dims"] = spec.dims;
  json["unreduced"] = spec.unreduced;
  json["reduced"] = spec.reduced;
  return json;
}

Json type_to_json(const ArrayType& type) {
  Json json = Json::object();
  json["dtype"] = short_name(type.dtype);
  json["shape"] = type.shape;
  json["spec"] = spec_to_json(type.spec);
  return json;
}

Json answer_to_json(const Answer& answer) {
  Json json = Json::object();
  json["outcome"] = kOutcomes[static_cast<size_t>(answer.outcome)];
  if (!answer.message.empty()) json["message"] = answer.message;
  if (!answer.rule.empty()) json["rule"] = answer.rule;
  for (const AnsweredValue& value : answer.values) json["values"].push_back(value_to_json(value));
  if (!answer.arguments.empty()) json["arguments"] = shardings_to_json(answer.arguments);
  if (!answer.results.empty()) json["results"] = shardings_to_json(answer.results);
  if (answer.groups) json["groups"] = *answer.groups;
  if (answer.traffic) json["traffic"] = traffic_to_json(*answer.traffic);
  if (answer.partitioning) json["partitioning"] = partitioning_to_json(*answer.partitioning);
  if (answer.batched) json["batched"] = true;
  return json;
}

Answer answer_from_json(const Json& json) {
  const Field field(json, "answer");
  Answer answer;
  answer.outcome = read_outcome(field.at("outcome"));
  if (const auto found = field.find("message")) answer.message = found->text();
  if (const auto found = field.find("rule")) answer.rule = found->text();
  if (const auto found = field.find("values")) answer.values = found->list(read_value);
  if (const auto found = field.find("arguments")) answer.arguments = found->list(read_sharding);
  if (const auto found = field.find("results")) answer.results = found->list(read_sharding);
  if (const auto found = field.find("groups")) {
    answer.groups = found->list([](const Field& group) { return group.texts(); });
  }
  if (const auto found = field.find("traffic")) answer.traffic = read_traffic(*found);
  if (const auto found = field.find("partitioning"))
    answer.partitioning = read_partitioning(*found);
  if (const auto found = field.find("batched")) answer.batched = found->boolean();
  return answer;
}

Json timing_to_json(const Timing& timing) {
  Json json = Json::object();
  json["run_seconds"] = timing.run_seconds;
  json["compile_seconds"] = timing.compile_seconds;
  if (timing.bare_seconds) json["bare_seconds"] = *timing.bare_seconds;
  for (const auto& [name, value] : timing.counters) json["counters"][name] = value;
  return json;
}

Timing timing_from_json(const Json& json) {
  const Field field(json, "timing");
  Timing timing{.run_seconds = field.at("run_seconds").number()};
  if (const auto found = field.find("compile_seconds")) timing.compile_seconds = found->number();
  if (const auto found = field.find("bare_seconds")) timing.bare_seconds = found->number();
  if (const auto found = field.find("counters")) {
    timing.counters = found->by_name([](const Field& value) { return value.number(); });
  }
  return timing;
}

}  // namespace shardcheck::wire
