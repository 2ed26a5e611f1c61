package tui

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/go-cmp/cmp"

	"code-timeline/capture"
	"code-timeline/cmd/cli/demo"
	"code-timeline/store"
	"code-timeline/tui/config"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

// home closes whatever is open and goes to the top of Pending.
func (r *reviewer) home() *reviewer { return r.press("esc", "esc", "1", "g") }

func TestGoldenScreens(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	w := must(demo.Build(t.Context(), filepath.Join(t.TempDir(), "demo"), now))
	r := loadReviewer(t, w.Store, w, config.Default())
	r.m.env.Now = func() time.Time { return now }
	r.run(r.m.Init())
	// Ids and commits differ from run to run.
	ids := regexp.MustCompile(`\b[0-9a-f]{7,8}\b`)
	for _, c := range []struct {
		name          string
		width, height int
		keys          string
	}{
		{"pending", 120, 30, ""},
		{"pending-narrow", 80, 24, "j j j j"},
		{"detail-narrow", 80, 24, "j j j j tab i"},
		{"history-wide", 160, 36, "2 k k k k"},
		{"rejected", 120, 24, "3"},
		{"unexplained", 120, 24, "G"},
		{"file", 120, 32, "j j j j enter"},
		{"comment-narrow", 80, 24, "j j j j enter v j c"},
		{"test-menu", 80, 24, "j j j j T"},
		{"help", 160, 48, "?"},
		{"palette", 80, 24, ": comm"},
		{"diff-wide", 200, 50, "5 W ] ]"},
		{"diff", 120, 35, "5 W t g ."},
		{"diff-narrow", 80, 24, "5 g ] ]"},
		{"diff-scopes", 80, 24, "5 D"},
		{"git", 120, 30, "4"},
		{"revert", 100, 24, "j j j j j j j j j x"},
		{"line-history", 100, 24, "j j j j j ] j j b"},
		{"commit-narrow", 80, 24, "4 c"},
		{"git-topic", 120, 30, "4 G K"},
	} {
		screen := r.resize(c.width, c.height).press(strings.Fields(c.keys)...).screen()
		screen = ids.ReplaceAllStringFunc(screen, func(id string) string { return strings.Repeat("0", len(id)) })
		golden(t, c.name, screen+"\n")
		r.home()
	}
}

func golden(t *testing.T, name, screen string) {
	t.Helper()
	path := filepath.Join("testdata", name+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(screen), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(must(os.ReadFile(path))), screen); diff != "" {
		t.Errorf("%s differs; if that is meant, run go test ./tui -update\n%s", path, diff)
	}
}

// awkwardShop has wide characters, escape sequences and great length in every field.
func awkwardShop(t *testing.T) *shop {
	const awkward = "日本語 👩‍💻 e\u0301\t\x1b]0;owned\a\x1b[2J\u009b31m "
	s, path := newShop(t), "目录/\x1b[31m 😀 a long name that goes on and on.txt"
	s.w = must(capture.Link(t.Context(), s.store, store.Project{Name: "店 \x1b[2J" + strings.Repeat("shop", 10), RepoPath: s.Dir}))
	s.propose(awkward, "cart/tax.txt", "tax 05\n", awkward+"\n")
	s.Write(path, strings.Repeat(awkward, 40)+"\n")
	id := s.recordFiles(strings.Repeat(awkward, 4), []string{path}, jump(awkward), func(r *capture.Request) {
		r.Explanation, r.Unit = strings.Repeat(awkward, 12), store.Unit{Type: awkward, Name: awkward}
		r.Test = store.Test{Status: store.TestFailing, Command: awkward, Note: awkward}
	})
	must(s.w.Comment(t.Context(), capture.CommentRequest{EntryID: id, Text: awkward}))
	must(s.w.Timeline.SetNote(id, awkward))
	must(s.w.Timeline.AddRun(store.Run{Result: store.RunFail, Environment: awkward, Command: awkward, Detail: awkward}))
	s.Write("未\x1b[5m.txt", awkward)
	return s
}

