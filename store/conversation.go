package store

import (
	"slices"
	"time"
)

// Agent names the conversation that made an entry. Each field is empty where it is not known.
type Agent struct {
	// Host is spelled as --agent spells it.
	Host  string `json:"host"`
	Model string `json:"model"`
	// Conversation is the host's own id of the session or the sub-agent.
	Conversation string `json:"conversation"`
}

// Conversation is one run of an agent, as its hooks have described it. A sub-agent is its own.
type Conversation struct {
	ID    string `json:"id"`
	Host  string `json:"host,omitempty"`
	Model string `json:"model,omitempty"`
	// Parent is the conversation that started a sub-agent.
	Parent string `json:"parent,omitempty"`
	// Worktree is the root of the working tree that it was last seen in.
	Worktree string `json:"worktree"`
	// Watched says that hooks report its prompts and tool calls, so that its edits can be told apart from other
	// people's.
	Watched bool `json:"watched,omitempty"`
	// PromptsOnly says that no tool call has been reported so far. The host may be skipping those hooks.
	PromptsOnly bool      `json:"promptsOnly,omitempty"`
	Started     time.Time `json:"started"`
	// Ended says that the host reported its end. A host that is killed reports none.
	Ended bool `json:"ended,omitempty"`
}

// Agent returns the conversation as an entry names it.
func (c Conversation) Agent() Agent { return Agent{Host: c.Host, Model: c.Model, Conversation: c.ID} }

// Conversations lists a project's conversations. The one that changed last comes last.
type Conversations []Conversation

// Find returns the conversation with an id, and whether there is one.
func (all Conversations) Find(id string) (Conversation, bool) {
	if i := slices.IndexFunc(all, func(c Conversation) bool { return c.ID == id }); i >= 0 {
		return all[i], true
	}
	return Conversation{ID: id}, false
}

const (
	conversationsName = "conversations"
	maxConversations  = 100
)

// Conversations returns the latest conversations that hooks have reported in this clone.
func (t *Timeline) Conversations() (Conversations, error) {
	return ReadState[Conversations](t, conversationsName)
}

// UpdateConversation changes or adds a conversation, and returns it. It writes only if
// something changes, since hooks call it at every tool call. change may be called twice.
func (t *Timeline) UpdateConversation(id string, change func(*Conversation)) (Conversation, error) {
	all, err := t.Conversations()
	old, known := all.Find(id)
	c := old
	if change(&c); err != nil || known && c == old {
		return c, err
	}
	err = UpdateState(t, conversationsName, func(all *Conversations) {
		if c, known = all.Find(id); !known {
			c.Started = time.Now().UTC()
		}
		change(&c)
		list := append(slices.DeleteFunc(*all, func(other Conversation) bool { return other.ID == id }), c)
		*all = list[max(0, len(list)-maxConversations):]
	})
	return c, err
}

// ReportsCalls reports whether hooks are known to report the conversation's tool calls.
func (c Conversation) ReportsCalls() bool { return c.Watched && !c.PromptsOnly }
