package hosts

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// Registration is what a host has under the server's name.
type Registration struct {
	// Command is the program and its arguments, and is empty for a remote server.
	Command []string
	Env     map[string]string
	// Ours is false for another program under the same name, such as the Node tool.
	Ours     bool
	Disabled bool
}

func (r *Registration) String() string {
	if len(r.Command) == 0 {
		return "a remote server"
	}
	return strings.Join(r.Command, " ")
}

// words is a command given as one string or, by OpenCode, as a list.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*w = words{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(w))
}

// readRegistration gives the entry at key, or nil.
func readRegistration(doc settings.Document, key settings.Key, binary Binary) (*Registration, error) {
	var entry struct {
		Command          words
		Args             []string
		Env, Environment map[string]any
		Enabled          *bool
		Disabled         bool
	}
	if found, err := doc.Get(key, &entry); !found || err != nil {
		return nil, err
	}
	r := &Registration{
		Command:  append(entry.Command, entry.Args...),
		Env:      map[string]string{},
		Disabled: entry.Disabled || entry.Enabled != nil && !*entry.Enabled,
	}
	for _, env := range []map[string]any{entry.Env, entry.Environment} {
		for name, value := range env {
			r.Env[name] = fmt.Sprint(value)
		}
	}
	r.Ours = len(r.Command) > 1 && r.Command[1] == "mcp" && binary.isCT(r.Command[0])
	return r, nil
}

// register makes the host's entry run the binary. What the user added to an
// entry of ct's, such as --tools core or a stricter approval mode, stays.
func (s Setup) register(h Host, doc settings.Document) error {
	key := h.entryKey(doc)
	old, err := readRegistration(doc, key, s.Binary)
	if err != nil {
		return err
	}
	args := []string{"mcp"}
	if old != nil && old.Ours {
		args = old.Command[1:]
	} else if old != nil {
		return fmt.Errorf("%s still runs %s", key, old)
	}
	if err := h.server.write(doc, key, s.Binary.Path, args); err != nil || !h.IsEditor || s.DataDir == "" {
		return err
	}
	return doc.Set(key.With("env", agent.DataVariable), s.DataDir)
}

// writeEntry writes the fields that most hosts' entries have.
func writeEntry(doc settings.Document, key settings.Key, program string, args []string) error {
	if err := doc.Set(key.With("command"), program); err != nil {
		return err
	}
	return doc.Set(key.With("args"), args)
}

// writeStdioEntry writes the usual fields, and also "type": "stdio" for the hosts that want it.
func writeStdioEntry(doc settings.Document, key settings.Key, program string, args []string) error {
	if err := doc.Set(key.With("type"), "stdio"); err != nil {
		return err
	}
	return writeEntry(doc, key, program, args)
}

func setDefault[T any](doc settings.Document, key settings.Key, value T) error {
	if found, err := doc.Get(key, new(T)); found || err != nil {
		return err
	}
	return doc.Set(key, value)
}

// indexIn finds word in the list at key, whatever else that holds, or gives -1.
func indexIn(doc settings.Document, key settings.Key, word string) (int, error) {
	var list []any
	_, err := doc.Get(key, &list)
	return slices.IndexFunc(list, func(item any) bool { text, _ := item.(string); return text == word }), err
}

func appendMissing(doc settings.Document, key settings.Key, word string) error {
	if i, err := indexIn(doc, key, word); i >= 0 || err != nil {
		return err
	}
	return doc.Append(key, word)
}
