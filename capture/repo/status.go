package repo

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Status is a working tree as git status sees it.
type Status struct {
	Head
	// Upstream is empty if the branch follows none; Ahead and Behind are then 0.
	Upstream      string
	Ahead, Behind int
	// Operation is "merge", "rebase" or the like while one is under way.
	Operation string
	// Changes is sorted by path and includes files inside submodules.
	Changes []Change
}

// Change is a path that differs from HEAD in the index or on disk.
type Change struct {
	Path                          string
	Staged, Untracked, Conflicted bool
	// New says that HEAD has no such file; Missing, that the disk has none.
	New, Missing bool

	dirtySubmodule bool
}

// Clean reports whether there is nothing to commit.
func (s Status) Clean() bool { return len(s.Changes) == 0 }

// Status runs git status.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	out, err := r.Git(ctx, "status", "--porcelain=v2", "-z", "--branch", "--ahead-behind", "--untracked-files=all", "--no-renames")
	if err != nil {
		return Status{}, err
	}
	status := parseStatus(out)
	if status.Operation, err = r.operation(ctx); err != nil {
		return Status{}, err
	}
	for _, change := range status.Changes {
		if !change.dirtySubmodule || r.submodule(change.Path) == nil {
			continue
		}
		inner, err := r.submodule(change.Path).Status(ctx)
		if err != nil {
			return Status{}, fmt.Errorf("submodule %s: %w", change.Path, err)
		}
		for _, c := range inner.Changes {
			c.Path = change.Path + "/" + c.Path
			status.Changes = append(status.Changes, c)
		}
	}
	slices.SortStableFunc(status.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	// A file removed from the index but still on disk is listed twice.
	status.Changes = slices.CompactFunc(status.Changes, func(a, b Change) bool { return a.Path == b.Path })
	return status, nil
}

// Deleted lists the files of a commit that are not on disk. It is cheaper than Status.
func (r *Repo) Deleted(ctx context.Context, commit string) ([]string, error) {
	if commit == "" {
		return nil, nil
	}
	out, err := r.Git(ctx, "diff-index", "-z", "--name-only", "--no-renames", "--diff-filter=D", "--ignore-submodules", commit, "--")
	return records(out), err
}

func parseStatus(out []byte) Status {
	var s Status
	for _, record := range records(out) {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			s.readHeader(rest)
		case "?":
			// A trailing slash marks another repository or worktree kept inside this one.
			if !strings.HasSuffix(rest, "/") {
				s.Changes = append(s.Changes, Change{Path: rest, Untracked: true, New: true})
			}
		case "u":
			if fields := strings.SplitN(rest, " ", 10); len(fields) == 10 {
				s.Changes = append(s.Changes, Change{Path: fields[9], Conflicted: true})
			}
		case "1":
			if fields := strings.SplitN(rest, " ", 8); len(fields) == 8 {
				s.Changes = append(s.Changes, Change{
					Path: fields[7], Staged: !strings.HasPrefix(fields[0], "."),
					New: fields[2] == "000000", Missing: fields[4] == "000000",
					dirtySubmodule: strings.ContainsAny(fields[1], "MU"),
				})
			}
		}
	}
	return s
}

func (s *Status) readHeader(header string) {
	switch name, value, _ := strings.Cut(header, " "); {
	case name == "branch.oid" && value != "(initial)":
		s.Commit = value
	case name == "branch.head" && value != "(detached)":
		s.Branch = value
	case name == "branch.upstream":
		s.Upstream = value
	case name == "branch.ab":
		_, _ = fmt.Sscanf(value, "+%d -%d", &s.Ahead, &s.Behind) // Counts that git cannot give stay 0.
	}
}
