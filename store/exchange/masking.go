package exchange

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/store"
	"code-timeline/store/mask"
)

// masker prepares parts for sharing, by taking out secrets and this machine's paths.
type masker struct {
	// root is the repository's folder. If it is empty, paths are left as they are.
	root string
	// hidden holds the files that git hides. With hiddenOnly, secrets are not also looked for by their form.
	hidden     Hidden
	hiddenOnly bool

	secrets int
	changed bool
}

// masked returns a masked copy of p, and how many secrets it hid.
func masked(p store.Parts, root string, hidden Hidden) (store.Parts, int) {
	m := &masker{root: root, hidden: hidden}
	p = m.parts(p)
	return p, m.secrets
}

// parts masks every field that holds free text or code. A new field of that kind needs a line here.
func (m *masker) parts(p store.Parts) store.Parts {
	m.hidden = m.hidden.withRecorded(p.AllFiles())
	maskPart(m, &p.Story, func(s *store.Story) { m.prose(storyTexts(s)...) })
	maskPart(m, &p.Test, func(t *store.Test) { m.prose(&t.Command, &t.Note) })
	maskPart(m, &p.Code, func(c *store.Code) {
		m.prose(&c.AppliedNote)
		c.Files, c.Proposed = m.files(c.Files), m.files(c.Proposed)
	})
	m.note(&p.Note)
	m.note(&p.DecisionNote)
	maskPart(m, &p.Topic, func(t *store.Membership) { m.prose(&t.Name) })
	maskPart(m, &p.TopicRename, func(t *store.TopicName) { m.prose(&t.Name) })
	p.Wordings, p.Regroupings = slices.Clone(p.Wordings), slices.Clone(p.Regroupings)
	for i := range p.Wordings {
		maskPart(m, &p.Wordings[i], func(w *store.Wording) { m.prose(&w.Title, &w.Explanation) })
	}
	for i := range p.Regroupings {
		maskPart(m, &p.Regroupings[i].Code, func(c *store.Patch) { c.Files = m.files(c.Files) })
	}
	p.Threads, p.MovedThreads = m.threads(p.Threads), m.threads(p.MovedThreads)
	return p
}

func (m *masker) threads(threads []store.Thread) []store.Thread {
	threads = slices.Clone(threads)
	for i := range threads {
		m.thread(&threads[i])
	}
	return threads
}

func storyTexts(s *store.Story) []*string {
	return []*string{&s.Title, &s.Explanation, &s.Unit.Type, &s.Unit.Name, &s.Relation.Note}
}

// changes reports whether fn masked anything.
func (m *masker) changes(fn func()) bool {
	outer := m.changed
	m.changed = false
	fn()
	inner := m.changed
	m.changed = outer || inner
	return inner
}

func maskPart[T any](m *masker, p *store.Part[T], hide func(*T)) {
	if value := p.Value; m.changes(func() { hide(&value) }) {
		*p = p.Rewritten(value, true)
	}
}

func (m *masker) found(secrets int) {
	m.secrets += secrets
	m.changed = m.changed || secrets > 0
}

// prose masks free text: quotes of hidden files, the repository's folder, and secrets.
func (m *masker) prose(texts ...*string) {
	for _, text := range texts {
		hidden, quotes := m.hidden.Text(*text)
		m.found(quotes)
		hidden = m.text(m.withoutRoot(hidden))
		m.changed = m.changed || hidden != *text
		*text = hidden
	}
}

// text masks the secrets that are known by their form.
func (m *masker) text(text string) string {
	if m.hiddenOnly {
		return text
	}
	text, n := mask.Text(text)
	m.found(n)
	return text
}

// withoutRoot writes "." for the repository's folder, where that stands as a whole path.
func (m *masker) withoutRoot(text string) string {
	if len(m.root) < 2 || !strings.Contains(text, m.root) {
		return text
	}
	inName := func(c byte) bool { return c == '-' || c == '_' || store.ValidID(string(c)) }
	pieces := strings.Split(text, m.root)
	var out strings.Builder
	out.WriteString(pieces[0])
	for i, after := range pieces[1:] {
		if before := pieces[i]; before != "" && inName(before[len(before)-1]) || after != "" && inName(after[0]) {
			out.WriteString(m.root + after)
		} else {
			out.WriteString("." + after)
		}
	}
	return out.String()
}

