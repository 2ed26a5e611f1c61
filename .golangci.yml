version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    misspell:
      # Wire values of the Node tool.
      ignore-rules: [comando, comandos, archivos, consejos, historial, directorio, agente]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
