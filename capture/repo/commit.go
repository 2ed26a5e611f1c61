package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// maxCommitOutput bounds what is kept of the output of git and its hooks. The end is kept.
const maxCommitOutput = 64 << 10

// ErrHeadMoved reports that HEAD is no longer where a commit was planned.
var ErrHeadMoved = errors.New("HEAD has moved since the commit was planned; look at it again")

// RefusedError is a commit that git did not make, most often because a hook failed.
type RefusedError struct {
	// Output is what git and its hooks printed. It is untrusted.
	Output string
}

func (e *RefusedError) Error() string {
	return "git or one of its hooks refused the commit; the index and the entries are as they were"
}

// NewFile is what one path holds in a commit that is about to be made.
type NewFile struct {
	Path string
	// Mode is empty to delete the file.
	Mode string
	// Data is the content as git stores it, unless ID names an object that holds it or FromDisk says to read the file.
	Data     []byte
	ID       string
	FromDisk bool
	// Filter names the clean filter that the path had when the commit was planned.
	Filter string
}

// CommitRequest is a commit of Parent's tree with Files in it.
type CommitRequest struct {
	Parent  Head
	Files   []NewFile
	Message string
	// Lineages, if set, is asked about the files that are also staged.
	Lineages Lineages
	// Progress, if set, is given each line that git and its hooks print.
	Progress func(line string)
}

// Made is a commit that git made.
type Made struct {
	ID string
	// Altered lists the paths that the commit does not hold as requested, because a hook staged them.
	Altered []string
	// Contested lists the paths where the user had staged other text for committed lines. That text stays staged.
	Contested []string
}

// Committer makes commits from an index of its own, so that the user's index
// and working tree play no part in them. A working tree has one at a time.
type Committer struct {
	repo *Repo
	lock *flock.Flock
}

// scratch returns the path of a file that lasts for one commit. If the folder of these files is found later, ct was
// killed before it had cleaned up.
func (r *Repo) scratch(name string) string {
	return filepath.Join(r.GitDir, "ct-commit", "scratch", name)
}

