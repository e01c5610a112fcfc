#include "spec/op.h"

#include <cmath>

#include "spec/errors.h"

namespace shardcheck {
namespace {

// A fill_value of NaN is the same as itself.
bool same_param(const Param& a, const Param& b) {
  const auto is_nan = [](const Param& param) {
    return std::holds_alternative<double>(param) && std::isnan(std::get<double>(param));
  };
  return a == b || (is_nan(a) && is_nan(b));
}

}  // namespace

Params::Params() = default;
Params::Params(const Params& other) = default;
Params::Params(Params&& other) noexcept = default;
Params& Params::operator=(const Params& other) = default;
Params& Params::operator=(Params&& other) noexcept = default;
Params::~Params() = default;

const Param* Params::find(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.first == name) return &entry.second;
  }
  return nullptr;
}

const Param& Params::required(std::string_view name) const {
  const Param* found = find(name);
  if (found == nullptr) bad_input("the parameter '{}' is missing", name);
  return *found;
}

template <>
Params& Params::set(std::string_view name, Param value) {
  for (Entry& entry : entries_) {
    if (entry.first == name) {
      entry.second = std::move(value);
      return *this;
    }
  }
  entries_.emplace_back(name, std::move(value));
  return *this;
}

template <class T>
Params& Params::set(std::string_view name, T value) {
  return set(name, Param(std::move(value)));
}

template Params& Params::set(std::string_view, bool);
template Params& Params::set(std::string_view, int64_t);
template Params& Params::set(std::string_view, double);
template Params& Params::set(std::string_view, std::string);
template Params& Params::set(std::string_view, Dims);
template Params& Params::set(std::string_view, DimsList);
template Params& Params::set(std::string_view, std::vector<std::string>);
template Params& Params::set(std::string_view, DType);
template Params& Params::set(std::string_view, PartitionSpec);
template Params& Params::set(std::string_view, std::vector<PartitionSpec>);
template Params& Params::set(std::string_view, Mesh);
template Params& Params::set(std::string_view, DotDims);
template Params& Params::set(std::string_view, IndexDims);

void Params::erase(std::string_view name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

bool Params::operator==(const Params& other) const {
  for (const Entry& entry : entries_) {
    const Param* theirs = other.find(entry.first);
    if (theirs == nullptr || !same_param(*theirs, entry.second)) return false;
  }
  return entries_.size() == other.entries_.size();
}

bool Op::operator==(const Op& other) const = default;

}  // namespace shardcheck
