package capture

import (
	"slices"
	"strings"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Attribution says who made an entry or an unexplained change. The zero value means that this is unknown.
type Attribution struct {
	// Person says that some of it was typed by hand.
	Person               bool
	Hosts, Conversations []string
	Model                string
	// Shared says that several conversations had a tool call running, so that any of them may record it.
	Shared bool
	// Background says that no call was running but a background command was, so that it may also be the person's.
	Background bool
}

// PersonName is what lists and filters call the person.
const PersonName = "person"

// AttributionOf returns who made an entry.
func AttributionOf(agent store.Agent) Attribution {
	return Attribution{Hosts: strings.Fields(agent.Host), Conversations: strings.Fields(agent.Conversation), Model: agent.Model}
}

// Attribution returns who made the change.
func (u Unexplained) Attribution() Attribution {
	var m Attribution
	var agents weave.Actor
	for _, a := range u.Actors {
		m.Person, m.Shared = m.Person || a.Kind == weave.Person, m.Shared || a.Shared()
		if a.Kind == weave.Agent {
			agents, m.Background = agents.With(a.Conversations, a.Hosts), m.Background || a.BetweenCalls
		}
	}
	m.Hosts, m.Conversations = agents.HostNames(), agents.ConversationIDs()
	return m
}

func (m Attribution) names() []string {
	if m.Person {
		return append(slices.Clone(m.Hosts), PersonName)
	}
	return m.Hosts
}

// String names the hosts and the person, with commas between them. It is empty if nobody is known.
func (m Attribution) String() string { return strings.Join(m.names(), ",") }

// Is reports whether a word names one of the actors: as "person", a host, a model, or the start or the end of a
// conversation's id.
func (m Attribution) Is(word string) bool {
	equal := func(name string) bool { return strings.EqualFold(name, word) }
	const shortest = 4
	return slices.ContainsFunc(m.names(), equal) || m.Model != "" && equal(m.Model) ||
		slices.ContainsFunc(m.Conversations, func(id string) bool {
			return id == word || len(word) >= shortest && (strings.HasPrefix(id, word) || strings.HasSuffix(id, word))
		})
}

// Label is String followed by the end of the conversation's id, if there is just one conversation. It uses the end
// because ids that are made from the time all start alike.
func (m Attribution) Label() string {
	if len(m.Conversations) != 1 || m.Person {
		return m.String()
	}
	id := m.Conversations[0]
	return strings.TrimSpace(m.String() + " " + id[max(0, len(id)-4):])
}

// Describe says who made an unexplained change, in words that follow "made". It is empty if that is unknown.
func (m Attribution) Describe() string {
	switch {
	case m.Shared:
		return "while the tool calls of several conversations overlapped (" + strings.Join(m.Hosts, ", ") + "), so any of them may record it"
	case m.Background:
		return "by hand or by a background command of " + m.Label()
	case m.Person && len(m.Hosts) == 0:
		return "by hand"
	case m.Person:
		return "by hand and by " + strings.Join(m.Hosts, " and ")
	case m.Label() != "":
		return "by " + m.Label()
	}
	return ""
}
