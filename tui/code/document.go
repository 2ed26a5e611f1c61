// Package code draws a document of diffs or whole files, with its reason,
// per-line explanations and comment threads, and keeps a cursor in it.
//
// Prepare does the work that grows with the document and belongs in a tea.Cmd.
// After that a Viewer only ever lays out and draws the rows on screen, and
// colours them in the background. No row is wider than the viewer, and nothing
// in a Document but its caller's own Rows can reach the terminal as a control.
package code

import (
	"fmt"

	"code-timeline/capture"
	"code-timeline/capture/fold"
	"code-timeline/store"
	"code-timeline/tui/code/prose"
	"code-timeline/tui/theme"
)

// Rows draws styled rows of the caller's own. It is called again when the layout changes.
type Rows func(width int, th *theme.Theme) []string

// Document is what a viewer shows, from top to bottom. Every part is optional.
type Document struct {
	// Key identifies the document across reloads, which keep the reader's place.
	Key    string
	Header Rows
	// Reason is untrusted Markdown.
	Reason  string
	Remarks Rows
	Files   []File
	// Threads are drawn at their lines, or else under their file's heading, or else under the reason.
	Threads []capture.PlacedThread
	// Fixes holds the entries that answer threads. Each is under the id of the message that it is drawn in.
	Fixes map[string]*store.Entry
	// Undeliverable holds, by a thread's id, the sentence that says why it cannot be delivered.
	Undeliverable map[string]string
	// Net says that the document is a net diff, for whose reasons a wide viewer keeps a column.
	Net bool
	// Decoder converts the code that is not UTF-8. It may be nil.
	Decoder Decoder
}

// File is one file of a document: a diff, or with View the whole file.
type File struct {
	// Delta is nil for a whole file that the entry did not touch.
	Delta *store.File
	// Before and After are the delta's two sides in full, if known. They let context expand.
	Before, After []string
	View          *capture.FileView
	// Label tells two versions of one file apart.
	Label string
	// Reasons says why each changed line of a diff is there.
	Reasons []Reason
	// Folds, if they were found for Before and After, hide changes of white space and moved code.
	Folds *fold.File
	// Generated and Read files start folded.
	Generated, Read bool
	// Unloaded says that Delta has only the file's names and counts. Viewer.Fill brings the rest.
	Unloaded bool
	// Problem says why an unloaded file's lines could not be read.
	Problem string
}

// Page is a prepared document. It belongs to the one viewer that shows it.
type Page struct {
	key             string
	header, remarks Rows
	reason          []prose.Line
	threads         []*thread // on no file of the page
	allThreads      []*thread
	files           []*file
	notes           int
	net             bool
}

// Prepare turns a document into a page, for any width and theme. It is safe
// for concurrent use, and keeps pointers into d, which must not change after.
func Prepare(d Document) *Page {
	p := &Page{key: d.Key, header: d.Header, remarks: d.Remarks, reason: prose.Render(d.Reason), net: d.Net}
	for _, source := range d.Files {
		for i, f := range sections(source, d.Decoder) {
			f.key = fmt.Sprintf("%s\x00%s\x00%d", f.path, source.Label, f.mode)
			f.attachReasons(source.Reasons)
			if i == 0 {
				p.notes += f.attachNotes()
			}
			p.files = append(p.files, f)
		}
	}
	// A generated file that changed with nothing else was probably edited by hand, and needs reading.
	if len(p.files) == 1 && !d.Net && !d.Files[0].Generated && p.files[0].folded && p.files[0].delta.Kind == store.FileModified && p.files[0].saysGenerated() {
		p.files[0].folded = false
	}
	for i := range d.Threads {
		t := newThread(&d.Threads[i], d.Fixes)
		t.undeliverable = d.Undeliverable[t.Thread.ID]
		p.attachThread(t)
		t.decode(d.Decoder)
	}
	for _, f := range p.files {
		f.collapse()
		f.folded = f.folded || f.read
	}
	return p
}

// sections returns what is drawn for one File. That is usually one section. If the entry's lines cannot be marked in
// today's file, it is two: the recorded diff, and then the file.
func sections(source File, decoder Decoder) []*file {
	delta, view := source.Delta, source.View
	switch {
	case view == nil && delta == nil:
		return nil
	case source.Unloaded:
		return []*file{newUnloaded(source)}
	case view == nil:
		return []*file{newDiff(source, decoder)}
	case delta == nil:
		return []*file{newWhole(source, decoder)}
	}
	why := whyNotInPlace(delta, view)
	if why == "" {
		return []*file{newWhole(source, decoder)}
	}
	recorded := newDiff(source, decoder)
	recorded.tags = append(recorded.tags, tag{text: "as recorded"})
	recorded.banners = append([]tag{{text: why, warn: true}}, recorded.banners...)
	if len(view.Lines) == 0 || delta.Kind == store.FileDeleted && view.Source != capture.ViewDisk {
		return []*file{recorded}
	}
	bare := *view
	bare.Own, bare.Removed, bare.Proposed = nil, nil, nil
	today := newWhole(File{View: &bare}, decoder)
	if view.Source == capture.ViewDisk {
		today.tags = append(today.tags, tag{text: "current file"})
	}
	return []*file{recorded, today}
}

// hasHead reports whether anything comes before the first file.
func (p *Page) hasHead() bool {
	return p.header != nil || p.remarks != nil || len(p.reason) > 0 || len(p.threads) > 0 || len(p.files) == 0
}
