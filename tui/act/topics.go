package act

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// TopicName returns the name to show for an entry's topic, or "" if it is in none. An unnamed topic takes the title of
// its first entry in the same commit as this one, or of its first uncommitted entry. That keeps work committed long ago
// from naming today's.
func TopicName(topics *store.Topics, entry *store.Summary) string {
	topic := topics.Of(entry.ID)
	if topic == nil {
		return ""
	}
	first := slices.IndexFunc(topic.Entries, func(e *store.Summary) bool { return e.Commit == entry.Commit })
	if topic.Named || first < 0 {
		return topic.Name
	}
	return topic.Entries[first].Title
}

// changesAmong returns the entries of the rows whose code is written.
func changesAmong(rows []Focus) []*store.Summary {
	var changes []*store.Summary
	for _, f := range rows {
		if e, ok := f.Subject.(Entry); ok && e.IsChange() {
			changes = append(changes, e.Summary)
		}
	}
	return changes
}

func idsOf(entries []*store.Summary) []string {
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return ids
}

// nameEntries returns the quoted title of a single entry, or a count such as "3 entries".
func nameEntries(entries []*store.Summary) string {
	if len(entries) == 1 {
		return Quote(entries[0].Title)
	}
	return text.Entries(len(entries))
}

var onlyChangesHaveTopics = pane.Say("Only an entry whose code is written has a topic.")

// MoveToTopic asks for an existing topic or a new name, and moves the changes among the rows there. If that succeeds,
// the effect then is carried out.
func MoveToTopic(env *pane.Env, rows []Focus, then pane.Effect) pane.Effect {
	moved := changesAmong(rows)
	if len(moved) == 0 {
		return onlyChangesHaveTopics
	}
	move := func(nameOrID, name string) pane.Save {
		return editTopic("Moved "+nameEntries(moved)+" to "+Quote(name), then, func(t *store.Timeline) (store.TopicEdit, error) {
			return t.MoveToTopic(idsOf(moved), nameOrID)
		})
	}
	topics := rows[0].Index.Topics()
	var uncommitted, committed, current []dialog.Choice
	for _, topic := range slices.Backward(topics.All()) {
		last := topic.Entries[len(topic.Entries)-1]
		name := TopicName(topics, last)
		choice := dialog.Choice{Label: name, Alias: strings.ToLower(name), Aside: text.Entries(len(topic.Entries)), Effect: move(last.ID, name)}
		switch {
		case !slices.ContainsFunc(moved, func(e *store.Summary) bool { return topics.Of(e.ID).ID != topic.ID }):
			choice.Aside, choice.Effect = "here now", pane.Say("Nothing moved: that is the same topic.")
			current = append(current, choice)
		case last.Commit == "":
			uncommitted = append(uncommitted, choice)
		default:
			choice.Aside += ", committed"
			committed = append(committed, choice)
		}
	}
	return dialog.PickOrName(env, "Move "+nameEntries(moved)+" to a topic", "Pick a topic, or type a new name",
		slices.Concat(uncommitted, current, committed), func(name string) dialog.Choice {
			return dialog.Choice{Label: name, Aside: "a new topic", Effect: move(name, name)}
		})
}

func renameTopic(env *pane.Env, f Focus, e Entry) pane.Effect {
	return RenameTopic(env, e.ID, TopicName(f.Index.Topics(), e.Summary))
}

// RenameTopic asks for a new name for an entry's topic. The prompt starts with name, the present one.
func RenameTopic(env *pane.Env, entryID, name string) pane.Effect {
	return dialog.Ask(env, dialog.Question{
		Title: "Rename the topic " + Quote(name), Placeholder: "It becomes the subject of the topic's commit.", Verb: "rename", Initial: name, Required: true,
		Submit: func(to string, reopen pane.Effect) pane.Effect {
			save := editTopic("Renamed the topic to "+Quote(to), nil, func(t *store.Timeline) (store.TopicEdit, error) {
				return t.RenameTopic(entryID, to)
			})
			save.Else = reopen
			return save
		},
	})
}

// JoinTopics joins the entries' topics into one. The effect after is carried out once the lists show the result.
func JoinTopics(entryIDs []string, after pane.Effect) pane.Save {
	return pane.Save{Survey: true, Do: func(_ context.Context, w *capture.Workspace) (pane.Saved, error) {
		edit, err := w.Timeline.JoinTopics(entryIDs, "")
		if err != nil {
			return pane.Saved{}, err
		}
		return pane.Saved{Text: "Joined the topics as " + Quote(edit.Topic.Name), Undo: edit.Undo, After: after}, nil
	}}
}

func editTopic(done string, then pane.Effect, change func(*store.Timeline) (store.TopicEdit, error)) pane.Save {
	return pane.Save{Survey: true, Then: then, Do: func(_ context.Context, w *capture.Workspace) (pane.Saved, error) {
		edit, err := change(w.Timeline)
		return pane.Saved{Text: done, Undo: edit.Undo}, err
	}}
}
