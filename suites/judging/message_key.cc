#include "suites/judging/message_key.h"

#include <algorithm>
#include <cctype>

namespace shardcheck::judging {
namespace {

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Dtypes without digits, and the letters that name axes and values.
bool varies_with_case(std::string_view word) {
  return word.size() < 2 || word == "bool" || word == "pred" ||
         std::any_of(
             word.begin(), word.end(),
             [](unsigned char letter) { return std::isdigit(letter) != 0; });
}

std::string without_brackets_and_quotes(std::string_view line) {
  std::string kept;
  int depth = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool opens_quote = (letter == '\'' || letter == '"' || letter == '`') &&
                             (at == 0 || !is_word_letter(line[at - 1]));
    if (opens_quote) at = std::min(line.find(letter, at + 1), line.size());
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    kept += depth == 0 ? letter : ' ';
    if (letter == ')' || letter == ']' || letter == '}') depth = std::max(depth - 1, 0);
  }
  return kept;
}

}  // namespace

std::string first_line(std::string_view message) {
  constexpr size_t kLongest = 240;
  return std::string(message.substr(0, std::min(message.find('\n'), kLongest)));
}

std::string message_key(std::string_view message) {
  constexpr int kWords = 10;
  std::string line(message.substr(0, message.find('\n')));
  // A log prefix ends in an unmatched ']'.
  if (const size_t prefix = line.find("] "); prefix < line.find('[')) line.erase(0, prefix + 2);
  line = without_brackets_and_quotes(line);
  std::string key;
  int words = 0;
  for (auto at = line.begin(); at != line.end() && words < kWords;) {
    const auto begin = std::find_if(at, line.end(), is_word_letter);
    at = std::find_if_not(begin, line.end(), is_word_letter);
    const std::string_view word(begin, at);
    if (!varies_with_case(word)) key.append(words++ == 0 ? "" : " ").append(word);
  }
  return key;
}

}  // namespace shardcheck::judging
