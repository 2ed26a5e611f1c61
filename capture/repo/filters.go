package repo

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"code-timeline/store"
)

// lineEndings is what .gitattributes says about a file's CRLFs.
type lineEndings int

const (
	endingsByConfig lineEndings = iota
	endingsKept
	endingsAuto
	endingsText
)

type attributes struct {
	endings lineEndings
	// filtered files need git itself: a clean filter, $Id$ or another encoding.
	filtered bool
}

// Prepare asks git for the attributes of many files at once, ahead of reading them.
func (w *Worktree) Prepare(ctx context.Context, paths []string) error {
	s, err := w.repo.config(ctx)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	var ask strings.Builder
	for _, p := range paths {
		if _, known := w.attributes[p]; known || !wellFormed(p) {
			continue
		}
		w.attributes[p] = attributes{}
		if w.underAttributes(path.Dir(p), s) {
			ask.WriteString(p + "\x00")
		}
	}
	if ask.Len() == 0 {
		return nil
	}
	out, err := w.repo.GitInput(ctx, ask.String(), "check-attr", "-z", "--stdin",
		"crlf", "text", "eol", "filter", "ident", "working-tree-encoding")
	parseAttributes(out, w.attributes)
	return err
}

// underAttributes reports whether any attributes file could apply in dir. Most repositories have none.
func (w *Worktree) underAttributes(dir string, s settings) bool {
	governed, known := w.governed[dir]
	if known {
		return governed
	}
	switch {
	case exists(w.repo.Abs(path.Join(dir, ".gitattributes"))):
		governed = true
	case dir == ".":
		governed = exists(s.attributesFile) || exists(filepath.Join(w.repo.CommonDir, "info", "attributes")) || exists("/etc/gitattributes")
	default:
		governed = w.underAttributes(path.Dir(dir), s)
	}
	w.governed[dir] = governed
	return governed
}

func parseAttributes(out []byte, into map[string]attributes) {
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		file, name, value := fields[0], fields[1], fields[2]
		a := into[file]
		switch {
		case value == "unspecified":
		case name == "eol":
			if a.endings == endingsByConfig && value != "unset" {
				a.endings = endingsText
			}
		case name != "text" && name != "crlf":
			a.filtered = a.filtered || value != "unset"
		case value == "unset":
			a.endings = endingsKept
		case value == "auto":
			a.endings = endingsAuto
		default:
			a.endings = endingsText
		}
		into[file] = a
	}
}

func (w *Worktree) attributesOf(ctx context.Context, path string) (attributes, error) {
	err := w.Prepare(ctx, []string{path})
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.attributes[path], err
}

// normaliseLineEndings turns CRLF into LF where git add would.
func (w *Worktree) normaliseLineEndings(ctx context.Context, path string, data []byte, attrs attributes) ([]byte, error) {
	crlf := []byte("\r\n")
	if attrs.endings == endingsKept || !bytes.Contains(data, crlf) {
		return data, nil
	}
	if attrs.endings == endingsByConfig {
		if s, err := w.repo.config(ctx); err != nil || !s.autoCRLF {
			return data, err
		}
	}
	normal := bytes.ReplaceAll(data, crlf, []byte("\n"))
	if attrs.endings == endingsText {
		return normal, nil
	}
	// When it has to guess, git leaves alone what looks binary and what it already holds with CRLF.
	if bytes.ContainsAny(normal, "\r\x00") {
		return data, nil
	}
	if tracked, err := w.head.Read(ctx, path); err != nil || bytes.Contains(tracked.Data, crlf) {
		return data, err
	}
	return normal, nil
}

// readFiltered has git store the file in a scratch object folder, and reads it back from there.
func (w *Worktree) readFiltered(ctx context.Context, path string) (Blob, error) {
	scratch, err := os.MkdirTemp("", "ct-objects-")
	if err != nil {
		return Blob{}, err
	}
	defer os.RemoveAll(scratch)
	write := w.repo.reader(ctx, "-c", "core.safecrlf=false", "hash-object", "-w", "--", path)
	write.Env = append(write.Env, "GIT_OBJECT_DIRECTORY="+scratch,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+filepath.Join(w.repo.CommonDir, "objects"))
	id, err := Output(ctx, write)
	if err != nil {
		return Blob{}, err
	}

	read := w.repo.reader(ctx, "cat-file", "--batch")
	read.Env, read.Stdin = write.Env, bytes.NewReader(id)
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
