package capture

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Request describes a change to record or to propose.
type Request struct {
	Title, Explanation string
	Unit               store.Unit
	Relation           store.Relation
	Files              []FileRequest
	LineNotes          []LineNote
	// Summaries holds, by path, a sentence that sums up a file's line notes.
	Summaries map[string]string
	// Fixes is the id of the entry or the comment that the change fixes.
	Fixes string
	// Topic is the name of the change's topic, or the id of an entry in it. A name that no topic has starts one.
	Topic string
	// Commit names the commit that already holds the change.
	Commit string
	Test   store.Test
	// Date is now if it is zero. It is made later if the entry would otherwise come before one that it builds on.
	Date time.Time
	// ByReviewer lets the entry claim edits that are known not to be the agent's.
	ByReviewer bool
	// Agent is who asks. A conversation that hooks watch takes only its own edits, and all of them if Files is empty.
	Agent store.Agent
}

// FileRequest names a file: relative to the repository's root, or absolute.
type FileRequest struct {
	Path string
	// LineStart and LineEnd count lines on disk; 0 means not given.
	LineStart, LineEnd int
	// Before and After are code that was typed into the request.
	Before, After *string
	// Staged asks for the edits that only git's index holds. The line numbers are then those of the staged file.
	Staged bool
}

// LineNote explains one line. For a change, Line is its number on disk. For a proposal, it counts from the start of
// After.
type LineNote struct {
	Path string
	Line int
	Text string
	// InFragment says that Line counts only the after side of the hunks, with one extra line between each two hunks.
	InFragment bool
}

// entry runs the checks that need no repository, and returns the request as an entry that has no files yet.
func (req *Request) entry(status store.Status) (*store.Entry, error) {
	e := &store.Entry{
		Status: status, Title: strings.TrimSpace(req.Title), Explanation: req.Explanation,
		Unit: req.Unit, Relation: req.Relation, Test: req.Test, Date: req.Date, Agent: req.Agent,
	}
	if e.Test.Status != "" && e.Test.At.IsZero() {
		e.Test.At = time.Now().UTC()
	}
	if err := e.Validate(); err != nil {
		return nil, err
	}
	if len(req.Files) == 0 && (req.Agent.Conversation == "" || status != store.StatusChange) {
		return nil, errNoFiles
	}
	return e, checkFiles(req.Files)
}

func checkFiles(files []FileRequest) error {
	if len(files) > store.MaxFiles {
		return fmt.Errorf("files: %d is over the limit of 2,000 files in one entry; record them as several entries", len(files))
	}
	for _, f := range files {
		switch {
		case f.Path == "":
			return errors.New("file: missing; every item of files needs one")
		case f.LineStart < 0 || f.LineEnd < 0 || f.LineEnd > 0 && f.LineEnd < f.LineStart:
			return fmt.Errorf("%s: lines %d-%d are not a range; lines count from 1 and lineEnd is not before lineStart", f.Path, f.LineStart, f.LineEnd)
		case len(text(f.Before)) > store.MaxFileBytes || len(text(f.After)) > store.MaxFileBytes:
			return fmt.Errorf("%s: before or after is over the limit of 5 MiB; give only the lines that change", f.Path)
		}
	}
	return nil
}

func text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

// worktreeFor returns the root of the working tree that a request's files are in. That need not be the workspace's own,
// because an agent can move to another working tree after its server has started.
func (w *Workspace) worktreeFor(files []FileRequest) string {
	if w.Repo == nil || len(files) == 0 {
		return ""
	}
	dir := filepath.Dir(w.absolute(files[0].Path))
	for !isDir(dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	if r, err := repo.Discover(dir); err == nil {
		return r.Root
	}
	return ""
}

func (w *Workspace) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return w.Repo.Abs(name)
}

// resolve turns a requested name into a path in the working tree r. It refuses a file of a repository nested in r.
func (w *Workspace) resolve(r *repo.Repo, name string) (string, error) {
	path, err := r.Rel(w.absolute(name), "")
	if err != nil || r.Root == w.Repo.Root {
		if path, err = r.Rel(name, ""); err != nil {
			return "", err
		}
	}
	return path, r.Owns(context.Background(), path)
}

// target is a file to capture, with all the line ranges that were asked for. With no ranges, the whole file is
// captured.
type target struct {
	path   string
	ranges []Span
	typed  []FileRequest
	staged bool
}

func (w *Workspace) targets(r *repo.Repo, files []FileRequest) ([]*target, error) {
	var targets []*target
	byPath, whole := map[string]*target{}, map[string]bool{}
	for _, f := range files {
		path, err := w.resolve(r, f.Path)
		if err != nil {
			return nil, err
		}
		t := byPath[path]
		if t == nil {
			t = &target{path: path}
			byPath[path], targets = t, append(targets, t)
		}
		t.staged = t.staged || f.Staged
		if f.After != nil && text(f.After)+text(f.Before) != "" {
			t.typed = append(t.typed, f)
		}
		if f.LineStart == 0 && f.LineEnd > 0 {
			f.LineStart = 1
		}
		if whole[path] = whole[path] || f.LineStart == 0; whole[path] {
			t.ranges = nil
		} else {
			t.ranges = append(t.ranges, Span{path, f.LineStart, f.LineEnd})
		}
	}
	return targets, nil
}
