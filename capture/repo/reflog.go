package repo

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// reflog returns the commits that a ref has named, oldest first. dir is the git folder that holds the ref.
func (r *Repo) reflog(ctx context.Context, dir, ref string) ([]string, error) {
	var commits []string
	if exists(filepath.Join(r.CommonDir, "reftable")) {
		out, err := r.Git(ctx, "rev-list", "--walk-reflogs", "--ignore-missing", ref, "--")
		for _, id := range strings.Fields(string(out)) {
			commits = append([]string{id}, commits...)
		}
		return commits, err
	}
	log, err := os.ReadFile(filepath.Join(dir, "logs", filepath.FromSlash(ref)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(log) {
		_, rest, _ := bytes.Cut(line, []byte(" "))
		id, _, _ := bytes.Cut(rest, []byte(" "))
		commits = append(commits, string(id))
	}
	return commits, err
}

// Stashes returns the commit of each stash, oldest first.
func (r *Repo) Stashes(ctx context.Context) ([]string, error) {
	return r.reflog(ctx, r.CommonDir, "refs/stash")
}

// MoveCount is how many times git has logged a move of this working tree's HEAD.
func (r *Repo) MoveCount(ctx context.Context) (int, error) {
	moves, err := r.reflog(ctx, r.GitDir, "HEAD")
	return len(moves), err
}

// Move is one line of a reflog.
type Move struct {
	Commit string
	// Action is git's word for it, such as "commit (amend)", "checkout" or "reset".
	Action string
	// Author is the commit's author and date, which a rebase keeps.
	Author string
}

// LastMoves returns the newest n moves of HEAD, newest first.
func (r *Repo) LastMoves(ctx context.Context, n int) ([]Move, error) {
	return r.moves(ctx, "-n", strconv.Itoa(n), "HEAD")
}

// AllMoves returns the moves of every working tree's HEAD and of every local branch.
func (r *Repo) AllMoves(ctx context.Context) ([]Move, error) {
	return r.moves(ctx, "--branches", "HEAD")
}

func (r *Repo) moves(ctx context.Context, args ...string) ([]Move, error) {
	out, err := r.Git(ctx, append(append([]string{"log", "--walk-reflogs", "--no-show-signature", "--no-color", "--format=%H%x09%ae %at%x09%gs"}, args...), "--")...)
	var moves []Move
	for line := range strings.Lines(string(out)) {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 {
			action, _, _ := strings.Cut(strings.TrimSpace(fields[2]), ":")
			moves = append(moves, Move{Commit: fields[0], Author: fields[1], Action: action})
		}
	}
	return moves, err
}

// BranchTips returns the commit of each local branch.
func (r *Repo) BranchTips(ctx context.Context) ([]string, error) {
	out, err := r.Git(ctx, "for-each-ref", "--format=%(objectname)", "refs/heads")
	return strings.Fields(string(out)), err
}
