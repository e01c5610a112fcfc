#include "targets/process_target.h"
#include "targets/target_kinds.h"

namespace shardcheck {
namespace {

std::unique_ptr<Target> make_dtensor(const TargetOptions& options, const std::string& python) {
  return make_python_target("dtensor_adapter", python, "torch", options);
}

const TargetKinds::Add kDTensor({"dtensor"}, {"dtensor[:PYTHON]", "PyTorch DTensor", make_dtensor});

}  // namespace
}  // namespace shardcheck
