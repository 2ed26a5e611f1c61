package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// Unexplained is an uncommitted change that no entry accounts for: one run of
// lines in an edited file, or all that happened to any other.
type Unexplained struct {
	Span
	OldPath string
	Kind    store.FileKind
	Content store.Content
	// Preexisting says that it was there before the agent's conversation began.
	Preexisting bool

	digest string
}

// Key identifies the change by its content, so it stays the same while lines above it come and go.
func (u Unexplained) Key() string { return u.Path + "@" + store.Hash([]byte(u.digest))[:12] }

// Request names the change for Record.
func (u Unexplained) Request() FileRequest {
	if u.Kind != store.FileModified {
		return FileRequest{Path: u.Path}
	}
	return FileRequest{Path: u.Path, LineStart: u.LineStart, LineEnd: u.LineEnd}
}

func (c change) unexplainedWhole() Unexplained {
	u := Unexplained{Span: Span{Path: c.path}, OldPath: c.oldPath, Kind: c.kind(), Content: c.content(), digest: c.before.Key() + c.top.Key()}
	if spans := spansOf(c.path, c.edits(), len(c.top.Lines)); len(spans) > 0 {
		u.LineStart, u.LineEnd = spans[0].LineStart, spans[len(spans)-1].LineEnd
	}
	return u
}

func unexplainedIn(a *ledger.Account, path string) []Unexplained {
	c, base := changeOf(a, path, ledger.Preexisting), a.InBase(path)
	// A file that is as the base has it holds no uncommitted line; whatever was undone in it is drift.
	if c.empty() || c.top.Key() == base.Key() {
		return nil
	}
	edits := c.edits()
	accounted := changeOf(a, path, ledger.NoLayer)
	if c.kind() != store.FileModified || len(edits) == 0 {
		u := c.unexplainedWhole()
		u.Preexisting = accounted.empty()
		return []Unexplained{u}
	}
	uncommitted, fresh := edits, edits
	if c.before.Hash != base.Hash {
		uncommitted = diff.Edits(base.Lines, c.top.Lines)
	}
	if accounted.before.Hash != c.before.Hash {
		fresh = accounted.edits()
	}
	var list []Unexplained
	seen := map[string]int{}
	for _, e := range edits {
		if !meetsAny(e, uncommitted) {
			continue
		}
		u := Unexplained{Span: Span{Path: path}, Kind: store.FileModified, Content: store.ContentText, Preexisting: !meetsAny(e, fresh)}
		u.LineStart, u.LineEnd = e.Span(len(c.top.Lines))
		content := store.Hash([]byte(strings.Join(slices.Concat(c.before.Lines[e.OldStart:e.OldEnd], []string{"\x00"}, c.top.Lines[e.NewStart:e.NewEnd]), "")))
		seen[content]++
		u.digest = fmt.Sprint(content, seen[content])
		list = append(list, u)
	}
	return list
}

// meetsAny reports whether e overlaps or touches one of the edits, which share its new side.
func meetsAny(e diff.Edit, edits []diff.Edit) bool {
	i, _ := slices.BinarySearchFunc(edits, e.NewStart, func(other diff.Edit, line int) int { return other.NewEnd - line })
	return i < len(edits) && edits[i].NewStart <= e.NewEnd
}

// unexplainedDelta captures an unexplained change, if it is still there.
func unexplainedDelta(ctx context.Context, m *ledger.Moment, u Unexplained) (*delta, error) {
	account, err := m.Account(ctx, m.Group(u.Path), ledger.ForBaseline)
	if err != nil {
		return nil, err
	}
	c := changeOf(account, u.Path, ledger.Preexisting)
	changed := fmt.Errorf("%s has changed since it was listed; look at it again", u.Path)
	switch {
	case u.OldPath != "":
		source, err := m.Account(ctx, m.Group(u.OldPath), ledger.ForBaseline)
		if err != nil {
			return nil, err
		}
		if c = c.renamedFrom(changeOf(source, u.OldPath, ledger.Preexisting)); c.before.Exists() && c.top.Exists() {
			return c.cut(nil)
		}
	case c.empty():
	case u.Kind != store.FileModified || u.LineStart == 0:
		return c.cut(nil)
	default:
		for _, now := range unexplainedIn(account, u.Path) {
			if now.Span == u.Span && u.digest == "" || now.digest == u.digest {
				return c.cut([]Span{now.Span})
			}
		}
	}
	return nil, changed
}

// UnexplainedFile returns the diff of an unexplained change, numbered as the file on disk is.
func (w *Workspace) UnexplainedFile(ctx context.Context, u Unexplained) (store.File, error) {
	if u.Content == store.ContentLarge && w.Repo != nil {
		return store.File{Path: u.Path, Kind: u.Kind, Content: u.Content, Size: w.Repo.Stamp(u.Path).Size}, nil
	}
	m, err := w.now(ctx, "")
	if err != nil {
		return store.File{}, err
	}
	d, err := unexplainedDelta(ctx, m, u)
	if err != nil {
		return store.File{}, err
	}
	if len(d.Hunks) == 1 && d.Kind == store.FileModified && u.LineStart > 0 {
		d.Hunks[0].NewStart += u.LineStart - d.LineStart
		d.LineStart, d.LineEnd = u.LineStart, u.LineEnd
	}
	return d.File, nil
}

