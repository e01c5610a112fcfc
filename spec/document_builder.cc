#include "spec/document_builder.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "spec/limits.h"

namespace shardcheck {
namespace {

void refuse_duplicate_keys(const Node& map) {
  std::map<std::string_view, int> first_line;
  for (const Node& child : map.children) {
    const auto [first, is_new] = first_line.emplace(child.key, child.line);
    if (!is_new)
      child.fail(fmt::format("the key '{}' is given twice, first on line {}; keep one", child.key,
                             first->second));
  }
}

bool has_json_extension(const std::string& path) {
  std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension == ".json" || extension == ".jsonl";
}

}  // namespace

Node DocumentBuilder::make(Node::Kind kind, int line, std::string scalar) const {
  return {.kind = kind, .line = line, .file = file_, .scalar = std::move(scalar)};
}

void DocumentBuilder::add(Node node) {
  if (open_.empty()) {
    node_count_ = 0;
    take_(std::move(node));
    return;
  }
  if (++node_count_ > kMaxDocumentNodes) {
    node.fail(
        fmt::format("the document is too large; the limit is {} values. Split a list of cases into "
                    "documents or lines, or leave out `values` to have them drawn",
                    kMaxDocumentNodes));
  }
  Open& parent = open_.back();
  if (parent.node.kind == Node::Kind::Map) {
    parent.has_key = !parent.has_key;
    if (parent.has_key) {
      if (node.kind != Node::Kind::Scalar)
        node.fail("a key must be text; put this one in double quotes");
      parent.key = std::move(node);
      return;
    }
    node.key = std::move(parent.key.scalar);
    node.line = parent.key.line;
  }
  parent.node.children.push_back(std::move(node));
}

void DocumentBuilder::open(Node::Kind kind, int line) {
  if (open_.size() == kMaxNesting)
    fail(line, fmt::format("nested too deeply; the limit is {} levels", kMaxNesting));
  open_.push_back({make(kind, line)});
}

Node DocumentBuilder::close() {
  Node node = std::move(open_.back().node);
  open_.pop_back();
  if (node.kind == Node::Kind::Map) refuse_duplicate_keys(node);
  return node;
}

void DocumentBuilder::fail(int line, std::string_view cause) const {
  make(Node::Kind::Null, line).fail(cause);
}

void for_each_document(std::string_view text, const std::string& path, const TakeDocument& take) {
  try {
    (has_json_extension(path) ? parse_json : parse_yaml)(text, path, take);
  } catch (const std::bad_alloc&) {
    bad_input("{}: there is not enough memory to read this file; split it, or allow more", path);
  }
}

std::vector<Node> parse_documents(std::string_view text, const std::string& path) {
  std::vector<Node> documents;
  for_each_document(text, path, [&](Node document) { documents.push_back(std::move(document)); });
  return documents;
}

}  // namespace shardcheck
