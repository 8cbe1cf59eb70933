# Run these with an installed task, or with the pinned one:
#   go tool -modfile=.tools/task/go.mod task NAME
version: "3"

# Everything is compiled as a release is, so that builds, vets and tests share Go's cache.
env:
  CGO_ENABLED: "0"
  GOFLAGS: -trimpath

vars:
  VERSION:
    sh: echo "${VERSION:-$(sed -n 's/^var version = "\(.*\)"$/\1/p' cmd/ccx/main.go)}"
  LDFLAGS: -s -w -X main.version={{.VERSION}}
  # The tag drops a Markdown library that would slow every start.
  TAGS: urfave_cli_no_docs
  CONDA_CREATE: micromamba create --quiet --yes --override-channels --channel conda-forge --prefix

tasks:
  build:
    desc: Build bin/ccx (VERSION=1.2.3 sets its version)
    preconditions:
      - sh: '{{regexMatch `^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$` .VERSION}}'
        msg: the version "{{.VERSION}}" is not like 1.2.3 or 1.2.3-rc.1
    cmds:
      - CGO_ENABLED=0 go build -trimpath -buildvcs=false -tags {{.TAGS}} -ldflags '{{.LDFLAGS}}' -o bin/ccx{{exeExt}} ./cmd/ccx

  dist:
    desc: Build the archives, .deb files and checksums in bin/dist (VERSION=1.2.3; TARGETS=linux_amd64 picks some; needs micromamba)
    deps: [build, goreleaser]
    vars:
      TARGETS: '{{.TARGETS | default "linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64"}}'
      SHARE: bin/work/share
    preconditions:
      - sh: '{{regexMatch `^((linux|darwin|windows)_(amd64|arm64)[ ,]*)+$` .TARGETS}}'
        msg: TARGETS takes linux, darwin or windows with _amd64 or _arm64, not "{{.TARGETS}}"
    cmds:
      - rm -rf bin/dist bin/work
      - mkdir -p bin/dist {{.SHARE}}/completions
      - env -i bin/ccx completion bash >{{.SHARE}}/completions/ccx.bash
      - env -i bin/ccx completion zsh >{{.SHARE}}/completions/_ccx
      - env -i bin/ccx completion fish >{{.SHARE}}/completions/ccx.fish
      - env -i bin/ccx completion powershell >{{.SHARE}}/completions/ccx.ps1
      - env -i bin/ccx schema >{{.SHARE}}/ccx.schema.json
      - env -i bin/ccx man >{{.SHARE}}/ccx.1
      - gzip -9 --no-name --keep {{.SHARE}}/ccx.1
      - |
        export TZ=UTC VERSION={{.VERSION}} TARGETS='{{.TARGETS}}' TAGS={{.TAGS}} LDFLAGS='{{.LDFLAGS}}'
        export SOURCE_DATE_EPOCH=$(git log -1 --no-show-signature --format=%ct)
        export DATE=$(git log -1 --no-show-signature --format=%cd --date=format-local:%Y-%m-%dT%H:%M:%SZ)
        .tools/goreleaser/bin/goreleaser release --snapshot
      - find bin/work/goreleaser -maxdepth 1 -type f -name 'ccx_*' -exec mv {} bin/dist ';'
      - rm -rf bin/work

  # Installs one program from conda-forge, at an exact version, in .tools/NAME.
  pinned:
    internal: true
    status:
      - ls .tools/{{.NAME}}/conda-meta/{{.NAME}}-{{.PIN}}-*
    cmds:
      - '{{.CONDA_CREATE}} "$PWD/.tools/{{.NAME}}" {{.NAME}}={{.PIN}}'

  goreleaser:
    internal: true
    cmds: [{task: pinned, vars: {NAME: goreleaser, PIN: 2.11.2}}]

  linter:
    internal: true
    cmds:
      - {task: pinned, vars: {NAME: golangci-lint, PIN: 2.12.2}}
      - {task: pinned, vars: {NAME: actionlint, PIN: 1.7.12}}

  tools:
    desc: Install in .tools every program that the other tasks use (needs npm and micromamba)
    deps: [client, conda]
    cmds: [task: linter, task: goreleaser]

  test:
    desc: Run the tests, which need only Go and git (a few want a git before 2.54, and are skipped without one)
    cmds:
      - GOFLAGS="$GOFLAGS -tags={{.TAGS}}" go test ./...

  race:
    desc: Run the short tests, and those in which ccx works concurrently, with the race detector (needs a C compiler)
    vars:
      CONCURRENT: DoctorAsksAboutTheRealPrimaries|HealthyReport|EachNoteIsDelivered|TestScripts/(collision|prune)$
    cmds:
      - CGO_ENABLED=1 go test -tags {{.TAGS}} -race -short ./...
      - CGO_ENABLED=1 go test -tags {{.TAGS}} -race -run '{{.CONCURRENT}}' ./internal/e2e

  cover:
    desc: Run the tests, and print the coverage of the package tests and of every ccx process together (the profile is bin/cover.out)
    silent: true
    set: [errexit, pipefail]
    vars:
      PRODUCT:
        sh: go list -deps -f '{{"{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}"}}' ./cmd/ccx | paste -sd, -
    cmds:
      # Some tests run ccx as another user, who must be able to write there too.
      - |
        export CCX_TEST_COVERDIR=$(mktemp -d)
        trap 'rm -rf "$CCX_TEST_COVERDIR"' EXIT
        chmod 1777 "$CCX_TEST_COVERDIR"
        mkdir -p bin "$CCX_TEST_COVERDIR/tests"
        go test -tags {{.TAGS}} -count=1 -timeout 30m -coverpkg {{.PRODUCT}} ./... -args -test.gocoverdir="$CCX_TEST_COVERDIR/tests" |
          sed 's/coverage:.*//'
        go tool covdata textfmt -i "$CCX_TEST_COVERDIR,$CCX_TEST_COVERDIR/tests" -pkg {{.PRODUCT}} -o bin/cover.out
        go tool covdata percent -i "$CCX_TEST_COVERDIR,$CCX_TEST_COVERDIR/tests" -pkg {{.PRODUCT}}
        go tool cover -func bin/cover.out | tail -1

  vuln:
    desc: Look for known vulnerabilities in the code that ccx calls (needs Go's vulnerability database, on the network)
    cmds:
      - go tool -modfile=.tools/vuln/go.mod govulncheck -tags {{.TAGS}} ./cmd/ccx

  lint:
    desc: Lint all code and the workflow, compile and vet it for Linux, macOS and Windows, and vet the benchmark programs (needs micromamba)
    deps: [linter]
    cmds:
      - .tools/golangci-lint/bin/golangci-lint run ./... ./testdata/bench/* ./.ci/wine/standin
      - .tools/actionlint/bin/actionlint .github/workflows/test.yml
      - for: [linux, darwin, windows]
        cmd: |
          export GOOS={{.ITEM}}
          go build -tags {{.TAGS}} -ldflags '{{.LDFLAGS}}' -o bin/cross/{{.ITEM}}/ ./cmd/ccx
          go vet -tags {{.TAGS}},interop ./...
      - go vet -tags {{.TAGS}} ./testdata/bench/*
      - go mod tidy -diff

  interop:
    desc: Check ccx against the real clients, shells, hook managers and a current git (needs npm, micromamba, zsh and fish)
    deps: [client, conda]
    vars:
      # Only the tests that the tag adds, since `task test` runs the others.
      FILES:
        sh: grep -rl --include='*_test.go' --exclude-dir=packages '^//go:build interop' internal | xargs
      TESTS:
        sh: grep -ho '^func Test\w*' {{.FILES}} | cut -c6- | paste -sd'|' -
    cmds:
      - go test -tags {{.TAGS}},interop -count=1 -timeout 20m -run '^({{.TESTS}})$' $(dirname {{.FILES}} | sort -u | sed 's|^|./|')

  packages:
    desc: Build this machine's packages, and install, upgrade and remove them in a throwaway root (needs Linux, dpkg and micromamba)
    deps: [goreleaser]
    env: {TASK: '{{.TASK_EXE}}'}
    cmds:
      - go mod download # the test's plain `go install` runs offline, and needs the library that TAGS drops
      - go test -tags {{.TAGS}},interop -count=1 ./internal/e2e/packages

  windows:
    desc: Run the package tests and ccx's whole life cycle under Wine (SLOW=1 adds the slow package tests; needs root on Debian, npm and micromamba)
    env: {GOOS: windows, GOARCH: amd64, GOTMPDIR: '{{.ROOT_DIR}}/.tools/wine/tmp', CI: ''}
    vars:
      WINE: '{{.ROOT_DIR}}/.ci/wine/run'
      BUILD: go build -buildvcs=false -tags {{.TAGS}} -ldflags
      TEST: go test -count=1 -timeout 60m -exec "'{{.WINE}}' CCX_TEST_BINARIES=C:/ccx"
      BINARIES: .tools/wine/root/wine/drive_c/ccx
    cmds:
      - mkdir -p "$GOTMPDIR"
      - .ci/wine/build
      - '{{.BUILD}} "{{.LDFLAGS}}" -o {{.BINARIES}}/ccx.exe ./cmd/ccx'
      - '{{.BUILD}} "-s -w -X main.version=99.0.0" -o {{.BINARIES}}/ccx-newer.exe ./cmd/ccx'
      - defer: '"{{.WINE}}" --stop'
      - '"{{.WINE}}" --start'
      - '{{.TEST}} -tags {{.TAGS}} {{if not .SLOW}}-short{{end}} $(go list ./... | grep -v /e2e$)'
      - '{{.TEST}} -tags {{.TAGS}},interop -v -run "^Test(Portable|Windows)" ./internal/e2e'

  client:
    internal: true
    run: once
    cmds:
      - for: [client, old-client, agents]
        cmd: npm install --prefix .tools/{{.ITEM}} --ignore-scripts --no-package-lock --no-audit --no-fund

  conda:
    desc: Install pwsh, pre-commit, git-lfs, a current git and the client's sandbox in .tools (needs micromamba)
    run: once
    status:
      - test -x .tools/pwsh/bin/pwsh -a -x .tools/managers/bin/pre-commit -a -x .tools/sandbox/bin/bwrap
    cmds:
      - '{{.CONDA_CREATE}} "$PWD/.tools/sandbox" bubblewrap socat'
      - '{{.CONDA_CREATE}} "$PWD/.tools/pwsh" powershell'
      - '{{.CONDA_CREATE}} "$PWD/.tools/managers" "git>=2.54" git-lfs pre-commit'

  fuzz:
    desc: Fuzz the gate with payloads, bash and PowerShell (TIME=5m sets how long for each)
    cmds:
      - for: [Payload, Bash, PowerShell]
        cmd: go test -run '^$' -fuzz '^Fuzz{{.ITEM}}$' -fuzztime {{.TIME | default "2m"}} -fuzzminimizetime 100x ./internal/gate

  mutate:
    desc: Break ccx in one place at a time, and require the doctor or the tests to go red (ONLY=push picks by name)
    cmds:
      - go run ./internal/e2e/mutate {{.ONLY}}

  bench:
    desc: Time whole processes beside other tools, and the gate in process (needs npm and micromamba)
    deps: [client, conda]
    cmds:
      - go test -run '^$' -bench . ./internal/gate
      - go test -tags {{.TAGS}},interop -run '^$' -bench . -benchtime 30x -timeout 30m ./internal/e2e
