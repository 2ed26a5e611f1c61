package share

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// untrackedIn returns a function that picks the records which are neither in HEAD nor in the index, and so can be
// replaced. It picks none if git cannot be asked. It also picks none while ct commit runs, because that stages files in
// an index which other processes cannot see.
func untrackedIn(ctx context.Context, tree *repo.Repo) exchange.Replaceable {
	return func(files []string) []string {
		files, err := notInHead(ctx, tree, files)
		if err != nil || len(files) == 0 || tree.Committing() {
			return nil
		}
		index, err := tree.Index(ctx, files)
		return slices.DeleteFunc(files, func(file string) bool { return err != nil || index[file].Tracked() })
	}
}

func notInHead(ctx context.Context, tree *repo.Repo, files []string) (absent []string, err error) {
	head, err := tree.Head(ctx)
	if err != nil {
		return nil, err
	}
	committed := tree.HeadTree(head)
	for _, file := range files {
		if id, err := committed.ID(file); err != nil {
			return nil, err
		} else if id == "" {
			absent = append(absent, file)
		}
	}
	return absent, nil
}

// RecordsToCommit returns the uncommitted records of some entries, less those that quote a file which git hides.
// Where an entry has several, it first replaces them with one, also in the index if they are staged.
func (h History) RecordsToCommit(ctx context.Context, ids []string) (paths []string, err error) {
	index, err := h.timeline.Index()
	if err != nil {
		return nil, err
	}
	var owners []*store.Summary
	for _, id := range ids {
		if e := index.Find(id); e != nil {
			owners = append(owners, e)
		}
	}
	find, err := FindHidden(ctx, h.repo, h.timeline, owners)
	if err != nil {
		return nil, err
	}
	folder := h.folder()
	var files []string
	for _, id := range ids {
		files = append(files, folder.Files(id)...)
	}
	if files, err = notInHead(ctx, h.repo, files); err != nil {
		return nil, err
	}
	due := map[string][]string{}
	for _, file := range files {
		if exposes, err := folder.Exposes(file, find); err != nil {
			return nil, err
		} else if id := exchange.RecordOwner(file); !exposes {
			due[id] = append(due[id], file)
		}
	}
	for _, id := range ids {
		if len(due[id]) > 1 {
			if due[id], err = h.combineRecords(ctx, folder, id, due[id]); err != nil {
				return nil, fmt.Errorf("combine the shared records of entry %s: %w", store.ShortID(id), err)
			}
		}
		paths = append(paths, due[id]...)
	}
	return paths, nil
}

// combineRecords returns the records that are left of the given ones.
func (h History) combineRecords(ctx context.Context, folder *exchange.SharedHistory, id string, files []string) ([]string, error) {
	combined, old, err := folder.Combine(id, func([]string) []string { return files })
	if err != nil || combined == "" {
		return files, err
	}
	index, err := h.repo.Index(ctx, old)
	if err != nil {
		return nil, err
	}
	if staged := slices.DeleteFunc(slices.Clone(old), func(file string) bool { return !index[file].Tracked() }); len(staged) > 0 {
		if err := h.repo.ReplaceInIndex(ctx, staged, combined); err != nil {
			return nil, err
		}
	}
	return append(slices.DeleteFunc(files, func(file string) bool { return slices.Contains(old, file) }), combined), folder.Remove(old)
}
