#include <unistd.h>

#include <cstdlib>

#include "spec/files.h"
#include "targets/process_target.h"

namespace shardcheck {
namespace {

// A wheel puts the program beside its environment's Python; ci/setup makes build/venv.
std::string default_python() {
  const char* chosen = std::getenv("SHARDCHECK_PYTHON");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  for (const char* nearby : {"/python", "/venv/bin/python"}) {
    std::string path = program_dir() + nearby;
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return "python3";
}

}  // namespace

std::vector<std::string> python_adapter_argv(const std::string& adapter,
                                             const std::string& python) {
  return {python.empty() ? default_python() : python, data_path("adapters") + "/serve.py", adapter};
}

std::unique_ptr<Target> make_python_target(const std::string& adapter, const std::string& python,
                                           const std::string& packages,
                                           const TargetOptions& options) {
  const std::vector<std::string> argv = python_adapter_argv(adapter, python);
  const std::string name = options.target.substr(0, options.target.find(':'));
  return make_process_target(
      {.argv = argv,
       .remedy = fmt::format(
           "Run `{} -m pip install {}`, or name another Python with --target {}:PYTHON.", argv[0],
           packages, name)},
      options);
}

}  // namespace shardcheck
