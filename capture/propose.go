package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// maxSimilar bounds the rejected proposals and the reverts that a new entry is answered with.
const maxSimilar = 3

// Proposal is the result of Propose.
type Proposal struct {
	Entry *store.Entry
	// Repeated says that the same call had already made this entry.
	Repeated bool
	// Similar lists the rejected proposals and the reverts that resemble this one, newest first.
	Similar []*store.Summary
}

// Propose adds a proposal, after checking its code against the files as they are.
func (w *Workspace) Propose(ctx context.Context, req Request) (Proposal, error) {
	e, err := req.entry(store.StatusProposal)
	if err != nil {
		return Proposal{}, err
	}
	result := Proposal{Entry: e}
	err = w.exclusively(ctx, w.worktreeFor(req.Files), func(m *journal.Look) error {
		deltas, err := w.proposedDeltas(ctx, m, req.Files)
		if err != nil {
			return err
		}
		if err := w.attachNotes(m.Repo, &req, deltas); err != nil {
			return err
		}
		e.Files, e.Origin = captured{deltas: deltas}.files(), m.Origin()
		e.Origin.Call = proposalFingerprint(e)
		result.Similar = w.likeTurnedDown(m.Index, e)
		for _, s := range m.Index.Touching(e.Files[0].Path) {
			if s.Origin.Call == e.Origin.Call && s.Status != store.StatusRejected {
				result.Repeated = true
				result.Entry, err = w.Timeline.Get(s.ID)
				return err
			}
		}
		if e.Author, err = m.Repo.Identity(ctx); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return w.Timeline.Add(e)
	})
	return result, err
}

func (w *Workspace) proposedDeltas(ctx context.Context, m *journal.Look, files []FileRequest) ([]*delta, error) {
	paths := make([]string, len(files))
	for i, f := range files {
		var err error
		if paths[i], err = w.resolve(m.Repo, f.Path); err != nil {
			return nil, err
		}
	}
	ignored, err := m.Disk.Ignored(ctx, paths)
	if err != nil {
		return nil, err
	}
	var deltas []*delta
	splices := map[string][]splice{}
	for i, f := range files {
		if f.After == nil {
			return nil, fmt.Errorf("%s: after is missing; a proposal needs its code, and code that is already written is a change", paths[i])
		}
		d, err := readDraft(m.Repo, paths[i])
		if err != nil {
			return nil, err
		}
		s, err := d.fitRequest(f)
		if err != nil {
			return nil, err
		}
		if d.exists && d.with(s) == d.content {
			return nil, fmt.Errorf("%s: after is the same as what the file has, so nothing is proposed", d.path)
		}
		splices[d.path] = append(splices[d.path], s)
		if err := d.inOrder(splices[d.path]); err != nil {
			return nil, err
		}
		file := proposedFile(d, s, f, ignored[d.path])
		if file.Filter, err = m.Disk.Filter(ctx, d.path); err != nil {
			return nil, err
		}
		deltas = append(deltas, &delta{File: file})
	}
	return deltas, nil
}

func proposedFile(d draft, s splice, f FileRequest, ignored bool) store.File {
	file := store.File{
		Path: d.path, Kind: store.FileModified, Content: store.ContentProposed,
		Before: store.Text(text(f.Before)), After: store.Text(text(f.After)), Hunks: d.hunks(s), LineStart: d.lineAt(s.from),
	}
	if file.Before == "" {
		file.Before = store.Text(d.content[s.from:s.to])
	}
	if s.from == s.to && s.from > 0 && d.content[s.from-1] != '\n' {
		file.LineStart++
	}
	if !d.exists {
		file.Kind = store.FileAdded
	}
	file.LineEnd = max(file.LineStart, d.lineAt(max(s.from, s.to-1)))
	file.Added, file.Removed = diff.Count(file.Hunks)
	if ignored {
		// The context lines of a file that git ignores are not ct's to keep.
		file.Hunks = nil
	}
	return file
}

func proposalFingerprint(e *store.Entry) string {
	call := fmt.Appendf(nil, "%q %q\n", e.Title, e.Explanation)
	for _, f := range e.Files {
		call = fmt.Appendf(call, "%q %d %q %q\n", f.Path, f.LineStart, f.Before, f.After)
	}
	return store.Hash(call)[:16]
}

// titleWords returns the stems of a title's longer words.
func titleWords(title string) []string {
	const shortest, stem = 4, 4
	var words []string
	for _, word := range strings.FieldsFunc(strings.ToLower(title), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if letters := []rune(word); len(letters) >= shortest {
			words = append(words, string(letters[:stem]))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
