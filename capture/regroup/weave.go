package regroup

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// piece is one of an entry's files.
type piece struct {
	Entry *store.Entry
	Index int
}

// File returns the piece's delta.
func (p piece) File() *store.File { return &p.Entry.Files[p.Index] }

// Made returns when the piece's edits were recorded.
func (p piece) Made() time.Time { return cmp.Or(p.File().Later.Date, p.Entry.Date) }

// piecesOf returns the pieces of some entries in the order in which they were made.
func piecesOf(entries ...*store.Entry) (pieces []piece) {
	for _, e := range entries {
		for i := range e.Files {
			pieces = append(pieces, piece{e, i})
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Or(a.Made().Compare(b.Made()), cmp.Compare(a.Entry.ID, b.Entry.ID)) })
	return pieces
}

// captured reports whether the piece names the versions on both its sides. Typed code and ignored files do not.
func (p piece) captured() bool {
	f := p.File()
	return f.Content != store.ContentTyped && f.Content != store.ContentIgnored && f.OldMode+f.Mode != ""
}

// leadsTo reports whether another piece starts from the very version that this one left.
func (p piece) leadsTo(next piece) bool {
	a, b := p.File(), next.File()
	return a.Mode == b.OldMode && a.AfterHash == b.BeforeHash
}

// textSource returns the whole text before and after a piece.
type textSource func(piece) (before, after []string, err error)

// fileWeave is the weave of the pieces that changed one file, under any of its names, in the order in which they were
// made.
type fileWeave struct {
	weave weave.Weave
	steps []*step
	// opaque says that some version is not text, so that all versions are known by their hashes alone.
	opaque bool
}

// step is one piece in a fileWeave, or whatever changed between two pieces.
type step struct {
	weave.Step
	// piece is nil for a change that no entry owns.
	piece *piece
	// before and after are the file as the step found it and as it left it. Only a piece with explanations needs them.
	before, after weave.View
}

func newFileWeave(pieces []piece, texts textSource) (*fileWeave, error) {
	t := &fileWeave{opaque: slices.ContainsFunc(pieces, func(p piece) bool { return p.File().Content != store.ContentText })}
	for i, p := range pieces {
		before, after, edits, err := t.sides(p, texts)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			t.weave = weave.New(before)
		} else if top := t.weave.Read(weave.All); !slices.Equal(top.Lines, before) {
			t.weave = t.weave.Become(before, t.add(nil))
		}
		t.weave = t.weave.Change(t.weave.Read(weave.All), after, edits, weave.By(t.add(&pieces[i])))
	}
	for _, s := range t.steps {
		if s.piece != nil && s.piece.File().Explanations != (store.Explanations{}) {
			s.before = t.weave.Read(func(other *weave.Step) bool { return other.Seq < s.Seq })
			s.after = t.weave.Read(func(other *weave.Step) bool { return other.Seq <= s.Seq })
		}
	}
	return t, nil
}

func (t *fileWeave) add(p *piece) *weave.Step {
	s := &step{Step: weave.Step{Seq: len(t.steps)}, piece: p}
	t.steps = append(t.steps, s)
	return &s.Step
}

// sides returns both versions of a piece as a weave holds them, and the edits between them as they were recorded.
func (t *fileWeave) sides(p piece, texts textSource) (before, after []string, edits []diff.Edit, err error) {
	f := p.File()
	if t.opaque {
		before, after = []string{weave.FactContent + f.BeforeHash}, []string{weave.FactContent + f.AfterHash}
	} else if before, after, err = texts(p); err != nil {
		return nil, nil, nil, err
	} else {
		edits = editsOf(f)
	}
	before, after = withFacts(f.SourcePath(), f.OldMode, before), withFacts(f.Path, f.Mode, after)
	return before, after, weave.WithFacts(before, after, edits), nil
}

func withFacts(path, mode string, content []string) []string {
	if mode == "" {
		return nil
	}
	return append([]string{weave.FactName + path, weave.FactMode + mode}, content...)
}

// editsOf returns the edits in a file's hunks, counted in the whole file.
func editsOf(f *store.File) (edits []diff.Edit) {
	for _, h := range f.Hunks {
		_, _, within := diff.Split(h)
		above, below := h.OldStart-1, h.NewStart-1
		for _, e := range within {
			edits = append(edits, diff.Edit{OldStart: e.OldStart + above, OldEnd: e.OldEnd + above, NewStart: e.NewStart + below, NewEnd: e.NewEnd + below})
		}
	}
	return edits
}

// newPiece is a file of an entry after regrouping. Text is the content that it leaves, and is nil if the file is
// unchanged.
type newPiece struct {
	store.File
	Text []string
}

