package journal

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// position is the state of git at a look. Comparing two positions shows whether git has done anything in between.
type position struct {
	Head string
	// Moves counts the lines of HEAD's reflog.
	Moves   int
	Stashes []string
	// Incoming is the merge, rebase or the like that is under way, and Index is the stat of git's index.
	Incoming repo.Incoming
	Index    repo.Stat
	Time     time.Time
}

func (l *Look) position(ctx context.Context) (p position, err error) {
	p = position{Head: l.Head.Commit, Index: l.Repo.IndexStat(), Time: time.Now()}
	if p.Moves, err = l.Repo.MoveCount(ctx); err != nil {
		return p, err
	}
	if p.Stashes, err = l.Repo.Stashes(ctx); err != nil {
		return p, err
	}
	p.Incoming, err = l.Repo.Incoming(ctx, p.Head)
	return p, err
}

// same reports whether git has done nothing between two looks.
func (p position) same(other position) bool {
	return p.Head == other.Head && p.Moves == other.Moves && p.Index == other.Index && p.Incoming == other.Incoming && slices.Equal(p.Stashes, other.Stashes)
}

// page is the stored journal of one path. It holds what the last look saw there, and the uncommitted steps of each file
// that first had this path.
type page struct {
	Path string
	Git  position
	// Stat is the stat of the file on disk, under the name that stored pages use. Base is the key of HEAD's version.
	Stat repo.Stat
	Base string
	// Seen holds the seenKey of each part that a look has already dealt with.
	Seen  []uint64
	Files []storedWeave
}

// storedWeave is a weave without the text of its base, which git has.
type storedWeave struct {
	Steps []weave.Step
	Lines []storedLine
}

// storedLine is either one line that a step added, or Count lines of the base. Added and Removed are positions in
// Steps, counted from 1, and 0 means none.
type storedLine struct {
	Text                  string
	Count, Added, Removed int
}

func (j *Journal) folder() string { return "worktree-" + store.Hash([]byte(j.Repo.Root))[:16] }

// seenKey hashes an owner, for page.Seen.
func seenKey(o weave.Owner) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(o.ID))
	return sum.Sum64() ^ uint64(o.Sum)<<16 ^ uint64(o.File)
}

func storeWeave(w weave.Weave) storedWeave {
	var stored storedWeave
	numbers := map[*weave.Step]int{nil: 0}
	for i, step := range w.Steps() {
		numbers[step], stored.Steps = i+1, append(stored.Steps, *step)
	}
	for _, l := range w {
		line, last := storedLine{Added: numbers[l.Added], Removed: numbers[l.Removed]}, len(stored.Lines)-1
		switch {
		case l.Added != nil:
			line.Text = l.Text
		case last >= 0 && stored.Lines[last].Count > 0 && stored.Lines[last].Removed == line.Removed:
			stored.Lines[last].Count++
			continue
		default:
			line.Count = 1
		}
		stored.Lines = append(stored.Lines, line)
	}
	return stored
}

// weave rebuilds the weave, given the text of its base. It reports false if that has a different number of lines from
// the base that the weave was stored with.
func (s storedWeave) weave(base []string) (weave.Weave, bool) {
	steps := []*weave.Step{nil}
	for i := range s.Steps {
		steps = append(steps, &s.Steps[i])
	}
	w, used := make(weave.Weave, 0, len(base)+len(s.Lines)), 0
	for _, l := range s.Lines {
		if used+l.Count > len(base) {
			return nil, false
		}
		if l.Count == 0 {
			w = append(w, weave.Line{Text: l.Text, Added: steps[l.Added], Removed: steps[l.Removed]})
		}
		for _, text := range base[used : used+l.Count] {
			w = append(w, weave.Line{Text: text, Removed: steps[l.Removed]})
		}
		used += l.Count
	}
	return w, used == 0 || used == len(base)
}

// lastLook is what the journal stored about a group the last time that it was saved. It is read from the pages of the
// group's paths.
type lastLook struct {
	// known is false if ct has not looked at the group, or has lost what it saw.
	known bool
	git   position
	stats map[string]repo.Stat
	seen  map[uint64]bool
	base  Tree
	files files
	// reassigned says that steps have changed owner since the pages were written.
	reassigned bool
}