// Committer takes the lock that lets one process commit in this working tree. Close releases it.
func (r *Repo) Committer(ctx context.Context) (*Committer, error) {
	dir := filepath.Dir(r.scratch(""))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("prepare the commit: %w", err)
	}
	c := &Committer{repo: r, lock: flock.New(filepath.Join(dir, "turn"))}
	if locked, err := c.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("prepare the commit: %w", err)
	} else if !locked {
		return nil, errors.New("another ct is committing in this working tree; try again when it has finished")
	}
	if err := c.finishInterrupted(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close lets another Committer start.
func (c *Committer) Close() { _ = c.lock.Unlock() } // The lock ends with the process in any case.

// Committing reports whether ct is making a commit in this working tree, or was killed while it did.
func (r *Repo) Committing() bool {
	_, err := os.Stat(r.scratch(""))
	return err == nil
}

// Interrupted reports whether a Committer was stopped after git had made its
// commit and before the index had caught up. The next Committer repairs that.
func (r *Repo) Interrupted(ctx context.Context) bool {
	_, ok := r.interruptedCommit(ctx)
	return ok
}

func (r *Repo) interruptedCommit(ctx context.Context) (Commit, bool) {
	parent, err := os.ReadFile(r.scratch("parent"))
	if err != nil {
		return Commit{}, false
	}
	head, err := r.Resolve(ctx, "HEAD")
	if err != nil || head.Parent != string(parent) {
		return Commit{}, false
	}
	// The commit is ct's if it holds what the scratch index does.
	_, err = r.onScratchIndex(ctx, "", "diff-index", "--cached", "--quiet", head.ID, "--")
	return head, err == nil
}

func (c *Committer) finishInterrupted(ctx context.Context) error {
	if commit, ok := c.repo.interruptedCommit(ctx); ok {
		if _, err := c.repo.restage(ctx, commit.Parent, commit.ID, nil); err != nil {
			return err
		}
	}
	return os.RemoveAll(c.repo.scratch(""))
}

// Commit runs git commit, and then brings the user's index up to the new
// commit with their staged work still on top. If Made.ID is set, the commit
// exists whatever the error; if not, the index is untouched.
func (c *Committer) Commit(ctx context.Context, req CommitRequest) (Made, error) {
	r := c.repo
	made, err := c.commit(ctx, req)
	if made.ID != "" {
		// With the commit made, cancelling must not leave the index behind it.
		var behind error
		if made.Contested, behind = r.restage(context.WithoutCancel(ctx), req.Parent.Commit, made.ID, req.Lineages); behind != nil {
			return made, fmt.Errorf("the commit was made, but the index has not caught up with it; run `ct commit` again to finish: %w", behind)
		}
	}
	return made, errors.Join(err, os.RemoveAll(r.scratch("")))
}

func (c *Committer) commit(ctx context.Context, req CommitRequest) (Made, error) {
	r := c.repo
	if lock := filepath.Join(r.GitDir, "index.lock"); !awaitGone(lock) {
		return Made{}, fmt.Errorf("another git is using the index; if none is running, remove %s", lock)
	}
	tree, err := c.prepare(ctx, req)
	if err != nil {
		return Made{}, fmt.Errorf("prepare the commit: %w", err)
	}
	if head, err := r.Head(ctx); err != nil || head != req.Parent {
		return Made{}, errors.Join(ErrHeadMoved, err)
	}
	output := &transcript{progress: req.Progress}
	// Any other clean-up would drop the lines of the message that start with #.
	// The message is UTF-8 whatever i18n.commitEncoding says, and git must label it so.
	cmd := r.command(ctx, "-c", "i18n.commitEncoding=UTF-8", "commit", "--quiet", "--cleanup=whitespace", "--file", r.scratch("message"))
	cmd.Env = append(cmd.Env, r.scratchIndex())
	cmd.Stdout, cmd.Stderr = output, output
	// A hook may leave a job in the background that keeps the output open.
	cmd.WaitDelay = time.Second
	runErr := runAttached(cmd)
	output.flush()

	cancelled, ctx := ctx.Err(), context.WithoutCancel(ctx)
	head, err := r.Head(ctx)
	var exit *exec.ExitError
	switch {
	case err != nil:
		return Made{}, err
	case cancelled == nil && errors.As(runErr, &exit) && exit.Exited():
		return Made{}, &RefusedError{Output: strings.TrimSpace(string(output.kept))}
	case head.Commit != req.Parent.Commit:
		changes, err := r.Changes(ctx, tree, head.Commit)
		return Made{ID: head.Commit, Altered: pathsOf(changes)}, err
	case cancelled != nil:
		return Made{}, cancelled
	case runErr != nil:
		return Made{}, fmt.Errorf("run git commit: %w", runErr)
	}
	return Made{}, errors.New("git made the commit, but a hook then took it back")
}

// prepare writes the scratch files and returns the tree that the commit should have.
func (c *Committer) prepare(ctx context.Context, req CommitRequest) (string, error) {
	r := c.repo
	// The index and git's rules may have changed since the commit was planned.
	objections, err := r.Worktree(r.Tree(req.Parent.Commit)).Objections(ctx, req.Files)
	if err != nil {
		return "", err
	}
	if len(objections) > 0 {
		return "", fmt.Errorf("%s: %s", objections[0].Path, objections[0].Reason)
	}
	if err := os.MkdirAll(r.scratch(""), 0o777); err != nil {
		return "", err
	}
	if err := c.startIndex(ctx, req.Parent.Commit); err != nil {
		return "", err
	}
	listing, err := r.storeFiles(ctx, req.Files)
	if err != nil {
		return "", err
	}
	if _, err := r.onScratchIndex(ctx, listing, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	out, err := r.onScratchIndex(ctx, "", "write-tree")
	if err != nil {
		return "", err
	}
	tree := strings.TrimSpace(string(out))
	if err := r.holdsOnly(ctx, req, tree); err != nil {
		return "", err
	}
	return tree, errors.Join(
		os.WriteFile(r.scratch("message"), []byte(req.Message), 0o600),
		os.WriteFile(r.scratch("parent"), []byte(req.Parent.Commit), 0o600))
}

// startIndex fills the scratch index with a commit. It starts from a copy of
// the user's, which knows what is unchanged on disk and what a sparse checkout leaves out.
func (c *Committer) startIndex(ctx context.Context, commit string) error {
	if commit == "" {
		return nil
	}
	if err := copyWithTime(filepath.Join(c.repo.GitDir, "index"), c.repo.scratch("index")); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	_, err := c.repo.onScratchIndex(ctx, "", "read-tree", "--reset", "-i", "--no-recurse-submodules", commit)
	return err
}

// holdsOnly fails if the new tree changes a path that was not requested. git makes room for a file by dropping a folder
// of the same name, and the other way round.
func (r *Repo) holdsOnly(ctx context.Context, req CommitRequest, tree string) error {
	if req.Parent.Commit == "" {
		return nil
	}
	changes, err := r.Changes(ctx, req.Parent.Commit, tree)
	requested := map[string]bool{}
	for _, f := range req.Files {
		requested[f.Path] = true
	}
	if i := slices.IndexFunc(changes, func(c Change) bool { return !requested[c.Path] }); i >= 0 {
		return fmt.Errorf("it would also delete %s, which no entry explains; record that first", changes[i].Path)
	}
	return err
}

// scratchIndex is the variable that puts git on the scratch index.
func (r *Repo) scratchIndex() string { return "GIT_INDEX_FILE=" + r.scratch("index") }

func (r *Repo) onScratchIndex(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd := r.local(ctx, args...)
	cmd.Env = append(cmd.Env, r.scratchIndex())
	return r.run(ctx, cmd, input)
}

// copyWithTime copies a file with its time of modification. git uses an index's time to decide which of its entries it
// can trust.
func copyWithTime(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, time.Time{}, info.ModTime()))
}

// awaitGone waits up to a second for another program, such as an editor's git status, to drop its lock. It reports
// whether the lock is gone.
func awaitGone(lock string) bool {
	for deadline := time.Now().Add(time.Second); exists(lock); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func pathsOf(changes []Change) []string {
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths
}

// transcript keeps the end of a program's output, and passes it on a line at a time.
type transcript struct {
	progress      func(string)
	kept, pending []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-maxCommitOutput):]
	for piece := range bytes.Lines(p) {
		if t.pending = append(t.pending, piece...); piece[len(piece)-1] == '\n' || len(t.pending) > maxCommitOutput {
			t.flush()
		}
	}
	return len(p), nil
}

func (t *transcript) flush() {
	if t.progress != nil && len(t.pending) > 0 {
		t.progress(strings.TrimRight(string(t.pending), "\r\n"))
	}
	t.pending = nil
}
