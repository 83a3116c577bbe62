version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # The layers of docs/architecture.md: each may import only itself and those below.
    depguard:
      rules:
        base:
          files: ["**/internal/record/**", "**/internal/plain/**", "**/internal/ink/**", "!$test"]
          deny:
            - {pkg: "speca/internal/spec", desc: a higher layer}
            - {pkg: "speca/internal/target", desc: a higher layer}
            - {pkg: "speca/internal/code", desc: a higher layer}
            - {pkg: "speca/internal/store", desc: a higher layer}
            - {pkg: "speca/internal/task", desc: a higher layer}
            - {pkg: "speca/internal/tools", desc: a higher layer}
            - {pkg: "speca/internal/evidence", desc: a higher layer}
            - {pkg: "speca/internal/mcptools", desc: a higher layer}
            - {pkg: "speca/internal/phase", desc: a higher layer}
            - {pkg: "speca/internal/runtime", desc: a higher layer}
            - {pkg: "speca/internal/finding", desc: a higher layer}
            - {pkg: "speca/internal/upstream", desc: a higher layer}
            - {pkg: "speca/internal/brief", desc: a higher layer}
            - {pkg: "speca/internal/pipeline", desc: a higher layer}
            - {pkg: "speca/internal/report", desc: a higher layer}
            - {pkg: "speca/internal/trace", desc: a higher layer}
            - {pkg: "speca/internal/ask", desc: a higher layer}
            - {pkg: "speca/internal/selection", desc: a higher layer}
            - {pkg: "speca/internal/setup", desc: a higher layer}
            - {pkg: "speca/internal/demo", desc: a higher layer}
            - {pkg: "speca/internal/cli", desc: a higher layer}
            - {pkg: "speca/internal/tui", desc: a higher layer}
            - {pkg: "speca/internal/mcp$", desc: a higher layer}
            - {pkg: "speca/internal/bench", desc: a higher layer}
        sources:
          files: ["**/internal/spec/**", "**/internal/target/**", "**/internal/code/**", "**/internal/store/**", "!$test"]
          deny:
            - {pkg: "speca/internal/task", desc: a higher layer}
            - {pkg: "speca/internal/tools", desc: a higher layer}
            - {pkg: "speca/internal/evidence", desc: a higher layer}
            - {pkg: "speca/internal/mcptools", desc: a higher layer}
            - {pkg: "speca/internal/phase", desc: a higher layer}
            - {pkg: "speca/internal/runtime", desc: a higher layer}
            - {pkg: "speca/internal/finding", desc: a higher layer}
            - {pkg: "speca/internal/upstream", desc: a higher layer}
            - {pkg: "speca/internal/brief", desc: a higher layer}
            - {pkg: "speca/internal/pipeline", desc: a higher layer}
            - {pkg: "speca/internal/report", desc: a higher layer}
            - {pkg: "speca/internal/trace", desc: a higher layer}
            - {pkg: "speca/internal/ask", desc: a higher layer}
            - {pkg: "speca/internal/selection", desc: a higher layer}
            - {pkg: "speca/internal/setup", desc: a higher layer}
            - {pkg: "speca/internal/demo", desc: a higher layer}
            - {pkg: "speca/internal/cli", desc: a higher layer}
            - {pkg: "speca/internal/tui", desc: a higher layer}
            - {pkg: "speca/internal/mcp$", desc: a higher layer}
            - {pkg: "speca/internal/bench", desc: a higher layer}
        mechanism:
          files: ["**/internal/task/**", "**/internal/tools/**", "**/internal/evidence/**", "**/internal/mcptools/**", "!$test"]
          deny:
            - {pkg: "speca/internal/phase", desc: a higher layer}
            - {pkg: "speca/internal/runtime", desc: a higher layer}
            - {pkg: "speca/internal/finding", desc: a higher layer}
            - {pkg: "speca/internal/upstream", desc: a higher layer}
            - {pkg: "speca/internal/brief", desc: a higher layer}
            - {pkg: "speca/internal/pipeline", desc: a higher layer}
            - {pkg: "speca/internal/report", desc: a higher layer}
            - {pkg: "speca/internal/trace", desc: a higher layer}
            - {pkg: "speca/internal/ask", desc: a higher layer}
            - {pkg: "speca/internal/selection", desc: a higher layer}
            - {pkg: "speca/internal/setup", desc: a higher layer}
            - {pkg: "speca/internal/demo", desc: a higher layer}
            - {pkg: "speca/internal/cli", desc: a higher layer}
            - {pkg: "speca/internal/tui", desc: a higher layer}
            - {pkg: "speca/internal/mcp$", desc: a higher layer}
            - {pkg: "speca/internal/bench", desc: a higher layer}
        work:
          files: ["**/internal/phase/**", "**/internal/runtime/**", "**/internal/finding/**", "**/internal/upstream/**", "**/internal/brief/**", "!$test"]
          deny:
            - {pkg: "speca/internal/pipeline", desc: a higher layer}
            - {pkg: "speca/internal/report", desc: a higher layer}
            - {pkg: "speca/internal/trace", desc: a higher layer}
            - {pkg: "speca/internal/ask", desc: a higher layer}
            - {pkg: "speca/internal/selection", desc: a higher layer}
            - {pkg: "speca/internal/setup", desc: a higher layer}
            - {pkg: "speca/internal/demo", desc: a higher layer}
            - {pkg: "speca/internal/cli", desc: a higher layer}
            - {pkg: "speca/internal/tui", desc: a higher layer}
            - {pkg: "speca/internal/mcp$", desc: a higher layer}
            - {pkg: "speca/internal/bench", desc: a higher layer}
        services:
          files: ["**/internal/pipeline/**", "**/internal/report/**", "**/internal/trace/**", "**/internal/ask/**", "**/internal/selection/**", "**/internal/setup/**", "**/internal/demo/**", "!$test"]
          deny:
            - {pkg: "speca/internal/cli", desc: a higher layer}
            - {pkg: "speca/internal/tui", desc: a higher layer}
            - {pkg: "speca/internal/mcp$", desc: a higher layer}
            - {pkg: "speca/internal/bench", desc: a higher layer}
        faces:
          files: ["**/internal/cli/**", "**/internal/tui/**", "**/internal/mcp/**", "!$test"]
          deny:
            - {pkg: "speca/internal/bench", desc: a higher layer}
        phases:
          files: ["**/internal/phase/**", "!$test"]
          deny:
            - {pkg: "speca/internal/runtime", desc: phases stand alone}
            - {pkg: "speca/internal/phase/audit", desc: phases stand alone}
            - {pkg: "speca/internal/phase/derive", desc: phases stand alone}
            - {pkg: "speca/internal/phase/discover", desc: phases stand alone}
            - {pkg: "speca/internal/phase/extract", desc: phases stand alone}
            - {pkg: "speca/internal/phase/resolve$", desc: phases stand alone}
            - {pkg: "speca/internal/phase/review", desc: phases stand alone}
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - speca/
