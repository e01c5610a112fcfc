#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <new>
#include <optional>
#include <type_traits>

#include "spec/errors.h"
#include "spec/numbers.h"

namespace shardcheck {
namespace {

template <class T>
T parse_value(const std::string& flag, const std::string& text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else if constexpr (std::is_same_v<T, double>) {
    const std::optional<double> value = parse_real(text);
    if (!value || !std::isfinite(*value)) bad_input("{} takes a number, not '{}'", flag, text);
    return *value;
  } else {
    const auto value =
        parse_integer<std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>(text);
    if (!value || !std::in_range<T>(*value))
      bad_input("{} takes a whole number up to {}, not '{}'", flag, std::numeric_limits<T>::max(),
                text);
    return static_cast<T>(*value);
  }
}

double parse_duration(const std::string& flag, std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits = {
      {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"", 1}}};
  constexpr double kYear = 365 * 24 * 3600;
  for (const auto& [unit, seconds] : kUnits) {
    if (!text.ends_with(unit)) continue;
    const std::optional<double> count = parse_real(text.substr(0, text.size() - unit.size()));
    if (count && *count > 0 && *count * seconds <= kYear) return *count * seconds;
  }
  bad_input("{} takes a time such as 500ms, 60s, 5m or 2h, not '{}'", flag, text);
}

CLI::Option* add_single(CLI::App& app, const std::string& name, const std::string& help,
                        const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(name, take, help);
}

CLI::Option* add_repeated(CLI::App& app, const std::string& name, const std::string& help,
                          const std::function<void(const std::vector<std::string>&)>& take) {
  // A flag takes one value each time, or it would swallow the files after it.
  return app.add_option_function<std::vector<std::string>>(name, take, help)
      ->allow_extra_args(!name.starts_with('-'));
}

template <class T>
CLI::Option* add_value(CLI::App& app, const std::string& name, T& value, const std::string& help) {
  if constexpr (std::is_same_v<T, bool>) {
    return app.add_flag_callback(name, [&value] { value = true; }, help);
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    return add_repeated(app, name, help, [&value](const T& given) { value = given; });
  } else if constexpr (std::is_same_v<T, std::optional<uint64_t>>) {
    return add_single(app, name, help,
                      [&value, name](const std::string& text) {
                        value = parse_value<uint64_t>(name, text);
                      })
        ->type_name("N");
  } else {
    CLI::Option* option = add_single(app, name, help, [&value, name](const std::string& text) {
      value = parse_value<T>(name, text);
    });
    if (value != T()) option->default_str(fmt::format("{}", value));
    return option->type_name(std::is_arithmetic_v<T> ? "N" : "TEXT");
  }
}

CLI::Option* add_environment(CLI::App& app, const std::string& name, ByName<std::string>& env,
                             const std::string& help) {
  const auto take = [&env, name](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const size_t equals = setting.find('=');
      if (equals == 0 || equals == std::string::npos)
        bad_input("{} takes NAME=VALUE, not '{}'", name, setting);
      if (!env.emplace(setting.substr(0, equals), setting.substr(equals + 1)).second) {
        bad_input("{} sets {} twice; give it once", name, setting.substr(0, equals));
      }
    }
  };
  return add_repeated(app, name, help, take)->type_name("NAME=VALUE");
}

// --backend and --ranks go to whichever side is the engine, and --platform to the compilers.
// A flag that neither side takes stays with the target, which refuses it.
void share_flags(TargetOptions& target, TargetOptions* baseline) {
  if (baseline == nullptr || baseline->target.empty()) return;
  const TargetOptions given = target;
  const TargetOptions defaults;
  const bool target_is_engine = target.target == defaults.target;
  baseline->timeout_seconds = given.timeout_seconds;
  if (baseline->target == defaults.target) {
    baseline->backend = given.backend;
    baseline->ranks = given.ranks;
    if (!target_is_engine) {
      target.backend = defaults.backend;
      target.ranks = defaults.ranks;
    }
  } else {
    baseline->platform = given.platform;
    if (target_is_engine) target.platform = defaults.platform;
  }
}

// CLI11 lists what it did not expect; this names the nearest that it would have.
void refuse_unknown_arguments(const CLI::App& app) {
  const std::vector<std::string> unknown = app.remaining();
  if (unknown.empty()) return;
  std::vector<std::string> names;
  if (unknown[0].starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
    unknown_name("flag", unknown[0], std::vector<std::string_view>(names.begin(), names.end()));
  }
  if (app.get_parent() != nullptr)
    bad_input("{} does not take the argument '{}'", app.get_name(), unknown[0]);
  for (const CommandEntry& entry : commands()) names.push_back(entry.name);
  unknown_name("command", unknown[0], std::vector<std::string_view>(names.begin(), names.end()));
}

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Does a sharding compiler give the right types, layouts and values on any mesh?",
               "shardcheck");
  app.set_version_flag("--version", "shardcheck " SHARDCHECK_VERSION);
  app.footer(
      "Exit status: 0 all is as expected, 1 a finding or a regression, 2 bad usage or input,\n3 "
      "the run could not be made or proves nothing.");
  app.allow_extras()->require_subcommand(0, 1);
  std::sort(commands().begin(), commands().end(),
            [](const auto& a, const auto& b) { return a.name < b.name; });
  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> declared;
  for (const CommandEntry& entry : commands()) {
    declared.emplace_back(app.add_subcommand(entry.name, entry.summary), entry.make());
    Flags flags(*declared.back().first);
    declared.back().second->declare(flags);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  refuse_unknown_arguments(app);
  for (const auto& [subcommand, command] : declared) {
    if (!subcommand->parsed()) continue;
    refuse_unknown_arguments(*subcommand);
    return command->run();
  }
  std::fputs(app.help().c_str(), stderr);
  return 2;
}

