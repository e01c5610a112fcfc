#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <istream>
#include <map>
#include <set>

#include "spec/document_builder.h"
#include "spec/limits.h"

namespace shardcheck {
namespace {

bool is_utf8(const std::string& text) {
  namespace utf = boost::locale::utf;
  for (auto at = text.begin(); at != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) return false;
  }
  return true;
}

// Applies `<<: *base`, under which a map's own keys win.
void merge_inherited_keys(Node& map) {
  const auto merge = std::find_if(map.children.begin(), map.children.end(),
                                  [](const Node& node) { return node.key == "<<"; });
  if (merge == map.children.end()) return;
  const std::vector<Node> bases =
      merge->kind == Node::Kind::List ? merge->children : std::vector{*merge};
  map.children.erase(merge);
  std::set<std::string> keys;
  for (const Node& field : map.children) keys.insert(field.key);
  for (const Node& base : bases) {
    for (const Node& field : base.map()) {
      if (keys.insert(field.key).second) map.children.push_back(field);
    }
  }
}

// The text, as yaml-cpp reads it. A [ ] or { } that begins a line could be a key, so yaml-cpp takes
// in all of it, at over 200 bytes for each byte, before any of our limits can see it.
class Feed final : public std::streambuf {
 public:
  Feed(std::string_view text, const DocumentBuilder& builder) : rest_(text), builder_(builder) {}

  void note_progress(int line) {
    line_ = line;
    ahead_bytes_ = 0;
  }

 private:
  int_type underflow() override {
    constexpr size_t kChunkBytes = 64 << 10;
    constexpr size_t kMaxAheadBytes = 8 << 20;
    if (rest_.empty()) return traits_type::eof();
    if (ahead_bytes_ > kMaxAheadBytes) {
      builder_.fail(line_, fmt::format("the next item is too long; the limit is {} MiB. Close any "
                                       "open bracket or quote, or save the file as .json",
                                       kMaxAheadBytes >> 20));
    }
    chunk_ = rest_.substr(0, kChunkBytes);
    rest_.remove_prefix(chunk_.size());
    ahead_bytes_ += chunk_.size();
    setg(chunk_.data(), chunk_.data(), chunk_.data() + chunk_.size());
    return traits_type::to_int_type(chunk_[0]);
  }

  std::string_view rest_;
  const DocumentBuilder& builder_;
  std::string chunk_;
  size_t ahead_bytes_ = 0;
  int line_ = 1;
};

// Events rather than YAML::Node, which hides duplicate keys and lets aliases form cycles.
class YamlEvents final : public YAML::EventHandler {
 public:
  YamlEvents(DocumentBuilder& builder, Feed& feed) : builder_(builder), feed_(feed) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp never gets past a stray comma, and would report empty documents for ever.
    if (mark.pos == document_start_)
      builder_.fail(line(mark), "unexpected text outside any list or map");
    document_start_ = mark.pos;
    anchored_.clear();
    copied_nodes_ = 0;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(builder_.make(Node::Kind::Null, line(mark)), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    // Such a name would change when it is written to a finding, or sent to an adapter.
    if (!is_utf8(value)) builder_.fail(line(mark), "this is not UTF-8; save the file as UTF-8");
    add(builder_.make(Node::Kind::Scalar, line(mark), value), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end())
      builder_.fail(line(mark), "an alias cannot be part of what it names");
    count_copy(found->second, line(mark));
    builder_.add(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    builder_.open(Node::Kind::List, line(mark));
    open_anchors_.push_back(anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    builder_.open(Node::Kind::Map, line(mark));
    open_anchors_.push_back(anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  static int line(const YAML::Mark& mark) { return mark.line + 1; }

 private:
  void close() {
    Node node = builder_.close();
    if (node.kind == Node::Kind::Map) merge_inherited_keys(node);
    add(std::move(node), open_anchors_.back());
    open_anchors_.pop_back();
  }

  void add(Node node, YAML::anchor_t anchor) {
    feed_.note_progress(node.line);
    if (anchor != YAML::NullAnchor) {
      count_copy(node, node.line);
      anchored_[anchor] = node;
    }
    builder_.add(std::move(node));
  }

  void count_copy(const Node& node, int line, int depth = 0) {
    constexpr size_t kBytesCountedAsOneNode = 100;
    copied_nodes_ += 1 + (node.key.size() + node.scalar.size()) / kBytesCountedAsOneNode;
    if (copied_nodes_ > kMaxAliasedNodes || depth > kMaxNesting) {
      builder_.fail(line,
                    fmt::format("aliases expand too far; the limits are {} values and {} levels",
                                kMaxAliasedNodes, kMaxNesting));
    }
    for (const Node& child : node.children) count_copy(child, line, depth + 1);
  }

  DocumentBuilder& builder_;
  Feed& feed_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::vector<YAML::anchor_t> open_anchors_;
  int64_t copied_nodes_ = 0;  // in this document
  int document_start_ = -1;
};

// yaml-cpp's messages name no cause, and some causes cannot be seen in an editor.
std::string_view likely_remedy(std::string_view text, const YAML::Exception& error) {
  if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW || error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW)
    return "; inside { } or [ ], put types and specs in double quotes";
  if (text.contains("\n\t")) return "; indent with spaces, not tabs";
  if (text.contains("\xC2\xA0"))
    return "; the file has non-breaking spaces, so make them plain ones";
  if (text.contains("\r") && !text.contains("\n"))
    return "; end lines with LF or CRLF, not with CR alone";
  if (text.starts_with("```")) return "; remove the ``` lines";
  if (error.msg == YAML::ErrorMsg::MAP_VALUE)
    return "; check the indentation, and put text that has ': ' in it in double quotes";
  return "";
}

}  // namespace

void parse_yaml(std::string_view text, const std::string& path, const TakeDocument& take) {
  DocumentBuilder builder(path, [&](Node document) {
    if (document.kind != Node::Kind::Null) take(std::move(document));
  });
  Feed feed(text, builder);
  YamlEvents events(builder, feed);
  std::istream stream(&feed);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const YAML::Exception& error) {
    builder.fail(YamlEvents::line(error.mark),
                 fmt::format("not valid YAML: {}{}", error.msg, likely_remedy(text, error)));
  }
}

}  // namespace shardcheck
