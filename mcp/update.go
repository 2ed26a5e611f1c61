package mcp

import (
	"context"
	"errors"
	"strings"

	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

// onEntry is embedded in the arguments of a tool that acts on one entry.
type onEntry struct {
	inProject
	ChangeID string `json:"changeId" alias:"id"`
}

func (a *onEntry) setClues(c clues) {
	c.entryID = a.ChangeID
	a.inProject.setClues(c)
}

// update runs one change to an entry and answers with its id.
func (s *server) update(p inProject, change func(*capture.Workspace) (store.Revision, error)) (idReply, error) {
	w, err := s.workspace(p)
	if err != nil {
		return idReply{}, err
	}
	return revised(change(w))
}

func revised(revision store.Revision, err error) (idReply, error) {
	if err != nil {
		return idReply{}, err
	}
	return idReply{ID: store.ShortID(revision.After.ID)}, nil
}

type markAppliedArgs struct {
	onEntry
	Files  []appliedFile `json:"files,omitempty" desc:"Only if not those proposed"`
	Commit string        `json:"commit,omitempty"`
	Note   string        `json:"note,omitempty"`
}

func (a *markAppliedArgs) setClues(c clues) {
	c.files = fileNames(a.Files)
	a.onEntry.setClues(c)
}

func (s *server) markApplied(ctx context.Context, args markAppliedArgs) (idReply, error) {
	files, agent := fileRequests(args.Files), s.identify(&args.inProject, args.ChangeID)
	w, err := s.workspaceToRecord(ctx, args.inProject, files)
	if err != nil {
		return idReply{}, err
	}
	return revised(w.MarkApplied(ctx, args.ChangeID, capture.Applied{Files: files, Commit: args.Commit, Note: args.Note, Agent: w.KnownAgent(agent)}))
}

type setTestArgs struct {
	onEntry
	testState
}

func (s *server) setTest(ctx context.Context, args setTestArgs) (idReply, error) {
	if args.testState == (testState{}) {
		return idReply{}, errors.New("status is required; call again with it")
	}
	return s.update(args.inProject, func(w *capture.Workspace) (store.Revision, error) {
		return w.SetTest(ctx, args.ChangeID, store.TestUpdate{Status: args.Status, Command: args.Command, Note: args.Note})
	})
}

type amendArgs struct {
	onEntry
	Title       string `json:"title,omitempty"`
	Explanation string `json:"explanation,omitempty"`
	Topic       string `json:"topic,omitempty"`
}

type amendedReply struct {
	ID    string `json:"id"`
	Topic string `json:"topic,omitempty"`
	// BackInReview says that the entry had been reviewed, and now waits again.
	BackInReview bool `json:"backInReview,omitempty"`
}

func (s *server) amendChange(ctx context.Context, args amendArgs) (amendedReply, error) {
	if strings.TrimSpace(args.Title+args.Explanation+args.Topic) == "" {
		return amendedReply{}, errors.New("nothing to amend; call again with title, explanation or topic")
	}
	agent := s.identify(&args.inProject, args.ChangeID)
	w, err := s.workspace(args.inProject)
	if err != nil {
		return amendedReply{}, err
	}
	r, err := w.Amend(ctx, args.ChangeID, capture.Amendment{Title: args.Title, Why: args.Explanation, Topic: args.Topic, ByAgent: true, Agent: w.KnownAgent(agent)})
	if err != nil {
		return amendedReply{}, err
	}
	return amendedReply{ID: store.ShortID(r.After.ID), Topic: jsonout.TopicName(w.Timeline, r.After.ID), BackInReview: r.Before.Verified && !r.After.Verified}, nil
}

type decideArgs struct {
	onEntry
	Decision string `json:"decision" enum:"accept=accepted,reject=rejected"`
	Note     string `json:"note,omitempty" desc:"The user's reason"`
}

func (s *server) decideProposal(_ context.Context, args decideArgs) (idReply, error) {
	return s.update(args.inProject, func(w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.Decide(args.ChangeID, store.Decision{Accept: args.Decision == "accept", Note: args.Note, Relayed: true})
	})
}

type replyArgs struct {
	inProject
	CommentID string `json:"commentId"`
	Text      string `json:"text"`
}

func (a *replyArgs) setClues(c clues) {
	c.commentID = a.CommentID
	a.inProject.setClues(c)
}

func (s *server) reply(_ context.Context, args replyArgs) (idReply, error) {
	w, err := s.workspace(args.inProject)
	if err != nil {
		return idReply{}, err
	}
	thread, err := w.Timeline.Reply(args.CommentID, store.Message{Role: store.RoleAgent, Text: args.Text})
	return idReply{ID: store.ShortID(thread.Thread.ID)}, err
}
