package exchange

import (
	"reflect"
	"slices"
	"strings"

	"code-timeline/store"
	"code-timeline/store/mask"
)

// unmasker returns a store.Batch.Adjust for the repository at root. A teammate has only the masked text, so their
// revision of a part would replace the exact text here. The function puts the exact text back wherever the teammate did
// not change it.
func unmasker(root string) func(incoming, local store.Parts) store.Parts {
	return func(in, local store.Parts) store.Parts {
		m := &masker{root: root}
		unmaskPart(&in.Story, local.Story, func(s, own *store.Story) { m.restore(storyTexts(s), storyTexts(own)) })
		unmaskPart(&in.Test, local.Test, func(t, own *store.Test) {
			m.restore([]*string{&t.Command, &t.Note}, []*string{&own.Command, &own.Note})
		})
		unmaskPart(&in.Code, local.Code, func(c, own *store.Code) {
			m.restore([]*string{&c.AppliedNote}, []*string{&own.AppliedNote})
			exact := slices.Concat(own.Files, own.Proposed)
			c.Files, c.Proposed = m.restoreFiles(c.Files, exact), m.restoreFiles(c.Proposed, exact)
		})
		in.Wordings = slices.Clone(in.Wordings)
		for i := range in.Wordings {
			own := store.Part[store.Wording]{Clock: local.Story.Clock, Value: store.Wording{Title: local.Story.Value.Title, Explanation: local.Story.Value.Explanation}}
			unmaskPart(&in.Wordings[i], own, func(w, own *store.Wording) {
				m.restore([]*string{&w.Title, &w.Explanation}, []*string{&own.Title, &own.Explanation})
			})
		}
		in.Regroupings = slices.Clone(in.Regroupings)
		for i, r := range in.Regroupings {
			if at := slices.IndexFunc(local.Regroupings, func(own store.Regrouping) bool { return own.ID == r.ID }); at >= 0 {
				unmaskPart(&in.Regroupings[i].Code, local.Regroupings[at].Code, func(c, own *store.Patch) { c.Files = m.restoreFiles(c.Files, own.Files) })
			}
		}
		in.Threads, in.MovedThreads = m.restoreThreads(in.Threads, local.Threads), m.restoreThreads(in.MovedThreads, local.MovedThreads)
		return in
	}
}

func (m *masker) restoreThreads(threads, exact []store.Thread) []store.Thread {
	threads = slices.Clone(threads)
	for i, th := range threads {
		if at := slices.IndexFunc(exact, func(own store.Thread) bool { return own.ID == th.ID }); at >= 0 {
			m.restoreThread(&threads[i], exact[at])
		}
	}
	return threads
}

func replacesExact(incoming, local store.Clock) bool {
	return incoming.Masked && !local.Masked && local.Sum != "" && incoming.Tick > local.Tick
}

func unmaskPart[T any](in *store.Part[T], local store.Part[T], restore func(value, own *T)) {
	if value := in.Value; replacesExact(in.Clock, local.Clock) {
		if restore(&value, &local.Value); !reflect.DeepEqual(value, in.Value) {
			*in = in.Rewritten(value, false)
		}
	}
}

// restore replaces each of texts with the local text at the same position in own, if it is that text's masked form.
func (m *masker) restore(texts, own []*string) {
	for i, text := range texts {
		if m.maskedFrom(*text, *own[i]) {
			*text = *own[i]
		}
	}
}

// maskedFrom reports whether text is the shared form of own. It does not mask own
// again to compare, since the writer of the record may have had other rules.
func (m *masker) maskedFrom(text, own string) bool {
	return slices.EqualFunc(strings.Split(text, "\n"), strings.Split(m.withoutRoot(own), "\n"), mask.Matches)
}

func (m *masker) restoreFiles(files, exact []store.File) []store.File {
	byPath := map[string][]store.File{}
	for _, own := range exact {
		path := own.Path
		m.path(&path)
		byPath[path] = append(byPath[path], own)
	}
	files = slices.Clone(files)
	for i, f := range files {
		candidates := byPath[f.Path]
		if at := slices.IndexFunc(candidates, func(own store.File) bool { return m.sameCode(f, own) }); at >= 0 {
			files[i] = candidates[at]
			files[i].Explanations = store.Explanations{
				Before: m.restoreExplanation(f.Explanations.Before, candidates[at].Explanations.Before),
				After:  m.restoreExplanation(f.Explanations.After, candidates[at].Explanations.After),
			}
			// Two withheld pieces of one file can look alike, so each is used once.
			byPath[f.Path] = slices.Delete(candidates, at, at+1)
		}
	}
	return files
}

// sameCode reports whether a shared file is the local file own, apart from masked or withheld lines and explanations.
func (m *masker) sameCode(shared, own store.File) bool {
	if shared.Withheld || shared.Masked && len(shared.Hunks) == 0 && shared.Before+shared.After == "" {
		withhold(&own)
	}
	matches := func(a, b store.Text) bool {
		return slices.EqualFunc(strings.Split(string(a), "\n"), strings.Split(string(b), "\n"), mask.Matches)
	}
	sameLine := func(a, b store.HunkLine) bool { return matches(store.Text(a), store.Text(b)) }
	sameHunk := func(a, b store.Hunk) bool {
		return a.OldStart == b.OldStart && a.NewStart == b.NewStart && slices.EqualFunc(a.Lines, b.Lines, sameLine)
	}
	m.path(&own.Path)
	m.path(&own.OldPath)
	return shared.Summary() == own.Summary() && shared.OldMode == own.OldMode && shared.Mode == own.Mode &&
		(shared.Masked || shared.BeforeHash == own.BeforeHash && shared.AfterHash == own.AfterHash) &&
		matches(shared.Before, own.Before) && matches(shared.After, own.After) && slices.EqualFunc(shared.Hunks, own.Hunks, sameHunk)
}

// restoreExplanation returns own if shared is its shared form, or is nil because it was withheld.
func (m *masker) restoreExplanation(shared, own *store.Explanation) *store.Explanation {
	sameNote := func(a, b store.LineNote) bool { return a.Line == b.Line && m.maskedFrom(a.Text, b.Text) }
	if shared == nil || own != nil && shared.Date.Equal(own.Date) && m.maskedFrom(shared.Summary, own.Summary) && slices.EqualFunc(shared.Lines, own.Lines, sameNote) {
		return own
	}
	return shared
}

func (m *masker) restoreThread(th *store.Thread, own store.Thread) {
	if replacesExact(th.Clock, own.Clock) {
		*th = th.Rewritten(own.Anchor, false)
	}
	th.Messages = slices.Clone(th.Messages)
	for i, message := range th.Messages {
		for _, exact := range own.Messages {
			if text := message.Text; exact.ID == message.ID && replacesExact(message.Clock, exact.Clock) {
				if m.restore([]*string{&text}, []*string{&exact.Text}); text != message.Text {
					th.Messages[i] = message.Rewritten(text, false)
				}
			}
		}
	}
}
