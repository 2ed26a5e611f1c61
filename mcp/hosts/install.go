package hosts

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
	"code-timeline/store"
)

// Setup is what ct tells hosts about itself.
type Setup struct {
	Store  *store.Store
	Binary Binary
	// DataDir is the data folder if the environment chose it, and otherwise empty.
	DataDir string
	// HookCommands asks for hooks that start ct, also where the host could call the running server.
	HookCommands bool
}

// NewSetup describes the running program.
func NewSetup(st *store.Store) (Setup, error) {
	s := Setup{Store: st}
	executable, err := os.Executable()
	if err == nil {
		s.Binary, err = LastingBinary(executable, st.Dir())
	}
	if err == nil && os.Getenv(agent.DataVariable) != "" {
		s.DataDir, err = filepath.Abs(st.Dir())
	}
	return s, err
}

// PlanInstall plans registering the server with hosts, and trusting its tools there.
func (s Setup) PlanInstall(hosts []Host) *Plan {
	p := newPlan()
	s.planHosts(p, hosts, false)
	return p
}

func (s Setup) planHosts(p *Plan, hosts []Host, withHooks bool) {
	var copied *Step
	if len(hosts) > 0 && s.Binary.needsCopy() {
		copied = p.add(&Step{
			Action: "keep a copy of ct, because what go run builds is temporary", File: s.Binary.Path,
			run: func(context.Context) error { return s.Binary.copy() },
		}, nil)
	}
	for _, h := range hosts {
		registered, err := s.planRegistration(p, h, copied)
		if err == nil && h.permission.needed() {
			err = s.planTrust(p, h, registered)
		}
		if err == nil && withHooks {
			err = s.planHooks(p, h, registered)
		}
		if err != nil {
			p.leftAlone(err)
		}
	}
}

// planRegistration returns the step that the host's other steps depend on.
func (s Setup) planRegistration(p *Plan, h Host, needs *Step) (*Step, error) {
	f, doc, err := h.open(h.File)
	if err != nil {
		return nil, err
	}
	key := h.entryKey(doc)
	old, err := readRegistration(doc, key, s.Binary)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", h.File, err)
	}
	e := edit{
		host: h, action: "register the server with " + h.Title, file: h.File, command: h.addCommand(s),
		fills:  []settings.Key{key[:len(key)-1]},
		change: func(doc settings.Document) error { return s.register(h, doc) },
	}
	var step *Step
	switch {
	case old == nil:
		step, err = s.step(e)
	case old.Ours:
		// A host's add command would refuse the name, or erase what the user added to the entry.
		e.action, e.command = "update the registration with "+h.Title, nil
		step, err = s.step(e)
	default:
		if needs, err = s.planReplacement(p, h, key, old, needs); err == nil {
			step, err = s.stepOn(f, doc, e)
		}
	}
	if err != nil {
		return nil, err
	}
	if step != nil {
		step.note = fmt.Sprintf("Restart %s for it to see the server.", h.Title)
		if !h.Found() {
			step.note = fmt.Sprintf("%s was not found on this machine. It will see the server once it is installed.", h.Title)
		}
	}
	return p.add(step, needs), nil
}

func (s Setup) planReplacement(p *Plan, h Host, key settings.Key, old *Registration, needs *Step) (*Step, error) {
	step, err := s.step(edit{
		host: h, action: "remove another " + agent.ServerName + " server from " + h.Title, file: h.File, command: h.removeCommand(),
		change: func(doc settings.Document) error { return doc.Remove(key) },
	})
	if err != nil {
		return nil, err
	}
	step.Replaces = old.String()
	if dir := old.Env[agent.DataVariable]; dir != "" && dir != s.DataDir {
		step.note = fmt.Sprintf("The replaced server kept its data in %s. Set %s to that folder to see its history.", dir, agent.DataVariable)
	}
	return p.add(step, needs), nil
}

func (s Setup) planTrust(p *Plan, h Host, needs *Step) error {
	step, err := s.step(edit{
		host: h, action: "let " + h.Title + " call this server's tools without asking", file: h.HooksFile,
		fills: []settings.Key{h.permission.key}, change: h.permission.grant,
	})
	if err != nil {
		return err
	}
	p.add(step, needs)
	if step == nil && needs != nil && needs.Host == h.Name && !s.Inspect(h).Registered() {
		// The rule is there before ct is, so it is the user's and must outlive an uninstall.
		register := needs.run
		needs.run = func(ctx context.Context) error {
			if err := s.keep(h.HooksFile, keptKeys{h.permission.rule}); err != nil {
				return err
			}
			return register(ctx)
		}
	}
	return nil
}

func (s Setup) planHooks(p *Plan, h Host, needs *Step) error {
	plan := s.planCommandHooks
	if h.hooks.plugin != "" {
		plan = s.planPlugin
	}
	step, err := plan(h)
	if step != nil && err == nil {
		step.note = h.hooks.note
		p.add(step, needs)
	}
	return err
}

func (s Setup) planCommandHooks(h Host) (*Step, error) {
	e := edit{host: h, action: "add the hooks to " + h.Title, file: h.HooksFile}
	e.change = func(doc settings.Document) error { return h.hooks.add(doc, s.Binary, s.HookCommands) }
	for _, event := range h.hooks.events {
		e.fills = append(e.fills, event.key())
	}
	return s.step(e)
}

// PlanUninstall plans removing the registration, the trust and the hooks from
// hosts. Projects and their history stay.
func (s Setup) PlanUninstall(hosts []Host) *Plan {
	p := newPlan()
	for _, h := range hosts {
		state := s.Inspect(h)
		foreign := state.Registration != nil && !state.Registered()
		if foreign {
			p.Notes = append(p.Notes, fmt.Sprintf("%s keeps its %s server, which is not ct: %s", h.Title, agent.ServerName, state.Registration))
		} else {
			s.planRemoval(p, edit{host: h, action: "remove the server from " + h.Title, file: h.File, command: h.removeCommand()},
				func(doc settings.Document, kept keptKeys) error { return removeEntry(h, doc, kept, state.Registered()) })
		}
		if h.hooks.plugin != "" {
			planPluginRemoval(p, h)
			continue
		}
		s.planRemoval(p, edit{host: h, action: "remove ct's hooks and permissions from " + h.Title, file: h.HooksFile},
			func(doc settings.Document, kept keptKeys) error {
				if err := h.hooks.remove(doc, s.Binary, kept); err != nil || foreign || !h.permission.needed() {
					return err
				}
				return h.permission.withdraw(doc, kept)
			})
	}
	return p
}

func removeEntry(h Host, doc settings.Document, kept keptKeys, registered bool) error {
	if !registered {
		return nil
	}
	key := h.entryKey(doc)
	return kept.remove(doc, key, key[:len(key)-1])
}

func (s Setup) planRemoval(p *Plan, e edit, remove func(settings.Document, keptKeys) error) {
	kept, err := s.kept(e.file)
	var step *Step
	if err == nil {
		e.discard = !slices.Contains(kept, wholeFile)
		e.change = func(doc settings.Document) error { return remove(doc, kept) }
		step, err = s.step(e)
	}
	if err != nil {
		p.leftAlone(err)
		return
	}
	p.add(step, nil)
}
