# Fails a pull request only on cases that its base gets right.
# Copy this to .github/workflows/ of your compiler, and set the variables SHARDCHECK_REPOSITORY
# (owner/name) and SHARDCHECK_REF (a commit or tag, so that the same change gets the same verdict).
name: shardcheck gate
on: pull_request
permissions:
  contents: read
concurrency:
  group: shardcheck-gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      CCACHE_DIR: ${{ github.workspace }}/ccache
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      # The first parent of the merge commit that is under test.
      - uses: actions/checkout@v4
        with:
          path: old
          fetch-depth: 2
      - run: git -C old checkout HEAD^1
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SHARDCHECK_REPOSITORY }}
          ref: ${{ vars.SHARDCHECK_REF }}
          path: shardcheck
      - uses: actions/cache@v4
        with:
          path: ccache
          key: shardcheck-ccache-${{ vars.SHARDCHECK_REF }}
      - uses: mamba-org/setup-micromamba@v2
      - name: Build shardcheck, with a compiler newer than the runner's
        run: PATH=$(shardcheck/ci/toolchain):$PATH shardcheck/ci/setup
      - name: Install both sides (replace this with your own build)
        run: |
          for side in new old; do
            python3 -m venv "$side-env"
            "$side-env/bin/pip" install "./$side" flatbuffers
          done
      - run: shardcheck/ci/gate jax:new-env/bin/python jax:old-env/bin/python
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('shardcheck-out/gate/summary.md') != '' }}
        run: cat shardcheck-out/gate/summary.md >>"$GITHUB_STEP_SUMMARY"
      - name: Keep junit.xml, report.html and the findings
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shardcheck-gate
          path: shardcheck-out/gate
