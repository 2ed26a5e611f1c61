// Package demo builds the example project: a real git repository whose entries
// are recorded through the same code that agents use, in a store of its own.
// It reads and writes nothing of the user's, git's configuration included.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	assets "code-timeline/assets/demo"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// The parts of a demo's folder. The marker is written last.
const (
	repoFolder   = "shop"
	dataFolder   = "data"
	remoteFolder = "origin.git"
	marker       = ".ct-demo"
)

// Build makes the demo in dir, which must be absent or empty, with its story
// ending at now. A folder that already holds a demo is opened as it was left.
func Build(ctx context.Context, dir string, now time.Time) (*capture.Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	st, root := store.Open(filepath.Join(dir, dataFolder)), filepath.Join(dir, repoFolder)
	found, err := os.ReadDir(dir)
	switch {
	case slices.ContainsFunc(found, func(f fs.DirEntry) bool { return f.Name() == marker }):
		return capture.Open(st, root, dir)
	case len(found) > 0:
		return nil, fmt.Errorf("%s is not empty; name a new or empty folder for the demo", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("build the demo: %w", err)
	}
	b := &builder{root: root, now: now}
	if err := b.build(ctx, st); err != nil {
		// The folder was empty, so these are ours, and would stop the next try.
		for _, part := range []string{repoFolder, dataFolder, remoteFolder} {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, part)))
		}
		return nil, fmt.Errorf("build the demo: %w", err)
	}
	return b.w, os.WriteFile(filepath.Join(dir, marker), nil, 0o644)
}

type builder struct {
	root string
	now  time.Time
	w    *capture.Workspace
}

func (b *builder) build(ctx context.Context, st *store.Store) (err error) {
	if err := b.startRepository(ctx); err != nil {
		return err
	}
	if b.w, err = capture.Link(ctx, st, store.Project{Name: "Shop", RepoPath: b.root}); err != nil {
		return err
	}
	return b.tell(ctx)
}

// localConfig overrides the user's settings in every later run of git here, such as a commit made from the reviewer.
const localConfig = `[user]
	name = Demo
	email = demo@example.invalid
[core]
	autocrlf = false
	eol = lf
	fsmonitor = false
	hooksPath = .git/hooks
	excludesFile = .git/info/exclude
	attributesFile = .git/info/attributes
[commit]
	gpgSign = false
[maintenance]
	auto = false
[remote "origin"]
	url = ../` + remoteFolder + `
	fetch = +refs/heads/*:refs/remotes/origin/*
`

func (b *builder) startRepository(ctx context.Context) error {
	for _, f := range txtar.Parse(assets.Shop).Files {
		if err := b.write(f.Name, string(f.Data)); err != nil {
			return err
		}
	}
	if err := b.gitAt(b.now).Init(ctx); err != nil {
		return err
	}
	config, err := b.read(".git/config")
	if err != nil {
		return err
	}
	if err := b.write(".git/config", config+localConfig); err != nil {
		return err
	}
	if err := b.gitAt(b.now.AddDate(0, 0, -9)).CommitAll(ctx, "Add carts, tax and checkout"); err != nil {
		return err
	}
	return b.gitAt(b.now).CreateOrigin(ctx, "../"+remoteFolder)
}

func (b *builder) gitAt(t time.Time) repo.Isolated { return repo.Isolated{Dir: b.root, Time: t} }

func (b *builder) read(file string) (string, error) {
	content, err := os.ReadFile(filepath.Join(b.root, filepath.FromSlash(file)))
	return string(content), err
}

func (b *builder) write(file, content string) error {
	path := filepath.Join(b.root, filepath.FromSlash(file))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}
