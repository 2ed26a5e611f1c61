package pane

import "code-timeline/tui/keys"

// Undeliverable returns the sentence to draw in each thread that no running agent can take, by the thread's id.
func Undeliverable(bound *keys.Map, threadIDs []string) map[string]string {
	sentences := make(map[string]string, len(threadIDs))
	for _, id := range threadIDs {
		sentences[id] = "No agent can be reached now. " + bound.Press(keys.CopyComments) + " copies it."
	}
	return sentences
}
