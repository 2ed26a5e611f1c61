import? '.just/screenshots.just'
import? '.just/bench.just'
import? '.just/accuracy.just'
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

# Open the example project in the reviewer
demo:
    go run ./cmd/ct demo

# Rewrite the generated references and the MCP tool snapshots
docs:
    go test ./cmd/cli ./mcp -run 'Reference|Snapshots' -update
    go test ./tui/keys -update

# Fuzz one target, for example: just fuzz ./mcp FuzzArguments
fuzz package target time="1m":
    go test {{ package }} -run '^$' -fuzz '^{{ target }}$' -fuzztime {{ time }}

# Build the release archives into dist/, for all six targets or those named
dist *targets:
    go run ./cmd/dist {{ targets }}

# Run everything that CI runs
ci:
    .ci/run
