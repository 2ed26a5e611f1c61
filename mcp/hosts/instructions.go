package hosts

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/assets/prompts"
	"code-timeline/capture"
	"code-timeline/mcp/hosts/settings"
)

const (
	agentsFile = "AGENTS.md"
	claudeFile = "CLAUDE.md"
	// importLine makes Claude Code read AGENTS.md as part of CLAUDE.md.
	importLine = "@" + agentsFile
)

// block is what one instructions file should hold between ct's markers. An empty body is no block.
type block struct{ name, body string }

// wantedBlocks has every host read the instructions exactly once. Claude Code
// reads CLAUDE.md; the others read AGENTS.md.
func wantedBlocks(root string, hosts []Host) []block {
	read := func(name string) (text, target string) {
		path := filepath.Join(root, name)
		target, _ = settings.Target(path)
		if f, err := settings.Read(path, 0); err == nil {
			text = f.Text
		}
		return text, target
	}
	agents, agentsTarget := read(agentsFile)
	claude, claudeTarget := read(claudeFile)
	imports := slices.Contains(strings.Fields(claude), importLine)
	forClaude := slices.ContainsFunc(hosts, func(h Host) bool { return h.Name == Claude })
	forOthers := !forClaude || len(hosts) > 1

	shared, own := block{agentsFile, prompts.Instructions}, block{claudeFile, prompts.Instructions}
	switch {
	case imports || agentsTarget == claudeTarget:
		return []block{shared}
	case !forClaude && !settings.HasBlock(claude):
		return []block{shared}
	case claude == "" && (agents != "" || forOthers):
		// A new CLAUDE.md with a text of its own could make Claude Code stop reading AGENTS.md.
		return []block{shared, {claudeFile, importLine}}
	case forOthers || settings.HasBlock(agents):
		return []block{shared, own}
	}
	return []block{own}
}

// PlanRemoveInstructions adds to p the removal of the block from a repository's files.
func (s Setup) PlanRemoveInstructions(p *Plan, ref, cwd string) error {
	w, err := s.workspace(ref, cwd)
	if err != nil {
		return err
	}
	for _, name := range []string{agentsFile, claudeFile} {
		step, err := s.blockStep(w.Repo.Root, block{name: name})
		if err != nil {
			p.leftAlone(err)
		}
		p.add(step, nil)
	}
	return nil
}

// blockStep is nil if the file already is as b wants it.
func (s Setup) blockStep(root string, b block) (*Step, error) {
	path := filepath.Join(root, b.name)
	f, text, err := b.applyTo(path)
	if err != nil || text == f.Text {
		return nil, err
	}
	inRepo, err := targetInside(root, path)
	if err = errors.Join(err, f.Writable()); err != nil {
		return nil, err
	}
	step := &Step{Action: "keep the instructions for agents in " + b.name, File: path}
	if b.body == "" {
		step.Action = "remove the instructions for agents from " + b.name
	}
	step.run = func(ctx context.Context) error {
		w, err := capture.Open(s.Store, "", root)
		if errors.Is(err, capture.ErrUnlinked) {
			return b.save(path)
		} else if err != nil {
			return err
		}
		return editUnreported(ctx, w, inRepo, func() error { return b.save(path) })
	}
	return step, nil
}

// editUnreported keeps what edit does to a file from being reported as
// unexplained, and leaves the user's own edits elsewhere in it to be.
func editUnreported(ctx context.Context, w *capture.Workspace, path string, edit func() error) error {
	before, err := w.Survey(ctx)
	if err != nil {
		return err
	}
	if err := edit(); err != nil {
		return err
	}
	after, err := w.Survey(ctx)
	if err != nil {
		return err
	}
	for _, u := range after.Unexplained {
		if u.Path != path || slices.ContainsFunc(before.Unexplained, func(old capture.Unexplained) bool { return old.Key() == u.Key() }) {
			continue
		}
		if _, err := w.Dismiss(ctx, u); err != nil {
			return err
		}
	}
	return nil
}

func (b block) applyTo(path string) (f *settings.File, text string, err error) {
	if f, err = settings.Read(path, 0o644); err != nil {
		return nil, "", err
	}
	if b.body == "" {
		text, err = settings.RemoveBlock(f.Text)
	} else {
		text, err = settings.SetBlock(f.Text, b.body)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return f, text, nil
}

func (b block) save(path string) error {
	f, text, err := b.applyTo(path)
	switch {
	case err != nil || text == f.Text:
		return err
	case text == "":
		return f.Discard(text)
	}
	return f.Save(text)
}

// targetInside gives the repository path of the file that path leads to. A
// cloned repository's link must not make ct write anywhere else.
func targetInside(root, path string) (string, error) {
	target, err := settings.Target(path)
	if err != nil {
		return "", err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return "", err
	}
	rel, err := filepath.Rel(root, target)
	rel = filepath.ToSlash(rel)
	if err != nil || !filepath.IsLocal(rel) || !exists(filepath.Dir(target)) || slices.Contains(strings.Split(strings.ToLower(rel), "/"), ".git") {
		return "", fmt.Errorf("%s is a link to %s, outside the repository's files", path, target)
	}
	return rel, nil
}
