# Try ct with the real agent hosts from npm and a scripted model, offline in a temporary home (Linux); arguments go to cmd/hosts
hosts *arguments:
    #!/usr/bin/env bash
    set -euo pipefail
    tmp=$(mktemp -d)
    trap 'rm -rf "$tmp"' EXIT
    mkdir "$tmp/bin" "$tmp/home" "$tmp/repo"
    go build -o "$tmp/bin/ct" ./cmd/ct
    go build -o "$tmp/hosts" ./cmd/hosts
    npm install --silent --no-audit --no-fund --prefix "$tmp/npm" \
        @anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai
    ln -s "$(command -v git)" "$(node -p process.execPath)" "$tmp"/npm/node_modules/.bin/{claude,codex,gemini,opencode} "$tmp/bin"

    # No network, and none of the user's variables, programs or settings.
    unshare=(unshare -n)
    [ "$(id -u)" = 0 ] || unshare+=(--map-root-user)
    sealed() {
        timeout 120 "${unshare[@]}" env -i HOME="$tmp/home" PATH="$tmp/bin" CODE_TIMELINE_DATA="$tmp/data" NO_COLOR=1 "$@" </dev/null
    }
    # expect PATTERN COMMAND...: the command succeeds, and a line of its output matches.
    expect() {
        echo "\$ ${*:2}"
        sealed "${@:2}" 2>&1 | tee "$tmp/output"
        grep -Eq "$1" "$tmp/output" || { echo "FAILED: nothing matches $1" >&2; exit 1; }
    }

    cd "$tmp/repo"
    sealed git init -q
    for host in claude codex gemini opencode; do expect '[0-9]+\.[0-9]+' "$host" --version; done
    expect '^Ready' ct init --yes
    expect '^Nothing to change' ct init --yes
    expect "code-timeline: $tmp/bin/ct mcp" claude mcp list
    expect 'default_tools_approval_mode: approve' codex mcp get code-timeline
    expect "code-timeline +$tmp/bin/ct +mcp .*CODE_TIMELINE_DATA.* enabled" codex mcp list
    expect 'code-timeline.* Connected' GEMINI_CLI_TRUST_WORKSPACE=true gemini mcp list
    expect 'code-timeline.*connected' opencode mcp list
    expect 'Codex +handshake' ct doctor
    expect '^Removed' ct uninstall --yes
    expect 'No MCP servers' claude mcp list
    expect 'No MCP servers' codex mcp list
    echo "All four hosts listed the server."

    cd "$OLDPWD"
    "$tmp/hosts" -ct "$tmp/bin/ct" -modules "$tmp/npm/node_modules" {{ arguments }}
