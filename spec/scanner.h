#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shardcheck {

// Reads the tokens of a notation, with any spaces between them.
class Scanner {
 public:
  // `what` names the notation and shows an example, for messages.
  Scanner(std::string_view text, std::string_view what) : text_(text), what_(what) {}

  bool at_end();
  bool sees(std::string_view token);
  // A token that ends in a letter does not match the start of a longer name.
  bool take(std::string_view token);
  void expect(std::string_view token);
  void expect_end();

  int64_t integer();
  // Bare, or in straight or curly quotes.
  std::string name();

  // Reads `item, item, ...` up to and including `close`. A trailing comma is allowed.
  template <class ReadItem>
  void items_until(std::string_view close, const ReadItem& read_item) {
    while (!take(close)) {
      read_item();
      if (!take(",")) return expect(close);
    }
  }

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void skip_spaces();
  bool take_quote();

  std::string_view text_;
  std::string_view what_;
  size_t at_ = 0;
};

}  // namespace shardcheck
