// Package agent runs Claude Code or Codex without a terminal, to write an
// accepted proposal or to explain lines of code.
//
// Prompts are built from entries alone, with the entry's text fenced as data.
// No run bypasses the agent's permissions, and cancelling one ends every
// process it started. What an agent says is untrusted: callers make it inert
// before showing it, and only files on disk prove that code was written.
package agent

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"code-timeline/store"
)

const (
	// ServerName is the name under which hosts know ct's MCP server.
	ServerName = "code-timeline"
	// HookTool is the tool of that server which a host's hooks call.
	HookTool = "hook"
	// DataVariable is the environment variable that tells that server where the store is.
	DataVariable = "CODE_TIMELINE_DATA"
	// applyVariable holds the proposal's id in the environment of an engine that a Job started, and so of its hooks.
	applyVariable = "CODE_TIMELINE_APPLYING"
)

// Applying reports whether this process runs under a Job. The engine then has only the
// tools to write one proposal, so a hook must not ask it to record or to answer anything else.
func Applying() bool { return os.Getenv(applyVariable) != "" }

// Engine is an agent that ct can run.
type Engine string

// The engines.
const (
	Claude Engine = "claude"
	Codex  Engine = "codex"
)

// ParseEngine reads an engine's name, in any case.
func ParseEngine(name string) (Engine, error) {
	engine := Engine(strings.ToLower(strings.TrimSpace(name)))
	if engine != Claude && engine != Codex {
		return "", fmt.Errorf("unknown agent %q; choose claude or codex", name)
	}
	return engine, nil
}

// DefaultEngine is the engine that applies proposals: CODE_TIMELINE_AGENT, else Claude.
func DefaultEngine() (Engine, error) {
	engine, err := engineFromEnv("CODE_TIMELINE_AGENT")
	return cmp.Or(engine, Claude), err
}

// engineFromEnv returns the engine that an environment variable names, or "" if the variable is not set.
func engineFromEnv(variable string) (Engine, error) {
	name := os.Getenv(variable)
	if name == "" {
		return "", nil
	}
	engine, err := ParseEngine(name)
	if err != nil {
		return "", fmt.Errorf("%s: %w", variable, err)
	}
	return engine, nil
}

// Title is the engine's name for people.
func (e Engine) Title() string {
	if e == Codex {
		return "Codex"
	}
	return "Claude Code"
}

// Program is the executable to run, as a path or a name on PATH.
func (e Engine) Program() string { return cmp.Or(os.Getenv(e.programVariable()), string(e)) }

func (e Engine) programVariable() string { return "CODE_TIMELINE_" + strings.ToUpper(string(e)) }

// Models lists the models to offer for an engine, the default first. An empty
// name leaves the choice to the engine. Any other name is passed through.
func Models(e Engine) []string {
	if e == Codex {
		return []string{""}
	}
	return []string{"sonnet", "opus", "fable", "haiku"}
}

// FormatUsage says what a run cost, such as "7909 tokens in, 200 out, $0.0400".
// It is empty if the engine reported nothing.
func FormatUsage(u store.Usage) string {
	var parts []string
	if u.Input > 0 || u.Output > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens in, %d out", u.Input, u.Output))
	} else if u.Total > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens", u.Total))
	}
	if u.USD > 0 {
		parts = append(parts, fmt.Sprintf("$%.4f", u.USD))
	}
	return strings.Join(parts, ", ")
}
