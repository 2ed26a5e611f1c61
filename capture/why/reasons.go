// Package why follows today's lines back through the journal. It finds the reasons behind lines that were since
// reformatted or moved, the whole history of one line, and the entries that still show in a diff. It writes nothing.
package why

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"code-timeline/capture"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// maxCheckedEntries is how many entries are checked for earlier reasons when a whole file is asked about. Those with
// the most lines are checked.
const maxCheckedEntries = 8

// Reason is the entry that last touched a run of lines, with the earlier entries that still explain some of them.
type Reason struct {
	capture.Blame
	// Earlier has the entries that wrote those of the lines which this one only reformatted or moved.
	Earlier []capture.Blame
}

// Reasons returns the entries behind the lines from first to last, or behind the whole file if first is 0. Where an
// entry only reformatted or moved lines, it also finds the entries that wrote them. For a whole file, it does that only
// for the entries with the most lines.
func Reasons(ctx context.Context, w *capture.Workspace, name string, first, last int) ([]Reason, error) {
	checked := first
	if last > first {
		checked = 0 // A range may reach beyond the file.
	}
	f, err := w.BlameFile(ctx, name, checked)
	if err != nil {
		return nil, err
	}
	reasons, asked := []Reason{}, map[*store.Summary][]int{}
	for _, b := range f.Runs(first, last) {
		reasons = append(reasons, Reason{Blame: b})
		for line := b.LineStart; line <= b.LineEnd; line++ {
			if inRange := first == 0 || first <= line && line <= last; line == checked || inRange && weave.HasWords(f.OnDisk.Lines[line-1]) {
				asked[b.Entry] = append(asked[b.Entry], line)
			}
		}
	}
	entries := slices.SortedFunc(maps.Keys(asked), func(a, b *store.Summary) int {
		return cmp.Or(len(asked[b])-len(asked[a]), b.Date.Compare(a.Date), cmp.Compare(a.ID, b.ID))
	})
	if first == 0 {
		entries = entries[:min(len(entries), maxCheckedEntries)]
	}
	earlier, err := earlierWriters(ctx, f, entries, asked)
	if err != nil {
		return nil, err
	}
	for i := range reasons {
		reasons[i].addEarlier(earlier)
	}
	return reasons, nil
}

func (r *Reason) addEarlier(writers map[int][]*store.Summary) {
	for line := r.LineStart; line <= r.LineEnd; line++ {
		for _, e := range writers[line] {
			if at := slices.IndexFunc(r.Earlier, func(b capture.Blame) bool { return b.Entry == e && b.LineEnd == line-1 }); at >= 0 {
				r.Earlier[at].LineEnd = line
			} else if e.ID != r.Entry.ID {
				r.Earlier = append(r.Earlier, capture.Blame{LineStart: line, LineEnd: line, Entry: e})
			}
		}
	}
}

// earlierWriters returns, by line number, the writers of those of the entries' lines that they only reformatted or moved.
func earlierWriters(ctx context.Context, f *capture.BlamedFile, entries []*store.Summary, linesOf map[*store.Summary][]int) (map[int][]*store.Summary, error) {
	trace, ids := newTracer(f.Look), make([]string, len(entries))
	for i, s := range entries {
		ids[i] = s.ID
	}
	if err := trace.readAhead(ids); err != nil {
		return nil, err
	}
	today := sync.OnceValue(func() []tracedLine { return trace.today(f) })
	var numbers []int
	var lines []tracedLine
	for _, s := range entries {
		for _, number := range linesOf[s] {
			// The entry's own hunks rule most lines out, so that no commit is read for them.
			if e := trace.look.Entry(s.ID); e != nil && trace.recorded(e).mayBeCosmetic(f.OnDisk.Lines[number-1]) {
				numbers, lines = append(numbers, number), append(lines, today()[number-1])
			}
		}
	}
	writers, err := trace.writersOfEach(ctx, lines)
	earlier := map[int][]*store.Summary{}
	for i := range writers {
		earlier[numbers[i]] = writers[i]
	}
	return earlier, err
}
