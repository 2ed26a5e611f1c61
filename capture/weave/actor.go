package weave

import (
	"slices"
	"strings"
)

// ActorKind is the sort of actor that made a step.
type ActorKind string

// An edit by an unknown actor goes to the next entry that names its file.
const (
	Unknown ActorKind = ""
	Person  ActorKind = "person"
	Agent   ActorKind = "agent"
	Ct      ActorKind = "ct"
	Git     ActorKind = "git"
)

// Actor is who made a step. Actors are compared with ==, so the lists in one are kept as text.
type Actor struct {
	Kind ActorKind
	// Conversations and Hosts are set for an agent, with one item on each line. There are several if tool calls overlapped.
	Conversations, Hosts string
	// BetweenCalls says that hooks saw the edit made while no tool call was running. It is then
	// the person's or, for an agent, something that its background command may have written.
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

// Shared reports whether the edit is open to several conversations.
func (a Actor) Shared() bool { return strings.Contains(a.Conversations, "\n") }

// Among reports whether one of the given conversations may have made the edit.
func (a Actor) Among(conversations []string) bool {
	return slices.ContainsFunc(a.ConversationIDs(), func(id string) bool { return slices.Contains(conversations, id) })
}

// Earlier reports whether the edit was set aside as the person's when a conversation began.
func (a Actor) Earlier() bool { return a.Kind == Person && !a.BetweenCalls }

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == '\n' })
}

func including(list, item string) string {
	all := items(list + "\n" + item)
	slices.Sort(all)
	return strings.Join(slices.Compact(all), "\n")
}
