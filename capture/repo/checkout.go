package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"code-timeline/capture/diff"
)

// Forms is one content as git stores it, and as it is on disk.
type Forms struct{ Stored, OnDisk []byte }

// ErrFilterLoses reports a file that holds more on disk than its clean filter lets git see.
var ErrFilterLoses = errors.New("its clean filter hides some of it from git, and ct could not keep that")

// CheckOut returns what to write at path so that git would store the given content. old is the file that
// this replaces, or nil. The lines that stay keep their endings, and whatever a filter hides in them.
func (w *Worktree) CheckOut(ctx context.Context, path string, stored []byte, old *Forms) ([]byte, error) {
	attrs, err := w.attributesOf(ctx, path)
	if err != nil {
		return nil, err
	}
	if !attrs.filtered && old != nil && bytes.Contains(old.Stored, []byte("\n")) {
		return old.withEndings(stored), nil
	}
	if old != nil {
		if whole, err := w.Reproducible(ctx, path, *old); err != nil {
			return nil, err
		} else if !whole {
			return w.mergeIntoUnfiltered(ctx, path, attrs, stored, *old)
		}
	}
	return w.asCheckedOut(ctx, path, attrs, stored)
}

// Reproducible reports whether checking out what git stores of a file would give back the file on disk, apart from its
// line endings.
func (w *Worktree) Reproducible(ctx context.Context, path string, f Forms) (bool, error) {
	attrs, err := w.attributesOf(ctx, path)
	if err != nil || !attrs.filtered || bytes.Equal(f.Stored, f.OnDisk) {
		return true, err
	}
	again, err := w.asCheckedOut(ctx, path, attrs, f.Stored)
	return bytes.Equal(again, f.OnDisk), err
}

var lfsPointer = regexp.MustCompile(`^version https://git-lfs.github.com/spec/v1\noid sha256:([0-9a-f]{64})\n`)

func (w *Worktree) asCheckedOut(ctx context.Context, path string, attrs attributes, stored []byte) ([]byte, error) {
	s, err := w.repo.config(ctx)
	switch pointer := lfsPointer.FindSubmatch(stored); {
	case err != nil || !attrs.filtered && attrs.endings == endingsByConfig && !s.autoCRLF:
		return stored, err
	case attrs.filter != FilterLFS || !s.smudgers[FilterLFS] || pointer == nil:
		return w.smudge(ctx, path, stored)
	default:
		// Git LFS would download an object that it lacks, and ct makes no network connection.
		id := string(pointer[1])
		data, err := os.ReadFile(filepath.Join(w.repo.CommonDir, "lfs", "objects", id[:2], id[2:4], id))
		if err != nil {
			return nil, fmt.Errorf("this clone lacks its Git LFS object; get it with `git lfs fetch --all`: %w", err)
		}
		return data, nil
	}
}

// withEndings returns new stored content with the line endings that the file has on disk. A new line gets the commoner one.
func (f Forms) withEndings(stored []byte) []byte {
	was, onDisk, lines := diff.Lines(string(f.Stored)), diff.Lines(string(f.OnDisk)), diff.Lines(string(stored))
	if bytes.Equal(f.Stored, f.OnDisk) || len(was) != len(onDisk) {
		return stored
	}
	match := diff.Match(len(lines), diff.Edits(lines, was))
	crlf := 2*bytes.Count(f.OnDisk, []byte("\r\n")) > bytes.Count(f.OnDisk, []byte("\n"))
	for i, line := range lines {
		if text, ended := strings.CutSuffix(line, "\n"); match[i] >= 0 {
			lines[i] = onDisk[match[i]]
		} else if crlf && ended {
			lines[i] = text + "\r\n"
		}
	}
	return []byte(strings.Join(lines, ""))
}

// mergeIntoUnfiltered handles a file whose clean filter strips something, such as a notebook's output. It merges the
// change to the stored content into the file on disk, and checks that git would then store the new content.
func (w *Worktree) mergeIntoUnfiltered(ctx context.Context, path string, attrs attributes, stored []byte, old Forms) ([]byte, error) {
	if (Blob{Data: old.OnDisk}).Binary() || (Blob{Data: old.Stored}).Binary() || (Blob{Data: stored}).Binary() {
		return nil, ErrFilterLoses
	}
	merged, err := w.repo.MergeText(ctx, old.Stored, old.OnDisk, stored)
	if err != nil {
		return nil, err
	}
	if again, err := w.clean(ctx, path, attrs, bytes.NewReader(merged)); err != nil || !bytes.Equal(again.Data, stored) {
		return nil, ErrFilterLoses
	}
	return merged, nil
}

// MakesLinks reports whether git checks a symbolic link out as one, and not as a file that holds its target.
func (r *Repo) MakesLinks(ctx context.Context) (bool, error) {
	s, err := r.config(ctx)
	return s.symlinks, err
}
