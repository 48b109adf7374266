version: "2"
run:
  timeout: 15m
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist:
        - jarvis/index/testkit
        - jarvis/agent/model/modeltest
        - jarvis/daemon/daemontest
  exclusions:
    rules:
      # Tests dot-import the three helper packages; staticcheck holds them to those.
      - path: _test\.go
        linters: [revive]
        text: dot-imports
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [jarvis]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
