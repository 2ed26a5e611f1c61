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

// overWholeConflicts joins all the edits that resolve one conflict into a single edit. The lines that the resolution
// kept from either side then count as lines that it added. That is needed where no merge commit brings those lines in,
// as after a squash.
func overWholeConflicts(conflicted []string, edits []diff.Edit) []diff.Edit {
	var joined []diff.Edit
	inside := false
	for _, e := range edits {
		if last := len(joined) - 1; inside {
			joined[last].OldEnd, joined[last].NewEnd = e.OldEnd, e.NewEnd
		} else {
			joined = append(joined, e)
		}
		for _, line := range conflicted[e.OldStart:e.OldEnd] {
			marker := strings.TrimRight(line, "\r\n")
			inside = marker == repo.ConflictStart || inside && marker != repo.ConflictEnd
		}
	}
	return joined
}
