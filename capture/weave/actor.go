package weave

import (
	"slices"
	"strings"
)

// ActorKind is the sort of actor that made a step.
type ActorKind string

// These are the kinds of actor. An edit whose actor is Unknown goes to the next entry that names its file.
const (
	Unknown ActorKind = ""
	Person  ActorKind = "person"
	Agent   ActorKind = "agent"
	Ct      ActorKind = "ct"
	Git     ActorKind = "git"
)

// Actor is who made a step. Actors are compared with ==, which a slice would not allow, so each list in an Actor is one
// string.
type Actor struct {
	Kind ActorKind
	// Conversations and Hosts are set for an agent, and hold one item on each line. They have several items if the tool
	// calls of several conversations were running when the edit was made.
	Conversations, Hosts string
	// BetweenCalls says that the hooks saw the edit appear while no tool call was running. If the actor is an agent,
	// one of its background commands may have made the edit. Otherwise it is the person's.
	BetweenCalls bool
}

// With returns the actor with one more conversation that may have made the edit.
func (a Actor) With(conversation, host string) Actor {
	a.Kind, a.Conversations, a.Hosts = Agent, including(a.Conversations, conversation), including(a.Hosts, host)
	return a
}

// ConversationIDs lists the conversations that may have made the edit.
func (a Actor) ConversationIDs() []string { return items(a.Conversations) }

// HostNames lists the hosts of those conversations, each once.
func (a Actor) HostNames() []string { return items(a.Hosts) }

// Shared reports whether more than one conversation may have made the edit.
func (a Actor) Shared() bool { return strings.Contains(a.Conversations, "\n") }

// Among reports whether one of the given conversations may have made the edit.
func (a Actor) Among(conversations []string) bool {
	return slices.ContainsFunc(a.ConversationIDs(), func(id string) bool { return slices.Contains(conversations, id) })
}

// Preexisting reports whether the edit was already there when a conversation began, and so counts as the person's.
func (a Actor) Preexisting() bool { return a.Kind == Person && !a.BetweenCalls }

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == '\n' })
}

// including adds an item to one of an Actor's lists, which stay sorted and free of repeats.
func including(list, item string) string {
	all := items(list + "\n" + item)
	slices.Sort(all)
	return strings.Join(slices.Compact(all), "\n")
}
