# Tests and benchmarks on several GPUs each night, and fails on a finding or a new slowdown.
# Copy this to .github/workflows/ of a shardcheck repository. It needs a runner labelled multi-gpu
# that has GCC 16, CMake 4.4, micromamba, the CUDA toolkit and NCCL.
name: shardcheck nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
# Each night adds to the history of the one before.
concurrency: shardcheck-nightly

jobs:
  nightly:
    runs-on: [self-hosted, multi-gpu]
    timeout-minutes: 360
    env:
      HISTORY: shardcheck-out/history
      OUT: shardcheck-out/nightly
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.HISTORY }}
          key: shardcheck-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: shardcheck-history-
      - run: ci/setup nightly
      - run: ci/nightly "$HISTORY" "$OUT"
      - name: Keep the history, also of a night that failed
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ${{ env.HISTORY }}
          key: shardcheck-history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('shardcheck-out/nightly/report/summary.md') != '' }}
        run: cat "$OUT/report/summary.md" >>"$GITHUB_STEP_SUMMARY"
      # A cache lapses after a week without use, so the history is here too.
      - name: Keep the reports and the history
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shardcheck-nightly
          path: shardcheck-out
