# R CMD check, with the tests and vignettes, on the systems that most users have.
name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.os }}, R ${{ matrix.r }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: windows-latest, r: release, packages: all}
          - {os: macos-latest, r: release, packages: all}  # arm64
          - {os: ubuntu-latest, r: release, packages: all}
          # Today's versions of several suggested packages need a newer R.
          - {os: ubuntu-latest, r: '4.2', packages: hard}
    env:
      GITHUB_PAT: ${{ secrets.GITHUB_TOKEN }}
      MAKEFLAGS: -j2
      _R_CHECK_FORCE_SUGGESTS_: ${{ matrix.packages == 'all' }}
    steps:
      # Snapshots and fixtures are compared byte for byte, so Windows must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: ${{ matrix.r }}
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          dependencies: '"${{ matrix.packages }}"'
          extra-packages: any::rcmdcheck, any::testthat, any::knitr, any::rmarkdown
      - uses: r-lib/actions/check-r-package@v2
        with:
          error-on: '"warning"'
          upload-snapshots: true
