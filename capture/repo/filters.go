package repo

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"strings"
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
	// filter names the clean filter, if there is one.
	filter string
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
	if err != nil {
		for _, p := range records([]byte(ask.String())) {
			delete(w.attributes, p)
		}
		return err
	}
	parseAttributes(out, w.attributes)
	return nil
}

// Filter returns the name of a file's filter, or "" if it has none.
func (w *Worktree) Filter(ctx context.Context, path string) (string, error) {
	inner, name, err := w.owner(ctx, path)
	if inner == nil {
		return "", err
	}
	attrs, err := inner.attributesOf(ctx, name)
	return attrs.filter, err
}

// underAttributes reports whether any attributes file could apply in dir. Most repositories have none.
func (w *Worktree) underAttributes(dir string, s settings) bool {
	hasAttributes, known := w.hasAttributes[dir]
	if known {
		return hasAttributes
	}
	// git reads the index's copy of an attributes file that is not on disk.
	file := path.Join(dir, ".gitattributes")
	switch committed, err := w.head.ID(file); {
	case exists(w.repo.Abs(file)) || committed != "" || err != nil:
		hasAttributes = true
	case dir == ".":
		hasAttributes = exists(s.attributesFile) || exists(filepath.Join(w.repo.CommonDir, "info", "attributes")) || exists("/etc/gitattributes")
	default:
		hasAttributes = w.underAttributes(path.Dir(dir), s)
	}
	w.hasAttributes[dir] = hasAttributes
	return hasAttributes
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
		case name == "filter" && value != "unset" && value != "set":
			a.filtered, a.filter = true, value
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
	entry, err := w.Staged(ctx, path)
	if err != nil {
		return nil, err
	}
	if tracked, err := w.repo.ReadStaged(entry); err != nil || bytes.Contains(tracked.Data, crlf) {
		return data, err
	}
	return normal, nil
}
