package netdiff

import (
	"maps"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
)

// change is two versions of a file, whose diff somebody has read.
type change struct{ before, after journal.Named }

func absent(path string) journal.Named { return journal.Named{Path: path, Version: &journal.Version{}} }

// onto applies the change to another version of the file. Where that version has changed the same lines, the result has
// the new lines of both.
func (c change) onto(file journal.Named) journal.Named {
	before, after := c.before.Version, c.after.Version
	switch {
	case same(c.before, c.after):
		return file
	case same(file, c.before) || same(file, c.after):
		return c.after
	case !file.Version.Exists() && (after.Opaque() || !after.Exists()):
		if before.Hash == after.Hash {
			return file
		}
		return c.after
	case !file.Version.Exists():
		// Only the lines that the change added were read. The rest of the file is new to the reader.
		return journal.Named{Path: c.after.Path, Version: journal.Text(after.Mode, rewoven(before.Lines, after.Lines, nil))}
	}
	applied := *file.Version
	switch {
	case before.Hash == after.Hash:
	case applied.Hash == before.Hash:
		applied = *after
	case !before.Opaque() && !after.Opaque() && !applied.Opaque():
		applied = *journal.Text(applied.Mode, rewoven(before.Lines, after.Lines, applied.Lines))
	}
	if !after.Exists() && (!applied.Exists() || !applied.Opaque() && len(applied.Lines) == 0) {
		return absent(file.Path)
	}
	if applied.Mode = file.Version.Mode; after.Exists() && before.Mode != after.Mode {
		applied.Mode = after.Mode
	}
	if after.Exists() && c.before.Path != c.after.Path {
		file.Path = c.after.Path
	}
	return journal.Named{Path: file.Path, Version: &applied}
}

// rewoven applies the edits between before and after to base.
func rewoven(before, after, base []string) []string {
	return weave.New(before).Become(after, &weave.Step{}).Rebase(base).Read(weave.All).Lines
}

// gives reports whether file is the result of applying the change to base. Among repeated lines, git may put an edit in
// another place than onto does, so positions are ignored. It is enough that file differs from base by the lines that
// the change changed, and from the change's result by the lines that base changed.
func (c change) gives(base, file journal.Named) bool {
	return maps.Equal(changedLines(c.before, c.after), changedLines(base, file)) && maps.Equal(changedLines(c.before, base), changedLines(c.after, file))
}

// changedLines counts the lines that a diff removes and adds, by their sign and text.
func changedLines(from, to journal.Named) map[string]int {
	before, after, counts := from.Woven(), to.Woven(), map[string]int{}
	for _, e := range weave.Edits(before, after) {
		for _, line := range before[e.OldStart:e.OldEnd] {
			counts["-"+line]++
		}
		for _, line := range after[e.NewStart:e.NewEnd] {
			counts["+"+line]++
		}
	}
	return counts
}

// towards is like onto, but applies only those of the change's edits that target has too. The result is never further
// from target than file is.
func (c change) towards(file, target journal.Named) journal.Named {
	applied := c.onto(file)
	switch {
	case same(applied, target):
		return target
	case same(applied, file) || !applied.Version.Exists() && !file.Version.Exists() || !target.Version.Exists():
		return file
	}
	nearer := *file.Version
	switch {
	case applied.Version.Hash == target.Version.Hash:
		nearer = *target.Version
	case !nearer.Opaque() && !applied.Version.Opaque() && !target.Version.Opaque():
		if lines := heldBy(nearer.Lines, applied.Version.Lines, target.Version.Lines); !slices.Equal(lines, nearer.Lines) {
			nearer = *journal.Text(target.Version.Mode, lines)
		}
	}
	if !nearer.Exists() {
		return file
	}
	if file.Version.Exists() && applied.Version.Mode != target.Version.Mode {
		nearer.Mode = file.Version.Mode
	} else {
		nearer.Mode = target.Version.Mode
	}
	if applied.Path == target.Path || !file.Version.Exists() {
		file.Path = target.Path
	}
	return journal.Named{Path: file.Path, Version: &nearer}
}

// heldBy returns before with some of the edits that lead to after: those that target has too. Any file may have a blank
// line or a bracket by chance, so if target has only part of an edit, that part counts only if it has words.
func heldBy(before, after, target []string) []string {
	w := weave.New(before).Become(after, &weave.Step{})
	// Each edit becomes a step of its own.
	for start, end := range w.Runs(weave.All) {
		edit := &weave.Step{}
		for i := start; i < end; i++ {
			if w[i].Added != nil {
				w[i].Added = edit
			} else {
				w[i].Removed = edit
			}
		}
	}
	holding, shares := w.HeldBy(target, weave.Always), map[*weave.Step]weave.Share{}
	holding.Shares(shares)
	held, worded := holding.Weave(), map[*weave.Step]bool{}
	for _, l := range held {
		if weave.HasWords(l.Text) {
			worded[l.Added], worded[l.Removed] = true, true
		}
	}
	return held.Read(func(s *weave.Step) bool { return worded[s] || shares[s].Held == shares[s].Lines }).Lines
}
