package hosts

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"code-timeline/mcp/hosts/settings"
)

const (
	// pluginMark starts a plugin that ct wrote. A file without it is the user's.
	pluginMark = "// Written by ct init"
	// programLine starts the line that names the program, as a JSON string.
	programLine = "\nconst program = "
)

// pluginFor returns the host's plugin as it runs the given program.
func (h Host) pluginFor(program string) string {
	// A string always encodes.
	literal, _ := json.Marshal(program)
	return strings.Replace(h.hooks.plugin, programLine+`"ct"`, programLine+string(literal), 1)
}

func isPlugin(f *settings.File) bool { return strings.HasPrefix(f.Text, pluginMark) }

func (s Setup) planPlugin(h Host) (*Step, error) {
	f, err := settings.Read(h.HooksFile, 0o600)
	text := h.pluginFor(s.Binary.Path)
	switch {
	case err != nil || f.Text == text:
		return nil, err
	case f.Exists && !isPlugin(f):
		return nil, fmt.Errorf("%s was not written by ct", h.HooksFile)
	}
	run := func(context.Context) error { return f.Save(text) }
	return &Step{Host: h.Name, Action: "add the plugin to " + h.Title, File: h.HooksFile, run: run}, f.Writable()
}

func planPluginRemoval(p *Plan, h Host) {
	switch f, err := settings.Read(h.HooksFile, 0o600); {
	case err != nil:
		p.leftAlone(err)
	case isPlugin(f):
		run := func(context.Context) error { return f.Discard("") }
		p.add(&Step{Host: h.Name, Action: "remove the plugin from " + h.Title, File: h.HooksFile, run: run}, nil)
	}
}

func inspectPlugin(h Host, st *State) error {
	f, err := settings.Read(h.HooksFile, 0o600)
	if err != nil {
		return err
	}
	var program string
	_, rest, _ := strings.Cut(f.Text, programLine)
	if json.NewDecoder(strings.NewReader(rest)).Decode(&program) == nil && f.Text == h.pluginFor(program) {
		st.HookPrograms = append(st.HookPrograms, program)
	} else {
		st.MissingHooks = append(st.MissingHooks, "prompts and tools")
	}
	return nil
}
