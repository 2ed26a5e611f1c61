package capture

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Series is HEAD with some live entries made on it, one commit's worth at a time.
type Series struct {
	survey *Survey
	made   map[string]bool
	// trees holds the files as the commits so far leave them.
	trees   map[*journal.State]journal.Tree
	omitted map[string]bool
}

// Series starts a series of commits at HEAD.
func (s *Survey) Series() *Series {
	return &Series{survey: s, made: map[string]bool{}, trees: map[*journal.State]journal.Tree{}, omitted: map[string]bool{}}
}

// Composition is what some entries change, on top of those before them in a series.
type Composition struct {
	// Files is in order of path.
	Files []ComposedFile
	// Obstacles is empty if Files holds exactly those entries' edits.
	Obstacles []Obstacle
	// Omitted lists secret files that git does not track, which ct never adds.
	Omitted []string
}

// ComposedFile is one path before a commit and in it.
type ComposedFile struct {
	Path          string
	Before, After *journal.Version
}

// FromDisk says that ct holds no copy of the file, and that the one on disk is the recorded one.
func (f ComposedFile) FromDisk() bool { return f.After.Opaque() && f.After.Data == nil }

// Obstacle is lines that keep an entry from being committed on its own.
type Obstacle struct {
	Span
	Entry *store.Summary
	// Unselected says that the entry builds on another that was not selected, and so can follow it.
	Unselected bool
	Reason     string
}

var causes = map[journal.Cause]string{
	journal.RestsOnUnowned: "it rewrites an edit that no entry explains",
	journal.RestsOnEntry:   "it rewrites lines of an earlier entry",
	journal.RewrittenSince: "an unexplained edit has rewritten its lines",
}

// Add composes the next commit. Unless there is an obstacle, the series then goes on from it.
func (c *Series) Add(entries []*store.Summary) (*Composition, error) {
	adding, trees := map[string]bool{}, map[*journal.State]journal.Tree{}
	for _, e := range entries {
		adding[e.ID] = true
	}
	result := &Composition{}
	for _, e := range entries {
		for _, f := range e.Files {
			state := c.survey.states[f.Path]
			if state == nil || trees[state] != nil {
				continue
			}
			tree, obstacles := state.Compose(func(id string) bool { return adding[id] || c.made[id] })
			trees[state] = tree
			for _, o := range obstacles {
				result.Obstacles = append(result.Obstacles, Obstacle{Span(o.Place), c.survey.Index.Find(o.EntryID), o.Cause == journal.RestsOnEntry, causes[o.Cause]})
			}
			for _, path := range state.Paths {
				file := ComposedFile{path, c.soFar(state).At(path), tree.At(path)}
				if err := c.addFile(result, state, file, e); err != nil {
					return nil, err
				}
			}
		}
	}
	slices.SortFunc(result.Files, func(a, b ComposedFile) int { return strings.Compare(a.Path, b.Path) })
	if len(result.Obstacles) == 0 {
		maps.Copy(c.made, adding)
		maps.Copy(c.trees, trees)
		for _, path := range result.Omitted {
			c.omitted[path] = true
		}
	}
	return result, nil
}

func (c *Series) soFar(state *journal.State) journal.Tree {
	if tree := c.trees[state]; tree != nil {
		return tree
	}
	return state.InHead()
}

func (c *Series) addFile(to *Composition, state *journal.State, f ComposedFile, e *store.Summary) error {
	if f.Before.Key() == f.After.Key() {
		return nil
	}
	submodule, err := state.Base.Submodule(f.Path)
	blocked := ""
	switch {
	case f.After.Content == store.ContentSecret && !state.InBase(f.Path).Exists():
		if !c.omitted[f.Path] {
			to.Omitted = append(to.Omitted, f.Path)
		}
		return err
	case f.Before.Content == store.ContentSecret && !state.InBase(f.Path).Exists():
		return err
	case !state.Repo.Inside(f.Path):
		blocked = "its path leads outside the repository"
	case submodule != "":
		blocked = fmt.Sprintf("it is inside the submodule %s, where it must be committed first", submodule)
	case f.FromDisk() && state.OnTop(f.Path).Hash != f.After.Hash:
		if slices.ContainsFunc(to.Obstacles, func(o Obstacle) bool { return o.Path == f.Path }) {
			return err
		}
		blocked = "ct holds no copy of it, and it has changed since it was recorded"
	}
	if blocked == "" {
		to.Files = append(to.Files, f)
	} else {
		to.Obstacles = append(to.Obstacles, Obstacle{Span: Span{Path: f.Path}, Entry: e, Reason: blocked})
	}
	return err
}

// Differences returns where a file on disk differs from the version that a commit holds, numbered as on disk.
func (s *Survey) Differences(f ComposedFile) (spans []Span) {
	onDisk := s.states[f.Path].OnTop(f.Path)
	if f.After.Key() == onDisk.Key() {
		return nil
	}
	if f.After.Exists() && onDisk.Exists() {
		spans = spansOf(f.Path, diff.Edits(f.After.Lines, onDisk.Lines), len(onDisk.Lines))
	}
	if len(spans) == 0 {
		return []Span{{Path: f.Path}}
	}
	return spans
}
