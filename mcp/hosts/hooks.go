package hosts

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/advisor/proc"
	"code-timeline/mcp/hosts/settings"
)

const (
	hookTimeoutSeconds = 30
	// allowRule lets Claude Code call this server's tools, and no other's, without asking.
	allowRule = "mcp__" + agent.ServerName + "__*"
)

func allowKey() settings.Key { return settings.Key{"permissions", "allow"} }

// hookEvent pairs a host's event with the ct hook subcommand that answers it.
type hookEvent struct{ name, subcommand string }

func hookEvents() []hookEvent { return []hookEvent{{"SessionStart", "start"}, {"Stop", "stop"}} }

func (e hookEvent) key() settings.Key { return settings.Key{"hooks", e.name} }

// command is the shell line for the hook. Forward slashes suit every shell that hosts use on Windows.
func (e hookEvent) command(binary Binary) string {
	return proc.Quote(filepath.ToSlash(binary.Path)) + " hook " + e.subcommand
}

type hookGroup struct {
	Hooks []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string  `json:"type"`
	Command string  `json:"command"`
	Timeout float64 `json:"timeout"`
}

// installedHook is one of ct's handlers in a host's file.
type installedHook struct {
	group, handler settings.Key
	program        string
	// alone says that the group has no other handler.
	alone bool
}

// find lists ct's handlers for the event. A line of the user's own that merely
// ends in one, such as "make lint && ct hook stop", is not among them.
func (e hookEvent) find(doc settings.Document, binary Binary) ([]installedHook, error) {
	var groups []hookGroup
	if _, err := doc.Get(e.key(), &groups); err != nil {
		return nil, err
	}
	var found []installedHook
	for g, group := range groups {
		for i, handler := range group.Hooks {
			word, ok := strings.CutSuffix(handler.Command, " hook "+e.subcommand)
			if program, single := unquote(word); ok && single && binary.isCT(program) {
				key := e.key().With(strconv.Itoa(g))
				found = append(found, installedHook{key, key.With("hooks", strconv.Itoa(i)), program, len(group.Hooks) == 1})
			}
		}
	}
	return found, nil
}

// unquote reads a shell word, and reports whether it was just one.
func unquote(word string) (text string, single bool) {
	var out strings.Builder
	var quote rune
	escaped := false
	for _, r := range word {
		switch {
		case escaped:
			out.WriteRune(r)
			escaped = false
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			out.WriteRune(r)
		case r == '\'' || r == '"':
			quote = r
		case r == '\\':
			escaped = true
		case strings.ContainsRune(" \t\n;&|", r):
			return "", false
		default:
			out.WriteRune(r)
		}
	}
	return out.String(), quote == 0
}

func (s Setup) addHooks(doc settings.Document) error {
	for _, event := range hookEvents() {
		found, err := event.find(doc, s.Binary)
		switch {
		case err != nil:
		case len(found) == 0:
			err = doc.Append(event.key(), hookGroup{[]hookHandler{{"command", event.command(s.Binary), hookTimeoutSeconds}}})
		default:
			err = doc.Set(found[0].handler.With("command"), event.command(s.Binary))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Setup) removeHooks(doc settings.Document, kept keptKeys) error {
	for _, event := range hookEvents() {
		found, err := event.find(doc, s.Binary)
		if err != nil {
			return err
		}
		for _, hook := range slices.Backward(found) {
			key := hook.handler
			if hook.alone {
				key = hook.group
			}
			if err := kept.remove(doc, key, event.key()); err != nil {
				return err
			}
		}
	}
	return nil
}

func allowTools(doc settings.Document) error {
	return appendMissing(doc, allowKey(), allowRule)
}

func disallowTools(doc settings.Document, kept keptKeys) error {
	i, err := indexIn(doc, allowKey(), allowRule)
	if i < 0 || err != nil || slices.Contains(kept, allowRule) {
		return err
	}
	return kept.remove(doc, allowKey().With(strconv.Itoa(i)), allowKey())
}
