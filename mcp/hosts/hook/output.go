package hook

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

// A form puts text into the answer to the named event.
type form func(event, text string) Output

func asContext(event, text string) Output { return Output{Context: Context{Event: event, Text: text}} }
func asFlatContext(_, text string) Output { return Output{FlatContext: text} }
func asBlock(_, text string) Output       { return Output{Decision: "block", Reason: text} }
func asFollowup(_, text string) Output    { return Output{Followup: text} }

func asNestedBlock(event, text string) Output {
	return Output{Context: Context{Event: event, Decision: "block", Reason: text}}
}

// tell adds text to the agent's conversation. Empty text is silence.
func (ev Event) tell(text string) Output {
	switch {
	case text == "":
		return Output{}
	case ev.Host.contextForm == nil:
		return asContext(ev.Name, text)
	}
	return ev.Host.contextForm(ev.Name, text)
}

// goOn answers the end of a turn so that the agent goes on, with text as its instruction.
func (ev Event) goOn(text string) Output {
	out := asBlock(ev.Name, text)
	if ev.Host.goOnForm != nil && ev.Name != "" {
		out = ev.Host.goOnForm(ev.Name, text)
	}
	out.goesOn = true
	return out
}
