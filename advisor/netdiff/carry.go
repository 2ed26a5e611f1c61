package netdiff

import (
	"maps"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
)

// change is a step from one version of a file to another that somebody has read.
type change struct{ before, after journal.Named }

func absent(path string) journal.Named { return journal.Named{Path: path, Version: &journal.Version{}} }

// onto makes the change in another version of the file. Where that has changed the
// same lines, the result has the new lines of both.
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
	carried := *file.Version
	switch {
	case before.Hash == after.Hash:
	case carried.Hash == before.Hash:
		carried = *after
	case !before.Opaque() && !after.Opaque() && !carried.Opaque():
		carried = *journal.Text(carried.Mode, rewoven(before.Lines, after.Lines, carried.Lines))
	}
	if !after.Exists() && (!carried.Exists() || !carried.Opaque() && len(carried.Lines) == 0) {
		return absent(file.Path)
	}
	if carried.Mode = file.Version.Mode; after.Exists() && before.Mode != after.Mode {
		carried.Mode = after.Mode
	}
	if after.Exists() && c.before.Path != c.after.Path {
		file.Path = c.after.Path
	}
	return journal.Named{Path: file.Path, Version: &carried}
}

func rewoven(before, after, base []string) []string {
	return weave.New(before).Become(after, &weave.Step{}).Rebase(base).Read(weave.All).Lines
}

// gives reports whether a file is the change made on a base. Among repeated lines, git may put an edit elsewhere than onto does.
// So it is enough that the file differs from the base by the change's own lines, and from the change's result by the base's.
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

// towards is onto with only those of the change's edits that a target has too. It never leads away from the target.
func (c change) towards(file, target journal.Named) journal.Named {
	carried := c.onto(file)
	switch {
	case same(carried, target):
		return target
	case same(carried, file) || !carried.Version.Exists() && !file.Version.Exists() || !target.Version.Exists():
		return file
	}
	nearer := *file.Version
	switch {
	case carried.Version.Hash == target.Version.Hash:
		nearer = *target.Version
	case !nearer.Opaque() && !carried.Version.Opaque() && !target.Version.Opaque():
		if lines := heldBy(nearer.Lines, carried.Version.Lines, target.Version.Lines); !slices.Equal(lines, nearer.Lines) {
			nearer = *journal.Text(target.Version.Mode, lines)
		}
	}
	if !nearer.Exists() {
		return file
	}
	if file.Version.Exists() && carried.Version.Mode != target.Version.Mode {
		nearer.Mode = file.Version.Mode
	} else {
		nearer.Mode = target.Version.Mode
	}
	if carried.Path == target.Path || !file.Version.Exists() {
		file.Path = target.Path
	}
	return journal.Named{Path: file.Path, Version: &nearer}
}

// heldBy returns before with those edits towards after that target has too.
// A blank line or a bracket can be anywhere by chance, so part of an edit counts only if it has words.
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
