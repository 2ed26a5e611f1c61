package main

import (
	"encoding/json"
	"slices"
	"strings"

	"code-timeline/cmd/accuracy/replay"
)

// patchIndex names the index that patches are applied to.
const patchIndex = "patch"

// checkTrees holds each entry's patch, and the commit that ct cuts for it, against the real commit.
func (t *trial) checkTrees() error {
	var changes []change
	if err := t.repo.JSON(&changes, "changes"); err != nil {
		return err
	}
	t.withheld = withheldFiles(changes)
	for _, e := range t.entries {
		if err := t.checkPatch(e); err != nil {
			return err
		}
	}
	return t.checkCommits()
}

// withheldFiles maps the files that ct records without their content to the reason that it gives.
func withheldFiles(changes []change) map[string]string {
	withheld := map[string]string{}
	for _, c := range changes {
		for _, f := range c.Files {
			if f.Content == "secret" || f.Content == "ignored" || f.Content == "large" {
				withheld[f.File] = f.Content
				if f.OldFile != "" {
					withheld[f.OldFile] = f.Content
				}
			}
		}
	}
	return withheld
}

// checkPatch applies a patch to the real parent. That is where the patches before it lead if they are right, and it
// keeps one wrong patch from counting against all that follow.
func (t *trial) checkPatch(e replay.Entry) error {
	if _, err := t.repo.GitWithIndex(patchIndex, "", "read-tree", e.Parent); err != nil {
		return err
	}
	if e.ID != "" {
		patch, err := t.repo.Text("entry", e.ID, "--patch")
		if err == nil {
			_, err = t.repo.GitWithIndex(patchIndex, patch, "apply", "--cached", "--allow-empty", "--whitespace=nowarn")
		}
		if err != nil {
			t.note(wrongPatch, replay.Title(e.Commit), err.Error())
			return nil
		}
	}
	tree, err := t.repo.GitWithIndex(patchIndex, "", "write-tree")
	if err != nil {
		return err
	}
	differing, err := t.repo.Changed(tree, e.Commit)
	t.scoreTree(replay.Title(e.Commit), differing, wrongPatch, partialPatch)
	return err
}

// A cut is one of the commits that ct commit planned. Commit is empty if it was not made.
type cut struct {
	Commit    string
	Entries   []string
	Obstacles json.RawMessage
}

func (t *trial) checkCommits() error {
	var made struct{ Commits []cut }
	if err := t.repo.JSON(&made, "commit", "--all", "--yes"); err != nil {
		t.note(failed, "ct commit --all", err.Error())
	}
	for _, e := range t.entries {
		// A commit that holds several entries has the tree of the last.
		var own cut
		for _, c := range made.Commits {
			if len(c.Entries) > 0 && isEntry(c.Entries[len(c.Entries)-1], e) {
				own = c
			}
		}
		switch title := replay.Title(e.Commit); {
		case own.Commit != "":
			differing, err := t.repo.Changed(own.Commit, e.Commit)
			if err != nil {
				return err
			}
			t.scoreTree(title, differing, wrongCommit, partialCommit)
		case t.allWithheld(e.Files):
			t.note(partialCommit, title, strings.Join(e.Files, " "))
		default:
			t.note(wrongCommit, title, "it got no commit of its own "+string(own.Obstacles))
		}
	}
	return nil
}

// scoreTree notes a tree that differs from the real one: as partial if only withheld files differ, and else as wrong.
func (r *result) scoreTree(title string, differing []string, wrong, partial kind) {
	switch {
	case len(differing) == 0:
	case r.allWithheld(differing):
		r.note(partial, title, strings.Join(differing, " "))
	default:
		r.note(wrong, title, strings.Join(differing, " "))
	}
}

func (r *result) allWithheld(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return r.withheld[path] == "" })
}
