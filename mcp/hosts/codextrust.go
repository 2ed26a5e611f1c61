package hosts

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"code-timeline/advisor/agent"
)

// codexDefaultTimeout is the timeout, in seconds, that Codex puts into the hash of a hook that has none.
const codexDefaultTimeout = 600

// codexGroup and codexHandler have their fields in alphabetical order, which is the order that Codex hashes them in.
type codexGroup struct {
	Event   string         `json:"event_name"`
	Hooks   []codexHandler `json:"hooks"`
	Matcher *string        `json:"matcher,omitempty"`
}

type codexHandler struct {
	Async   *bool  `json:"async,omitempty"`
	Command string `json:"command,omitempty"`
	// Input may have members of any name, which are encoded in alphabetical order too.
	Input         map[string]json.RawMessage `json:"input,omitempty"`
	Server        string                     `json:"server,omitempty"`
	StatusMessage string                     `json:"statusMessage,omitempty"`
	Timeout       int                        `json:"timeout"`
	Tool          string                     `json:"tool,omitempty"`
	Type          string                     `json:"type"`
}

// codexHookState is what the user decided about one hook.
type codexHookState struct {
	Enabled     *bool  `json:"enabled"`
	TrustedHash string `json:"trusted_hash"`
}

// codexTrust names the hooks of ct's that Codex skips. Codex keeps the user's
// trust under a hook's position, with a hash of its definition at that time.
func codexTrust(h Files, state State) []Obstacle {
	decided := setting[map[string]codexHookState](h.File, "hooks", "state")
	events := setting[map[string][]codexGroup](h.HooksFile, "hooks")
	resolved, _ := filepath.EvalSymlinks(h.Dir)
	var untrusted, disabled []string
	for _, event := range slices.Sorted(maps.Keys(events)) {
		for g, group := range events[event] {
			for i, handler := range group.Hooks {
				position := fmt.Sprintf(":%s:%d:%d", snakeCase(event), g, i)
				switch d := cmp.Or(decided[h.HooksFile+position], decided[filepath.Join(resolved, filepath.Base(h.HooksFile))+position]); {
				case handler.Server != agent.ServerName && !state.runsHook(handler.Command):
				case d.Enabled != nil && !*d.Enabled:
					disabled = append(disabled, event)
				case d.TrustedHash != codexHash(event, group.Matcher, handler):
					untrusted = append(untrusted, event)
				}
			}
		}
	}
	var found []Obstacle
	if len(untrusted) > 0 {
		found = append(found, Obstacle{"these hooks are not trusted, so Codex skips them: " + strings.Join(slices.Compact(untrusted), ", "), "start codex and trust them with /hooks"})
	}
	if len(disabled) > 0 {
		found = append(found, Obstacle{"these hooks are turned off: " + strings.Join(slices.Compact(disabled), ", "), "start codex and turn them on with /hooks"})
	}
	return found
}

func codexHash(event string, matcher *string, handler codexHandler) string {
	handler.Timeout = cmp.Or(handler.Timeout, codexDefaultTimeout)
	if handler.Command != "" {
		handler.Async = cmp.Or(handler.Async, new(false))
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(codexGroup{snakeCase(event), []codexHandler{handler}, matcher}) // Strings and numbers always encode.
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
