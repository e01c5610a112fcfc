#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "targets/target.h"

namespace CLI {
class App;
}

namespace shardcheck {

// Declares one subcommand's flags. It wraps CLI11, which is slow to compile, so that only one file
// includes it. Values must outlive parsing; what they hold beforehand is the default.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(&app) {}

  // A name without dashes is positional. T is bool, int, int64_t, uint64_t, double, std::string,
  // std::optional<uint64_t> or std::vector<std::string>.
  template <class T>
  void add(const std::string& name, T& value, const std::string& help);
  template <class T>
  void require(const std::string& name, T& value, const std::string& help);
  // At least `least`. T is int, int64_t or double.
  template <class T>
  void add_at_least(const std::string& name, T& value, T least, const std::string& help);
  void add_choice(const std::string& name, std::string& value,
                  const std::vector<std::string>& choices, const std::string& help);
  // a,b,c
  void add_list(const std::string& name, std::vector<std::string>& values, const std::string& help);
  // 500ms, 60s, 5m, 2h, or plain seconds
  void add_duration(const std::string& name, double& seconds, const std::string& help);
  // --target, --target-env, --backend, --ranks, --platform and --timeout; with `baseline`, also
  // --baseline and --baseline-env. baseline->target stays empty unless it is given.
  void add_target(TargetOptions& target, TargetOptions* baseline = nullptr);

 private:
  CLI::App* app_;
};

// A subcommand. Each cli/*_command.cc registers one:
//   const AddCommand<Explain> kExplain("explain", "Show who holds what");
class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Flags& flags) = 0;
  // Gives the exit status, or throws InputError (2) or CannotRun (3).
  virtual int run() = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::function<std::unique_ptr<Command>()> make;
};

std::vector<CommandEntry>& commands();

// Parses the arguments, runs the command that they name, and gives the exit status.
int run_command_line(int argc, const char* const* argv);

template <class Concrete>
struct AddCommand {
  AddCommand(const char* name, const char* summary) {
    commands().push_back({name, summary, [] { return std::make_unique<Concrete>(); }});
  }
};

}  // namespace shardcheck
