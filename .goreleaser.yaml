# tree-sitter needs cgo, so each target needs a C compiler. Run on macOS with
# zig on the PATH, this builds all four; on Linux, `--single-target` builds the host's.
version: 2
project_name: speca

builds:
  - main: ./cmd/speca
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X speca/internal/cli.version={{ .Version }}"]
    env:
      - CGO_ENABLED=1
      - >-
        {{- if ne .Os .Runtime.Goos }}CC=zig cc -target {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-musl{{- end }}

archives:
  - formats: [tar.gz]
    files: [README.md, LICENSE, CHANGELOG.md, docs/**/*, docs/*]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
