#include <cmath>

#include "spec/case_file.h"
#include "spec/numbers.h"

namespace shardcheck {
namespace {

// Nested lists read as the flat one.
void flatten(const Node& node, std::vector<const Node*>& elements) {
  if (node.kind != Node::Kind::List) return elements.push_back(&node);
  for (const Node& item : node.children) flatten(item, elements);
}

// Counts the values under a node. Each list must fill the last few dimensions, or f32[2,3] would
// take three rows of two and scramble them.
int64_t check_nesting(const Node& node, const Dims& shape) {
  if (node.kind != Node::Kind::List) return 1;
  int64_t count = 0;
  for (const Node& item : node.children) count += check_nesting(item, shape);
  int64_t filled = 1;
  for (auto size = shape.rbegin(); size != shape.rend() && filled != count; ++size) filled *= *size;
  if (filled != count) {
    node.fail(
        fmt::format("a list of {} values is no row of the shape {}; nest the values as the "
                    "array is, or write them flat",
                    count, to_text(shape)));
  }
  return count;
}

[[noreturn]] void does_not_fit(const Node& element, DType dtype) {
  element.fail(
      fmt::format("'{}' is not a value of {}", element.text().substr(0, 80), short_name(dtype)));
}

void read_integer(const Node& element, Array& array, int64_t index) {
  std::optional<int64_t> value;
  if (array.dtype() != DType::U64) {
    value = parse_integer<int64_t>(element.text());
  } else if (const auto bits = parse_integer<uint64_t>(element.text())) {
    value = static_cast<int64_t>(*bits);
  }
  if (value) array.set_integer(index, *value);
  if (value != array.integer(index)) does_not_fit(element, array.dtype());
}

// Splits "1e-3+2j" into "1e-3" and "+2". Python's brackets around it are allowed.
std::pair<std::string_view, std::string_view> complex_parts(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j')) return {text, "0"};
  text.remove_suffix(1);
  for (size_t at = text.size(); at-- > 1;) {
    const bool is_sign = text[at] == '+' || text[at] == '-';
    if (is_sign && text[at - 1] != 'e' && text[at - 1] != 'E')
      return {text.substr(0, at), text.substr(at)};
  }
  return {"0", text};
}

void read_inexact(const Node& element, Array& array, int64_t index) {
  const auto [real_text, imag_text] = complex_parts(element.text());
  const std::optional<double> real = parse_real(real_text);
  const std::optional<double> imag = parse_real(imag_text);
  if (!real || !imag || (*imag != 0 && !is_complex(array.dtype())))
    does_not_fit(element, array.dtype());
  array.set_real(index, *real, *imag);
  if (std::isinf(array.real(index)) != std::isinf(*real) ||
      std::isinf(array.imag(index)) != std::isinf(*imag)) {
    does_not_fit(element, array.dtype());
  }
}

}  // namespace

Array read_values(const Node& node, const Shaped& shaped) {
  std::vector<const Node*> elements;
  flatten(node, elements);
  if (std::ssize(elements) != element_count(shaped.shape)) {
    node.fail(fmt::format("'{}' has {} values, but {}{} holds {}", node.key, elements.size(),
                          short_name(shaped.dtype), to_text(shaped.shape),
                          element_count(shaped.shape)));
  }
  check_nesting(node, shaped.shape);
  Array array(shaped.dtype, shaped.shape);
  for (int64_t index = 0; index < array.size(); ++index) {
    const Node& element = *elements[index];
    if (shaped.dtype == DType::Bool) {
      array.set_integer(index, element.boolean() ? 1 : 0);
    } else if (is_integer(shaped.dtype)) {
      read_integer(element, array, index);
    } else {
      read_inexact(element, array, index);
    }
  }
  return array;
}

}  // namespace shardcheck
