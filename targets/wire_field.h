#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "spec/errors.h"
#include "targets/wire.h"

namespace shardcheck::wire {

// A part of a message that knows its name, so that errors can tell an adapter's author where to
// look.
class Field {
 public:
  Field(const Json& json, std::string_view name) : json_(&json), name_(name) {}

  [[noreturn]] void fail(std::string_view cause) const { bad_input("'{}' {}", name_, cause); }

  // Nothing when the field is absent or null.
  std::optional<Field> find(std::string_view name) const {
    require(json_->is_object(), "an object");
    const auto found = json_->find(name);
    if (found == json_->end() || found->is_null()) return std::nullopt;
    return Field(*found, name);
  }
  Field at(std::string_view name) const {
    const std::optional<Field> found = find(name);
    if (!found) fail(fmt::format("has no '{}'", name));
    return *found;
  }

  const std::string& text() const {
    require(json_->is_string(), "a string");
    return json_->get_ref<const std::string&>();
  }
  bool boolean() const {
    require(json_->is_boolean(), "true or false");
    return json_->get<bool>();
  }
  double number() const {
    require(json_->is_number(), "a number");
    return json_->get<double>();
  }
  int64_t count(int64_t most = INT64_MAX) const {
    require(json_->is_number_integer(), "a whole number");
    const auto value = json_->get<int64_t>();
    if (value < 0 || value > most) fail(fmt::format("is out of range: {}", value));
    return value;
  }

  // What `read` makes of each item of a list.
  template <class Read>
  auto list(const Read& read) const {
    require(json_->is_array(), "a list");
    std::vector<decltype(read(*this))> items;
    items.reserve(json_->size());
    for (const Json& item : *json_) items.push_back(read(Field(item, name_)));
    return items;
  }
  std::vector<std::string> texts() const {
    return list([](const Field& item) { return item.text(); });
  }
  // The same for each value of an object.
  template <class Read>
  auto by_name(const Read& read) const {
    require(json_->is_object(), "an object");
    ByName<decltype(read(*this))> items;
    for (auto item = json_->begin(); item != json_->end(); ++item) {
      items.emplace(item.key(), read(Field(*item, name_)));
    }
    return items;
  }

 private:
  void require(bool holds, std::string_view what) const {
    if (!holds) fail(fmt::format("has {} where {} belongs", json_->type_name(), what));
  }

  const Json* json_;
  std::string_view name_;
};

}  // namespace shardcheck::wire
