// Package session owns what outlives a run of the reviewer: the place, the
// drafts, and which entries show their explanations. Saving writes only the
// drafts that this run changed, so two reviewers on a project keep each other's.
package session

import (
	"maps"
	"slices"
	"sync"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code"
)

const maxRemembered = 1000

// Place is where the reviewer was.
type Place struct {
	Tab int  `json:"tab"`
	Git bool `json:"git,omitempty"`
	// Selected is the key of the selected row in each tab.
	Selected [3]string  `json:"selected"`
	InDetail bool       `json:"inDetail,omitempty"`
	Detail   code.Place `json:"detail,omitzero"`
	// FileSubject and FilePath are set while the full-file view is open.
	FileSubject string     `json:"fileSubject,omitempty"`
	FilePath    string     `json:"filePath,omitempty"`
	File        code.Place `json:"file,omitzero"`
}

// Purpose is what a draft will become.
type Purpose string

// The purposes of a draft.
const (
	ForComment   Purpose = "comment"
	ForReply     Purpose = "reply"
	ForEdit      Purpose = "edit"
	ForNote      Purpose = "note"
	ForRejection Purpose = "rejection"
	ForReason    Purpose = "reason"
	ForFailure   Purpose = "failure"
	ForRevert    Purpose = "revert"
	ForWording   Purpose = "wording"
	ForSquash    Purpose = "squash"
	ForSplit     Purpose = "split"
	ForCommit    Purpose = "commit"
)

// Target identifies a draft, and holds all that is needed to save it in a later run.
type Target struct {
	Purpose Purpose `json:"purpose"`
	// Label names the subject in the prompt's title.
	Label     string `json:"label"`
	EntryID   string `json:"entryId,omitempty"`
	ThreadID  string `json:"threadId,omitempty"`
	MessageID string `json:"messageId,omitempty"`
	// ChangeKey finds an unexplained change again after its lines have moved.
	ChangeKey string       `json:"changeKey,omitempty"`
	Span      capture.Span `json:"span,omitzero"`
	Side      store.Side   `json:"side,omitempty"`
	Recorded  bool         `json:"recorded,omitempty"`
	// Quote is the text of Span in today's file, by which it is found again if the file changes meanwhile.
	Quote store.Text `json:"quote,omitempty"`
	// Excerpt is the text of Span and of the lines around it in a net diff, and Commit that diff's newer side.
	Excerpt store.Text `json:"excerpt,omitempty"`
	Commit  string     `json:"commit,omitempty"`
}

type draft struct {
	Target Target `json:"target"`
	Text   string `json:"text"`
}

type reveal struct {
	EntryID string `json:"entryId"`
	Shown   bool   `json:"shown"`
}

type state struct {
	// Format is 0 until the session is first saved.
	Format int     `json:"format"`
	Place  Place   `json:"place"`
	Drafts []draft `json:"drafts,omitempty"`
	// Writing is the draft whose prompt was open.
	Writing      Target   `json:"writing,omitzero"`
	Explanations []reveal `json:"explanations,omitempty"`
}

// Session is one project's saved state. It is safe for concurrent use, and only Load and Save do I/O.
type Session struct {
	store  *store.Store
	saving sync.Mutex

	mu    sync.Mutex
	name  string
	state state
	// touched holds the drafts that this run changed; an empty text is a removal.
	touched map[Target]string
	dirty   bool
}

// Load reads a project's session. On an error the session is empty but usable.
func Load(st *store.Store, p store.Project) (*Session, error) {
	s := &Session{store: st, name: stateName(p), touched: map[Target]string{}}
	var err error
	s.state, err = store.ReadState[state](st, s.name)
	if err == nil && p.ID != "" && s.state.Format == 0 {
		// The repository may have been linked since a draft was begun in it.
		s.state, err = store.ReadState[state](st, stateName(store.Project{RepoPath: p.RepoPath}))
		s.Adopt(p)
	}
	return s, err
}

func stateName(p store.Project) string {
	if p.ID == "" {
		return "review/unlinked-" + store.Hash([]byte(p.RepoPath))[:16]
	}
	return "review/" + p.ID
}

// Adopt saves the session under project p from now on, drafts included. It is called when the repository has just been
// linked.
func (s *Session) Adopt(p store.Project) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.name = stateName(p)
	for _, d := range s.state.Drafts {
		s.touched[d.Target] = d.Text
	}
}

// Place returns the saved place.
func (s *Session) Place() Place {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Place
}

// Draft returns the text begun for a target, or "".
func (s *Session) Draft(t Target) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.state.Drafts, func(d draft) bool { return d.Target == t }); i >= 0 {
		return s.state.Drafts[i].Text
	}
	return ""
}

// Drafts returns the targets that have a draft, oldest first.
func (s *Session) Drafts() []Target {
	s.mu.Lock()
	defer s.mu.Unlock()
	targets := make([]Target, len(s.state.Drafts))
	for i, d := range s.state.Drafts {
		targets[i] = d.Target
	}
	return targets
}

// SetDraft keeps text for a target. An empty text drops the draft.
func (s *Session) SetDraft(t Target, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Drafts = withDraft(s.state.Drafts, t, text)
	s.touched[t], s.dirty = text, true
}

func withDraft(drafts []draft, t Target, text string) []draft {
	drafts = slices.DeleteFunc(drafts, func(d draft) bool { return d.Target == t })
	if text != "" {
		drafts = append(drafts, draft{t, text})
	}
	return drafts
}

// Writing returns the draft whose prompt is open, or was when the last run ended.
func (s *Session) Writing() Target {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Writing
}

// SetWriting notes which draft's prompt is open; the zero Target means none.
func (s *Session) SetWriting(t Target) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Writing = t
}

// Explained reports whether an entry shows its explanations.
func (s *Session) Explained(entryID string, byDefault bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.state.Explanations {
		if r.EntryID == entryID {
			return r.Shown
		}
	}
	return byDefault
}

// SetExplained remembers whether an entry shows its explanations.
func (s *Session) SetExplained(entryID string, shown bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := slices.DeleteFunc(s.state.Explanations, func(r reveal) bool { return r.EntryID == entryID })
	kept = append(kept, reveal{entryID, shown})
	s.state.Explanations, s.dirty = kept[max(0, len(kept)-maxRemembered):], true
}

// Dirty reports whether there is more to save than the place.
func (s *Session) Dirty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dirty
}

// Save writes the session with this place.
func (s *Session) Save(place Place) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mu.Lock()
	name, touched, writing, explanations := s.name, maps.Clone(s.touched), s.state.Writing, slices.Clone(s.state.Explanations)
	s.dirty = false
	s.mu.Unlock()
	return store.UpdateState(s.store, name, func(saved *state) {
		saved.Format = store.Format
		saved.Place, saved.Writing, saved.Explanations = place, writing, explanations
		for target, text := range touched {
			saved.Drafts = withDraft(saved.Drafts, target, text)
		}
	})
}
