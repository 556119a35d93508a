version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - errorlint
    - lll
    - misspell # With no locale, it takes British and American spellings alike.
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    lll:
      line-length: 140
    misspell:
      ignore-rules:
        - wille # an author
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: receiver-naming
        - name: unreachable-code
        - name: var-naming
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A grammar's tag cannot be broken, and a test's input is easier to read whole.
      - linters: [lll]
        source: 'parser:"'
      - linters: [lll]
        path: _test\.go
        source: '["<;]'

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
