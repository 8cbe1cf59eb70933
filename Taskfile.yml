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
    desc: Drive the real Claude Code client against a scripted API on loopback (needs npm)
    deps: [client]
    cmds:
      - go test -tags interop -count=1 -run '^TestClient' ./cmd/ccx ./internal/settings

  client:
    internal: true
    dir: .tools/client
    cmds:
      - npm install --ignore-scripts --no-package-lock --no-audit --no-fund

  bench:
    desc: Time install and verify as whole processes
    cmds:
      - go test -run '^$' -bench . -benchtime 30x ./cmd/ccx
