#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "targets/target.h"

// The JSON that crosses between processes, as docs/targets.md describes it. Readers take nothing on
// trust: they throw InputError, naming the field and the cause.
namespace shardcheck::wire {

using Json = nlohmann::ordered_json;

// One line each, for ChildProcess frames.
std::string answer_to_frame(const Answer& answer);
Answer answer_from_frame(std::string_view frame);

// Invalid UTF-8 is replaced.
std::string to_frame(const Json& json);
// Refuses anything but an object.
Json from_frame(std::string_view frame);

Json answer_to_json(const Answer& answer);
Answer answer_from_json(const Json& json);

Json timing_to_json(const Timing& timing);
Timing timing_from_json(const Json& json);

// {"dtype": "f32", "shape": [4], "spec": {"dims": [["x"]], "unreduced": [], "reduced": []}}
Json type_to_json(const ArrayType& type);
Json spec_to_json(const PartitionSpec& spec);
// Row-major little-endian bytes in base64.
std::string encode_data(const Array& array);

// {"a": {"dtype": "f32", "shape": [4], "data": "..."}}
Json arrays_to_json(const ByName<Array>& arrays);
ByName<Array> arrays_from_json(const Json& json);

}  // namespace shardcheck::wire
