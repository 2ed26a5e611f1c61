package exchange

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/store"
)

// Imported is the outcome of an import.
type Imported struct {
	ProjectID string `json:"projectId"`
	// Imported counts the new entries, Updated the known ones that gained something.
	Imported int `json:"imported"`
	Updated  int `json:"updated"`
	// Skipped counts the entries that brought nothing new, and those in Forgotten.
	Skipped   int      `json:"skipped"`
	Forgotten int      `json:"forgotten"`
	Runs      int      `json:"runs"`
	Notices   []string `json:"notices,omitempty"`
}

// String sums the import up for a person.
func (i Imported) String() string {
	var parts []string
	add := func(n int, one, many string) {
		if n == 1 {
			many = one
		}
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", many))
		}
	}
	add(i.Imported, "new entry", "new entries")
	add(i.Updated, "updated", "updated")
	add(i.Runs, "QA run", "QA runs")
	if len(parts) == 0 {
		parts = append(parts, "nothing new")
	}
	add(i.Skipped-i.Forgotten, "already here", "already here")
	add(i.Forgotten, "left out as forgotten", "left out as forgotten")
	return strings.Join(parts, ", ")
}

// MergeInto joins the archive with a project's history, all or nothing. progress may be nil.
func (a *Archive) MergeInto(ctx context.Context, st *store.Store, p store.Project, progress Progress) (Imported, error) {
	return a.merge(ctx, st, p, a.entries, progress)
}

// Restore imports the archive as the project of the repository at repoPath. A
// project that is new is private, and is listed only once it is whole.
func (a *Archive) Restore(ctx context.Context, st *store.Store, repoPath string, progress Progress) (Imported, error) {
	from := a.Project
	p, err := st.Reserve(store.Project{Name: from.Name, RepoPath: repoPath, GithubRemote: from.GithubRemote, CreatedAt: from.CreatedAt})
	if err != nil {
		return Imported{}, err
	}
	entries := slices.Clone(a.entries)
	for i := range entries {
		if local := entries[i].Local; local.Value.Worktree != "" && local.Value.Worktree == from.RepoPath {
			local.Value.Worktree = repoPath
			entries[i].Local = local.Rewritten(local.Value, local.Clock.Masked)
		}
	}
	result, err := a.merge(ctx, st, p, entries, progress)
	if err == nil {
		_, err = st.Link(store.Project{ID: p.ID, RepoPath: repoPath})
	}
	return result, err
}

func (a *Archive) merge(ctx context.Context, st *store.Store, p store.Project, entries []store.Parts, progress Progress) (Imported, error) {
	batch, unmask := store.Batch{Entries: entries, Threads: a.threads, Runs: a.runs, Import: true}, unmasker(p.RepoPath)
	batch.Adjust = func(incoming, local store.Parts) store.Parts {
		if a.KeepReviews {
			incoming.Review, incoming.Marks = local.Review, local.Marks
		}
		return unmask(incoming, local)
	}
	if progress != nil {
		batch.Progress = func(done, total int) { progress("Saving", done, total) }
	}
	m, err := st.Timeline(p.ID).Merge(ctx, batch)
	if err != nil {
		return Imported{}, err
	}
	return Imported{
		ProjectID: p.ID, Imported: m.Added, Updated: m.Updated, Skipped: m.Unchanged + m.Forgotten,
		Forgotten: m.Forgotten, Runs: m.Runs, Notices: a.Notices,
	}, nil
}
