# Run these with an installed task, or with the pinned one:
#   go tool -modfile=.tools/task/go.mod task NAME
version: "3"

tasks:
  build:
    desc: Build bin/ccx (VERSION=1.2.3 sets its version)
    env: {CGO_ENABLED: "0"}
    cmds:
      - go build -trimpath {{if .VERSION}}-ldflags "-X main.version={{.VERSION}}"{{end}} -o bin/ccx{{exeExt}} ./cmd/ccx

  test:
    desc: Run the tests, which need only Go and git
    cmds:
      - go test ./...

  lint:
    desc: Lint and vet all code, tests included, and check that it compiles for macOS and Windows
    cmds:
      - go tool -modfile=.tools/lint/go.mod golangci-lint run
      - go vet -tags interop ./...
      - GOOS=darwin go vet ./...
      - GOOS=windows go vet ./...
      - go mod tidy -diff

  interop:
    desc: Check ccx against the real Claude Code client, pwsh, hook managers and a current git (needs npm and micromamba)
    deps: [client, conda]
    cmds:
      - go test -tags interop -count=1 -run '^Test(Client|PowerShell|Managers)' ./cmd/ccx ./internal/settings

  client:
    internal: true
    dir: .tools/client
    cmds:
      - npm install --ignore-scripts --no-package-lock --no-audit --no-fund

  conda:
    internal: true
    status:
      - test -x .tools/pwsh/bin/pwsh -a -x .tools/managers/bin/pre-commit
    vars:
      CREATE: micromamba create --quiet --yes --override-channels --channel conda-forge --prefix
    cmds:
      - '{{.CREATE}} "$PWD/.tools/pwsh" powershell'
      - '{{.CREATE}} "$PWD/.tools/managers" "git>=2.54" git-lfs pre-commit'

  fuzz:
    desc: Fuzz the gate with payloads, bash and PowerShell (TIME=5m sets how long for each)
    cmds:
      - for: [Payload, Bash, PowerShell]
        cmd: go test -run '^$' -fuzz '^Fuzz{{.ITEM}}$' -fuzztime {{.TIME | default "2m"}} -fuzzminimizetime 100x ./internal/gate

  mutate:
    desc: Break ccx in one place at a time, and require the doctor or the tests to go red (ONLY=push picks by name)
    cmds:
      - go run ./internal/mutate {{.ONLY}}

  bench:
    desc: Time the gate in process, and commands as whole processes (needs npm)
    deps: [client]
    cmds:
      - go test -run '^$' -bench . ./internal/gate
      - go test -tags interop -run '^$' -bench . -benchtime 30x ./cmd/ccx
