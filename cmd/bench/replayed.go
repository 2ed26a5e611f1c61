package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"code-timeline/cmd/accuracy/replay"
)

// replayFixture returns a repository in which each commit of the history was recorded and then committed with git.
// No entry is stamped.
func (b *bench) replayFixture(h replay.History) (replay.Repo, error) {
	folder := filepath.Join(b.dir, fmt.Sprintf("replay-%s-%d", replay.Title(h.Tip()), len(h.Commits)))
	r := replay.At(folder, b.ct)
	return r, once(folder, func() error {
		player, err := replay.Start(r, h)
		if err != nil {
			return err
		}
		if err := errors.Join(playAndCommit(player, h.Commits), player.Close()); err != nil {
			return err
		}
		return r.Pack()
	})
}

func playAndCommit(player *replay.Player, commits []string) error {
	for _, commit := range commits {
		e, err := player.Play(commit, false)
		if err != nil {
			return err
		}
		if e.Refusal != "" {
			progress("leaving %s unrecorded: %s", replay.Title(commit), e.Refusal)
		}
		if _, err := player.CommitAll(replay.Title(commit)); err != nil {
			return err
		}
	}
	return nil
}

// stampedFixture returns the replayed repository with a second store, in which the entries are stamped.
func (b *bench) stampedFixture(h replay.History) (replay.Repo, error) {
	r, err := b.replayFixture(h)
	if err != nil {
		return r, err
	}
	unstamped := r.Data
	r.Data += "-stamped"
	return r, once(r.Data, func() error {
		if _, err := r.Run("cp", "-a", unstamped, r.Data); err != nil {
			return err
		}
		_, err := r.Text("stamp")
		return err
	})
}

// replayedHistory is the stamped fixture, and the same repository with a copy of its store to run on.
type replayedHistory struct {
	fixture, copy replay.Repo
	commits       int
	// mostEdited is the file that the most commits changed, and edits is how many did.
	mostEdited string
	edits      int
}

func (b *bench) afterHistory() (after replayedHistory, err error) {
	h, err := replay.Load(b.history, "HEAD", b.commits)
	if err != nil {
		return after, err
	}
	after.commits = len(h.Commits)
	if after.fixture, err = b.stampedFixture(h); err != nil {
		return after, err
	}
	if after.mostEdited, after.edits, err = mostEditedFile(after.fixture, h.Start); err != nil {
		return after, err
	}
	after.copy, err = b.withCopyOfStore(after.fixture)
	return after, err
}

// replayed measures why, status and the size of the store after real commits.
func (b *bench) replayed() ([]row, error) {
	after, err := b.afterHistory()
	if err != nil {
		return nil, err
	}
	fixture, r, file := after.fixture, after.copy, after.mostEdited
	if _, err := r.Git("status"); err != nil { // This lets git bring its index up to date.
		return nil, err
	}
	why, status := []string{"why", "--json", "--", file}, []string{"status", "--json"}
	warm, err := medians(b.runs, timedCT(r, "", "version"), timedGit(r, "blame", "--", file), timedGit(r, "status", "--porcelain"),
		timedCT(r, `"title"`, why...), timedCT(r, `"title"`, status...))
	if err != nil {
		return nil, err
	}
	cold, err := medians(min(b.runs, slowRuns), b.firstCall(fixture, `"title"`, why...), b.firstCall(fixture, `"title"`, status...))
	if err != nil {
		return nil, err
	}
	storeSize, storeErr := megabytes(r.Data)
	gitSize, gitErr := megabytes(filepath.Join(r.Dir, ".git"))
	start, blame, gitStatus := warm[0], warm[1], warm[2]
	return []row{
		{fmt.Sprintf("ct why on %s, edited %d times, less process start", file, after.edits), warm[3] - start, blame, "ms", "git blame", 1},
		{"Its first call", cold[0] - start, blame, "ms", "git blame", noTarget},
		{fmt.Sprintf("ct status after %d commits", after.commits), warm[4], start + gitStatus, "ms", "process start and git status", 2},
		{"Its first call", cold[1], start + gitStatus, "ms", "process start and git status", noTarget},
		{"The store, with its caches", storeSize, gitSize, "MB", ".git", 2.3},
	}, errors.Join(storeErr, gitErr)
}

// mostEditedFile returns the file that the most commits since start have changed, of the text files that still exist.
func mostEditedFile(r replay.Repo, start string) (file string, edits int, err error) {
	log, err := r.Git("log", "--format=", "--name-only", "--no-renames", "-z", start+"..HEAD")
	if err != nil {
		return "", 0, err
	}
	counts := map[string]int{}
	for _, path := range replay.SplitNul(log) {
		counts[path]++
	}
	texts, err := r.Git("grep", "-I", "-l", "-z", "")
	for _, path := range replay.SplitNul(texts) {
		if counts[path] > edits {
			file, edits = path, counts[path]
		}
	}
	if err == nil && file == "" {
		err = errors.New("the replayed commits leave no text file changed")
	}
	return file, edits, err
}

// megabytes adds up the sizes of the files in a folder.
func megabytes(dir string) (float64, error) {
	var bytes int64
	err := filepath.WalkDir(dir, func(_ string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		info, err := d.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	})
	return float64(bytes) / 1e6, err
}
