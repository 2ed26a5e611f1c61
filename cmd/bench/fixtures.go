package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/cmd/bench/sandbox"
	"code-timeline/store"
)

const (
	// bigFile has every 40th line changed, by ending it with marker.
	bigFile = "net/http/h2_bundle.go"
	marker  = "// revised"

	few, some, many = 10, 1000, 10_000
)

const lazygitConfig = `disableStartupPopups: true
update:
  method: never
git:
  autoFetch: false
`

// bench holds the fixtures. Those in dir are built once and only copied; scratch is removed at the end.
type bench struct {
	options
	scratch, ct string
	// repo runs programs in the large repository, with no store.
	repo sandbox.Sandbox
}

func newBench(o options) (b *bench, err error) {
	b = &bench{options: o}
	if b.scratch, err = os.MkdirTemp("", "ct-bench-"); err != nil {
		return nil, err
	}
	if err := b.prepare(); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) close() { _ = os.RemoveAll(b.scratch) }

func (b *bench) prepare() (err error) {
	if b.dir == "" {
		b.dir = b.scratch
	}
	if b.dir, err = filepath.Abs(b.dir); err != nil {
		return err
	}
	b.repo = sandbox.Sandbox{Home: filepath.Join(b.scratch, "home"), Dir: filepath.Join(b.dir, "gosrc")}
	config := filepath.Join(b.repo.Home, ".config", "lazygit")
	if err := errors.Join(os.MkdirAll(config, 0o755), os.WriteFile(filepath.Join(config, "config.yml"), []byte(lazygitConfig), 0o644)); err != nil {
		return err
	}
	progress("building ct")
	b.ct, err = sandbox.BuildCT(b.scratch, "CGO_ENABLED=0") // The release archives are built so too.
	return err
}

func (b *bench) prepareGoSources() error {
	if err := once(b.repo.Dir, b.buildRepository); err != nil {
		return err
	}
	// Until git rewrites its index, it reads every file that is as new as the index is.
	_, err := b.repo.Run("git", "status")
	return err
}

// once builds a fixture in a folder, unless an earlier run finished doing so.
func once(dir string, build func() error) error {
	done := dir + ".done"
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	if _, err := os.Stat(dir); err == nil {
		return fmt.Errorf("%s is not a finished fixture; remove it or give another -dir", dir)
	}
	progress("building %s", filepath.Base(dir))
	if err := build(); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return os.WriteFile(done, nil, 0o644)
}

func (b *bench) buildRepository() error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env GOROOT: %w", err)
	}
	if err := os.CopyFS(b.repo.Dir, os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"init", "-q", "-b", "main"}, {"config", "gc.auto", "0"}, {"config", "maintenance.auto", "false"},
		{"add", "-A"}, {"commit", "-q", "-m", "Add the Go sources"},
	} {
		if _, err := b.repo.Run("git", args...); err != nil {
			return err
		}
	}
	lines, err := b.read(bigFile)
	if err != nil {
		return err
	}
	return b.write(bigFile, markEveryFortieth(lines))
}

func markEveryFortieth(lines []string) []string {
	for i := 39; i < len(lines); i += 40 {
		lines[i] = strings.TrimSuffix(lines[i], "\n") + " " + marker + "\n"
	}
	return lines
}

func (b *bench) read(file string) ([]string, error) {
	content, err := os.ReadFile(filepath.Join(b.repo.Dir, file))
	return diff.Lines(string(content)), err
}

func (b *bench) write(file string, lines []string) error {
	return os.WriteFile(filepath.Join(b.repo.Dir, file), []byte(strings.Join(lines, "")), 0o644)
}

// project returns the repository with a fresh copy of a store of so many
// entries. The newest, and the only one to review, is the change to bigFile.
func (b *bench) project(entries int) (sandbox.Sandbox, error) {
	s := b.repo
	original := filepath.Join(b.dir, fmt.Sprintf("store-%d", entries))
	err := once(original, func() error { return b.buildStore(original, entries) })
	if err != nil {
		return s, err
	}
	if s.Data, err = os.MkdirTemp(b.scratch, "store-"); err != nil {
		return s, err
	}
	if err := os.CopyFS(s.Data, os.DirFS(original)); err != nil {
		return s, err
	}
	// Copying changed every file's date. A new index is as the old one was; an updated one would be twice the size.
	indexes, err := filepath.Glob(filepath.Join(s.Data, "projects", "*", "index"))
	for _, index := range indexes {
		err = errors.Join(err, os.Remove(index))
	}
	if err != nil {
		return s, err
	}
	_, err = s.Run(b.ct, "status")
	return s, err
}

func (b *bench) buildStore(dir string, entries int) error {
	w, err := capture.Link(context.Background(), store.Open(dir), store.Project{RepoPath: b.repo.Dir})
	if err != nil {
		return err
	}
	if err := b.addHistory(w.Timeline, entries-1); err != nil {
		return err
	}
	s := b.repo
	s.Data = dir
	_, err = s.Run(b.ct, "add", "--title", "Mark every fortieth line", "--why", "Changes spread over a **long** file are the hard case for a `diff` viewer.", bigFile)
	return err
}
