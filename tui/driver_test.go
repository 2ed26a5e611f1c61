package tui

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
	"code-timeline/tui/config"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
	"code-timeline/tui/watch"
)

// patience only ends a test that has hung.
const patience = time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shop is a real repository with a store, and an agent that records into it.
type shop struct {
	*repotest.Repo
	t     testing.TB
	store *store.Store
	w     *capture.Workspace
}

func numbered(word string, n int) string {
	var lines strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&lines, "%s %02d\n", word, i)
	}
	return lines.String()
}

func newUnlinkedShop(t testing.TB) *shop {
	s := &shop{Repo: repotest.New(t), t: t, store: store.Open(t.TempDir())}
	s.Write("cart/total.txt", numbered("total", 60))
	s.Write("cart/tax.txt", numbered("tax", 20))
	s.Commit("Start")
	s.w = must(capture.Browse(s.store, s.Dir))
	return s
}

func newShop(t testing.TB) *shop {
	s := newUnlinkedShop(t)
	s.w = must(capture.Link(t.Context(), s.store, store.Project{RepoPath: s.Dir}))
	return s
}

// record makes an edit and records it, as an agent would.
func (s *shop) record(title, path, old, replacement string, options ...func(*capture.Request)) string {
	s.Replace(path, old, replacement)
	return s.recordFiles(title, []string{path}, options...)
}

func (s *shop) recordFiles(title string, paths []string, options ...func(*capture.Request)) string {
	request := capture.Request{Title: title, Explanation: "Because of " + strings.ToLower(title) + "."}
	for _, path := range paths {
		request.Files = append(request.Files, capture.FileRequest{Path: path})
	}
	for _, option := range options {
		option(&request)
	}
	return must(s.w.Record(s.t.Context(), request)).Entry.ID
}

func jump(note string) func(*capture.Request) {
	return func(r *capture.Request) { r.Relation = store.Relation{Type: store.RelationJump, Note: note} }
}

func testedBy(command string) func(*capture.Request) {
	return func(r *capture.Request) { r.Test = store.Test{Status: store.TestUntested, Command: command} }
}

func (s *shop) propose(title, path, before, after string) string {
	return must(s.w.Propose(s.t.Context(), capture.Request{
		Title: title, Explanation: "It would help.", Files: []capture.FileRequest{{Path: path, Before: &before, After: &after}},
	})).Entry.ID
}

// addHistory adds reviewed changes that git knows nothing of, newer than all others.
func (s *shop) addHistory(n int) {
	var batch store.Batch
	for i := range n {
		e := store.Entry{
			ID: store.NewID(), Status: store.StatusChange, Date: time.Now().Add(time.Duration(i) * time.Microsecond), Verified: true,
			Title: fmt.Sprint("Change ", i), Explanation: "It was needed.", Test: store.Test{Status: store.TestUntested},
			Relation: store.Relation{Type: store.RelationContinuation},
			Files:    []store.File{{Path: fmt.Sprintf("elsewhere/%d.txt", i), Kind: store.FileAdded, Content: store.ContentTyped, After: "typed\n"}},
		}
		batch.Entries = append(batch.Entries, e.Parts())
	}
	must(s.w.Timeline.Merge(s.t.Context(), batch))
}

func (s *shop) entry(id string) *store.Entry { return must(s.w.Timeline.Get(id)) }

// reviewer drives the model as Bubble Tea does, and knows when it is idle, so that no test sleeps.
type reviewer struct {
	t       testing.TB
	m       *model
	cancel  context.CancelFunc
	results chan tea.Msg
	running int
	quit    bool
	// mouseRestored counts the times that the mouse was turned back on.
	mouseRestored int

	mu     sync.Mutex
	copied string
}

func (s *shop) review() *reviewer { return openReviewer(s.t, s.store, s.w, config.Default()) }

func openReviewer(t testing.TB, st *store.Store, w *capture.Workspace, settings config.Config) *reviewer {
	r := loadReviewer(t, st, w, settings)
	r.run(r.m.Init())
	r.settle()
	return r
}

// loadReviewer stops at the first frame.
func loadReviewer(t testing.TB, st *store.Store, w *capture.Workspace, settings config.Config) *reviewer {
	ctx, cancel := context.WithCancel(context.Background())
	r := &reviewer{t: t, cancel: cancel, results: make(chan tea.Msg, 1024)}
	r.m = newModel(ctx, Options{Store: st, Settings: settings}, theme.Plain, true, system{
		after: func(d time.Duration, msg tea.Msg) tea.Cmd {
			if d > firstSurveyAfter {
				return nil
			}
			return func() tea.Msg { return msg }
		},
		handOver: func(run func(pane.Terminal) tea.Msg) tea.Cmd {
			return func() tea.Msg { return run(pane.Terminal{In: strings.NewReader(""), Out: io.Discard}) }
		},
		copy: func(_ context.Context, text string) error {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.copied = text
			return nil
		},
		watch: func(watch.Target) {},
	})
	r.m.resize(120, 32)
	if err := r.m.load(w); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.stop)
	return r
}

