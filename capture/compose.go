package capture

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Series works out a series of commits on top of HEAD, each made of some uncommitted entries. It commits nothing.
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

// Composition is the content of one commit in a series.
type Composition struct {
	// Files is in order of path.
	Files []ComposedFile
	// Obstacles is empty if Files holds exactly those entries' edits.
	Obstacles []Obstacle
	// Omitted lists the entries' files that are left out of the commit.
	Omitted []Omission
}

// ComposedFile is one file as it is before a commit, and as it is in that commit.
type ComposedFile struct {
	Path          string
	Before, After *journal.Version

	// stagedID names the object that holds After, if that is the index's version and ct has no copy of it.
	stagedID string
	filter   string
}

// FromDisk reports whether the commit must read the file from disk, because ct holds no copy of it.
func (f ComposedFile) FromDisk() bool { return f.uncopied() && f.stagedID == "" }

func (f ComposedFile) uncopied() bool { return f.After.Opaque() && f.After.Data == nil }

// NewFile returns the file as a commit takes it.
func (f ComposedFile) NewFile() repo.NewFile {
	return repo.NewFile{Path: f.Path, Mode: f.After.Mode, Data: f.After.Bytes(), ID: f.stagedID, FromDisk: f.FromDisk(), Filter: f.filter}
}

// Obstacle is a place in a file that keeps an entry from being committed as asked.
type Obstacle struct {
	Span
	Entry *store.Summary
	// Unselected says that the entry builds on another that was not selected. It can be committed after that one.
	Unselected bool
	// Needs is the id of that entry, where it is known.
	Needs string
	// ByGit says that git add would not take the file as the entries leave it.
	ByGit  bool
	Reason string
}

var causes = map[journal.Cause]string{
	journal.RestsOnUnowned: "it rewrites an edit that no entry explains",
	journal.RestsOnEntry:   "it rewrites lines of an earlier entry",
	journal.RewrittenSince: "an unexplained edit has rewritten its lines",
}

// Add composes the next commit. Unless there is an obstacle, the series then goes on from it.
func (c *Series) Add(ctx context.Context, entries []*store.Summary) (*Composition, error) {
	adding, trees := map[string]bool{}, map[*journal.State]journal.Tree{}
	for _, e := range entries {
		adding[e.ID] = true
	}
	result, owners := &Composition{}, map[string]*store.Summary{}
	for _, e := range entries {
		for _, f := range e.Files {
			state := c.survey.states[f.Path]
			if state == nil || trees[state] != nil {
				continue
			}
			tree, obstacles := state.Compose(func(id string) bool { return adding[id] || c.made[id] })
			if err := state.TakeIndexModes(ctx, tree); err != nil {
				return nil, err
			}
			trees[state] = tree
			for _, o := range obstacles {
				result.Obstacles = append(result.Obstacles, Obstacle{
					Span: SpanOnDisk(state.DiskLines(o.Path), Span(o.Place)), Entry: c.survey.Index.Find(o.EntryID),
					Unselected: o.Cause == journal.RestsOnEntry, Needs: o.Needs, Reason: causes[o.Cause],
				})
			}
			for _, path := range state.Paths {
				file := ComposedFile{Path: path, Before: c.soFar(state).At(path), After: tree.At(path), filter: state.Filter(path)}
				owners[path] = e
				if err := c.addFile(ctx, result, state, file, e); err != nil {
					return nil, err
				}
			}
		}
	}
	slices.SortFunc(result.Files, func(a, b ComposedFile) int { return strings.Compare(a.Path, b.Path) })
	if err := c.askGit(ctx, result, owners); err != nil {
		return nil, err
	}
	if len(result.Obstacles) == 0 {
		maps.Copy(c.made, adding)
		maps.Copy(c.trees, trees)
		for _, o := range result.Omitted {
			c.omitted[o.Path] = true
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

func (c *Series) addFile(ctx context.Context, to *Composition, state *journal.State, f ComposedFile, e *store.Summary) error {
	if f.Before.Key() == f.After.Key() {
		return nil
	}
	if omission, out := c.survey.leftOut[f.Path]; out {
		if f.After.Exists() && !c.omitted[f.Path] {
			to.Omitted = append(to.Omitted, omission)
		}
		return nil
	}
	submodule, err := state.Base.Submodule(f.Path)
	if err == nil && f.uncopied() {
		f.stagedID, err = state.StagedID(ctx, f.Path, f.After)
	}
	blocked := ""
	switch {
	case !state.Repo.Inside(f.Path):
		blocked = "its path leads outside the repository"
	case submodule != "":
		blocked = fmt.Sprintf("it is inside the submodule %s, where it must be committed first", submodule)
	case f.FromDisk() && (state.OnTop(f.Path).Hash != f.After.Hash || state.Indirect(f.Path)):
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

// askGit adds an obstacle for each file that git add would not take. owners holds an entry for each path.
func (c *Series) askGit(ctx context.Context, to *Composition, owners map[string]*store.Summary) error {
	files := make([]repo.NewFile, len(to.Files))
	for i, f := range to.Files {
		files[i] = f.NewFile()
	}
	objections, err := c.survey.Look.Disk.Objections(ctx, files)
	for _, o := range objections {
		to.Obstacles = append(to.Obstacles, Obstacle{Span: Span{Path: o.Path}, Entry: owners[o.Path], ByGit: true, Reason: o.Reason})
	}
	return err
}

// Differences returns where a file on disk differs from the version that a commit holds, numbered as on disk.
func (s *Survey) Differences(f ComposedFile) (spans []Span) {
	onDisk := s.states[f.Path].OnTop(f.Path)
	if s.states[f.Path].Indirect(f.Path) {
		return []Span{{Path: f.Path}}
	}
	if f.After.Key() == onDisk.Key() {
		return nil
	}
	if f.After.Exists() && onDisk.Exists() {
		spans = spansOnDisk(s.states[f.Path], f.Path, diff.Edits(f.After.Lines, onDisk.Lines))
	}
	if len(spans) == 0 {
		return []Span{{Path: f.Path}}
	}
	return spans
}
