package repo

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"code-timeline/store"
)

// scratchObjects is a folder in which git can store objects without writing into the repository.
type scratchObjects struct {
	repo *Repo
	dir  string
}

func (r *Repo) scratchObjects() (scratchObjects, error) {
	dir, err := os.MkdirTemp("", "ct-objects-")
	return scratchObjects{r, dir}, err
}

func (s scratchObjects) remove() { _ = os.RemoveAll(s.dir) } // The system clears its temporary folder in any case.

func (s scratchObjects) command(ctx context.Context, input io.Reader, args ...string) *exec.Cmd {
	cmd := s.repo.reader(ctx, args...)
	cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+s.dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+filepath.Join(s.repo.CommonDir, "objects"))
	cmd.Stdin = input
	return cmd
}

// clean returns what git would store for the file at path or, unless content is nil, for that content under its name.
func (w *Worktree) clean(ctx context.Context, path string, attrs attributes, content io.Reader) (Blob, error) {
	settings, err := w.repo.config(ctx)
	if err != nil {
		return Blob{}, err
	}
	scratch, err := w.repo.scratchObjects()
	if err != nil {
		return Blob{}, err
	}
	defer scratch.remove()
	args := []string{"-c", "core.safecrlf=false"}
	if settings.cleaners[attrs.filter] {
		// git would otherwise carry on with the unfiltered file when the filter fails.
		args = append(args, "-c", "filter."+attrs.filter+".required=true")
	}
	if args = append(args, "hash-object", "-w"); content == nil {
		args = append(args, "--", path)
	} else {
		args = append(args, "--stdin", "--path="+path)
	}
	id, err := output(ctx, scratch.command(ctx, content, args...))
	if exitedWith(err, 128) && attrs.filter != "" {
		return Blob{}, fmt.Errorf("its clean filter %q failed, so what git would store is unknown; repair the filter and try again: %w", attrs.filter, err)
	}
	if err != nil {
		return Blob{}, err
	}

	read := scratch.command(ctx, bytes.NewReader(id), "cat-file", "--batch")
	output, err := read.StdoutPipe()
	if err != nil {
		return Blob{}, err
	}
	if err := read.Start(); err != nil {
		return Blob{}, err
	}
	found, err := readBatchObject(bufio.NewReader(output), store.MaxFileBytes)
	_ = read.Process.Kill() // It would otherwise wait to deliver the rest of a large file.
	_ = read.Wait()
	blob := Blob{Size: found.size, Data: found.data}
	if found.size > store.MaxFileBytes {
		blob.LargeID = strings.TrimSpace(string(id))
	}
	return blob, err
}

// smudge returns what git would check out at path for some stored content.
func (w *Worktree) smudge(ctx context.Context, path string, stored []byte) ([]byte, error) {
	scratch, err := w.repo.scratchObjects()
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	id, err := output(ctx, scratch.command(ctx, bytes.NewReader(stored), "hash-object", "-w", "--no-filters", "--stdin"))
	if err != nil {
		return nil, err
	}
	return output(ctx, scratch.command(ctx, nil, "cat-file", "--filters", "--path="+path, strings.TrimSpace(string(id))))
}

// couldStore reports whether git add could store this content at path, under the attributes as they are now.
func (w *Worktree) couldStore(ctx context.Context, path string, data []byte) (bool, error) {
	attrs, err := w.attributesOf(ctx, path)
	if err != nil {
		return false, err
	}
	if !attrs.filtered {
		normal, err := w.normaliseLineEndings(ctx, path, data, attrs)
		return bytes.Equal(normal, data), err
	}
	gives := func(blob Blob) bool { return blob.Size == int64(len(data)) && bytes.Equal(blob.Data, data) }
	if onDisk, err := w.Read(ctx, path); err != nil || onDisk.Mode != "" && gives(onDisk) {
		return err == nil, err
	}
	// Most filters leave their own output alone. One that encrypts gives it back from the decrypted text.
	again, err := w.clean(ctx, path, attrs, bytes.NewReader(data))
	switch {
	case err == nil && gives(again):
		return true, nil
	case attrs.filter == FilterLFS:
		return false, err
	}
	checkedOut, err := w.smudge(ctx, path, data)
	if err != nil {
		return false, ctx.Err() // A filter that refuses the content did not make it.
	}
	again, err = w.clean(ctx, path, attrs, bytes.NewReader(checkedOut))
	return gives(again), err
}