int complain(const char* message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "shardcheck: %s\n", message);
  return status;
}

}  // namespace

template <class T>
void Flags::add(const std::string& name, T& value, const std::string& help) {
  add_value(*app_, name, value, help);
}

template <class T>
void Flags::require(const std::string& name, T& value, const std::string& help) {
  add_value(*app_, name, value, help)->required();
}

template <class T>
void Flags::add_at_least(const std::string& name, T& value, T least, const std::string& help) {
  add_value(*app_, name, value, help)->each([name, least](const std::string& text) {
    if (parse_value<T>(name, text) < least)
      bad_input("{} must be at least {}, not {}", name, least, text);
  });
}

template void Flags::add(const std::string&, bool&, const std::string&);
template void Flags::add(const std::string&, int&, const std::string&);
template void Flags::add(const std::string&, int64_t&, const std::string&);
template void Flags::add(const std::string&, uint64_t&, const std::string&);
template void Flags::add(const std::string&, double&, const std::string&);
template void Flags::add(const std::string&, std::string&, const std::string&);
template void Flags::add(const std::string&, std::optional<uint64_t>&, const std::string&);
template void Flags::add(const std::string&, std::vector<std::string>&, const std::string&);
template void Flags::require(const std::string&, std::string&, const std::string&);
template void Flags::require(const std::string&, std::vector<std::string>&, const std::string&);
template void Flags::add_at_least(const std::string&, int&, int, const std::string&);
template void Flags::add_at_least(const std::string&, int64_t&, int64_t, const std::string&);
template void Flags::add_at_least(const std::string&, double&, double, const std::string&);

void Flags::add_choice(const std::string& name, std::string& value,
                       const std::vector<std::string>& choices, const std::string& help) {
  add_value(*app_, name, value, help)
      ->type_name(CLI::detail::join(choices, "|"))
      ->each([name, choices](const std::string& text) {
        if (std::count(choices.begin(), choices.end(), text) == 0) {
          unknown_name(name, text, std::vector<std::string_view>(choices.begin(), choices.end()));
        }
      });
}

void Flags::add_list(const std::string& name, std::vector<std::string>& values,
                     const std::string& help) {
  const auto take = [&values](const std::vector<std::string>& given) {
    values.clear();
    for (const std::string& item : given) values.push_back(CLI::detail::trim_copy(item));
  };
  add_repeated(*app_, name, help, take)->delimiter(',')->type_name("A,B");
}

void Flags::add_duration(const std::string& name, double& seconds, const std::string& help) {
  CLI::Option* option = add_single(*app_, name, help, [&seconds, name](const std::string& text) {
    seconds = parse_duration(name, text);
  });
  option->type_name("TIME");
  if (seconds > 0) option->default_str(fmt::format("{}s", seconds));
}

void Flags::add_target(TargetOptions& target, TargetOptions* baseline) {
  CLI::Option* target_flag = add_value(
      *app_, "--target", target.target,
      "engine, jax[:PYTHON], shardy[:PYTHON], sdy-opt:PATH, dtensor[:PYTHON] or cmd:COMMAND");
  add_environment(*app_, "--target-env", target.env, "A setting of the target, such as XLA_FLAGS");
  add_choice("--backend", target.backend, {"cpu", "mpi", "nccl"}, "Where the engine runs");
  add_at_least("--ranks", target.ranks, 1, "Processes for the mpi and nccl back ends");
  add_choice("--platform", target.platform, {"cpu", "gpu"}, "Where a compiler runs");
  add_duration("--timeout", target.timeout_seconds,
               "Time for one case, after which it counts as a hang");
  if (baseline != nullptr) {
    baseline->target.clear();
    CLI::Option* baseline_flag =
        add_value(*app_, "--baseline", baseline->target, "Another target to hold this one against")
            ->needs(target_flag);
    add_environment(*app_, "--baseline-env", baseline->env, "A setting of the baseline")
        ->needs(baseline_flag);
  }
  app_->parse_complete_callback([&target, baseline] { share_flags(target, baseline); });
}

std::vector<CommandEntry>& commands() {
  static std::vector<CommandEntry> registered;
  return registered;
}

int run_command_line(int argc, const char* const* argv) {
  try {
    const int status = parse_and_run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      cannot_run("cannot write to standard output");
    return status;
  } catch (const InputError& error) {
    return complain(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return complain("out of memory; use fewer --jobs or smaller cases", 3);
  } catch (const std::exception& error) {
    return complain(error.what(), 3);
  }
}

}  // namespace shardcheck
