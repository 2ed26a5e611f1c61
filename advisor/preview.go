package advisor

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// fileChange is one path on each side of a planned commit.
type fileChange struct {
	path          string
	before, after repo.Blob
	// unread says that a side's content is not at hand.
	unread bool
}

func changeOf(ctx context.Context, head *repo.Tree, step fileStep) (fileChange, error) {
	blob := func(f capture.ComposedFile) repo.Blob {
		return repo.Blob{Mode: f.Mode, Size: int64(len(f.Data)), Data: f.Data}
	}
	inHead, err := head.Read(ctx, step.Path)
	c := fileChange{path: step.Path, before: inHead, after: blob(step.ComposedFile), unread: step.FromDisk || inHead.LargeID != ""}
	if step.previous != nil {
		c.before, c.unread = blob(*step.previous), c.unread || step.previous.FromDisk
	}
	if step.restored {
		c.after = inHead
	}
	return c, err
}

// formerNames maps each path that the entries renamed a file to, to the name it had before them all.
func formerNames(entries []*store.Summary) map[string]string {
	former := map[string]string{}
	for _, e := range entries {
		for _, f := range e.Files {
			if f.OldPath == "" {
				continue
			}
			source, movedBefore := former[f.OldPath]
			if delete(former, f.OldPath); !movedBefore {
				source = f.OldPath
			}
			former[f.Path] = source
		}
	}
	return former
}

// preview turns a commit's changes into a diff, in which the entries' renames show as such and their secret files by name only.
func preview(changes []fileChange, entries []*store.Summary) []store.File {
	secret := map[string]bool{}
	for _, e := range entries {
		for _, f := range e.Files {
			if f.Content == store.ContentSecret {
				secret[f.Path], secret[f.OldPath] = true, true
			}
		}
	}
	deleted := map[string]fileChange{}
	for _, c := range changes {
		if c.after.Mode == "" {
			deleted[c.path] = c
		}
	}
	former, moved := formerNames(entries), map[string]bool{}
	var files []store.File
	for _, c := range changes {
		f := store.File{Path: c.path, Kind: store.FileModified}
		switch source, renamed := deleted[former[c.path]]; {
		case c.after.Mode == "":
			f.Kind = store.FileDeleted
		case c.before.Mode == "" && renamed:
			f.Kind, f.OldPath, moved[source.path] = store.FileRenamed, source.path, true
			c.before, c.unread = source.before, c.unread || source.unread
		case c.before.Mode == "":
			f.Kind = store.FileAdded
		}
		c.describe(&f, secret[c.path])
		files = append(files, f)
	}
	return slices.DeleteFunc(files, func(f store.File) bool { return moved[f.Path] })
}

func (c fileChange) describe(f *store.File, secret bool) {
	f.OldMode, f.Mode, f.Size = c.before.Mode, c.after.Mode, c.after.Size
	switch {
	case secret:
		f.Content = store.ContentSecret
	case c.unread:
		f.Content = store.ContentLarge
	case c.before.Binary() || c.after.Binary():
		f.Content = store.ContentBinary
	default:
		before, after := diff.Lines(string(c.before.Data)), diff.Lines(string(c.after.Data))
		edits := diff.Edits(before, after)
		f.Content, f.Hunks = store.ContentText, diff.Hunks(before, after, edits)
		f.Added, f.Removed = diff.Count(f.Hunks)
		if len(edits) > 0 {
			f.LineStart, _ = edits[0].Span(len(after))
			_, f.LineEnd = edits[len(edits)-1].Span(len(after))
		}
	}
}
