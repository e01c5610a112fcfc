# The runner labels of ci/workflows, for `actionlint -config-file`.
self-hosted-runner:
  labels: [multi-gpu]
