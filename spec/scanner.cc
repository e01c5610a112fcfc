#include "spec/scanner.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "spec/errors.h"

namespace shardcheck {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00a0";

bool is_name_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
}

}  // namespace

void Scanner::skip_spaces() {
  while (at_ < text_.size()) {
    if (text_.substr(at_).starts_with(kNoBreakSpace)) {
      at_ += kNoBreakSpace.size();
    } else if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) {
      ++at_;
    } else {
      return;
    }
  }
}

bool Scanner::at_end() {
  skip_spaces();
  return at_ == text_.size();
}

bool Scanner::sees(std::string_view token) {
  skip_spaces();
  if (!text_.substr(at_).starts_with(token)) return false;
  const size_t after = at_ + token.size();
  return after == text_.size() || !is_name_letter(token.back()) || !is_name_letter(text_[after]);
}

bool Scanner::take(std::string_view token) {
  if (!sees(token)) return false;
  at_ += token.size();
  return true;
}

void Scanner::expect(std::string_view token) {
  if (!take(token)) fail(fmt::format("expected '{}'", token));
}

void Scanner::expect_end() {
  if (!at_end()) fail("expected nothing more");
}

int64_t Scanner::integer() {
  skip_spaces();
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
  if (error == std::errc::result_out_of_range) fail("the number overflows 64 bits");
  if (error != std::errc()) fail("expected a whole number");
  at_ = end - text_.data();
  return value;
}

bool Scanner::take_quote() {
  return take("'") || take("\"") || take("\u2018") || take("\u2019") || take("\u201c") ||
         take("\u201d");
}

std::string Scanner::name() {
  const bool quoted = take_quote();
  const size_t begin = at_;
  while (at_ < text_.size() && is_name_letter(text_[at_])) ++at_;
  const std::string_view found = text_.substr(begin, at_ - begin);
  if (found.empty() || (quoted && !take_quote()))
    fail("expected a name of letters, digits, '_' and '-'");
  return std::string(found);
}

void Scanner::fail(std::string_view cause) const {
  constexpr size_t kLongestShown = 200;
  const bool cut_short = at_ == text_.size() && std::count(text_.begin(), text_.end(), '(') >
                                                    std::count(text_.begin(), text_.end(), ')');
  bad_input("{} at column {} of `{}`, which should be {}{}", cause, at_ + 1,
            text_.substr(0, kLongestShown), what_,
            cut_short ? "; inside YAML's { } or [ ], put text with commas in double quotes" : "");
}

}  // namespace shardcheck
