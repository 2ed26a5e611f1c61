package journal

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
)

// merged is what git makes of two versions of a group's files, with its markers around each conflict.
type merged struct {
	tree Tree
	// ours and theirs give, for each path of the result, the name that the file has on that side.
	ours, theirs map[string]string
}

// merge merges two versions of a group's files as git would, following renames.
func (l *Look) merge(ctx context.Context, base, ours, theirs Tree) (merged, error) {
	m := merged{Tree{}, map[string]string{}, map[string]string{}}
	inOurs, inTheirs := namesIn(ours, base), namesIn(theirs, base)
	add := func(path string, original *Version, ourName, theirName string) error {
		v, err := l.mergeFile(ctx, original, ours.At(ourName), theirs.At(theirName))
		if err == nil && v.Exists() {
			m.tree[path], m.ours[path], m.theirs[path] = v, ourName, theirName
		}
		return err
	}
	oldOurs, oldTheirs := map[string]bool{}, map[string]bool{}
	for _, path := range base.paths() {
		ourName, theirName := inOurs[path], inTheirs[path]
		oldOurs[ourName], oldTheirs[theirName] = true, true
		if err := add(changedSide(path, ourName, theirName), base[path], ourName, theirName); err != nil {
			return m, err
		}
	}
	for _, path := range slices.Concat(ours.paths(), theirs.paths()) {
		ourName, theirName := path, path
		if oldOurs[path] {
			ourName = ""
		}
		if oldTheirs[path] {
			theirName = ""
		}
		if m.tree[path] == nil {
			if err := add(path, &Version{}, ourName, theirName); err != nil {
				return m, err
			}
		}
	}
	return m, nil
}

// namesIn returns, for each path of base, the path that the same file has in a later tree. The two are equal unless the
// file was renamed.
func namesIn(later, base Tree) map[string]string {
	names := map[string]string{}
	for path := range base {
		names[path] = path
	}
	for to, from := range pairSimilar(base.without(later), later.without(base)) {
		names[from] = to
	}
	return names
}

// changedSide merges a name or a mode: it returns the value of the side that changed it, or ours if both did.
func changedSide(base, ours, theirs string) string {
	if ours == base {
		return theirs
	}
	return ours
}

func (l *Look) mergeFile(ctx context.Context, base, ours, theirs *Version) (*Version, error) {
	switch {
	case ours.Key() == base.Key() || !ours.Exists() && theirs.Key() != base.Key():
		return theirs, nil
	case theirs.Key() == base.Key() || theirs.Key() == ours.Key() || !theirs.Exists() || ours.Opaque() || theirs.Opaque() || base.Opaque():
		return ours, nil
	}
	text, err := l.Repo.MergeText(ctx, base.Bytes(), ours.Bytes(), theirs.Bytes())
	return Text(changedSide(base.Mode, ours.Mode, theirs.Mode), diff.Lines(string(text))), err
}

func isConflictMarker(line string) bool {
	return slices.Contains([]string{repo.ConflictStart, repo.ConflictMiddle, repo.ConflictEnd}, strings.TrimRight(line, "\r\n"))
}

// mergeCleanly returns what git makes of two versions of a file, or nil if it finds a conflict.
func (l *Look) mergeCleanly(ctx context.Context, base, ours, theirs *Version) (*Version, error) {
	if ours.Key() == base.Key() || ours.Key() == theirs.Key() {
		return theirs, nil
	}
	if slices.ContainsFunc([]*Version{base, ours, theirs}, func(v *Version) bool { return !v.Exists() || v.Opaque() }) {
		return nil, nil
	}
	merged, err := l.mergeFile(ctx, base, ours, theirs)
	if err != nil || slices.ContainsFunc(merged.Lines, isConflictMarker) {
		return nil, err
	}
	return merged, nil
}

// replay applies the change from before to after to a third version, onto. It returns nil if onto has changed the same
// place in another way.
func replay(before, after, onto *Version) *Version {
	switch {
	case onto.Key() == before.Key() || onto.Key() == after.Key() || !after.Exists():
		return after
	case !before.Exists() || !onto.Exists():
		return nil
	}
	merged := *onto
	switch {
	case before.Hash == after.Hash || onto.Hash == after.Hash:
	case before.Hash == onto.Hash:
		merged = *after
	case before.Opaque() || after.Opaque() || onto.Opaque():
		return nil
	default:
		lines, ok := replayLines(before.Lines, after.Lines, onto.Lines)
		if !ok {
			return nil
		}
		merged = *Text(onto.Mode, lines)
	}
	if merged.Mode = onto.Mode; before.Mode != after.Mode {
		merged.Mode = after.Mode
	}
	return &merged
}

func replayLines(before, after, onto []string) (merged []string, ok bool) {
	ours, theirs := diff.Edits(before, after), diff.Edits(before, onto)
	done := 0
	take := func(e diff.Edit, from []string) {
		merged, done = append(append(merged, before[done:e.OldStart]...), from[e.NewStart:e.NewEnd]...), e.OldEnd
	}
	for len(ours)+len(theirs) > 0 {
		switch {
		case len(theirs) == 0 || len(ours) > 0 && ours[0].OldEnd < theirs[0].OldStart:
			take(ours[0], after)
			ours = ours[1:]
		case len(ours) == 0 || theirs[0].OldEnd < ours[0].OldStart:
			take(theirs[0], onto)
			theirs = theirs[1:]
		default:
			a, b := ours[0], theirs[0]
			if a.OldStart != b.OldStart || a.OldEnd != b.OldEnd || !slices.Equal(after[a.NewStart:a.NewEnd], onto[b.NewStart:b.NewEnd]) {
				return nil, false
			}
			take(a, after)
			ours, theirs = ours[1:], theirs[1:]
		}
	}
	return append(merged, before[done:]...), true
}
