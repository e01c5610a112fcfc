#include <algorithm>
#include <nlohmann/json.hpp>

#include "spec/document_builder.h"

namespace shardcheck {
namespace {

using Json = nlohmann::ordered_json;

// How far the parser has read. nlohmann's events carry no position, so its iterator reports here.
class Progress {
 public:
  explicit Progress(std::string_view text) : next(text.data()), counted_(text.data()) {}

  // The last character read may be a line break that only ended a number.
  int line() {
    for (; counted_ + 1 < next; ++counted_) line_ += *counted_ == '\n' ? 1 : 0;
    return line_;
  }

  const char* next;

 private:
  const char* counted_;
  int line_ = 1;
};

struct ReportingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  Progress* progress;

  reference operator*() const { return *at; }
  ReportingIterator& operator++() {
    progress->next = ++at;
    return *this;
  }
  bool operator==(const ReportingIterator& other) const { return at == other.at; }
};

class JsonEvents {
 public:
  JsonEvents(DocumentBuilder& builder, Progress& progress)
      : builder_(builder), progress_(progress) {}

  bool null() { return add(Node::Kind::Null, ""); }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  bool number_integer(int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(uint64_t value) { return string(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) { return string(text); }
  bool string(const std::string& text) { return add(Node::Kind::Scalar, text); }
  bool key(const std::string& text) { return string(text); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(Node::Kind::Map); }
  bool start_array(size_t /*size*/) { return open(Node::Kind::List); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    // The message's own line number counts from the start of this document.
    const std::string_view message = error.what();
    const size_t cause = message.find(": ");
    builder_.fail(progress_.line(),
                  message.substr(cause == std::string_view::npos ? 0 : cause + 2, 300));
  }

 private:
  bool add(Node::Kind kind, const std::string& text) {
    builder_.add(builder_.make(kind, progress_.line(), text));
    return true;
  }
  bool open(Node::Kind kind) {
    builder_.open(kind, progress_.line());
    return true;
  }
  bool close() {
    builder_.add(builder_.close());
    return true;
  }

  DocumentBuilder& builder_;
  Progress& progress_;
};

// Skips the blank lines, comment lines and byte-order marks between documents.
const char* next_document(std::string_view rest) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (rest.starts_with(kByteOrderMark)) {
      rest.remove_prefix(kByteOrderMark.size());
    } else if (rest.starts_with('#') || rest.starts_with("//")) {
      rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    } else {
      return rest.data();
    }
  }
}

// Python and Google Benchmark write NaN and Infinity bare, which JSON forbids.
std::string with_non_finite_quoted(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  bool in_string = false;
  while (!text.empty()) {
    const bool is_escape = in_string && text[0] == '\\';
    std::string_view token = text.substr(0, is_escape ? 2 : 1);
    if (token == "\"") in_string = !in_string;
    // A comment may hold a lone quote, and no string goes on past its line.
    if (token == "\n") in_string = false;
    for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
      if (!in_string && text.starts_with(word)) token = word;
    }
    result += token.size() > 2 ? fmt::format("\"{}\"", token) : std::string(token);
    text.remove_prefix(token.size());
  }
  return result;
}

void forget_lines(Node& node) {
  node.line = 0;
  for (Node& child : node.children) forget_lines(child);
}

}  // namespace

void parse_json(std::string_view text, const std::string& path, const TakeDocument& take) {
  std::string quoted;
  if (text.contains("NaN") || text.contains("Infinity"))
    text = quoted = with_non_finite_quoted(text);
  DocumentBuilder builder(path, take);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    builder.fail(1, "this is UTF-16; save the file as UTF-8");
  Progress progress(text);
  JsonEvents events(builder, progress);
  const char* end = text.data() + text.size();
  while ((progress.next = next_document({progress.next, end})) != end) {
    Json::sax_parse(ReportingIterator{progress.next, &progress}, ReportingIterator{end, &progress},
                    &events, Json::input_format_t::json, /*strict=*/false,
                    /*ignore_comments=*/true);
  }
}

Node node_from_json(const Json& json, const std::string& path) {
  Node node;
  parse_json(json.dump(-1, ' ', false, Json::error_handler_t::replace), path,
             [&](Node document) { node = std::move(document); });
  forget_lines(node);
  return node;
}

}  // namespace shardcheck
