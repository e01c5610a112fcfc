#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "spec/document.h"

namespace shardcheck {

// A node takes about a hundred bytes, and as little as two of text.
inline constexpr int64_t kMaxDocumentNodes = 10'000'000;

using TakeDocument = std::function<void(Node)>;

// As parse_documents, with one document in memory at a time.
void for_each_document(std::string_view text, const std::string& path, const TakeDocument& take);

// Assembles nodes from a parser's events, and holds YAML and JSON to the same checks.
class DocumentBuilder {
 public:
  DocumentBuilder(const std::string& path, TakeDocument take)
      : file_(std::make_shared<const std::string>(path)), take_(std::move(take)) {}

  Node make(Node::Kind kind, int line, std::string scalar = "") const;
  // In a map, nodes alternate between keys and values.
  void add(Node node);
  void open(Node::Kind kind, int line);
  // Gives the finished list or map, which the caller then adds.
  Node close();

  [[noreturn]] void fail(int line, std::string_view cause) const;

 private:
  struct Open {
    Node node;
    Node key;
    bool has_key = false;
  };

  std::shared_ptr<const std::string> file_;
  TakeDocument take_;
  std::vector<Open> open_;
  int64_t node_count_ = 0;  // in this document
};

void parse_yaml(std::string_view text, const std::string& path, const TakeDocument& take);
void parse_json(std::string_view text, const std::string& path, const TakeDocument& take);

}  // namespace shardcheck
