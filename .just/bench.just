# Measure ct against its speed targets, beside lazygit (just bench -help lists the flags)
bench *flags:
    go run ./cmd/bench {{ flags }}

# Run the code viewer's own benchmarks
bench-viewer:
    go test -run '^$' -bench . -benchmem ./tui/code
