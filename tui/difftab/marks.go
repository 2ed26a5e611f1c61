package difftab

import (
	"context"
	"fmt"
	"strings"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// refreshAfterMark updates Pending, which a mark changes. Save.Survey would do so too, but would hold keys back
// meanwhile.
const refreshAfterMark = pane.Press(keys.Refresh)

// chosen returns the files that a mark applies to: the cursor's, or those under a folder of the list.
func (p *Pane) chosen() []*file {
	l := p.listing
	if node, ok := p.list.Current(); ok && p.list.focused && node.File == nil {
		var files []*file
		for _, f := range l.files {
			if strings.HasPrefix(f.Path, node.Key()) {
				files = append(files, f)
			}
		}
		return files
	}
	n, _ := p.current()
	return l.files[n : n+1]
}

// markRead marks the chosen files and moves on. It never takes a mark back, so one press too many does no harm.
func (p *Pane) markRead() pane.Effect {
	var unread []*file
	for _, f := range p.chosen() {
		if f.shown != nil && f.shown.content == nil {
			return pane.Say("%s could not be shown, so it is not marked read.", f.Path)
		}
		if !f.read() {
			unread = append(unread, f)
		}
	}
	from := p.listing.files[p.viewer.File()].Path
	if len(unread) == 0 {
		return p.advance(from)
	}
	save := p.mark(unread, netdiff.Read, "Read ")
	save.Then = pane.All{save.Then, pane.Call(func() pane.Effect { return p.advance(from) })}
	return save
}

func (p *Pane) markUnread() pane.Effect {
	var read []*file
	for _, f := range p.chosen() {
		if f.state != netdiff.NotRead {
			read = append(read, f)
		}
	}
	if len(read) == 0 {
		return pane.Say("This is not marked read.")
	}
	return p.mark(read, netdiff.NotRead, "No longer read: ")
}

// mark gives files a state, each in the version that the viewer has of it.
func (p *Pane) mark(files []*file, state netdiff.State, done string) pane.Save {
	l, first := p.listing, files[0].Path
	versions, marked := map[*netdiff.Diff][]*netdiff.File{}, map[string]string{}
	for _, f := range files {
		diff, version := l.diff, f.File
		if f.shown != nil {
			diff, version = f.shown.diff, f.shown.file
		}
		versions[diff], marked[f.Path] = append(versions[diff], version), version.Version()
	}
	if len(files) == 1 {
		done += first
	} else {
		done += text.Count(len(files), "file")
	}
	// The next listing will bring the stored state. Showing it now saves the next key from waiting for that.
	show := pane.Call(func() pane.Effect {
		p.writes++
		for n, f := range p.listing.files {
			if p.listing == l && marked[f.Path] == f.Version() {
				f.state = state
				p.viewer.SetRead(n, f.read(), false)
			}
		}
		return refreshAfterMark
	})
	undone := pane.Call(func() pane.Effect {
		if p.writes++; p.listing == l {
			p.goal = goal{path: first}
		}
		return refreshAfterMark
	})
	return pane.Save{Then: show, Do: func(ctx context.Context, _ *capture.Workspace) (pane.Saved, error) {
		undo, entries, err := write(ctx, versions, state)
		if entries > 0 && state == netdiff.Read {
			done += fmt.Sprintf(", which reviews %s", text.Entries(entries))
		}
		return pane.Saved{Text: done, Undo: undo, Undone: undone}, err
	}}
}

// reviewEmptyTopic reviews the entries of a topic of which no line is left.
func (p *Pane) reviewEmptyTopic() pane.Effect {
	diff := p.listing.diff
	return pane.Save{Then: refreshAfterMark, Do: func(ctx context.Context, _ *capture.Workspace) (pane.Saved, error) {
		undo, entries, err := write(ctx, map[*netdiff.Diff][]*netdiff.File{diff: nil}, netdiff.Read)
		if entries == 0 {
			return pane.Saved{Text: "Its entries are already reviewed."}, err
		}
		return pane.Saved{Text: "Reviewed " + text.Entries(entries), Undo: undo}, err
	}}
}

func (l *listing) isEmptyTopic() bool {
	return l.diff != nil && l.scope.Kind == netdiff.Topic && !l.scope.Unread && len(l.files) == 0
}

// write stores the marks, and returns how many entries they changed.
func write(ctx context.Context, versions map[*netdiff.Diff][]*netdiff.File, state netdiff.State) (undo func() error, entries int, err error) {
	var written []*netdiff.Marked
	for diff, files := range versions {
		mark := diff.Mark
		if state != netdiff.Read {
			mark = diff.Unmark
		}
		marked, err := mark(ctx, files)
		if err != nil {
			return nil, 0, err
		}
		written, entries = append(written, marked), entries+len(marked.Entries)
	}
	return func() error {
		for i := len(written) - 1; i >= 0; i-- {
			if err := written[i].Undo(); err != nil {
				return err
			}
		}
		return nil
	}, entries, nil
}

// advance goes from a file to the next unread one, wrapping at the end of the list. It stays put if a new listing has
// already dropped that file and moved the cursor to an unread one.
func (p *Pane) advance(from string) pane.Effect {
	at, ok := p.current()
	if !ok {
		return nil
	}
	files := p.listing.files
	if files[at].Path != from && !files[at].read() {
		return nil
	}
	for i := 1; i <= len(files); i++ {
		if n := (at + i) % len(files); !files[n].read() {
			p.viewer.GoToFile(n)
			return nil
		}
	}
	if s := &p.steps; s.at > 0 && s.at < len(s.all) {
		return pane.Notice{Level: pane.Success, Text: "This commit is read. " + p.env.Keys.Press(keys.NextEntry) + " goes on to the next."}
	}
	return pane.Notice{Level: pane.Success, Text: "That was the last unread file."}
}
