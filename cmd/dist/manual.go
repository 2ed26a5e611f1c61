package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cpuguy83/go-md2man/v2/md2man"
)

// addManual adds the README, docs/, and a man page made from the command reference.
func (r *release) addManual() error {
	for _, root := range []string{"README.md", "docs"} {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(path)
			r.files = append(r.files, file{name: filepath.ToSlash(path), mode: 0o644, data: data})
			return err
		})
		if err != nil {
			return err
		}
	}
	reference, err := os.ReadFile(filepath.Join("docs", "commands.md"))
	r.files = append(r.files, file{name: "man/man1/ct.1", mode: 0o644, data: r.manPage(string(reference))})
	return err
}

// manPage drops the reference's own title and index, which come before its first section.
func (r *release) manPage(reference string) []byte {
	_, sections, _ := strings.Cut(reference, "\n## ct\n")
	head := fmt.Sprintf(`%% CT 1 "%s" "ct %s" "User Commands"

# NAME

ct, code-timeline - review what coding agents changed, with the reason beside each diff

# DESCRIPTION
`, r.Date.Format(time.DateOnly), r.Version)
	return md2man.Render([]byte(head + sections))
}
