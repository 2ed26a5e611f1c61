import? '.just/screenshots.just'
import? '.just/bench.just'
import? '.just/hosts.just'

# List the recipes
default:
    @just --list

# Build ./ct
build:
    go build -o ct ./cmd/ct

# Run the tests
test *flags:
    go test {{ flags }} ./...

# Check all code with go vet and golangci-lint
lint:
    go vet ./...
    golangci-lint run ./...
