name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  # Mesa's software OpenGL, a virtual screen, and what Qt loads even without one.
  LINUX_PACKAGES: >-
    libegl1 libegl-dev libgl1 libgl-dev libgl1-mesa-dri libglu1-mesa xvfb xauth xdotool
    libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install -e ".[dev]"
      - run: ruff format --check
      - run: ruff check
      - run: mypy
      - run: lint-imports

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <<< "$LINUX_PACKAGES"
      - run: python -m pip install -e ".[dev]"
      - run: motes doctor
      # On the checkout's drive: saved effects refer to the tests' images by relative paths.
      - run: pytest -n auto --basetemp "$RUNNER_TEMP/pytest"
        env:
          # The OpenGL tests need EGL and arcade. Where both are there, a skip is a failure.
          MOTES_REQUIRE_GL: ${{ runner.os == 'Linux' && matrix.python == '3.11' && '1' || '0' }}

  release:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, checks: wheel git arcade pygame frozen }
          - { os: macos-latest, checks: wheel git arcade pygame frozen }
          - { os: windows-latest, checks: wheel git arcade pygame frozen }
          - { os: ubuntu-latest, checks: lowest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # pip clones this checkout
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <<< "$LINUX_PACKAGES"
      - run: python -m pip install pillow uv
      - run: python tools/check_release.py ${{ matrix.checks }}
