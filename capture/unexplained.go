package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
			if now.digest == u.digest {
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
