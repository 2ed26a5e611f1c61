package repo

import (
	"context"
	"strconv"
)

// CommitTitle is a commit with its subject and its author's name, which are untrusted.
type CommitTitle struct{ ID, Subject, Author string }

// RecentCommits returns at most n commits under HEAD, newest first, and none before the first commit.
func (r *Repo) RecentCommits(ctx context.Context, n int) ([]CommitTitle, error) {
	out, err := r.Git(ctx, "log", "--ignore-missing", "--no-show-signature", "--no-color", "--encoding=UTF-8", "-z",
		"--format=%H%x00%s%x00%an", "-n", strconv.Itoa(n), "HEAD", "--")
	var commits []CommitTitle
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		commits = append(commits, CommitTitle{fields[0], fields[1], fields[2]})
	}
	return commits, err
}
