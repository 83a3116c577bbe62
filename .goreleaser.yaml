# tree-sitter needs cgo. zig compiles the static Linux builds on any machine;
# the macOS builds need Apple's SDK, and are made only on a Mac.
version: 2
project_name: speca

builds:
  - id: linux
    main: ./cmd/speca
    goos: [linux]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: &ldflags ["-s -w -X speca/internal/cli.version={{ .Version }}"]
    env:
      - CGO_ENABLED=1
      - CC=zig cc -target {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-musl
  - id: macos
    skip: '{{ ne .Runtime.Goos "darwin" }}'
    main: ./cmd/speca
    goos: [darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: *ldflags
    env: [CGO_ENABLED=1]

archives:
  - formats: [tar.gz]
    files: [README.md, LICENSE, CHANGELOG.md, docs]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