func TestEveryScreenFitsEverySizeAndStaysInert(t *testing.T) {
	needsShell(t)
	t.Parallel()
	r := awkwardShop(t).review()
	r.m.env.Theme = theme.New("dark", true, theme.TrueColor)
	colour := regexp.MustCompile("\x1b\\[[0-9;]*m")
	sizes := [][2]int{{1, 1}, {3, 3}, {20, 5}, {21, 6}, {33, 9}, {59, 17}, {60, 18}, {80, 24}, {99, 19}, {100, 5}, {101, 31}, {160, 48}, {250, 70}}
	for _, path := range []string{
		"", "j", "j tab", "G", "2", "3", "j enter", "j enter tab", "j enter b", "j enter / 本", "j c 日本語😀", "j T", "j T r", "j space u",
		"?", ":", "2 f", "Q", "M", "P", "4", "4 tab G", "4 c", "4 p", "5", "5 tab", "5 t", "5 D", "5 ] b", "5 W i",
		"j x", "j x y", "j >", "j > 本", "j =", "j e", "j ] b", "4 G",
	} {
		r.resize(120, 32).press(strings.Fields(path)...)
		for _, size := range sizes {
			view := r.resize(size[0], size[1]).m.View()
			where := fmt.Sprintf("after %q at %dx%d", path, size[0], size[1])
			rows := strings.Split(view, "\n")
			equal(t, "the height "+where, len(rows), size[1])
			for _, row := range rows {
				if text.Width(row) != size[0] || strings.ContainsAny(colour.ReplaceAllString(row, ""), "\x1b\a\t\r\u009b") {
					t.Fatalf("%s, this row is %d wide or holds a control character: %q", where, text.Width(row), row)
				}
			}
		}
		r.home()
	}
}

func TestThePlaceIsKeptThroughATinyWindow(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First", "cart/tax.txt", "tax 05", "five")
	s.record("Second", "cart/total.txt", "total 40", "forty")
	r := s.review().press("j", "enter", "jjj", "c", "A draft")
	r.resize(20, 5).resize(120, 32).cursorOn("total 43").shows("A draft").press("esc", "esc").cursorOn("Second")
}

func TestEveryActionHasAHandler(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review()
	for _, group := range keys.Default().Groups() {
		for _, b := range group.Bindings {
			var p pane.Pane = r.m.project.review
			if group.Scope == keys.ScopeGit {
				p = r.m.project.git
			}
			// The effects are not carried out, so nothing is written or started.
			if _, handled := p.Do(b.Action); !handled && !isGlobal(b.Action) && group.Scope != keys.ScopeText {
				t.Errorf("nothing handles %s", b.Action)
			}
			r.home()
		}
	}
}

var monkeySteps = flag.Int("monkey-steps", 150, "bursts of random input to try")

func TestRandomInputNeitherPanicsNorSticks(t *testing.T) {
	needsShell(t)
	t.Parallel()
	s := awkwardShop(t)
	s.record("Ten", "cart/total.txt", "total 10", "ten")
	r := s.review()
	// The keys that start a program or end the run are left out.
	words := strings.Fields("j j k g G h l tab tab enter enter enter esc esc esc space J K . , ] [ } { a x U > + - = m u u c v r d C / n N f i s w o O t b y Y 1 1 2 3 4 5 5 5 D W P ? M Q")
	random := rand.New(rand.NewPCG(1, uint64(*monkeySteps)))
	for step := range *monkeySteps {
		switch random.IntN(12) {
		case 0:
			r.send(tea.WindowSizeMsg{Width: 20 + random.IntN(150), Height: 5 + random.IntN(45)})
		case 1:
			s.Write("cart/total.txt", numbered("total", random.IntN(80)))
			r.send(changedMsg{})
		case 2:
			button := []tea.MouseButton{tea.MouseButtonWheelUp, tea.MouseButtonWheelDown, tea.MouseButtonLeft}[random.IntN(3)]
			r.send(tea.MouseMsg{X: random.IntN(r.m.width), Y: 1 + random.IntN(r.m.height-2), Button: button})
		}
		for range 1 + random.IntN(4) {
			r.send(keyMessages(words[random.IntN(len(words))])...)
			r.m.View()
		}
		if r.settle(); r.m.crash != nil {
			t.Fatalf("at step %d: %v", step, r.m.crash)
		}
		rows := strings.Split(r.screen(), "\n")
		if len(rows) != r.m.height || slices.ContainsFunc(rows, func(row string) bool { return text.Width(row) != r.m.width }) {
			t.Fatalf("at step %d the screen is not %dx%d:\n%s", step, r.m.width, r.m.height, r.screen())
		}
	}
}

func BenchmarkKeyInALongHistory(b *testing.B) {
	s := newShop(b)
	s.addHistory(10_000)
	r := s.review().resize(160, 48).press("2")
	r.m.env.Theme = theme.New("dark", true, theme.TrueColor)
	presses := keyMessages("k", "j")
	for i := 0; b.Loop(); i++ {
		r.send(presses[i%2])
		r.m.View()
	}
}
