// Package report turns a project's history into documents: Markdown, a page
// for printing, a PDF, a pull request's text and the JSON backup.
//
// Everything but the backup has its secrets masked and keeps an entry's text as
// text. Entries are read and written a few at a time, so a long history needs
// little more memory than its index.
package report

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"code-timeline/advisor"
	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/capture/share"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

const (
	// batchSize is how many entries are held in memory at once.
	batchSize = 32
	// coverRuns is how many of the newest QA runs the cover shows.
	coverRuns = 12
)

// Document is a project's Pending, History and Rejected at one moment.
// Write it once, in one format.
type Document struct {
	// Progress, if set, is told how many entries have been written.
	Progress func(done, total int)

	workspace  *capture.Workspace
	branches   []string
	cover      cover
	secrets    masker
	findHidden exchange.FindHidden
	written    int
	topics     *store.Topics
	// topicNames holds each topic's name, masked, and revertedBy the change that reverts each committed entry.
	topicNames map[*store.Topic]string
	revertedBy map[string]*store.Summary
}

// cover is what a document says before its entries. Its text is masked.
type cover struct {
	ID, Name, Remote string
	Narrowed         string
	Made             time.Time
	Entries          int
	Reviewed         int
	Failing          int
	Runs             []store.Run
	// Sections are Pending, History and Rejected.
	Sections []section
}

type section struct {
	ID, Title, Blurb, Empty string
	Count                   int
	Groups                  []group
}

// group is a part of a section, under one heading. It holds whole entries, pointers to things shown
// elsewhere, or threads.
type group struct {
	Title    string
	Entries  []*store.Summary
	Pointers []pointer
	Threads  []threadView
}

// pointer names an entry, a place in a file, or both.
type pointer struct{ ID, Title, Place string }

// Load gathers what a document lists. The entries' code is read as it is written.
func Load(ctx context.Context, w *capture.Workspace, filter Filter) (*Document, error) {
	pending, err := advisor.LoadPending(ctx, w)
	if err != nil {
		return nil, err
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	runs, err := w.Timeline.Runs()
	if err != nil {
		return nil, err
	}
	d := &Document{workspace: w, topics: index.Topics(), revertedBy: index.Reverts()}
	if d.findHidden, err = share.FindHidden(ctx, w.Repo, w.Timeline, index.All()); err != nil {
		return nil, err
	}
	d.cover = cover{
		ID:       w.Project.ID,
		Name:     d.secrets.line(w.Project.Name),
		Remote:   d.secrets.line(w.Project.GithubRemote),
		Narrowed: d.secrets.line(filter.String()),
		Made:     time.Now(),
		Failing:  len(filter.narrow(pending.Failing)),
		Runs:     d.latestRuns(runs, filter),
	}
	history, rejected := d.sort(index, filter)
	d.nameTopics(slices.Concat(history, rejected))
	d.cover.Sections = []section{
		d.pendingSection(ctx, pending, filter),
		plainSection("history", "History", "Changes that are in the repository, oldest first.", "No changes recorded.", history),
		plainSection("rejected", "Rejected", "Proposals that were turned down and changes that were reverted, and why.", "Nothing was rejected.", rejected),
	}
	for _, s := range d.cover.Sections {
		for _, g := range s.Groups {
			d.cover.Entries += len(g.Entries)
		}
	}
	return d, nil
}

// Branches lists the branches that the project's entries were recorded on, whatever the filter.
func (d *Document) Branches() []string {
	return d.branches
}

func (d *Document) sort(index *store.Index, filter Filter) (history, rejected []*store.Summary) {
	branches := map[string]bool{}
	for _, s := range index.All() {
		branches[s.Origin.Branch] = true
		switch {
		case !filter.keeps(s):
		case s.Status == store.StatusRejected:
			rejected = append(rejected, s)
		case s.Status == store.StatusChange:
			history = append(history, s)
			if s.Verified {
				d.cover.Reviewed++
			}
		}
	}
	delete(branches, "")
	d.branches = slices.Sorted(maps.Keys(branches))
	return history, rejected
}

func (d *Document) latestRuns(runs []store.Run, filter Filter) []store.Run {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r store.Run) bool { return !filter.covers(r.At) })
	slices.SortStableFunc(runs, func(a, b store.Run) int { return a.At.Compare(b.At) })
	runs = runs[max(0, len(runs)-coverRuns):]
	for i := range runs {
		r := &runs[i]
		r.Environment = d.secrets.line(r.Environment)
		if i == len(runs)-1 {
			r.Command, r.Detail = d.secrets.line(r.Command), d.secrets.line(r.Detail)
		} else {
			r.Command, r.Detail = "", ""
		}
	}
	return runs
}

func plainSection(id, title, blurb, empty string, entries []*store.Summary) section {
	s := section{ID: id, Title: title, Blurb: blurb, Empty: empty, Count: len(entries)}
	if len(entries) > 0 {
		s.Groups = []group{{Entries: entries}}
	}
	return s
}

// stream draws entries on every core and writes them in order.
func (d *Document) stream(ctx context.Context, out io.Writer, entries []*store.Summary, draw func(*bytes.Buffer, *entryView) error) error {
	for batch := range slices.Chunk(entries, batchSize) {
		drawn := make([]bytes.Buffer, len(batch))
		var workers errgroup.Group
		workers.SetLimit(runtime.GOMAXPROCS(0))
		for i, s := range batch {
			workers.Go(func() (err error) {
				// No caller could recover a panic in this goroutine, and a server would die of it.
				defer func() {
					if cause := recover(); cause != nil {
						err = fmt.Errorf("draw entry %s: %v", store.ShortID(s.ID), cause)
					}
				}()
				if err := ctx.Err(); err != nil {
					return err
				}
				return draw(&drawn[i], d.view(ctx, s))
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		for i := range drawn {
			if _, err := drawn[i].WriteTo(out); err != nil {
				return err
			}
		}
		if d.written += len(batch); d.Progress != nil {
			d.Progress(d.written, d.cover.Entries)
		}
	}
	return nil
}

// closing returns the last line of a document. It counts the masked secrets, which are known only at the end.
func (d *Document) closing() string {
	text := markup.Count(d.cover.Entries, "entry", "entries") + " · made by Code Timeline"
	if n := d.secrets.total(); n > 0 {
		text += " · " + markup.Count(n, "secret", "secrets") + " masked"
	}
	return text
}

func formatTime(t time.Time) string {
	return t.Local().Format("2 Jan 2006, 15:04")
}
