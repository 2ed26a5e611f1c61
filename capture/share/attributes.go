package share

import (
	"context"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// attributesState names the stored flag which says that this clone has had the attributes file, or needs none.
const attributesState = "attributes"

// AttributesFile returns the attributes file that makes GitHub collapse the shared history in diffs, ready to be
// committed.
func AttributesFile() repo.NewFile {
	return repo.NewFile{Path: exchange.AttributesFile, Mode: "100644", Data: []byte(exchange.Attributes)}
}

// NeedsAttributes reports whether the shared history lacks its attributes file, and git would accept one.
func (h History) NeedsAttributes(ctx context.Context) (bool, error) {
	return h.publisher.needsAttributes(ctx, h.repo)
}

// needsAttributes is false if the repository's own attributes already say whether the records are generated files.
func (p *publisher) needsAttributes(ctx context.Context, tree *repo.Repo) (bool, error) {
	if p.folder(tree.Root).HasAttributes() {
		return false, nil
	}
	if absent, err := notInHead(ctx, tree, []string{exchange.AttributesFile}); err != nil || len(absent) == 0 {
		return false, err
	}
	head, err := tree.Head(ctx)
	if err != nil {
		return false, err
	}
	disk := tree.Worktree(tree.HeadTree(head))
	if said, err := disk.Generated(ctx, []string{exchange.SharedHistoryDir + "/records/00/entry.tag.json"}); err != nil || len(said) > 0 {
		return false, err
	}
	objections, err := disk.Objections(ctx, []repo.NewFile{AttributesFile()})
	return err == nil && len(objections) == 0, err
}

// addAttributes writes the attributes file, unless another branch has it. git refuses a merge that would put a file
// over an untracked one, even if the two are equal.
func (p *publisher) addAttributes(ctx context.Context, tree *repo.Repo) error {
	if needed, err := p.needsAttributes(ctx, tree); err != nil || !needed {
		return err
	}
	// This fails before the first commit, and there is then no other branch either.
	if coming, _ := tree.ChangedOnOtherBranch(ctx, exchange.AttributesFile); coming {
		return nil
	}
	return p.folder(tree.Root).WriteAttributes()
}

// addAttributesOnce adds the file to a shared history that began without it. It is called when a change is recorded, so
// that the file is soon committed along with that change.
func (p *publisher) addAttributesOnce(ctx context.Context, tree *repo.Repo) error {
	timeline := p.store.Timeline(p.projectID)
	if done, err := store.ReadState[bool](timeline, attributesState); err == nil && done {
		return nil
	}
	if err := p.addAttributes(ctx, tree); err != nil {
		return err
	}
	return store.UpdateState(timeline, attributesState, func(done *bool) { *done = true })
}
