name: Test

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    container:
      image: rust:1-bookworm
      # The tests make namespaces, and need an init to reap what Berth detaches.
      options: --privileged --init --shm-size=2g
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Run the agents' install scripts too
        run: npm ci
      - name: Install micromamba, for actionlint
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: evidence
          path: e2e/artifacts
          if-no-files-found: ignore

  windows:
    # On later images WebView2 refuses a driver that runs as an administrator, as a job does.
    runs-on: windows-2022
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: ./.github/actions/webdriver
      - run: npm test -- clippy rust ui build portable

  macos:
    runs-on: macos-15
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Install what the Rust tests start
        run: brew install bash coreutils fish git-lfs gnu-sed util-linux
      - run: npm test -- clippy rust conformance ui build portable
