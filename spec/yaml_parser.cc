#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "spec/document_builder.h"
#include "spec/limits.h"

namespace shardcheck {
namespace {

// Applies `<<: *base`, under which a map's own keys win.
void merge_inherited_keys(Node& map) {
  const auto has_key = [](const std::string& key) {
    return [&key](const Node& node) { return node.key == key; };
  };
  const auto merge = std::find_if(map.children.begin(), map.children.end(), has_key("<<"));
  if (merge == map.children.end()) return;
  const std::vector<Node> bases =
      merge->kind == Node::Kind::List ? merge->children : std::vector{*merge};
  map.children.erase(merge);
  for (const Node& base : bases) {
    for (const Node& field : base.map()) {
      if (std::none_of(map.children.begin(), map.children.end(), has_key(field.key)))
        map.children.push_back(field);
    }
  }
}

// Events rather than YAML::Node, which hides duplicate keys and lets aliases form cycles.
class YamlEvents final : public YAML::EventHandler {
 public:
  explicit YamlEvents(DocumentBuilder& builder) : builder_(builder) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp never gets past a stray comma, and would report empty documents for ever.
    if (mark.pos == document_start_)
      builder_.fail(line(mark), "unexpected text outside any list or map");
    document_start_ = mark.pos;
    anchored_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(builder_.make(Node::Kind::Null, line(mark)), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add(builder_.make(Node::Kind::Scalar, line(mark), value), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end())
      builder_.fail(line(mark), "an alias cannot be part of what it names");
    builder_.add(counted_copy(found->second, line(mark)));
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
    if (anchor != YAML::NullAnchor) anchored_[anchor] = counted_copy(node, node.line);
    builder_.add(std::move(node));
  }

  const Node& counted_copy(const Node& node, int line, int depth = 0) {
    constexpr size_t kBytesCountedAsOneNode = 100;
    copied_nodes_ += 1 + (node.key.size() + node.scalar.size()) / kBytesCountedAsOneNode;
    if (copied_nodes_ > kMaxAliasedNodes || depth > kMaxNesting) {
      builder_.fail(line,
                    fmt::format("aliases expand too far; the limits are {} values and {} levels",
                                kMaxAliasedNodes, kMaxNesting));
    }
    for (const Node& child : node.children) counted_copy(child, line, depth + 1);
    return node;
  }

  DocumentBuilder& builder_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::vector<YAML::anchor_t> open_anchors_;
  int64_t copied_nodes_ = 0;
  int document_start_ = -1;
};

}  // namespace

std::vector<Node> parse_yaml(std::string_view text, const std::string& path) {
  DocumentBuilder builder(path);
  YamlEvents events(builder);
  std::istringstream stream{std::string(text)};
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const YAML::Exception& error) {
    const bool in_flow = error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW ||
                         error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW;
    builder.fail(
        YamlEvents::line(error.mark),
        fmt::format("not valid YAML: {}{}", error.msg,
                    in_flow ? "; inside { } or [ ], put types and specs in double quotes" : ""));
  }
  std::vector<Node> documents = builder.take_documents();
  std::erase_if(documents, [](const Node& document) { return document.kind == Node::Kind::Null; });
  return documents;
}

}  // namespace shardcheck
