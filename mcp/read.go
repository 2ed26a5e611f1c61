package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/why"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

const (
	defaultListLimit   = 30
	defaultSearchLimit = 5
	// excerptBytes is how much of a reason a list gives; get_change has the rest.
	excerptBytes = 300
	shownFiles   = 5
)

// summary is an entry in a list: no code, and nothing that is at its default.
type summary struct {
	ID               string           `json:"id"`
	Status           store.Status     `json:"status"`
	Date             string           `json:"date"`
	Title            string           `json:"title"`
	Explanation      string           `json:"explanation"`
	Files            []string         `json:"files"`
	Topic            string           `json:"topic,omitempty"`
	Jump             string           `json:"jump,omitempty"`
	Test             store.TestStatus `json:"test,omitempty"`
	Verified         bool             `json:"verified,omitempty"`
	Commit           string           `json:"commit,omitempty"`
	DecisionNote     string           `json:"decisionNote,omitempty"`
	Reverted         bool             `json:"reverted,omitempty"`
	EditedByReviewer bool             `json:"editedByReviewer,omitempty"`
	// Comment is the stretch of the entry's comments in which a search found its words.
	Comment string `json:"comment,omitempty"`
}

func summarize(index *store.Index, e *store.Summary) summary {
	s := summary{
		ID: store.ShortID(e.ID), Status: e.Status, Date: e.Date.UTC().Format(time.DateOnly), Title: clip(e.Title, 4*store.MaxTitle),
		Explanation: clip(e.Explanation, excerptBytes), Verified: e.Verified, Commit: store.ShortID(e.Commit),
		DecisionNote: clip(e.DecisionNote, excerptBytes), Reverted: e.Reverted(), EditedByReviewer: e.CodeEdited,
	}
	for _, f := range e.Files[:min(len(e.Files), shownFiles)] {
		s.Files = append(s.Files, clip(f.Path, excerptBytes))
	}
	if len(e.Files) > shownFiles {
		s.Files = append(s.Files, fmt.Sprintf("+%d more", len(e.Files)-shownFiles))
	}
	if name := index.Topics().NameOf(e.ID); name != e.Title {
		s.Topic = clip(name, 4*store.MaxTitle)
	}
	if e.Relation.Type == store.RelationJump {
		s.Jump = clip(e.Relation.Note, excerptBytes)
	}
	if e.Test.Status != store.TestUntested {
		s.Test = e.Test.Status
	}
	return s
}

type listArgs struct {
	inProject
	Limit  int `json:"limit,omitempty" desc:"Default 30"`
	Offset int `json:"offset,omitempty" desc:"Skip this many of the newest"`
}

type listProposalsArgs struct {
	listArgs
	Status store.Status `json:"status,omitempty" enum:"proposal=pending,accepted,rejected"`
}

func (s *server) listChanges(ctx context.Context, args listArgs) ([]json.RawMessage, error) {
	return s.list(ctx, args, store.StatusChange)
}

func (s *server) listProposals(ctx context.Context, args listProposalsArgs) ([]json.RawMessage, error) {
	return s.list(ctx, args.listArgs, cmp.Or(args.Status, store.StatusProposal))
}

// list gives summaries, oldest first. Where it stops short of what was asked
// for, a last element says how to go on.
func (s *server) list(ctx context.Context, args listArgs, status store.Status) ([]json.RawMessage, error) {
	_, index, err := s.refreshed(ctx, args.inProject)
	if err != nil {
		return nil, err
	}
	older := jsonout.WithStatus(index, status)
	older = older[:max(len(older)-args.Offset, 0)]
	items, size := []json.RawMessage{}, 0
	for len(older) > 0 && len(items) < cmp.Or(args.Limit, defaultListLimit) {
		item, err := compact(summarize(index, older[len(older)-1]))
		if err != nil {
			return nil, err
		}
		if size += len(item) + len(","); size > pageBytes && len(items) > 0 {
			break
		}
		items, older = append(items, item), older[:len(older)-1]
	}
	slices.Reverse(items)
	if len(older) == 0 || len(items) == args.Limit {
		return items, nil
	}
	note, err := compact(more{fmt.Sprintf("%d older entries are left out; call again with offset=%d.", len(older), args.Offset+len(items))})
	return append(items, note), err
}

type searchArgs struct {
	pagedProject
	Query string `json:"query" alias:"consulta"`
	Limit int    `json:"limit,omitempty"`
}

func (s *server) search(ctx context.Context, args searchArgs) ([]summary, error) {
	if strings.TrimSpace(args.Query) == "" {
		return nil, errors.New("query is empty; give words from a title, a reason, a comment or a path")
	}
	_, index, err := s.refreshed(ctx, args.inProject)
	if err != nil {
		return nil, err
	}
	found := []summary{}
	for _, match := range index.Search(args.Query, cmp.Or(args.Limit, defaultSearchLimit)) {
		item := summarize(index, match.Summary)
		if len(match.Explanation) > excerptBytes {
			item.Explanation = cmp.Or(match.Excerpt, item.Explanation)
		}
		item.Comment = match.Comment
		found = append(found, item)
	}
	return found, nil
}

type getChangeArgs struct {
	onEntry
	paged
}

func (s *server) getChange(ctx context.Context, args getChangeArgs) (jsonout.Entry, error) {
	w, err := s.workspace(args.inProject)
	if err != nil {
		return jsonout.Entry{}, err
	}
	entry, err := w.Timeline.Get(args.ChangeID)
	if err != nil {
		return jsonout.Entry{}, err
	}
	reply := jsonout.NewEntry(entry, store.ShortID)
	reply.Topic = jsonout.TopicName(w.Timeline, entry.ID)
	changed, _ := w.ChangedSinceTest(ctx, entry) // The entry is worth giving without that.
	reply.Test.SetChanged(changed[entry.ID])
	return reply, nil
}

type whyArgs struct {
	pagedProject
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func (a *whyArgs) setClues(c clues) {
	c.files = []string{a.File}
	a.inProject.setClues(c)
}

func (s *server) why(ctx context.Context, args whyArgs) ([]jsonout.Reason, error) {
	w, _, err := s.refreshed(ctx, args.inProject)
	if err != nil {
		return nil, err
	}
	path, err := w.RelPath(args.File, "")
	if err != nil {
		return nil, err
	}
	reasons, err := why.Reasons(ctx, w, path, args.Line, args.Line)
	return jsonout.NewReasons(reasons, store.ShortID), err
}
