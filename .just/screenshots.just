# Remake the screenshots in docs/screenshots from the demo (needs Chrome or Chromium)
screenshots *flags:
    go run ./cmd/screenshots {{ flags }}
