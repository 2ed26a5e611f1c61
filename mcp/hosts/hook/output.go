package hook

import (
	"cmp"

	"code-timeline/mcp/hosts"
)

// Output is a hook's answer, in the keys of the host that sent the event. The zero value is silence.
type Output struct {
	// Decision is "block" to have the agent go on, with Reason as its instruction.
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// SystemMessage is shown to the user, and starts no model turn.
	SystemMessage string  `json:"systemMessage,omitempty"`
	Context       Context `json:"hookSpecificOutput,omitzero"`
	// FlatContext and Followup are Cursor's forms of added context and of going on.
	FlatContext string `json:"additional_context,omitempty"`
	Followup    string `json:"followup_message,omitempty"`

	goesOn bool
}

// Context is the part of an answer that belongs to one kind of event.
type Context struct {
	Event    string `json:"hookEventName"`
	Text     string `json:"additionalContext,omitempty"`
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// GoesOn reports whether the answer keeps a turn from ending.
func (o Output) GoesOn() bool { return o.goesOn }

// answer puts text into the answer to the event.
func (ev Event) answer(form hosts.Form, text string) Output {
	switch form {
	case hosts.AsFlatContext:
		return Output{FlatContext: text}
	case hosts.AsBlock:
		return Output{Decision: "block", Reason: text}
	case hosts.AsNestedBlock:
		return Output{Context: Context{Event: ev.Name, Decision: "block", Reason: text}}
	case hosts.AsFollowup:
		return Output{Followup: text}
	default:
		return Output{Context: Context{Event: ev.Name, Text: text}}
	}
}

// tell adds text to the agent's conversation. Empty text is silence.
func (ev Event) tell(text string) Output {
	if text == "" {
		return Output{}
	}
	return ev.answer(ev.Host.ContextForm, text)
}

// goOn answers the end of a turn so that the agent goes on, with text as its instruction.
func (ev Event) goOn(text string) Output {
	form := hosts.AsBlock
	if ev.Name != "" {
		form = cmp.Or(ev.Host.GoOnForm, form)
	}
	out := ev.answer(form, text)
	out.goesOn = true
	return out
}
