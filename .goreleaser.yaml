# `task dist` runs this. It sets the variables, and first writes bin/work/share.
version: 2
project_name: ccx
dist: bin/work/goreleaser

# A snapshot needs no tag and no remote.
snapshot:
  version_template: "{{ .Env.VERSION }}"

# One build to a target, since skip takes a template and targets does not.
builds:
  - &build
    id: linux_amd64
    targets: [linux_amd64]
    skip: '{{ not (contains .Env.TARGETS "linux_amd64") }}'
    main: ./cmd/ccx
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    tags: ["{{ .Env.TAGS }}"]
    ldflags: ["{{ .Env.LDFLAGS }}"]
    mod_timestamp: "{{ .Env.SOURCE_DATE_EPOCH }}"
  - {<<: *build, id: linux_arm64, targets: [linux_arm64], skip: '{{ not (contains .Env.TARGETS "linux_arm64") }}'}
  - {<<: *build, id: darwin_amd64, targets: [darwin_amd64], skip: '{{ not (contains .Env.TARGETS "darwin_amd64") }}'}
  - {<<: *build, id: darwin_arm64, targets: [darwin_arm64], skip: '{{ not (contains .Env.TARGETS "darwin_arm64") }}'}
  - {<<: *build, id: windows_amd64, targets: [windows_amd64], skip: '{{ not (contains .Env.TARGETS "windows_amd64") }}'}
  - {<<: *build, id: windows_arm64, targets: [windows_arm64], skip: '{{ not (contains .Env.TARGETS "windows_arm64") }}'}

# Every owner, mode and time is stated, so that none comes from the machine that builds.
archives:
  - name_template: ccx_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    builds_info: {owner: root, group: root, mode: 0755}
    files:
      - {src: README.md, info: &file {owner: root, group: root, mode: 0644, mtime: &time "{{ .Env.DATE }}"}}
      - {src: docs/*.md, info: *file}
      - {src: bin/work/share/completions/*, dst: completions, strip_parent: true, info: *file}
      - {src: bin/work/share/ccx.1, dst: man, strip_parent: true, info: *file}
      - {src: bin/work/share/ccx.schema.json, strip_parent: true, info: *file}

nfpms:
  - formats: [deb]
    file_name_template: ccx_{{ .Version }}_{{ .Arch }}
    maintainer: ccx maintainers <maintainers@ccx.invalid>
    description: |-
      keep coding agents out of a repository's main checkout
      ccx installs hooks that send each session to a git worktree of its own,
      and proves that they are live. Each user turns it on with "ccx install".
    section: vcs
    priority: optional
    dependencies: ["git (>= 1:2.31)"]
    mtime: *time
    contents:
      - {src: bin/work/share/completions/ccx.bash, dst: /usr/share/bash-completion/completions/ccx, file_info: *file}
      - {src: bin/work/share/completions/_ccx, dst: /usr/share/zsh/vendor-completions/_ccx, file_info: *file}
      - {src: bin/work/share/completions/ccx.fish, dst: /usr/share/fish/vendor_completions.d/ccx.fish, file_info: *file}
      - {src: bin/work/share/completions/ccx.ps1, dst: /usr/share/ccx/ccx.ps1, file_info: *file}
      - {src: bin/work/share/ccx.schema.json, dst: /usr/share/ccx/ccx.schema.json, file_info: *file}
      - {src: bin/work/share/ccx.1.gz, dst: /usr/share/man/man1/ccx.1.gz, file_info: *file}
      - {src: README.md, dst: /usr/share/doc/ccx/README.md, file_info: *file}
      - {src: docs/*.md, dst: /usr/share/doc/ccx/docs/, file_info: *file}

checksum:
  name_template: ccx_{{ .Version }}_checksums.txt
