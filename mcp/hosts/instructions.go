package hosts

import (
	"cmp"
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
	// importLine makes a host read AGENTS.md as part of its own file.
	importLine = "@" + agentsFile
)

// instructionsLayout says which file of a repository a host reads. It is zero for one that reads AGENTS.md.
type instructionsLayout struct {
	ownFile string
	// namesKey is the setting that names other files in place of ownFile, if the host has one.
	namesKey settings.Key
}

func (l instructionsLayout) usualFile() string { return cmp.Or(l.ownFile, agentsFile) }

// block is what one instructions file should hold between ct's markers. An empty body is no block.
type block struct{ name, body string }

// instructionsFile is a file of the repository that a host reads. Its target is where its links lead.
type instructionsFile struct{ text, target string }

func readInstructions(root, name string) instructionsFile {
	var file instructionsFile
	path := filepath.Join(root, name)
	file.target, _ = settings.Target(path)
	if f, err := settings.Read(path, 0); err == nil {
		file.text = f.Text
	}
	return file
}

// leadsTo reports whether a host that reads f also gets the file called name, through a link or an import.
func (f instructionsFile) leadsTo(root, name string) bool {
	words := strings.Fields(f.text)
	return f.target == readInstructions(root, name).target || slices.Contains(words, "@"+name) || slices.Contains(words, "@./"+name)
}

// wantedBlocks chooses the files that get a block, so that each host reads the instructions exactly once.
func wantedBlocks(root string, hosts []Host) []block {
	configurable := func(h Host) bool { return h.instructions.namesKey != nil }
	var blocks []block
	if others := slices.DeleteFunc(slices.Clone(hosts), configurable); len(others) > 0 || len(hosts) == 0 {
		blocks = blocksInFixedFiles(root, others)
	}
	for _, h := range hosts {
		if !configurable(h) {
			continue
		}
		names := h.instructionFiles(root)
		reads := func(wanted string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return readInstructions(root, name).leadsTo(root, wanted) })
		}
		switch {
		case slices.ContainsFunc(blocks, func(b block) bool { return reads(b.name) }):
		case reads(agentsFile):
			blocks = append(blocks, block{agentsFile, prompts.Instructions})
		default:
			blocks = append(blocks, block{names[0], prompts.Instructions})
		}
	}
	return blocks
}

// instructionFiles lists the files that the host reads at the root of a repository. The repository's setting wins over the user's.
func (h Host) instructionFiles(root string) []string {
	if h.instructions.namesKey == nil {
		return []string{h.instructions.usualFile()}
	}
	for _, file := range []string{filepath.Join(root, h.server.projectFile), h.File} {
		var names words
		if _, doc, err := h.open(file); err == nil {
			_, _ = doc.Get(h.instructions.namesKey, &names) // A value of another shape names no file.
		}
		// A cloned repository's setting must not make ct write into anything but a document.
		names = slices.DeleteFunc(names, func(name string) bool { return filepath.Base(name) != name || filepath.Ext(name) != ".md" })
		if len(names) > 0 {
			return names
		}
	}
	return []string{h.instructions.usualFile()}
}

// blocksInFixedFiles chooses the blocks for the hosts whose file name cannot be configured. They read
// AGENTS.md, or a file of their own that can import it. A block that is already in such a file is kept
// up to date, even if its host is not among hosts.
func blocksInFixedFiles(root string, hosts []Host) []block {
	agents := readInstructions(root, agentsFile)
	shared := len(hosts) == 0 || slices.ContainsFunc(hosts, func(h Host) bool { return h.instructions.ownFile == "" })
	var own []block
	for _, h := range descriptors() {
		name := h.instructions.ownFile
		if name == "" || h.instructions.namesKey != nil {
			continue
		}
		file, chosen := readInstructions(root, name), slices.ContainsFunc(hosts, func(other Host) bool { return other.Name == h.Name })
		switch {
		case file.leadsTo(root, agentsFile):
			shared = true
		case !chosen && !settings.HasBlock(file.text):
		case file.text == "" && (agents.text != "" || shared):
			// A new file with a text of its own could make the host stop reading AGENTS.md.
			shared, own = true, append(own, block{name, importLine})
		default:
			own = append(own, block{name, prompts.Instructions})
		}
	}
	if shared || settings.HasBlock(agents.text) {
		return append([]block{{agentsFile, prompts.Instructions}}, own...)
	}
	return own
}

// PlanRemoveInstructions adds to p the removal of the block from a repository's files.
func (s Setup) PlanRemoveInstructions(p *Plan, ref, cwd string) error {
	w, err := s.workspace(ref, cwd)
	if err != nil {
		return err
	}
	all, err := All()
	if err != nil {
		return err
	}
	var names []string
	for _, h := range all {
		names = append(append(names, h.instructionFiles(w.Repo.Root)...), h.instructions.usualFile())
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		step, err := s.blockStep(w.Repo.Root, block{name: name})
		if err != nil {
			p.leftAlone(err)
		}
		p.add(step, nil)
	}
	return nil
}

// blockStep returns the step that writes or removes a block, or nil if the file needs no change.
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

// editUnreported runs edit and dismisses what it changed in the file, so that this is not reported as
// unexplained. The user's own edits elsewhere in the file are still reported.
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
