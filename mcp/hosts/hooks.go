package hosts

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// idleCommand replaces a removed hook that others of its group follow, so that those keep their
// positions and stay trusted.
const idleCommand = "exit 0"

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command,omitempty"`
	// Server, Tool and Input describe a call to a running server, in place of a command.
	Server  string          `json:"server,omitempty"`
	Tool    string          `json:"tool,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	Timeout float64         `json:"timeout"`
	// Async keeps a Claude Code that does not know AsyncRewake from waiting for the hook.
	Async       bool `json:"async,omitempty"`
	AsyncRewake bool `json:"asyncRewake,omitempty"`
}

func (h hookHandler) callsServer() bool {
	return h.Server == agent.ServerName && h.Tool == agent.HookTool
}

// installedHook is one of ct's handlers in a host's file.
type installedHook struct {
	group, handler settings.Key
	// program is empty for a call to the server.
	program string
	// alone says that the group has no other handler, and last that none follows it there.
	alone, last bool
}

// groups reads an event's list. In a flat layout each handler counts as a group.
func (l hookLayout) groups(doc settings.Document, e hookEvent) ([]hookGroup, error) {
	var groups []hookGroup
	if !l.flat {
		_, err := doc.Get(e.key(), &groups)
		return groups, err
	}
	var handlers []hookHandler
	_, err := doc.Get(e.key(), &handlers)
	for _, handler := range handlers {
		groups = append(groups, hookGroup{Hooks: []hookHandler{handler}})
	}
	return groups, err
}

// find lists ct's handlers for an event. A line of the user's own that merely
// ends in one, such as "make lint && ct hook stop", is not among them.
func (l hookLayout) find(doc settings.Document, e hookEvent, binary Binary) ([]installedHook, error) {
	groups, err := l.groups(doc, e)
	var found []installedHook
	for g, group := range groups {
		for i, handler := range group.Hooks {
			word, ok := strings.CutSuffix(handler.Command, e.arguments())
			if !ok {
				// The user may have added it by hand, without naming the host.
				word, ok = strings.CutSuffix(handler.Command, " hook "+e.subcommand)
			}
			if program, single := unquote(word); ok && single && binary.isCT(program) || e.serverInput != nil && handler.callsServer() {
				key := e.key().With(strconv.Itoa(g))
				hook := installedHook{key, key, program, len(group.Hooks) == 1, i == len(group.Hooks)-1}
				if !l.flat {
					hook.handler = key.With("hooks", strconv.Itoa(i))
				}
				found = append(found, hook)
			}
		}
	}
	return found, err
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

// add puts each missing hook after the user's own, so that none of those moves. A hook that is installed
// as a command stays a command. With onlyCommands, the hooks that call the server become commands too.
func (l hookLayout) add(doc settings.Document, binary Binary, onlyCommands bool) error {
	if stated, _ := doc.Get(versionKey(), new(json.RawMessage)); l.version != 0 && !stated {
		if err := doc.Set(versionKey(), l.version); err != nil {
			return err
		}
	}
	for _, e := range l.events {
		found, err := l.find(doc, e, binary)
		switch handler := l.handler(e, binary, onlyCommands); {
		case err != nil:
		case len(found) == 0:
			err = l.addOne(doc, e, handler)
		case found[0].program != "":
			err = doc.Set(found[0].handler.With("command"), e.command(binary))
		case onlyCommands:
			err = doc.Set(found[0].handler, handler)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l hookLayout) handler(e hookEvent, binary Binary, onlyCommands bool) hookHandler {
	timeout := cmp.Or(e.timeout, l.timeout)
	if e.serverInput == nil || onlyCommands {
		return hookHandler{Type: "command", Command: e.command(binary), Timeout: timeout, Async: e.wakes, AsyncRewake: e.wakes}
	}
	input, _ := json.Marshal(e.serverInput) // Strings always encode.
	return hookHandler{Type: "mcp_tool", Server: agent.ServerName, Tool: agent.HookTool, Input: input, Timeout: timeout}
}

func versionKey() settings.Key { return settings.Key{"version"} }

func (l hookLayout) addOne(doc settings.Document, e hookEvent, handler hookHandler) error {
	if l.flat {
		return doc.Append(e.key(), handler)
	}
	groups, err := l.groups(doc, e)
	if err != nil {
		return err
	}
	// A group that an earlier uninstall left empty is used again.
	if at := slices.IndexFunc(groups, func(g hookGroup) bool { return len(g.Hooks) == 0 && g.Matcher == e.matcher }); at >= 0 && l.positional {
		return doc.Append(e.key().With(strconv.Itoa(at), "hooks"), handler)
	}
	return doc.Append(e.key(), hookGroup{e.matcher, []hookHandler{handler}})
}

func (l hookLayout) remove(doc settings.Document, binary Binary, kept keptKeys) error {
	removed := false
	for _, e := range l.events {
		found, err := l.find(doc, e, binary)
		if err != nil {
			return err
		}
		for _, hook := range slices.Backward(found) {
			if err := l.removeOne(doc, e, hook, kept); err != nil {
				return err
			}
			removed = true
		}
	}
	var members map[string]json.RawMessage
	if _, err := doc.Get(nil, &members); err == nil && removed && l.version != 0 && len(members) == 1 {
		return doc.Remove(versionKey())
	}
	return nil
}

// removeOne removes a hook. If the host trusts hooks by their position and others follow this one, it
// leaves an empty group or idleCommand in its place.
func (l hookLayout) removeOne(doc settings.Document, e hookEvent, hook installedHook, kept keptKeys) error {
	groups, err := l.groups(doc, e)
	followed := hook.group[len(hook.group)-1] != strconv.Itoa(len(groups)-1)
	switch {
	case err != nil:
		return err
	case l.positional && !hook.last && hook.program == "":
		return doc.Set(hook.handler, hookHandler{Type: "command", Command: idleCommand, Timeout: l.timeout})
	case l.positional && !hook.last:
		return doc.Set(hook.handler.With("command"), idleCommand)
	case l.positional && followed || !hook.alone:
		return doc.Remove(hook.handler)
	}
	return kept.remove(doc, hook.group, e.key())
}
