package journal

import (
	"bytes"
	"context"
	"os"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Append adds the step that takes a file to what is on disk. It is the fast path for hooks, and handles the case that
// they meet at almost every edit: git has done nothing since the last look, and stores the file's bytes unchanged. That
// case needs no entries, no history and not git's index. In any other case Append writes nothing and reports false, and
// the caller must open the file with a Look. The caller holds the timeline's capture lock.
func (j *Journal) Append(ctx context.Context, path string, actor weave.Actor) bool {
	stat, name := j.Repo.Stat(path), store.JournalPage{Folder: j.folder(), Key: path}
	data, ok := j.plainText(path, stat)
	if !ok {
		return false
	}
	now, head, err := j.positionAndTree(ctx)
	if err != nil {
		return false
	}
	base, err := j.read(ctx, head, path)
	if err != nil || base.Opaque() {
		return false
	}
	asInHead := base.Exists() == stat.Exists() && (!base.Exists() || base.Hash == store.Hash(data) && executable(stat) == (base.Mode != repo.ModeFile))
	p := store.ReadJournal[page](j.timeline, name)
	switch {
	case p == nil && asInHead:
		p = &page{Path: path, Base: base.Key()}
	case p == nil || p.Path != path || p.Base != base.Key() || !p.Git.same(now) || !stat.Exists():
		return false
	case !p.Stat.Exists():
		ok = !base.Exists() && len(p.Files) == 0 && !executable(stat) && j.createOnPage(ctx, p, head, data, actor)
	default:
		ok = p.Stat.Mode == stat.Mode && j.extendPage(p, base, data, actor)
	}
	p.Git, p.Stat = now, stat
	return ok && store.WriteJournal(j.timeline, name, p) == nil
}

// plainText returns the bytes of a file, or nil if it does not exist. It reports false if git might store something
// other than those bytes.
func (j *Journal) plainText(path string, stat repo.Stat) ([]byte, bool) {
	if !stat.Exists() || !stat.Mode.IsRegular() {
		return nil, !stat.Exists()
	}
	data, err := os.ReadFile(j.Repo.Abs(path))
	// Git may convert line endings, and only its settings say whether it does.
	return data, err == nil && bytes.IndexByte(data, '\r') < 0
}

func executable(stat repo.Stat) bool { return stat.Mode&0o100 != 0 }

func (j *Journal) positionAndTree(ctx context.Context) (position, *repo.Tree, error) {
	head, err := j.Repo.Head(ctx)
	if err != nil {
		return position{}, nil, err
	}
	now, err := (&Look{Journal: j, Head: head}).position(ctx)
	return now, j.Repo.HeadTree(head), err
}

// createOnPage adds the step that creates a file to its empty page, and reports whether the case was simple enough.
func (j *Journal) createOnPage(ctx context.Context, p *page, head *repo.Tree, data []byte, actor weave.Actor) bool {
	top := j.versionAt(p.Path, repo.Blob{Mode: repo.ModeFile, Size: int64(len(data)), Data: data})
	if ordinary, err := j.Repo.Worktree(head).Ordinary(ctx, p.Path); err != nil || !ordinary || top.Opaque() {
		return false
	}
	p.add(nil, top, actor)
	return true
}

// extendPage adds the step to a page, and reports whether the case was simple enough.
func (j *Journal) extendPage(p *page, base *Version, data []byte, actor weave.Actor) bool {
	w, ok := weave.New(base.woven(p.Path)), len(p.Files) == 0
	if len(p.Files) == 1 {
		w, ok = p.Files[0].weave(base.woven(p.Path))
	}
	if !ok || !slices.Equal(w.Names(), []string{p.Path}) || w.Has(unattributed) {
		return false
	}
	last := j.unwoven(w.Read(weave.All).Lines)
	top := j.versionAt(p.Path, repo.Blob{Mode: last.Mode, Size: int64(len(data)), Data: data})
	// If the last version's size differs from the size that the file had on disk, git runs it through a filter.
	if !last.Exists() || last.Opaque() || top.Opaque() || last.Size != p.Stat.Size {
		return false
	}
	// A change of white space alone may belong to an earlier entry, and only the history can tell.
	if slices.ContainsFunc(diff.Edits(last.Lines, top.Lines), func(e diff.Edit) bool {
		return weave.Squeeze(last.Lines[e.OldStart:e.OldEnd]...) == weave.Squeeze(top.Lines[e.NewStart:e.NewEnd]...)
	}) {
		return false
	}
	p.add(w, top, actor)
	return true
}

// add replaces the page's weave with w and one more step, which leads to top.
func (p *page) add(w weave.Weave, top *Version, actor weave.Actor) {
	w = withoutCancelledEdits(w.Become(top.woven(p.Path), &weave.Step{Seq: files{w}.nextSeq() + 1, Actor: actor}))
	if p.Files = nil; w.Has(weave.All) {
		p.Files = []storedWeave{storeWeave(w)}
	}
}
