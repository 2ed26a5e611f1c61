package capture

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// Composition is HEAD with some live entries' deltas made and nothing else.
type Composition struct {
	// Files lists the paths that then differ from HEAD.
	Files []ComposedFile
	// Obstacles is empty if Files holds exactly those deltas.
	Obstacles []Obstacle
	// Omitted lists secret files that git does not track, which ct never adds.
	Omitted []string
}

// ComposedFile is one path of a Composition.
type ComposedFile struct {
	Path string
	// Mode is git's, and empty for a file that is deleted.
	Mode string
	// Data is the content as git stores it; for a submodule, "Subproject commit ID\n".
	Data []byte
	// FromDisk says that ct holds no copy, and that the file on disk is the recorded one.
	FromDisk bool
}

// Obstacle is lines that keep an entry from being committed on its own.
type Obstacle struct {
	Span
	Entry *store.Summary
	// Unselected says that the entry builds on another that was not selected, and so can follow it.
	Unselected bool
	Reason     string
}

var hindrances = map[ledger.Hindrance]string{
	ledger.RestsOnLayer:   "it rewrites an edit that no entry explains",
	ledger.RestsOnEntry:   "it rewrites lines of an earlier entry",
	ledger.RewrittenSince: "an unexplained edit has rewritten its lines",
	ledger.Conflicted:     "HEAD has changed the same lines",
}

// Compose returns HEAD with the given live entries made. For a series of
// commits, give each one's entries together with those of the ones before.
func (s *Survey) Compose(ctx context.Context, entries []*store.Summary) (*Composition, error) {
	selected := map[string]bool{}
	var paths []string
	for _, e := range entries {
		selected[e.ID] = true
		for _, f := range e.Files {
			paths = append(paths, f.Path)
		}
	}
	c := &Composition{}
	for _, g := range s.moment.Groups(paths, map[string]bool{}) {
		account, err := s.moment.Account(ctx, g, ledger.ForBaseline)
		if err != nil {
			return nil, err
		}
		files, obstacles := account.Extract(func(e *store.Summary) bool { return selected[e.ID] })
		for _, o := range obstacles {
			c.Obstacles = append(c.Obstacles, Obstacle{Span{o.Path, o.LineStart, o.LineEnd}, o.Entry, o.Hindrance == ledger.RestsOnEntry, hindrances[o.Hindrance]})
		}
		for _, f := range files {
			if err := c.add(account, f, selected); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func (c *Composition) add(a *ledger.Account, f ledger.Named, selected map[string]bool) error {
	v := f.Version
	submodule, err := a.Base.Submodule(f.Path)
	blocked := ""
	file := ComposedFile{Path: f.Path, Mode: v.Mode, Data: v.Bytes(), FromDisk: v.Opaque() && v.Data == nil}
	switch {
	case v.Content == store.ContentSecret && !a.InBase(f.Path).Exists():
		c.Omitted = append(c.Omitted, f.Path)
		return err
	case !a.Repo.Inside(f.Path):
		blocked = "its path leads outside the repository"
	case submodule != "":
		blocked = fmt.Sprintf("it is inside the submodule %s, where it must be committed first", submodule)
	case file.FromDisk && a.OnTop(f.Path).Hash != v.Hash:
		if slices.ContainsFunc(c.Obstacles, func(o Obstacle) bool { return o.Path == f.Path }) {
			return err
		}
		blocked = "ct holds no copy of it, and it has changed since it was recorded"
	}
	if blocked == "" {
		c.Files = append(c.Files, file)
		return err
	}
	i := slices.IndexFunc(a.Outcomes, func(o *ledger.Outcome) bool { return o.Entry != nil && selected[o.Entry.ID] })
	c.Obstacles = append(c.Obstacles, Obstacle{Span: Span{Path: f.Path}, Entry: a.Outcomes[i].Entry, Reason: blocked})
	return err
}
