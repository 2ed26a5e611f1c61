package why_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/capturetest"
	"code-timeline/capture/repo/repotest"
	"code-timeline/capture/why"
)

var historySeeds = flag.Int("history.seeds", 3, "how many random histories TestLineHistoriesAgainstAModel plays")

// modelLine knows its own past, so the model compares nothing.
type modelLine struct {
	name   string
	value  int
	indent int
	// shapedBy lists the entries that touched it, newest first, and meantBy is the last of them that changed its value.
	shapedBy []string
	meantBy  string
}

// lineModel plays random work on files whose lines all differ.
type lineModel struct {
	*shop
	rand  *rand.Rand
	files map[string][]*modelLine
	names []string
}

func (m *lineModel) newLine() *modelLine {
	name := make([]byte, 16)
	for i := range name {
		name[i] = byte('a' + m.rand.IntN(26))
	}
	return &modelLine{name: string(name)}
}

func (m *lineModel) write() {
	for name, lines := range m.files {
		var text strings.Builder
		for _, l := range lines {
			fmt.Fprintf(&text, "%s%s = %d\n", strings.Repeat(" ", l.indent), l.name, l.value)
		}
		m.Write(name, text.String())
	}
}

// edit makes one edit, and returns the lines that it touched, whether it changed their meaning, and its files.
func (m *lineModel) edit() (touched []*modelLine, meant bool, files []string) {
	n := m.rand.IntN(len(m.names))
	name, other := m.names[n], m.names[1-n]
	lines := m.files[name]
	at := m.rand.IntN(len(lines) - 3)
	touched, files = slices.Clone(lines[at:at+1+m.rand.IntN(3)]), []string{name}
	switch kind := m.rand.IntN(10); {
	case kind < 3:
		for _, l := range touched {
			l.value++
		}
		if kind == 0 {
			m.files[name] = slices.Insert(lines, at+1, m.newLine())
			touched = append(touched, m.files[name][at+1])
		}
		return touched, true, files
	case kind < 5:
		for _, l := range touched {
			l.indent++
		}
	case kind == 5:
		m.names[n] = m.newLine().name + ".txt"
		m.files[m.names[n]] = lines
		delete(m.files, name)
		m.Remove(name)
		return nil, false, []string{name, m.names[n]}
	case kind < 8 && len(lines) > 12:
		m.files[name] = slices.Delete(lines, at, at+len(touched))
		m.files[other] = slices.Insert(m.files[other], m.rand.IntN(len(m.files[other])), touched...)
		files = append(files, other)
	default:
		// The block goes past more lines than it has, so that a diff takes it, and not them, for what moved.
		lines = slices.Delete(lines, at, at+len(touched))
		if at > len(touched) {
			at = m.rand.IntN(at - len(touched))
		} else {
			at = len(lines)
		}
		m.files[name] = slices.Insert(lines, at, touched...)
	}
	return touched, false, files
}

func (m *lineModel) play(byHand bool) {
	// A hand edit gets a commit of its own, so that the next entry does not take it.
	by := ""
	if byHand {
		m.commitEntries()
	}
	touched, meant, files := m.edit()
	if m.write(); byHand {
		m.Commit("By hand")
	} else {
		by = m.Record(files...).Title
	}
	for _, l := range touched {
		if by != "" {
			l.shapedBy = slices.Insert(l.shapedBy, 0, by)
		}
		if meant {
			l.meantBy = by
		}
	}
}

func (m *lineModel) check() {
	for name, lines := range m.files {
		earlier := make([]string, len(lines))
		last := slices.Clone(earlier)
		for _, r := range must(why.Reasons(m.T.Context(), m.W, name, 0, 0)) {
			for line := r.LineStart; line <= r.LineEnd; line++ {
				last[line-1] = r.Entry.Title
			}
			for _, b := range r.Earlier {
				for line := b.LineStart; line <= b.LineEnd; line++ {
					earlier[line-1] += b.Entry.Title
				}
			}
		}
		for i, l := range lines {
			var titles []string
			for _, e := range must(why.LineHistory(m.T.Context(), m.W, name, i+1)) {
				titles = append(titles, e.Entry.Title)
			}
			equal(m.T, fmt.Sprint("history of ", name, ":", i+1), strings.Join(titles, " "), strings.Join(l.shapedBy, " "))
			want := l.meantBy
			if last[i] == "" || last[i] == want {
				want = ""
			}
			equal(m.T, fmt.Sprint("earlier reason of ", name, ":", i+1), earlier[i], want)
		}
	}
}

func TestLineHistoriesAgainstAModel(t *testing.T) {
	for seed := range *historySeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m := &lineModel{rand: rand.New(rand.NewPCG(uint64(seed), 14)), files: map[string][]*modelLine{}, names: []string{"a.txt", "b.txt"}}
			for _, name := range m.names {
				for range 16 {
					m.files[name] = append(m.files[name], m.newLine())
				}
			}
			r := repotest.New(t)
			m.shop = &shop{&capturetest.Shop{Repo: r, T: t}}
			m.write()
			r.Commit("Start")
			m.shop = link(t, r)
			m.Git("switch", "-qc", "topic")
			landing := []string{"merge", "rebase", "squash"}[seed%3]
			for range 6 {
				for range 1 + m.rand.IntN(4) {
					m.play(landing != "squash" && m.rand.IntN(8) == 0)
				}
				m.commitEntries()
			}
			m.land(landing)
			m.play(false)
			m.check()
		})
	}
}

func (m *lineModel) commitEntries() {
	if m.Git("status", "--porcelain") != "" {
		m.Commit("Work")
	}
}

// land brings the work onto a main branch that has moved on.
func (m *lineModel) land(how string) {
	m.Git("switch", "-q", "main")
	m.Write("other.txt", "other\n")
	m.Commit("Elsewhere")
	switch how {
	case "merge":
		m.Git("merge", "-q", "--no-edit", "topic")
	case "rebase":
		m.Git("rebase", "-q", "main", "topic")
	default:
		m.Git("merge", "-q", "--squash", "topic")
		m.Commit("All of it")
	}
}
