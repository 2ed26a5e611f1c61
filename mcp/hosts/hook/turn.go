package hook

import (
	"context"

	"code-timeline/store"
)

// Prompt notes that a turn begins.
func Prompt(_ context.Context, st *store.Store, ev Event) (Output, error) {
	_, err := open(st, ev, watched)
	return Output{}, err
}

// BeforeTool notes that a tool call begins.
func BeforeTool(_ context.Context, st *store.Store, ev Event) (Output, error) {
	_, err := open(st, ev, watched)
	return Output{}, err
}

// AfterTool notes that a tool call is over.
func AfterTool(_ context.Context, st *store.Store, ev Event) (Output, error) {
	_, err := open(st, ev, watched)
	return Output{}, err
}

// End notes that a conversation is over.
func End(_ context.Context, st *store.Store, ev Event) (Output, error) {
	_, err := open(st, ev, ended)
	return Output{}, err
}
