package regroup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// textsOf returns a function that gives the whole text before and after a piece. If there is no snapshot, as for a
// teammate's entry, the function starts from the versions in git and on disk, and applies the entries' hunks to get
// from one version to the next.
func textsOf(ctx context.Context, w *capture.Workspace, l *journal.Look) textSource {
	known := versions{}
	return func(p piece) (before, after []string, err error) {
		f := p.File()
		if before, after, ok := w.Sides(f); ok {
			return before, after, nil
		}
		if !known.derive(f) {
			findVersions(ctx, w, l, p, known)
		}
		if !known.derive(f) {
			return nil, nil, fmt.Errorf("this clone does not have %s as %s left it, so no exact patch can be made here; do this in the clone that recorded it",
				f.Path, store.ShortID(p.Entry.ID))
		}
		return known[f.BeforeHash], known[f.AfterHash], nil
	}
}

// versions holds texts by their hashes.
type versions map[string][]string

func (v versions) add(lines []string) { v[store.Hash([]byte(strings.Join(lines, "")))] = lines }

// has reports whether a text is known. The empty hash stands for a missing file, which is always known.
func (v versions) has(hash string) bool {
	_, ok := v[hash]
	return ok || hash == ""
}

// derive works out one side of a delta from the other, and reports whether both are known.
func (v versions) derive(f *store.File) bool {
	switch before, after := v.has(f.BeforeHash), v.has(f.AfterHash); {
	case before && !after:
		v.add(applyHunks(v[f.BeforeHash], f.Hunks, false))
	case after && !before:
		v.add(applyHunks(v[f.AfterHash], f.Hunks, true))
	}
	return v.has(f.BeforeHash) && v.has(f.AfterHash)
}

// applyHunks makes the hunks, or takes them back, at the very lines that they name. It returns nil if they do not fit.
func applyHunks(lines []string, hunks []store.Hunk, backwards bool) (result []string) {
	done := 0
	for _, h := range hunks {
		from, to, _ := diff.Split(h)
		start := h.OldStart - 1
		if backwards {
			from, to, start = to, from, h.NewStart-1
		}
		if start < done || start > len(lines)-len(from) || !slices.Equal(from, lines[start:start+len(from)]) {
			return nil
		}
		result, done = slices.Concat(result, lines[done:start], to), start+len(from)
	}
	return append(result, lines[done:]...)
}

// findVersions adds to known the versions of a piece's file that git and the disk have, and all that the hunks of
// entries on the same base lead to from those.
func findVersions(ctx context.Context, w *capture.Workspace, l *journal.Look, p piece, known versions) {
	var files []*store.File
	commits := []string{p.Entry.Origin.Base, l.Head.Commit, p.Entry.Commit}
	paths := slices.Compact([]string{p.File().SourcePath(), p.File().Path})
	for i := 0; i < len(paths); i++ {
		for _, s := range l.Index.Touching(paths[i]) {
			if s.Origin.Base != p.Entry.Origin.Base {
				continue
			}
			// The code that squashes and splits have replaced leads to versions too.
			for id := range strings.FieldsSeq(cmp.Or(s.Related, s.ID)) {
				parts, _ := w.Timeline.Parts(id) // An entry that cannot be read leads to none.
				for _, f := range parts.AllFiles() {
					if f.Content == store.ContentText && (f.Path == paths[i] || f.OldPath == paths[i]) {
						files = append(files, &f)
						paths = append(paths, slices.DeleteFunc([]string{f.Path, f.SourcePath()}, func(name string) bool { return slices.Contains(paths, name) })...)
					}
				}
			}
		}
	}
	for _, path := range paths {
		for _, commit := range commits {
			if lines, ok := w.CommittedLines(ctx, commit, path); ok {
				known.add(lines)
			}
		}
		if v, err := l.OnDisk(ctx, path); err == nil {
			known.add(v.Lines)
		}
	}
	for waiting := 0; waiting != len(files); {
		waiting, files = len(files), slices.DeleteFunc(files, known.derive)
	}
}
