package journal

import (
	"bytes"
	"context"
	"os"
	"reflect"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Append adds the step that takes a file to what is on disk, in the simple case that hooks meet at
// almost every edit: git has done nothing since the last look, and it stores the file as it is. That needs
// no entries, no history and no git process. It reports false, having written nothing, if the file needs a whole look.
// The caller holds the timeline's capture lock.
func (j *Journal) Append(ctx context.Context, path string, actor weave.Actor) bool {
	stamp, name := j.Repo.Stamp(path), store.JournalPage{Folder: j.folder(), Key: path}
	p := store.ReadJournal[page](j.timeline, name)
	if !stamp.Exists() && p == nil {
		// A file that is about to be created has no step yet.
		_, base, err := j.positionAndBase(ctx, path)
		return err == nil && !base.Exists()
	}
	if !stamp.Mode.IsRegular() {
		return false
	}
	data, err := os.ReadFile(j.Repo.Abs(path))
	// Git may convert line endings, and only its settings say whether it does.
	if err != nil || bytes.IndexByte(data, '\r') >= 0 {
		return false
	}
	now, base, err := j.positionAndBase(ctx, path)
	if err != nil || base.Opaque() {
		return false
	}
	switch {
	case p == nil && base.Exists() && base.Hash == store.Hash(data) && executable(stamp) == (base.Mode != repo.ModeFile):
		p = &page{Path: path, Git: now, Base: base.Key()}
	case p == nil || p.Path != path || p.Base != base.Key() || p.Stamp.Mode != stamp.Mode || !reflect.DeepEqual(p.Git, now):
		return false
	case !j.extendPage(p, base, data, actor):
		return false
	}
	p.Stamp = stamp
	return store.WriteJournal(j.timeline, name, p) == nil
}

func executable(stamp repo.Stamp) bool { return stamp.Mode&0o100 != 0 }

func (j *Journal) positionAndBase(ctx context.Context, path string) (position, *Version, error) {
	head, err := j.Repo.Head(ctx)
	if err != nil {
		return position{}, nil, err
	}
	now, err := (&Look{Journal: j, Head: head}).position(ctx)
	if err != nil {
		return now, nil, err
	}
	if len(now.Stashes) == 0 {
		// A stored page gives an empty list back as nil.
		now.Stashes = nil
	}
	base, err := j.read(ctx, j.Repo.HeadTree(head), path)
	return now, base, err
}

// extendPage adds the step to a page, and reports whether the case was simple enough.
func (j *Journal) extendPage(p *page, base *Version, data []byte, actor weave.Actor) bool {
	w, ok := weave.New(base.woven(p.Path)), len(p.Files) == 0
	if len(p.Files) == 1 {
		w, ok = p.Files[0].weave(base.woven(p.Path))
	}
	if !ok || !slices.Equal(w.Names(), []string{p.Path}) || w.Has(takeable) {
		return false
	}
	last := j.unwoven(w.Read(weave.All).Lines)
	top := j.versionAt(p.Path, repo.Blob{Mode: last.Mode, Size: int64(len(data)), Data: data})
	// If the last version was not the size of its file, a filter stands between the two.
	if !last.Exists() || last.Opaque() || top.Opaque() || last.Size != p.Stamp.Size {
		return false
	}
	// Whether white space stays with an earlier entry depends on the history.
	if slices.ContainsFunc(diff.Edits(last.Lines, top.Lines), func(e diff.Edit) bool {
		return weave.Squeeze(last.Lines[e.OldStart:e.OldEnd]...) == weave.Squeeze(top.Lines[e.NewStart:e.NewEnd]...)
	}) {
		return false
	}
	w = withoutReverted(w.Become(top.woven(p.Path), &weave.Step{Seq: files{w}.nextSeq() + 1, Actor: actor}))
	if p.Files = nil; w.Has(weave.All) {
		p.Files = []storedWeave{storeWeave(w)}
	}
	return true
}
