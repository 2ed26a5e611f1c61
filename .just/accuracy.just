# Replay a repository's commits through ct and compare its answers with git's (just accuracy -help lists the flags)
[positional-arguments]
accuracy repo *flags:
    go run ./cmd/accuracy "$@"
