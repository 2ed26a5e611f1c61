package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/store/exchange"
)

// Format is a kind of export.
type Format string

// JSON is the exact backup; the others are documents for people.
const (
	FormatJSON     Format = "json"
	FormatMarkdown Format = "md"
	FormatHTML     Format = "html"
	FormatPDF      Format = "pdf"
)

// ErrNarrowedBackup means that a filter was given for the JSON backup.
var ErrNarrowedBackup = errors.New("the JSON backup always holds everything; to narrow by branch or date, choose md, html or pdf")

// ParseFormat reads the name of a format. "" stays "", which lets Export choose.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(name)); format {
	case "", FormatJSON, FormatMarkdown, FormatHTML, FormatPDF:
		return format, nil
	case "markdown":
		return FormatMarkdown, nil
	case "htm":
		return FormatHTML, nil
	}
	return "", fmt.Errorf("unknown format %q; choose json, md, html or pdf", name)
}

// ExportRequest says what to export and where.
type ExportRequest struct {
	// Format, if empty, follows the extension of Path, and is JSON without one.
	Format Format
	// Path is the file to write. If empty, it is one in the project's data folder.
	Path string
	// Out, if set, receives the export instead of a file.
	Out io.Writer
	// Overwrite allows replacing a file that is not an earlier export.
	Overwrite bool
	Filter    Filter
	// Progress, if set, is told how many entries have been written.
	Progress func(done, total int)
	// Printing, if set, is told when the browser starts on a PDF, which takes most of the time.
	Printing func(browser string)
}

// Exported says what Export wrote.
type Exported struct {
	// Path is absolute, and empty if the request had an Out.
	Path    string `json:"path"`
	Format  Format `json:"format"`
	Entries int    `json:"entries"`
	// Secrets counts those masked in a document, or those left in the JSON backup.
	Secrets int `json:"secrets"`
}

// Notice is what the user must be told about secrets, or "" if there were none.
func (e Exported) Notice() string {
	switch {
	case e.Secrets == 0:
		return ""
	case e.Format == FormatJSON:
		return "The backup is exact and holds " + markup.Count(e.Secrets, "secret", "secrets") + ", not masked; keep it private."
	}
	return "Masked " + markup.Count(e.Secrets, "secret", "secrets") + "."
}

// Export writes a project's history to a file, whole or not at all. It returns
// ErrExists rather than replace an unrelated file, and ErrNoBrowser where a PDF cannot be printed.
func Export(ctx context.Context, w *capture.Workspace, req ExportRequest) (Exported, error) {
	format, err := req.format()
	if err != nil {
		return Exported{}, err
	}
	if !w.Linked() {
		return Exported{}, capture.ErrUnlinked
	}
	result := Exported{Format: format}
	content := func(out io.Writer) (err error) {
		result.Entries, result.Secrets, err = write(ctx, w, format, req, out)
		return err
	}
	if req.Out != nil {
		err = content(req.Out)
		return result, err
	}
	dest, err := req.destination(w, format)
	if err != nil {
		return Exported{}, err
	}
	perm := fs.FileMode(0o644)
	if format == FormatJSON {
		perm = 0o600 // Its secrets are not masked.
	}
	result.Path = dest.path
	err = dest.write(perm, content)
	return result, err
}

func (r ExportRequest) format() (Format, error) {
	format, err := ParseFormat(string(r.Format))
	if err != nil {
		return "", err
	}
	if format == "" {
		if format, err = ParseFormat(strings.TrimPrefix(filepath.Ext(r.Path), ".")); err != nil || format == "" {
			format = FormatJSON
		}
	}
	if format == FormatJSON && !r.Filter.IsZero() {
		return "", ErrNarrowedBackup
	}
	return format, nil
}

func (r ExportRequest) destination(w *capture.Workspace, format Format) (destination, error) {
	path, own := r.Path, r.Path == ""
	if own {
		// A folder apart, because the Node tool keeps exports of the same names beside the entries.
		dir := filepath.Join(w.Timeline.Dir(), "exports")
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return destination{}, err
		}
		name := "export."
		if format == FormatHTML || format == FormatPDF {
			name = "timeline."
		}
		path = filepath.Join(dir, name+string(format))
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return destination{}, err
	}
	dest, err := newDestination(path)
	if err != nil || own || r.Overwrite {
		return dest, err
	}
	return dest, dest.check(func(head []byte) bool { return isExport(head, format, w.Project.ID) })
}

func write(ctx context.Context, w *capture.Workspace, format Format, req ExportRequest, out io.Writer) (entries, secrets int, err error) {
	if format == FormatJSON {
		if _, err := w.Refresh(ctx); err != nil {
			return 0, 0, err
		}
		backup, err := exchange.Export(ctx, out, w.Project, w.Timeline, req.Progress)
		return backup.Entries, backup.Secrets, err
	}
	d, err := Load(ctx, w, req.Filter)
	if err != nil {
		return 0, 0, err
	}
	d.Progress = req.Progress
	switch format {
	case FormatMarkdown:
		err = d.WriteMarkdown(ctx, out)
	case FormatHTML:
		err = d.WriteHTML(ctx, out, nil)
	default:
		err = d.writePDF(ctx, out, req.Printing)
	}
	return d.cover.Entries, d.secrets.total(), err
}
