package act

import (
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
)

// form is how one kind of text is asked for and saved.
type form struct {
	title, placeholder, verb string
	required                 bool
	save                     func(t session.Target, answer string) pane.Save
}

var forms = map[session.Purpose]form{
	session.ForComment:   {"Comment on ", "The agent sees this, with the lines quoted.", "save", true, saveComment},
	session.ForReply:     {"Reply on ", "", "reply", true, saveReply},
	session.ForEdit:      {"Edit your comment on ", "", "save", true, saveEdit},
	session.ForNote:      {"Note on ", "Your own note. No agent changes it.", "save", false, saveNote},
	session.ForRejection: {"Reject ", "Why? The agent reads this before it proposes again.", "reject", false, saveRejection},
	session.ForReason:    {"Reason for ", titleThenReason, "record", true, saveReason},
	session.ForWording:   {"Reword ", titleThenReason, "reword", true, saveWording},
	session.ForFailure:   {"Failing: ", "What fails? (optional)", "mark failing", false, saveFailure},
}

// Resume reopens the prompt of a draft. It returns nil for a draft that needs more than its text to be saved, such as a
// commit message or the reason for a revert.
func Resume(env *pane.Env, t session.Target) pane.Effect {
	if _, known := forms[t.Purpose]; !known {
		return nil
	}
	return write(env, t, "")
}

// Drafts returns a choice that resumes each unsaved draft.
func Drafts(env *pane.Env) []dialog.Choice {
	var choices []dialog.Choice
	for _, t := range env.Session.Drafts() {
		if f, known := forms[t.Purpose]; known {
			resume := pane.Call(func() pane.Effect { return Resume(env, t) })
			choices = append(choices, dialog.Choice{Label: "Draft: " + f.title + t.Label, Alias: "draft", Effect: resume})
		}
	}
	return choices
}

// write asks for a text. Its draft is dropped only once the text is in the store.
func write(env *pane.Env, t session.Target, initial string) pane.Effect {
	return writeWarned(env, t, initial, "")
}

func writeWarned(env *pane.Env, t session.Target, initial, warning string) pane.Effect {
	f := forms[t.Purpose]
	return dialog.Ask(env, dialog.Question{
		Title: f.title + t.Label, Placeholder: f.placeholder, Verb: f.verb, Initial: initial, Draft: t, Required: f.required,
		Warning: warning, Titled: f.placeholder == titleThenReason,
		Submit: func(answer string, reopen pane.Effect) pane.Effect {
			save := f.save(t, answer)
			save.Then, save.Else = dropDraft(env, t), reopen
			return save
		},
	})
}

func dropDraft(env *pane.Env, t session.Target) pane.Effect {
	return pane.Call(func() pane.Effect {
		env.Session.SetDraft(t, "")
		return nil
	})
}
