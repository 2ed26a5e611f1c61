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

// namesIn gives the name that each file of base has in a later tree, which is its own unless it was renamed.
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

// changedSide returns the value that a side has changed, and ours if both have.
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

// overWholeConflicts joins the edits that resolve each conflict of a file into one. The lines that
// a resolution kept from either side are then its own, as they must be where no merge brings them, as in a squash.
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
