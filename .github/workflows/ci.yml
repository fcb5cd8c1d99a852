# Tests on three systems. A tag such as v1.0.0 also drafts a release with the programs and wheels.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      # With CI set, a test fails where it would skip for want of a tool, of root or of a sandbox.
      - run: env -u CI cargo test --locked --no-fail-fast

  dist:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/dist.sh
      - run: .ci/install
      - uses: actions/upload-artifact@v4
        with:
          name: dist-linux-windows
          path: dist

  # Windows' own tests run under Wine. The job after them tries the wheel on Windows itself.
  wine:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/windows

  windows:
    needs: dist
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: dist-linux-windows
          path: dist
      - run: pip install --no-index dist/*win_amd64.whl
      - run: LANGUAGES="python cpp java rust" .ci/smoke referee

  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip wheel --wheel-dir dist .
      - run: pip install --no-index dist/*.whl
      - run: LANGUAGES="python cpp java rust" .ci/smoke referee
      - uses: actions/upload-artifact@v4
        with:
          name: dist-macos
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [tests, dist, wine, windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
