name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CGO_ENABLED: "0"
  GOFLAGS: -trimpath -tags=urfave_cli_no_docs

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
      # On Linux no test may be skipped, so the runner needs zsh, private mounts, and a git of each kind.
      - name: Install what the tests need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y zsh
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          micromamba create --yes --override-channels --channel conda-forge --prefix "$PWD/.tools/managers" "git>=2.54"
          micromamba create --yes --override-channels --channel conda-forge --prefix "$RUNNER_TEMP/old-git" "git<2.54"
          echo "$RUNNER_TEMP/old-git/bin" >>"$GITHUB_PATH"
      - run: go vet ./...
      - run: go test -timeout 40m ./...
      - name: Test the real client
        if: runner.os == 'Windows'
        shell: bash
        run: |
          npm install --prefix .tools/client --ignore-scripts --no-package-lock --no-audit --no-fund
          go test -tags urfave_cli_no_docs,interop -timeout 20m -run '^TestWindows(Client|Doctor)' ./internal/e2e
