version: "2"

run:
  build-tags: [interop, cover, urfave_cli_no_docs]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - errorlint
    - gocognit
    - gocritic
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    # The layers, lowest first. Code may import its own layer and those before it; tests may import any.
    depguard:
      rules:
        sys:
          list-mode: lax
          files: ["${base-path}/internal/sys/**", "!$test"]
          deny: &higher [{pkg: ccx/, desc: it belongs to a higher layer}]
          allow: [ccx/internal/sys]
        git:
          list-mode: lax
          files: ["${base-path}/internal/git/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git]
        policy:
          list-mode: lax
          files: ["${base-path}/internal/policy/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy]
        store:
          list-mode: lax
          files: ["${base-path}/internal/store/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store]
        agent:
          list-mode: lax
          # hooklint reads other people's hooks with the bash analyser.
          files: ["${base-path}/internal/agent/**", "!${base-path}/internal/agent/claude/hooklint/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis/argv, ccx/internal/analysis/bash] # to read the scripts of a client's other hooks
        analysis:
          list-mode: lax
          files: ["${base-path}/internal/analysis/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis]
        team:
          list-mode: lax
          files: ["${base-path}/internal/team/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/team]
        worktree:
          list-mode: lax
          files: ["${base-path}/internal/worktree/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/team, ccx/internal/worktree]
        rules:
          list-mode: lax
          files: ["${base-path}/internal/rules/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/team, ccx/internal/worktree, ccx/internal/rules]
        projecthook:
          list-mode: lax
          files: ["${base-path}/internal/projecthook/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/rules, ccx/internal/projecthook]
        installation:
          list-mode: lax
          files: ["${base-path}/shims/**", "${base-path}/githooks/**", "${base-path}/manifests/**", "${base-path}/install/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/team, ccx/internal/worktree, ccx/internal/rules, ccx/internal/projecthook,
                  ccx/shims, ccx/githooks, ccx/manifests, ccx/install]
        gate:
          list-mode: lax
          files: ["${base-path}/internal/gate/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/team, ccx/internal/worktree, ccx/internal/rules, ccx/internal/projecthook,
                  ccx/shims, ccx/githooks, ccx/manifests, ccx/install, ccx/internal/gate]
        doctor:
          list-mode: lax
          files: ["${base-path}/internal/doctor/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/team, ccx/internal/worktree, ccx/internal/rules, ccx/internal/projecthook,
                  ccx/shims, ccx/githooks, ccx/manifests, ccx/install, ccx/internal/gate, ccx/internal/doctor]
        cli:
          list-mode: lax
          files: ["${base-path}/internal/cli/**", "!$test"]
          deny: *higher
          allow: [ccx/internal/sys, ccx/internal/git, ccx/internal/policy, ccx/internal/store, ccx/internal/agent,
                  ccx/internal/analysis, ccx/internal/team, ccx/internal/worktree, ccx/internal/rules, ccx/internal/projecthook,
                  ccx/shims, ccx/githooks, ccx/manifests, ccx/install, ccx/internal/gate, ccx/internal/doctor, ccx/internal/cli]
        # Other code goes through agent.Client. These two files keep exported names and a stored format that have Claude Code's types.
        clients:
          list-mode: lax
          files: ["$all", "!$test", "!${base-path}/internal/agent/claude/**", "!${base-path}/internal/agent/clients/**",
                  "!${base-path}/internal/agent/adapter/groups.go", # other clients have copied its format for hooks
                  "!${base-path}/manifests/claude.go", "!${base-path}/shims/entries.go"]
          deny: [{pkg: ccx/internal/agent/claude, desc: only its own package knows a client; use agent.Client}]
    errcheck:
      # A closed terminal has nowhere to hear of it.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 30
    lll:
      line-length: 140
      tab-width: 4
    thelper:
      test: {name: false}
      tb: {name: false}
  exclusions:
    rules:
      # A table of cases reads best with one case to a line.
      - path: _test\.go$
        linters: [lll]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ccx]