// textOf returns a view without its facts.
func textOf(v weave.View) weave.View {
	facts := weave.Facts(v.Lines)
	return weave.View{Lines: v.Lines[facts:], At: v.At[facts:]}
}

// delta returns the change between two views, and whether they differ. The fields that do not follow from the views are
// copied from like. Lines are matched by their place in the weave and not by their text, so that no line changes its
// writer. The exception is a run that was taken out and put back, which is not an edit.
func (t *fileWeave) delta(like store.File, from, to weave.View) (newPiece, bool) {
	f := like
	f.OldPath, f.Path = weave.Fact(from.Lines, weave.FactName), weave.Fact(to.Lines, weave.FactName)
	f.OldMode, f.Mode = weave.Fact(from.Lines, weave.FactMode), weave.Fact(to.Lines, weave.FactMode)
	switch {
	case f.OldPath == "":
		f.Kind = store.FileAdded
	case f.Path == "":
		f.Kind, f.Path, f.OldPath = store.FileDeleted, f.OldPath, ""
	case f.Path != f.OldPath:
		f.Kind = store.FileRenamed
	default:
		f.Kind, f.OldPath = store.FileModified, ""
	}
	f.BeforeHash, _ = t.identify(from)
	f.AfterHash, f.Size = t.identify(to)
	before, after := textOf(from), textOf(to)
	edits := slices.DeleteFunc(weave.EditsByPlace(before, after), func(e diff.Edit) bool {
		return slices.Equal(before.Lines[e.OldStart:e.OldEnd], after.Lines[e.NewStart:e.NewEnd])
	})
	if diff.ChangesType(f.OldMode, f.Mode) && !t.opaque {
		edits = []diff.Edit{{OldEnd: len(before.Lines), NewEnd: len(after.Lines)}}
	}
	f.Hunks, f.LineStart, f.LineEnd = diff.Hunks(before.Lines, after.Lines, edits), 0, 0
	if f.Added, f.Removed = diff.Count(f.Hunks); len(edits) > 0 {
		f.LineStart, _ = edits[0].Span(len(after.Lines))
		_, f.LineEnd = edits[len(edits)-1].Span(len(after.Lines))
	}
	return newPiece{f, after.Lines}, !slices.Equal(from.Lines, to.Lines)
}

// identify returns the hash and the size of a view's content.
func (t *fileWeave) identify(v weave.View) (hash string, size int64) {
	if len(v.Lines) == 0 {
		return "", 0
	}
	if !t.opaque {
		content := []byte(strings.Join(textOf(v).Lines, ""))
		return store.Hash(content), int64(len(content))
	}
	hash = weave.Fact(v.Lines, weave.FactContent)
	for _, s := range t.steps {
		if s.piece != nil && s.piece.File().AfterHash == hash {
			size = s.piece.File().Size
		}
	}
	return hash, size
}

// explanations carries the explanations of some steps onto a new delta. A note stays if its line is there and wanted picks it.
func (t *fileWeave) explanations(steps []*step, from, to weave.View, wanted func(weave.Line) bool) (x store.Explanations) {
	for _, s := range steps {
		own := s.piece.File().Explanations
		x.Before, x.After = t.carry(x.Before, own.Before, s.before, from, wanted), t.carry(x.After, own.After, s.after, to, wanted)
	}
	return x
}

// carry adds an explanation of one view's lines to an explanation, which may be nil, of another's.
func (t *fileWeave) carry(into, x *store.Explanation, from, to weave.View, wanted func(weave.Line) bool) *store.Explanation {
	if x == nil {
		return into
	}
	joined := *x
	joined.Lines = []store.LineNote{}
	if into != nil {
		joined.Lines, joined.Summary = into.Lines, strings.TrimSpace(into.Summary+" "+x.Summary)
	}
	from, to = textOf(from), textOf(to)
	for _, note := range x.Lines {
		if note.Line < 1 || note.Line > len(from.At) {
			continue
		}
		place := from.At[note.Line-1]
		if at, there := slices.BinarySearch(to.At, place); there && wanted(t.weave[place]) {
			joined.Lines = append(slices.DeleteFunc(joined.Lines, func(n store.LineNote) bool { return n.Line == at+1 }), store.LineNote{Line: at + 1, Text: note.Text})
		}
	}
	slices.SortFunc(joined.Lines, func(a, b store.LineNote) int { return a.Line - b.Line })
	if len(joined.Lines) == 0 && joined.Summary == "" {
		return nil
	}
	return &joined
}

func anyLine(weave.Line) bool { return true }
