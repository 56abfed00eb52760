name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      image: debian:12
      # The tests orphan runners, which something has to reap.
      options: --init
    env:
      CCACHE_DIR: /var/cache/ccache
      CCACHE_MAXSIZE: 2G
      CLWB_WERROR: "ON" # as in .ci/run, so that ./dev package reuses its build
    steps:
      # Without git the checkout is a plain folder, and lint could not list its files.
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends git ca-certificates zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            /var/cache/ccache
            ~/.cache/clworkbench-lint
          key: debian-12-${{ github.sha }}
          restore-keys: debian-12-
      - run: .ci/run
      - run: ./dev package
