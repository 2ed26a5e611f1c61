package share

import (
	"context"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// attributesState remembers that this clone has had the attributes file, or has found that it needs none.
const attributesState = "attributes"

// AttributesFile is the file that makes GitHub fold the shared history, as a commit holds it.
func AttributesFile() repo.NewFile {
	return repo.NewFile{Path: exchange.AttributesFile, Mode: "100644", Data: []byte(exchange.Attributes)}
}

// NeedsAttributes reports whether the shared history lacks the file that folds it, and git would take one.
func (h History) NeedsAttributes(ctx context.Context) (bool, error) {
	return h.publisher.needsAttributes(ctx, h.repo)
}

// needsAttributes is false where the repository's own attributes say whether to fold the records.
func (s *publisher) needsAttributes(ctx context.Context, tree *repo.Repo) (bool, error) {
	if s.folder(tree.Root).HasAttributes() {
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

// addAttributes writes the file, unless a merge will bring it: git will not put a file over an untracked one, even an equal one.
func (s *publisher) addAttributes(ctx context.Context, tree *repo.Repo) error {
	if needed, err := s.needsAttributes(ctx, tree); err != nil || !needed {
		return err
	}
	// This fails before the first commit, and there is then no other branch either.
	if coming, _ := tree.ChangedOnOtherBranch(ctx, exchange.AttributesFile); coming {
		return nil
	}
	return s.folder(tree.Root).WriteAttributes()
}

// addAttributesOnce is for a history that began without the file. It is called for a change, which is soon committed.
func (s *publisher) addAttributesOnce(ctx context.Context, tree *repo.Repo) error {
	timeline := s.store.Timeline(s.projectID)
	if done, err := store.ReadState[bool](timeline, attributesState); err == nil && done {
		return nil
	}
	if err := s.addAttributes(ctx, tree); err != nil {
		return err
	}
	return store.UpdateState(timeline, attributesState, func(done *bool) { *done = true })
}
