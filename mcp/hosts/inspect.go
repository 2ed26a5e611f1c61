package hosts

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
	"code-timeline/store/process"
)

// State is what a host's files say about ct.
type State struct {
	// Registration is nil if the host has no server of ct's name.
	Registration *Registration
	// Complete says that installing again would change nothing, except perhaps the program's path.
	Complete bool
	// HookPrograms holds the program of each hook found, and MissingHooks the events without one.
	HookPrograms, MissingHooks []string
	// Err names the files that could not be read.
	Err error
}

// Registered reports whether the host runs some copy of ct.
func (st State) Registered() bool { return st.Registration != nil && st.Registration.Ours }

// runsHook reports whether a command line is one of the hooks that ct installed.
func (st State) runsHook(command string) bool {
	return slices.ContainsFunc(st.HookPrograms, func(program string) bool {
		return strings.HasPrefix(command, process.Quote(program)+" hook ")
	})
}

// Inspect reads the host's files. It runs nothing.
func (s Setup) Inspect(h Host) State {
	var st State
	st.Err = inspectFile(h, h.File, func(doc settings.Document) (err error) {
		st.Registration, err = readRegistration(doc, h.entryKey(doc), s.Binary)
		if st.Registered() {
			before, same := doc.Text(), s
			same.Binary.Path = st.Registration.Command[0]
			st.Complete = same.register(h, doc) == nil && doc.Text() == before
		}
		return err
	})
	if h.hooks.plugin != "" {
		st.Err = errors.Join(st.Err, inspectPlugin(h, &st))
		return st
	}
	if st.Err != nil && h.HooksFile == h.File {
		return st
	}
	st.Err = errors.Join(st.Err, inspectFile(h, h.HooksFile, func(doc settings.Document) error {
		if h.strictJSON && !doc.Standard() {
			return fmt.Errorf("%s takes no comments or trailing commas there, and ignores the file", h.Title)
		}
		if h.permission.needed() && !h.permission.granted(doc) {
			st.Complete = false
		}
		for _, event := range h.hooks.events {
			found, err := h.hooks.find(doc, event, s.Binary)
			if err != nil {
				return err
			}
			if len(found) == 0 {
				st.MissingHooks = append(st.MissingHooks, event.name)
			}
			for _, hook := range found {
				if hook.program != "" {
					st.HookPrograms = append(st.HookPrograms, hook.program)
				}
			}
		}
		return nil
	}))
	return st
}

func inspectFile(h Host, file string, inspect func(settings.Document) error) error {
	_, doc, err := h.open(file)
	if err != nil {
		return err
	}
	if err := inspect(doc); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// Override is another program's entry that a host prefers to ct's in one repository.
type Override struct {
	File         string
	Registration *Registration
}

// Overrides lists the entries of narrower scope that hide ct from the host in the repository at root.
func (s Setup) Overrides(h Host, root string) []Override {
	var overrides []Override
	look := func(file string, scope settings.Key) {
		if _, doc, err := h.open(file); err == nil {
			key := scope.With(h.server.list.With(agent.ServerName)...)
			if r, _ := readRegistration(doc, key, s.Binary); r != nil && !r.Ours {
				overrides = append(overrides, Override{file, r})
			}
		}
	}
	look(filepath.Join(root, h.server.projectFile), nil)
	if h.server.projectKey != nil {
		look(h.File, h.server.projectKey(root))
	}
	return overrides
}