func (r *reviewer) stop() {
	r.cancel()
	for ; r.running > 0; r.running-- {
		<-r.results
	}
}

// close ends the run as Run does.
func (r *reviewer) close() {
	r.t.Helper()
	r.stop()
	if err := r.m.close(); err != nil {
		r.t.Fatal(err)
	}
}

func (r *reviewer) run(cmd tea.Cmd) {
	if cmd != nil {
		r.running++
		go func() { r.results <- cmd() }()
	}
}

// send delivers messages back to back, before any background work can answer.
func (r *reviewer) send(msgs ...tea.Msg) {
	for _, msg := range msgs {
		_, cmd := r.m.Update(msg)
		r.run(cmd)
	}
}

func (r *reviewer) until(done func() bool) {
	r.t.Helper()
	for deadline := time.After(patience); !done(); {
		select {
		case msg := <-r.results:
			r.running--
			r.deliver(msg)
		case <-deadline:
			r.t.Fatalf("gave up waiting; the screen is:\n%s", r.screen())
		}
	}
}

func (r *reviewer) deliver(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.BatchMsg:
		for _, cmd := range msg {
			r.run(cmd)
		}
	case tea.QuitMsg:
		r.quit = true
	default:
		if fmt.Sprintf("%T", msg) == fmt.Sprintf("%T", tea.EnableMouseCellMotion()) {
			r.mouseRestored++
		}
		r.send(msg)
	}
}

func (r *reviewer) settle() {
	r.t.Helper()
	r.until(func() bool { return r.running == 0 })
	if r.m.crash != nil {
		r.t.Fatal(r.m.crash)
	}
	if r.m.holding() {
		r.t.Fatalf("input is still held with nothing running:\n%s", r.screen())
	}
}

// keyMessages reads each word as a key's name, or failing that as a run of typed characters.
func keyMessages(words ...string) []tea.Msg {
	var msgs []tea.Msg
	for _, word := range words {
		key, named := keys.Parse(word)
		if !named {
			key = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(word)}
		}
		msgs = append(msgs, key)
	}
	return msgs
}

// press types keys as fast as a terminal can deliver them, and waits for all that they started.
func (r *reviewer) press(words ...string) *reviewer {
	r.t.Helper()
	return r.do(keyMessages(words...)...)
}

func (r *reviewer) do(msgs ...tea.Msg) *reviewer {
	r.t.Helper()
	r.send(msgs...)
	r.settle()
	return r
}

// notice stands in for the watcher.
func (r *reviewer) notice() *reviewer { return r.do(changedMsg{}) }

func (r *reviewer) resize(width, height int) *reviewer {
	return r.do(tea.WindowSizeMsg{Width: width, Height: height})
}

// locate returns the cell at which a text begins on screen.
func (r *reviewer) locate(what string) (x, y int) {
	r.t.Helper()
	for y, row := range strings.Split(r.screen(), "\n") {
		if before, _, found := strings.Cut(row, what); found {
			return text.Width(before), y
		}
	}
	r.t.Fatalf("%q is not on screen:\n%s", what, r.screen())
	return 0, 0
}

func (r *reviewer) mouse(button tea.MouseButton, action tea.MouseAction, what string) *reviewer {
	r.t.Helper()
	x, y := r.locate(what)
	return r.do(tea.MouseMsg{X: x, Y: y, Button: button, Action: action})
}

func (r *reviewer) click(what string) *reviewer {
	r.t.Helper()
	return r.mouse(tea.MouseButtonLeft, tea.MouseActionPress, what)
}

func (r *reviewer) screen() string { return ansi.Strip(r.m.View()) }

func (r *reviewer) shows(texts ...string) *reviewer {
	r.t.Helper()
	for _, want := range texts {
		r.locate(want)
	}
	return r
}

func (r *reviewer) hides(texts ...string) *reviewer {
	r.t.Helper()
	for _, unwanted := range texts {
		if strings.Contains(r.screen(), unwanted) {
			r.t.Fatalf("%q is on screen:\n%s", unwanted, r.screen())
		}
	}
	return r
}

// cursorOn checks that a text follows a cursor's mark within its pane.
func (r *reviewer) cursorOn(what string) *reviewer {
	r.t.Helper()
	for row := range strings.SplitSeq(r.screen(), "\n") {
		for cell := range strings.SplitSeq(row, "││") {
			if _, after, marked := strings.Cut(cell, "▌"); marked && strings.Contains(after, what) {
				return r
			}
		}
	}
	r.t.Fatalf("no cursor is on %q:\n%s", what, r.screen())
	return r
}

func (r *reviewer) clipboard() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.copied
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %#v, want %#v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}
