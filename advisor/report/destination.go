package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"code-timeline/store/atomicfile"
	"code-timeline/store/exchange"
)

// ErrExists means that an export would replace a file that is not an earlier
// export of the same project in the same format. Ask, and set Overwrite.
var ErrExists = errors.New("exists and is not an earlier export of this project")

// headBytes is how much of a file is read to tell whether ct wrote it.
const headBytes = 8 << 10

// pageTitle is also the title that the browser writes at the top of a PDF.
func pageTitle(projectID string) string {
	return "Code Timeline: " + url.PathEscape(projectID)
}

func markdownMark(projectID string) string {
	return "<!-- " + pageTitle(projectID) + " -->"
}

// isExport reports whether a file that begins with head is that project's export in that format.
func isExport(head []byte, format Format, projectID string) bool {
	switch format {
	case FormatMarkdown:
		return bytes.HasPrefix(head, []byte(markdownMark(projectID)))
	case FormatHTML:
		return bytes.HasPrefix(head, []byte("<!doctype html>")) && bytes.Contains(head, []byte("<title>"+pageTitle(projectID)+"</title>"))
	case FormatPDF:
		return bytes.HasPrefix(head, []byte("%PDF-")) && bytes.Contains(head, []byte("/Title ("+pageTitle(projectID)+")"))
	}
	// A backup names its format and project before its entries, so its start can be completed into valid
	// JSON and decoded.
	envelope, _, found := bytes.Cut(head, []byte(`"changes":`))
	var backup struct {
		Format  string
		Project struct{ ID string }
	}
	return found && json.Unmarshal([]byte(string(envelope)+`"changes":[]}`), &backup) == nil &&
		backup.Format == exchange.ExportFormat && backup.Project.ID == projectID
}

// destination is the file that an export goes to.
type destination struct {
	path string
	// existing is nil where there is no file yet.
	existing fs.FileInfo
}

func newDestination(path string) (destination, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return destination{path: path}, nil
	case err != nil:
		return destination{}, err
	case info.IsDir():
		return destination{}, fmt.Errorf("%s is a folder; name a file in it", path)
	}
	return destination{path, info}, nil
}

// check returns ErrExists if writing would destroy a file that, by its first bytes, is not ours.
func (d destination) check(ours func(head []byte) bool) error {
	if d.existing == nil || d.existing.Size() == 0 || !d.existing.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(d.path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil {
		return err
	}
	if !ours(head) {
		return fmt.Errorf("%s %w", d.path, ErrExists)
	}
	return nil
}

// write replaces the file only once the whole export is on disk.
func (d destination) write(perm fs.FileMode, content func(io.Writer) error) error {
	target := d.path
	if d.existing != nil {
		// A pipe or a device such as /dev/stdout is written to, never replaced.
		if !d.existing.Mode().IsRegular() {
			return writeInto(target, 0, content)
		}
		var err error
		if target, err = filepath.EvalSymlinks(target); err != nil {
			return err
		}
		perm = d.existing.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteFrom(target, perm, content)
}

func writeInto(path string, flag int, content func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(content(file), file.Close())
}
