#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "spec/document.h"

namespace shardcheck {

// Assembles nodes from a parser's events, and holds YAML and JSON to the same checks.
class DocumentBuilder {
 public:
  explicit DocumentBuilder(const std::string& path)
      : file_(std::make_shared<const std::string>(path)) {}

  Node make(Node::Kind kind, int line, std::string scalar = "") const;
  // In a map, nodes alternate between keys and values.
  void add(Node node);
  void open(Node::Kind kind, int line);
  // Gives the finished list or map, which the caller then adds.
  Node close();

  std::vector<Node> take_documents() { return std::move(documents_); }
  [[noreturn]] void fail(int line, std::string_view cause) const;

 private:
  struct Open {
    Node node;
    Node key;
    bool has_key = false;
  };

  std::shared_ptr<const std::string> file_;
  std::vector<Open> open_;
  std::vector<Node> documents_;
};

std::vector<Node> parse_yaml(std::string_view text, const std::string& path);
std::vector<Node> parse_json(std::string_view text, const std::string& path);

}  // namespace shardcheck
