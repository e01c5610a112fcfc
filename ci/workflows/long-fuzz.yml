# Fuzzes for hours with a fresh seed. Findings join a corpus, which each later run replays first.
# Copy this to .github/workflows/ of your compiler, and set the variables SHARDCHECK_REPOSITORY
# (owner/name) and SHARDCHECK_REF.
name: shardcheck long fuzz
on:
  schedule:
    # Twice a week, since a cache lapses after a week without use.
    - cron: "43 3 * * 3,6"
  workflow_dispatch:
    inputs:
      time:
        description: How long to fuzz
        default: 4h
permissions:
  contents: read
# Each run adds to the corpus of the one before.
concurrency: shardcheck-long-fuzz

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    env:
      CORPUS: shardcheck-out/corpus
      OUT: shardcheck-out/fuzz
      FUZZ_TIME: ${{ inputs.time }}
    steps:
      - uses: actions/checkout@v4
        with:
          path: compiler
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SHARDCHECK_REPOSITORY }}
          ref: ${{ vars.SHARDCHECK_REF }}
          path: shardcheck
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.CORPUS }}
          key: shardcheck-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: shardcheck-corpus-
      - uses: mamba-org/setup-micromamba@v2
      - name: Build shardcheck, with a compiler newer than the runner's
        run: PATH=$(shardcheck/ci/toolchain):$PATH shardcheck/ci/setup
      - name: Install the compiler (replace this with your own build)
        run: python3 -m venv env && env/bin/pip install ./compiler flatbuffers
      - run: shardcheck/ci/long-fuzz "$CORPUS" "$OUT" --target jax:env/bin/python
      - name: Keep the corpus, also of a run that failed or was cancelled
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ${{ env.CORPUS }}
          key: shardcheck-corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('shardcheck-out/fuzz/summary.md') != '' }}
        run: cat "$OUT/summary.md" >>"$GITHUB_STEP_SUMMARY"
      - name: Keep the reports, the findings and the corpus
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shardcheck-long-fuzz
          path: shardcheck-out
