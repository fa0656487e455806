name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install
        run: |
          python -m pip install --constraint constraints.txt --editable ".[dev]"
          python web/build.py
      - name: Use the runner's Chrome
        if: runner.os == 'Linux'
        run: printf 'CHROMIUM=%s\nREQUIRE_BROWSER=1\n' "$(command -v google-chrome)" >> "$GITHUB_ENV"
      # Ray's clusters of several nodes are tested on Linux alone.
      - name: Leave out Ray
        if: runner.os != 'Linux'
        run: python -m pip uninstall --yes ray
      - run: python -m pytest --numprocesses 2 --dist loadfile

  lint-and-lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make lint test-lowest