// Dismiss puts an unexplained change aside until its lines change again. It
// joins the baseline as a layer that belongs to no entry and is never committed.
func (w *Workspace) Dismiss(ctx context.Context, u Unexplained) (layerID string, err error) {
	err = w.exclusively(ctx, "", func(m *ledger.Moment) error {
		d, err := unexplainedDelta(ctx, m, u)
		if err != nil {
			return err
		}
		layers, err := w.layersOf(m, store.LayerDismissed, []*delta{d})
		if err != nil {
			return err
		}
		layerID = layers[0].ID
		return w.Timeline.UpdateLayers(func(all []store.Layer) []store.Layer {
			return append(slices.DeleteFunc(all, func(l store.Layer) bool { return spent(ctx, m, l) }), layers...)
		})
	})
	return layerID, err
}

// Undismiss takes a dismissal back.
func (w *Workspace) Undismiss(layerID string) error {
	return w.Timeline.UpdateLayers(func(all []store.Layer) []store.Layer {
		return slices.DeleteFunc(all, func(l store.Layer) bool { return l.ID == layerID })
	})
}

const (
	// A dismissal that is not in the working tree is kept this long, in case it is only stashed.
	dismissalLife = 30 * 24 * time.Hour
	// maxPreexistingFiles and maxPreexistingBytes keep a hook quick in a tree full of untracked files.
	maxPreexistingFiles = 500
	maxPreexistingBytes = 8 << 20
)

// spent reports whether one of this working tree's layers no longer has any use.
func spent(ctx context.Context, m *ledger.Moment, l store.Layer) bool {
	if m.Sibling(l.Origin.Worktree) != nil || l.Kind == store.LayerDismissed && time.Since(l.Date) < dismissalLife {
		return false
	}
	account, err := m.Account(ctx, m.Group(l.File.Path), ledger.ForBaseline)
	return err == nil && !slices.ContainsFunc(account.Outcomes, func(o *ledger.Outcome) bool {
		return o.Layer != nil && o.Layer.ID == l.ID && o.Fate == ledger.Live
	})
}

// NotePreexisting notes the edits that are unexplained now, so that the agent
// whose conversation is starting does not get them under its reasons. They stay unexplained.
func (w *Workspace) NotePreexisting(ctx context.Context) error {
	survey, err := w.Survey(ctx)
	if err != nil {
		return err
	}
	// Edits to tracked files come first: they are the ones that an agent's can mix with.
	list := slices.DeleteFunc(slices.Clone(survey.Unexplained), func(u Unexplained) bool { return u.Preexisting || u.Content == store.ContentLarge })
	list = slices.CompactFunc(list, func(a, b Unexplained) bool { return a.Path == b.Path })
	slices.SortStableFunc(list, func(a, b Unexplained) int { return strings.Compare(string(b.Kind), string(a.Kind)) })
	return w.exclusively(ctx, "", func(m *ledger.Moment) error {
		deltas, err := preexistingDeltas(ctx, m, list[:min(len(list), maxPreexistingFiles)])
		if err != nil {
			return err
		}
		layers, err := w.layersOf(m, store.LayerPreexisting, deltas)
		if err != nil {
			return err
		}
		known, err := w.Timeline.Layers()
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(slices.Clone(known), func(l store.Layer) bool { return spent(ctx, m, l) })
		if len(layers) == 0 && len(kept) == len(known) {
			return nil
		}
		return w.Timeline.UpdateLayers(func([]store.Layer) []store.Layer { return append(kept, layers...) })
	})
}

func preexistingDeltas(ctx context.Context, m *ledger.Moment, list []Unexplained) ([]*delta, error) {
	var deltas []*delta
	budget := int64(maxPreexistingBytes)
	for _, u := range list {
		if budget -= m.Repo.Stamp(u.Path).Size; budget < 0 && u.Kind == store.FileAdded {
			continue
		}
		account, err := m.Account(ctx, m.Group(u.Path), ledger.ForBaseline)
		if err != nil {
			continue // The survey has named a file that cannot be read.
		}
		c := changeOf(account, u.Path, ledger.NoLayer)
		d, err := c.cut(nil)
		if u.OldPath != "" {
			d, err = unexplainedDelta(ctx, m, u)
		}
		if err == nil && !c.empty() {
			deltas = append(deltas, d)
		}
	}
	return deltas, ctx.Err()
}

func (w *Workspace) layersOf(m *ledger.Moment, kind store.LayerKind, deltas []*delta) ([]store.Layer, error) {
	found := captured{deltas: deltas}
	date := found.date(m, time.Time{})
	layers := make([]store.Layer, len(deltas))
	for i, d := range deltas {
		layers[i] = store.Layer{ID: store.NewID(), Kind: kind, Date: date, Origin: m.Origin(), File: d.File}
	}
	return layers, found.prepareToSave(w.Timeline)
}
