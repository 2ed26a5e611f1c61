package capture

import (
	"os"
	"slices"
	"time"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

const (
	// callLife is how long a call may go without its end being reported before it counts as a background command.
	callLife = 15 * time.Minute
	// backgroundLife is how long a background command is taken to run if nothing reports its end.
	backgroundLife = 12 * time.Hour
)

// activity is what agents' hooks have reported of one working tree. It is a page of the journal, and is read and
// written under the capture lock.
type activity struct {
	Calls []openCall
	// Head is HEAD's commit at the last look at the whole tree.
	Head string
	// Files holds the stat of each file that a hook has looked at since HEAD last moved.
	Files map[string]seenFile
	// Commits holds the actors of the latest commits.
	Commits []seenCommit
}

// openCall is a tool call that has begun and may still write.
type openCall struct {
	Conversation, Host, ID string
	// Paths is empty if the call may write anywhere.
	Paths []string
	// Background says that the call is no longer waited for.
	Background bool
	Began      time.Time
}

// seenFile is a file as a hook last saw it.
type seenFile struct {
	// Stat is the file's stat. The field keeps this name because the journal's pages store it.
	Stat repo.Stat
	// Sum is the file's hash. It is set only if the file had just been written, so that another write might leave its
	// stat the same.
	Sum string
	// ByAgent says that the file had an agent's edits that were not recorded yet.
	ByAgent bool
}

type seenCommit struct {
	ID    string
	Actor weave.Actor
}

func activityPage(r *repo.Repo) store.JournalPage {
	return store.JournalPage{Folder: "activity", Key: r.Root}
}

func (w *Workspace) activityIn(r *repo.Repo) *activity {
	a := store.ReadJournal[activity](w.Timeline, activityPage(r))
	if a == nil {
		a = &activity{}
	}
	if a.Files == nil {
		a.Files = map[string]seenFile{}
	}
	a.Calls = slices.DeleteFunc(a.Calls, func(c openCall) bool { return time.Since(c.Began) > backgroundLife })
	return a
}

// writerOf returns the actor who has changed a file since the last look, or who has moved HEAD if path is empty. It
// returns idle if no tool call can have done so.
func (a *activity) writerOf(path string, idle weave.Actor) weave.Actor {
	running, background := weave.Actor{}, weave.Actor{BetweenCalls: true}
	for _, c := range a.Calls {
		switch {
		case len(c.Paths) > 0 && !slices.Contains(c.Paths, path):
		case c.Background || time.Since(c.Began) > callLife:
			background = background.With(c.Conversation, c.Host)
		default:
			running = running.With(c.Conversation, c.Host)
		}
	}
	switch {
	case running.Kind == weave.Agent:
		return running
	case background.Kind == weave.Agent:
		return background
	}
	return idle
}

// forget drops those of a conversation's calls for which over is true.
func (a *activity) forget(conversation string, over func(openCall) bool) {
	a.Calls = slices.DeleteFunc(a.Calls, func(c openCall) bool { return c.Conversation == conversation && over(c) })
}

// detach marks as background commands those of a conversation's calls for which detached is true.
func (a *activity) detach(conversation string, detached func(openCall) bool) {
	for i, c := range a.Calls {
		a.Calls[i].Background = c.Background || c.Conversation == conversation && detached(c)
	}
}

// changed returns those of the paths whose files are not as a hook last saw them, and notes how they are now.
func (a *activity) changed(r *repo.Repo, paths []string) []string {
	var changed []string
	for _, path := range paths {
		was, known := a.Files[path]
		now := seenFile{Stat: r.Stat(path), ByAgent: was.ByAgent}
		settled, sum := now.Stat.Settled(), ""
		if (was.Sum != "" || !settled) && now.Stat.Mode.IsRegular() && now.Stat.Size <= store.MaxFileBytes && r.Inside(path) {
			// A file that cannot be read has the hash of nothing, and a survey reports it.
			data, _ := os.ReadFile(r.Abs(path))
			sum = store.Hash(data)
		}
		if !settled {
			now.Sum = sum
		}
		if a.Files[path] = now; !known || was.Stat != now.Stat || was.Sum != "" && was.Sum != sum {
			changed = append(changed, path)
		}
	}
	return changed
}

func (a *activity) committer(commit string) weave.Actor {
	for _, c := range a.Commits {
		if c.ID == commit {
			return c.Actor
		}
	}
	return weave.Actor{}
}
