package delivery

import (
	"maps"
	"slices"
	"time"

	"code-timeline/advisor/agent"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/process"
)

// listenerAge is how long a conversation is remembered after its last hook.
const listenerAge = 14 * 24 * time.Hour

// codexServer is the subcommand that Codex's background processes run.
const codexServer = "app-server"

// listener is the stored state of one conversation that is needed to deliver to it and to wake it.
type listener struct {
	// Host is the process of the agent's host, and Waiter that of the hook that can wake it.
	Host   process.Process `json:"host,omitzero"`
	Waiter process.Process `json:"waiter,omitzero"`
	// Windows holds the terminals that may be showing it, if its host is a daemon that outlives them.
	Windows []process.Process `json:"windows,omitempty"`
	Heard   time.Time         `json:"heard,omitzero"`
	// Idle says that its turn has ended. No hook reports a turn that the user interrupts.
	Idle bool `json:"idle,omitempty"`
	// Sent holds the keys of the items that the reviewer has sent to it, until they are delivered.
	Sent []string `json:"sent,omitempty"`
	// Briefed holds the keys of the items that the start hook gave it in full.
	Briefed []string `json:"briefed,omitempty"`
	// Applying says that ct apply started it, with no tool to answer a comment.
	Applying bool `json:"applying,omitempty"`
}

// listeners holds the listeners by conversation.
type listeners map[string]listener

func listenersName() string { return store.DeliveryState("listeners") }

func readListeners(w *capture.Workspace) (listeners, error) {
	return store.ReadState[listeners](w.Timeline, listenersName())
}

func updateListener(w *capture.Workspace, id string, change func(*listener)) error {
	return store.UpdateState(w.Timeline, listenersName(), func(all *listeners) {
		if *all == nil {
			*all = listeners{}
		}
		l := (*all)[id]
		if l.Heard.IsZero() {
			l.Heard = time.Now().UTC()
		}
		change(&l)
		maps.DeleteFunc(*all, func(_ string, old listener) bool { return time.Since(old.Heard) > listenerAge })
		(*all)[id] = l
	})
}

// closed reports whether the conversation is idle and the person has closed every terminal that could
// show it. Its host, a daemon, is then still running.
func (l listener) closed() bool {
	return l.Idle && len(l.Windows) > 0 && !slices.ContainsFunc(l.Windows, func(p process.Process) bool { return !p.Gone() })
}

// NotePrompt records that a conversation's turn has begun. The prompt hook calls it, with the
// conversation's folder as dir.
func NotePrompt(w *capture.Workspace, conversation, dir string) error {
	host := process.Caller()
	var windows []process.Process
	if isCodexDaemon(host) {
		windows = slices.DeleteFunc(process.Working(string(agent.Codex), dir), func(p process.Process) bool { return slices.Contains(p.Arguments(), codexServer) })
	}
	return updateListener(w, conversation, func(l *listener) {
		l.Host, l.Windows, l.Heard, l.Idle, l.Applying = host, windows, time.Now().UTC(), false, false
	})
}

// isCodexDaemon recognises the process that runs Codex's terminal sessions. It reports no end when one of them is closed.
func isCodexDaemon(p process.Process) bool {
	arguments := p.Arguments()
	return slices.Contains(arguments, codexServer) && slices.Contains(arguments, "--listen")
}

// NoteStop records whether a conversation is idle after the end of a turn. The stop hook calls it.
func NoteStop(w *capture.Workspace, conversation string, idle bool) error {
	return updateListener(w, conversation, func(l *listener) {
		// The host that the prompt hook saw is kept, since a host can exit without waiting for its stop hook.
		if !l.Host.Visible() {
			l.Host = process.Caller()
		}
		l.Heard, l.Idle = time.Now().UTC(), idle
	})
}

// NoteApplying keeps feedback away from a conversation that is only there to write a proposal.
func NoteApplying(w *capture.Workspace, conversation string) error {
	return updateListener(w, conversation, func(l *listener) { l.Applying = true })
}
