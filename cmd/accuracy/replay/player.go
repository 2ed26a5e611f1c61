package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"code-timeline/cmd/bench/sandbox"
)

// diskIndex names the index that tracks what the player has put on disk.
const diskIndex = "disk"

// Player plays the commits of a history, one after the other. Close ends its MCP server.
type Player struct {
	Repo
	sandbox.Server
	current string
}

// Entry is a commit that has been played.
type Entry struct {
	// Commit is the real commit, and Parent the one played before it.
	Commit, Parent string
	// Files are those that it changed. With none, nothing is recorded.
	Files []string
	// ID is the short id that the MCP server gave. If ct would not record the entry, it is empty and Refusal says why.
	ID, Refusal string
}

// Title returns the title of a commit's entry.
func Title(commit string) string { return commit[:12] }

// Start makes the repository with main at the history's start, and links it with the given flags. The repository borrows
// the history's objects but none of its refs, so ct cannot see the commits that are still to come.
func Start(r Repo, h History, linkFlags ...string) (*Player, error) {
	if err := r.Init("--object-format=" + h.objectFormat); err != nil {
		return nil, err
	}
	if err := os.WriteFile(r.alternates(), []byte(h.objects+"\n"), 0o644); err != nil {
		return nil, err
	}
	shallow, err := os.ReadFile(h.shallow)
	if err == nil {
		err = os.WriteFile(filepath.Join(r.Dir, ".git", "shallow"), shallow, 0o644)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, err := r.GitWithIndex(diskIndex, "", "read-tree", "--reset", "-u", h.Start); err != nil {
		return nil, err
	}
	if _, err := r.Git("reset", "-q", h.Start, "--"); err != nil {
		return nil, err
	}
	server, err := r.Link(linkFlags...)
	if err != nil {
		return nil, err
	}
	return &Player{Repo: r, Server: server, current: h.Start}, nil
}

// Play makes the files on disk those of a commit, and records what changed as one entry. It commits and stages nothing.
func (p *Player) Play(commit string, jump bool) (Entry, error) {
	e := Entry{Commit: commit, Parent: p.current}
	var err error
	if e.Files, err = p.Changed(p.current, commit); err != nil {
		return e, err
	}
	if _, err := p.GitWithIndex(diskIndex, "", "read-tree", "--reset", "-u", commit); err != nil {
		return e, err
	}
	p.current = commit
	if len(e.Files) == 0 {
		return e, nil
	}
	e.ID, err = Record(p.Server, Title(commit), jump, e.Files...)
	if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok {
		e.Refusal, err = refusal.Reply, nil
	}
	return e, err
}

// Link links the repository with the given flags, and starts its MCP server.
func (r Repo) Link(flags ...string) (sandbox.Server, error) {
	if _, err := r.Text(append([]string{"link", "--name", "replay"}, flags...)...); err != nil {
		return sandbox.Server{}, err
	}
	return r.Serve(r.CT)
}

// Record records the edits in some files as an entry, and returns its id.
func Record(s sandbox.Server, title string, jump bool, files ...string) (string, error) {
	named := make([]sandbox.Arguments, len(files))
	for i, file := range files {
		named[i] = sandbox.Arguments{"file": file}
	}
	args := sandbox.Arguments{"title": title, "explanation": "This edit was replayed.", "files": named}
	if jump {
		args["relationType"], args["relationNote"] = "jump", "It is a commit of its own."
	}
	reply, err := s.Call("add_change", args)
	if err != nil {
		return "", err
	}
	var recorded struct{ ID string }
	if err := json.Unmarshal([]byte(reply), &recorded); err != nil || recorded.ID == "" {
		return "", fmt.Errorf("add_change answered with no id: %s", reply)
	}
	return recorded.ID, nil
}

// Pack gives the repository its own copy of the objects that it borrows, packed as in a fresh clone.
func (r Repo) Pack() error {
	if _, err := r.Git("repack", "-q", "-a", "-d"); err != nil {
		return err
	}
	if err := os.Remove(r.alternates()); err != nil {
		return err
	}
	_, err := r.Git("prune")
	return err
}

func (r Repo) alternates() string {
	return filepath.Join(r.Dir, ".git", "objects", "info", "alternates")
}