// path shortens the absolute names that the Node tool and typed code allow.
func (m *masker) path(name *string) {
	slashed := strings.ReplaceAll(*name, `\`, "/")
	if absolute := path.IsAbs(slashed) || strings.Index(slashed, ":/") == 1; !absolute || m.root == "" {
		return
	}
	m.changed = true
	if inside, ok := strings.CutPrefix(slashed, filepath.ToSlash(m.root)+"/"); ok && inside != "" {
		*name = inside
	} else {
		*name = "../" + path.Base(slashed)
	}
}

// lines masks lines of code.
func (m *masker) lines(lines []store.Text) []store.Text {
	if m.hiddenOnly {
		return lines
	}
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = string(line)
	}
	hidden, n := mask.Lines(plain)
	if n == 0 {
		return lines
	}
	m.found(n)
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i] = store.Text(hidden[i])
	}
	return lines
}

func (m *masker) hunkLines(lines []store.HunkLine) []store.HunkLine {
	texts := make([]store.Text, len(lines))
	for i, line := range lines {
		texts[i] = store.Text(line.Text())
	}
	masked := slices.Clone(lines)
	for i, text := range m.lines(texts) {
		if text != texts[i] {
			masked[i] = store.NewHunkLine(lines[i].Kind(), string(text))
		}
	}
	return masked
}

func (m *masker) files(files []store.File) []store.File {
	files = slices.Clone(files)
	for i := range files {
		f := &files[i]
		if m.hidden.withholds(f) && withhold(f) {
			m.found(1)
		}
		m.code(f)
		f.Explanations = store.Explanations{Before: m.explanation(f.Explanations.Before), After: m.explanation(f.Explanations.After)}
	}
	return files
}

func (m *masker) code(f *store.File) {
	m.path(&f.Path)
	m.path(&f.OldPath)
	hid := m.changes(func() {
		f.Hunks = slices.Clone(f.Hunks)
		for i := range f.Hunks {
			f.Hunks[i].Lines = m.hunkLines(f.Hunks[i].Lines)
		}
		for _, side := range []*store.Text{&f.Before, &f.After} {
			*side = store.Text(m.text(string(*side)))
		}
	})
	if hid {
		// A hash of the whole file would let a short password be guessed.
		f.Masked, f.BeforeHash, f.AfterHash, f.HeadHash = true, "", "", ""
	}
}

func (m *masker) explanation(x *store.Explanation) *store.Explanation {
	if x == nil {
		return nil
	}
	hidden := *x
	hidden.Lines = slices.Clone(x.Lines)
	m.prose(&hidden.Summary)
	for i := range hidden.Lines {
		m.prose(&hidden.Lines[i].Text)
	}
	return &hidden
}

func (m *masker) note(n *store.NoteVersions) {
	n.Current = slices.Clone(n.Current)
	for i, v := range n.Current {
		if text := v.Text; m.changes(func() { m.prose(&text) }) {
			n.Current[i] = v.Rewritten(text, true)
		}
	}
}

func (m *masker) thread(th *store.Thread) {
	a := th.Anchor
	hid := m.changes(func() {
		if _, hidden := m.hidden[a.Path]; hidden && len(a.Above)+len(a.Quote)+len(a.Below) > 0 {
			a.Above, a.Quote, a.Below = nil, nil, nil
			m.found(1)
		}
		m.path(&a.Path)
		a.Above, a.Quote, a.Below = m.lines(a.Above), m.lines(a.Quote), m.lines(a.Below)
	})
	if hid {
		*th = th.Rewritten(a, true)
	}
	th.Messages = slices.Clone(th.Messages)
	for i, message := range th.Messages {
		if text := message.Text; m.changes(func() { m.prose(&text) }) {
			th.Messages[i] = message.Rewritten(text, true)
		}
	}
}