// readLastLook reads a group's pages. now is the group's files in HEAD. Those are usually the base that the steps were
// stored with, which saves reading an older commit. Steps whose part no longer exists are left out.
func (l *Look) readLastLook(ctx context.Context, g *Group, now Tree) (lastLook, error) {
	last := lastLook{stats: map[string]repo.Stat{}, seen: make(map[uint64]bool, len(g.Parts)), base: Tree{}}
	var pages []*page
	for _, path := range g.Paths {
		if p := store.ReadJournal[page](l.timeline, store.JournalPage{Folder: l.folder(), Key: path}); p != nil && p.Path == path {
			if pages = append(pages, p); !last.known || p.Git.Moves > last.git.Moves || len(p.Files) > 0 && p.Git.Moves == last.git.Moves {
				last.known, last.git = true, p.Git
			}
		}
	}
	for _, p := range pages {
		base := now.At(p.Path)
		if base.Key() != p.Base {
			then, err := l.ifNotPruned(ctx, p.Git.Head, []string{p.Path})
			if base = then.At(p.Path); err != nil || base.Key() != p.Base {
				return lastLook{}, err
			}
		}
		last.base.set(p.Path, base)
		last.stats[p.Path] = p.Stat
		for _, key := range p.Seen {
			last.seen[key] = true
		}
		for _, stored := range p.Files {
			w, ok := stored.weave(base.woven(p.Path))
			// A rename whose entry was forgotten no longer ties its two names together.
			if !ok || slices.ContainsFunc(w.Names(), func(name string) bool { return !slices.Contains(g.Paths, name) }) {
				return lastLook{}, nil
			}
			last.files = append(last.files, w)
		}
	}
	for _, path := range last.base.paths() {
		if last.files.named(path, weave.None) < 0 {
			last.files = append(last.files, weave.New(last.base[path].woven(path)))
		}
	}
	if !l.reassign(g, &last) {
		return lastLook{}, nil
	}
	owners := map[weave.Owner]bool{{}: true}
	for _, p := range g.Parts {
		owners[p.Owner] = true
	}
	if disowned := func(step *weave.Step) bool { return !owners[step.Owner] }; last.files.has(disowned) {
		last.files = last.files.undo(disowned)
		for i, w := range last.files {
			last.files[i] = slices.DeleteFunc(w, func(l weave.Line) bool { return l.Added != nil && disowned(l.Added) })
		}
	}
	return last, nil
}

// Save writes the state into the journal. The caller holds the timeline's capture lock.
func (s *State) Save() error {
	return s.write(s.Paths, s.Parts, lastLook{git: s.git, stats: s.stats, base: s.base, files: s.files})
}

// write stores the pages of a group's paths. seen lists the parts that the look has dealt with.
func (j *Journal) write(paths []string, seen []*Part, look lastLook) error {
	pages := map[string]*page{}
	for _, path := range paths {
		pages[path] = &page{Path: path, Git: look.git, Stat: look.stats[path], Base: look.base.At(path).Key()}
	}
	for _, p := range seen {
		pages[p.Path].Seen = append(pages[p.Path].Seen, seenKey(p.Owner))
	}
	for _, w := range look.files {
		w = withoutCancelledEdits(w.Flatten((*weave.Step).Committed))
		if names := w.Names(); w.Has(weave.All) && len(names) > 0 {
			home := pages[cmp.Or(w.Name(weave.None), names[0])]
			home.Files = append(home.Files, storeWeave(w))
		}
	}
	for path, p := range pages {
		if err := store.WriteJournal(j.timeline, store.JournalPage{Folder: j.folder(), Key: path}, p); err != nil {
			return fmt.Errorf("write the journal of %s: %w", path, err)
		}
	}
	return nil
}

// Disown takes an entry's steps out of the journal, and leaves the other steps of its files as they were last seen.
func (l *Look) Disown(ctx context.Context, e *store.Summary) error {
	var paths []string
	for _, f := range e.Files {
		paths = append(paths, f.Path)
	}
	groups, err := l.Groups(ctx, paths, map[string]bool{})
	for _, g := range groups {
		g.Parts = slices.DeleteFunc(g.Parts, func(p *Part) bool { return p.ID == e.ID })
		base, err := l.readAll(ctx, l.Base, g.Paths)
		if err != nil {
			return err
		}
		last, err := l.readLastLook(ctx, g, base)
		if err != nil {
			return err
		}
		if last.known {
			seen := slices.DeleteFunc(g.Parts, func(p *Part) bool { return !last.seen[seenKey(p.Owner)] })
			if err := l.write(g.Paths, seen, last); err != nil {
				return err
			}
		}
	}
	return err
}

// stepLife is how long a page may hold lines that are no longer on disk before it is looked at again.
const stepLife = 14 * 24 * time.Hour

// Stale returns the paths whose pages hold steps and have not been written for longer than stepLife.
func (j *Journal) Stale() []string {
	var paths []string
	for _, p := range store.OldJournalPages[page](j.timeline, j.folder(), time.Now().Add(-stepLife)) {
		if len(p.Files) > 0 {
			paths = append(paths, p.Path)
		}
	}
	return paths
}
