package pane

import (
	"context"
	"fmt"
	"io"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/tui/editor"
	"code-timeline/tui/keys"
)

// Effect is something for the root model to do. A nil Effect does nothing. Effects are carried out at once and in
// order, so a key typed straight after one sees its result.
type Effect interface{ isEffect() }

// All is several effects.
type All []Effect

// Call runs on the interface's goroutine, where it may touch panes.
type Call func() Effect

// Press performs an action as if its key were pressed.
type Press keys.Action

// Show puts a dialog on top.
type Show struct{ Dialog Dialog }

// Load runs in the background. Its message goes to every pane.
type Load func(ctx context.Context) tea.Msg

// Cancellable returns the load with a function that ends its context early.
func (l Load) Cancellable() (Load, context.CancelFunc) {
	own, cancel := context.WithCancel(context.Background())
	return func(ctx context.Context) tea.Msg {
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		return l(own)
	}, cancel
}

// Later sends a message to every pane after a delay.
type Later struct {
	Delay time.Duration
	Msg   tea.Msg
}

// Wait runs in the background while keys are held back, and then its effect is carried out.
type Wait struct {
	// Label is shown in the footer if the wait is long enough to notice.
	Label string
	Do    func(ctx context.Context) Effect
}

// Save is a quick write. Keys are held back until the screen shows its result.
// In an unlinked repository, the root links it first.
type Save struct {
	Do func(ctx context.Context, w *capture.Workspace) (Saved, error)
	// Survey asks for a new survey after the write, because it changes what is unexplained, drifted or commented on.
	Survey bool
	// Then is carried out as soon as the write succeeds, and Else if it fails.
	Then, Else Effect
}

// Saved is the result of a Save, a Job or a Handover.
type Saved struct {
	Text string
	// Undo takes the write back. If it is nil, the write is left out of the undo history.
	Undo func() error
	// Undone, if set, is carried out after Undo. Otherwise the row that was selected at the time of the write is
	// selected again.
	Undone Effect
	// After is carried out once the lists show the write.
	After Effect
	// Workspace is set by a Save that relinked the project.
	Workspace *capture.Workspace
}

// Job is slow work that can be watched and cancelled. One runs at a time.
type Job struct {
	Title string
	// Watch opens the output at once.
	Watch bool
	// Next, if set, is the action that the dialog offers once the job has succeeded.
	Next keys.Hint
	// Do may return an Undo and an After along with an error.
	Do func(ctx context.Context, w *capture.Workspace, output io.Writer) (Saved, error)
}

// Handover runs a function with the terminal in its ordinary mode, for an editor or a password prompt.
type Handover func(ctx context.Context, terminal Terminal) (Saved, error)

// Terminal is the user's terminal, in its ordinary mode.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// Copy puts Text on the clipboard. The footer then says "Copied" and What.
type Copy struct{ Text, What string }

// Reveal selects the entry or change with this key.
type Reveal struct{ Key string }

// ShowDiff opens the Diff tab on a scope, and at a line of the newer side if Path is set.
type ShowDiff struct {
	Scope netdiff.Scope
	Path  string
	Line  int
}

// Visit shows an entry, from which the key for going back returns to the Diff tab.
type Visit struct{ EntryID string }

// Switch opens the project with this id.
type Switch struct{ ProjectID string }

// Level is how serious a notice is.
type Level int

// The levels of a notice.
const (
	Info Level = iota
	Success
	Warning
	Failure
)

// Notice is a sentence for the footer. It is untrusted text.
type Notice struct {
	Level Level
	Text  string
}

// Say returns a plain notice, such as why a key does nothing here.
func Say(format string, args ...any) Notice {
	return Notice{Info, fmt.Sprintf(format, args...)}
}

// Fail returns the notice for an error.
func Fail(err error) Notice { return Notice{Failure, err.Error()} }

// Prepare runs load in the background while keys are held back, and calls then with its result on the interface's
// goroutine. If load fails, the error is shown instead.
func Prepare[T any](label string, load func(context.Context) (T, error), then func(T) Effect) Effect {
	return Wait{Label: label, Do: func(ctx context.Context) Effect {
		result, err := load(ctx)
		if err != nil {
			return Fail(err)
		}
		return Call(func() Effect { return then(result) })
	}}
}

// EditProse opens the user's editor on a text, in a temporary file with that name, and calls then with what was saved.
func EditProse(name, text string, then func(edited string) Effect) Handover {
	return func(_ context.Context, terminal Terminal) (Saved, error) {
		edited, err := editor.Prose(name, text, terminal.In, terminal.Out)
		if err != nil {
			return Saved{}, err
		}
		return Saved{After: Call(func() Effect { return then(edited) })}, nil
	}
}

// Background wraps a Bubble Tea command, which may be nil.
func Background(cmd tea.Cmd) Effect {
	if cmd == nil {
		return nil
	}
	return Load(func(context.Context) tea.Msg { return cmd() })
}

func (All) isEffect()      {}
func (Call) isEffect()     {}
func (Press) isEffect()    {}
func (Show) isEffect()     {}
func (Load) isEffect()     {}
func (Later) isEffect()    {}
func (Wait) isEffect()     {}
func (Save) isEffect()     {}
func (Job) isEffect()      {}
func (Handover) isEffect() {}
func (Copy) isEffect()     {}
func (Reveal) isEffect()   {}
func (ShowDiff) isEffect() {}
func (Visit) isEffect()    {}
func (Switch) isEffect()   {}
func (Notice) isEffect()   {}
