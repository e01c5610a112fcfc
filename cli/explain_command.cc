#include <fmt/core.h>

#include "cli/command.h"
#include "spec/files.h"
#include "suites/campaign/console.h"
#include "suites/case_sources.h"
#include "suites/explain.h"

namespace shardcheck {
namespace {

constexpr size_t kMostDrawnCases = 50;

class Explain final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.require("file", source_, "A case file, or a part of the built-in suite");
    flags.add("--case", name_, "Only the case of this name");
    flags.add("--svg", svg_path_, "Also draw the layouts and the traffic in this file");
  }

  int run() override {
    std::vector<Explanation> drawn;
    const char* separator = "";
    for (const Case& c : chosen_cases()) {
      Explanation explanation = explain(c);
      fmt::print("{}{}", std::exchange(separator, "\n"),
                 explanation_for_terminal(explanation, campaign::use_colour()));
      if (!svg_path_.empty()) drawn.push_back(std::move(explanation));
    }
    if (!svg_path_.empty()) write_file(svg_path_, explanations_as_svg(drawn));
    return 0;
  }

 private:
  std::vector<Case> chosen_cases() const {
    const std::vector<Case> cases = load_cases({source_});
    std::vector<Case> chosen;
    std::vector<std::string_view> names;
    for (const Case& c : cases) {
      if (name_.empty() || c.name == name_) chosen.push_back(c);
      names.push_back(c.name);
    }
    if (chosen.empty()) unknown_name("case", name_, names);
    if (!svg_path_.empty() && chosen.size() > kMostDrawnCases) {
      bad_input("--svg draws up to {} cases, and {} has {}; pick one with --case", kMostDrawnCases,
                source_, chosen.size());
    }
    return chosen;
  }

  std::string source_;
  std::string name_;
  std::string svg_path_;
};

const AddCommand<Explain> kExplain(
    "explain", "Show a case's types, who holds what, and the collectives with their bytes");

}  // namespace
}  // namespace shardcheck
