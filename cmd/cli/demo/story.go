package demo

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"code-timeline/advisor/netdiff"
	assets "code-timeline/assets/demo"
	"code-timeline/capture"
	"code-timeline/store"
)

type story struct {
	Steps []step
	Runs  []struct {
		Ago                          age
		Result                       store.RunResult
		Command, Environment, Detail string
	}
}

type step struct {
	Kind            string // change, proposal or unexplained
	Branch          string // to start before the step
	Ago             age
	Title, Why      string
	Topic, Jump     string
	Unit            store.Unit
	Test            store.Test
	Edits           []edit
	Notes, Comments []remark

	Commit, Reviewed, Read bool
	Note                   string
	Decision, DecisionNote string
}

// edit replaces Old with New, or makes a file when Old is empty.
type edit struct{ File, Old, New string }

// remark is a note or a comment on the first line that holds At.
type remark struct{ File, At, Text, Answer string }

// age is how long before the story's end something happened.
type age struct{ time.Duration }

func (a *age) UnmarshalText(text []byte) (err error) {
	a.Duration, err = time.ParseDuration(string(text))
	return err
}

func (b *builder) at(ago age) time.Time { return b.now.Add(-ago.Duration) }

func (b *builder) tell(ctx context.Context) error {
	var s story
	if err := toml.NewDecoder(bytes.NewReader(assets.Story)).DisallowUnknownFields().Decode(&s); err != nil {
		return err
	}
	for _, step := range s.Steps {
		if err := b.play(ctx, step); err != nil {
			return fmt.Errorf("%s %q: %w", step.Kind, step.Title, err)
		}
	}
	for _, r := range s.Runs {
		run := store.Run{At: b.at(r.Ago), Result: r.Result, Command: r.Command, Environment: r.Environment, Detail: r.Detail}
		if _, err := b.w.Timeline.AddRun(run); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) play(ctx context.Context, s step) error {
	request := capture.Request{Title: s.Title, Explanation: s.Why, Topic: s.Topic, Unit: s.Unit, Test: s.Test, Date: b.at(s.Ago)}
	if s.Kind == "proposal" {
		return b.propose(ctx, s, request)
	}
	if s.Branch != "" {
		if err := b.gitAt(request.Date).StartBranch(ctx, s.Branch); err != nil {
			return err
		}
	}
	for i, e := range s.Edits {
		if err := b.apply(e); err != nil {
			return err
		}
		if i == 0 || e.File != s.Edits[i-1].File {
			request.Files = append(request.Files, capture.FileRequest{Path: e.File})
		}
	}
	if s.Kind == "unexplained" {
		return nil
	}
	return b.record(ctx, s, request)
}

func (b *builder) apply(e edit) error {
	if e.Old == "" {
		return b.write(e.File, e.New)
	}
	content, err := b.read(e.File)
	if err != nil {
		return err
	}
	if n := strings.Count(content, e.Old); n != 1 {
		return fmt.Errorf("the text to replace is in %s %d times", e.File, n)
	}
	return b.write(e.File, strings.Replace(content, e.Old, e.New, 1))
}

func (b *builder) record(ctx context.Context, s step, request capture.Request) error {
	if s.Jump != "" {
		request.Relation = store.Relation{Type: store.RelationJump, Note: s.Jump}
	}
	for _, n := range s.Notes {
		line, err := b.lineOnDisk(n)
		if err != nil {
			return err
		}
		request.LineNotes = append(request.LineNotes, capture.LineNote{Path: n.File, Line: line, Text: n.Text})
	}
	if s.Commit {
		if err := b.gitAt(request.Date).CommitAll(ctx, s.Title); err != nil {
			return err
		}
		request.Commit = "HEAD"
	}
	recorded, err := b.w.Record(ctx, request)
	if err != nil {
		return err
	}
	for _, c := range s.Comments {
		if err := b.comment(ctx, recorded.Entry.ID, c); err != nil {
			return err
		}
	}
	if s.Read {
		return b.readBranch(ctx)
	}
	if s.Reviewed {
		_, err = b.w.Review(ctx, recorded.Entry.ID, true, &s.Note)
	}
	return err
}

func (b *builder) readBranch(ctx context.Context) error {
	// The base is named, so that a variable of the user's CI cannot choose another.
	branch, err := netdiff.Open(ctx, b.w, netdiff.Scope{Base: "main"})
	if err == nil {
		_, err = branch.Mark(ctx, branch.Files)
	}
	return err
}

func (b *builder) comment(ctx context.Context, entryID string, c remark) error {
	line, err := b.lineOnDisk(c)
	if err != nil {
		return err
	}
	thread, err := b.w.Comment(ctx, capture.CommentRequest{
		EntryID: entryID, Span: capture.Span{Path: c.File, LineStart: line, LineEnd: line}, Text: c.Text,
	})
	if err == nil && c.Answer != "" {
		_, err = b.w.Timeline.Reply(thread.ID, store.Message{Role: store.RoleAgent, Text: c.Answer})
	}
	return err
}

// propose records a step as a proposal. Such a step has one edit, and the lines of its notes are
// counted within that edit's code.
func (b *builder) propose(ctx context.Context, s step, request capture.Request) error {
	e := s.Edits[0]
	request.Files = []capture.FileRequest{{Path: e.File, Before: &e.Old, After: &e.New}}
	for _, n := range s.Notes {
		line, err := lineIn(e.New, n)
		if err != nil {
			return err
		}
		request.LineNotes = append(request.LineNotes, capture.LineNote{Path: n.File, Line: line, Text: n.Text})
	}
	proposal, err := b.w.Propose(ctx, request)
	if err == nil && s.Decision != "" {
		_, err = b.w.Timeline.Decide(proposal.Entry.ID, store.Decision{Accept: s.Decision == "accept", Note: s.DecisionNote})
	}
	return err
}

func (b *builder) lineOnDisk(r remark) (int, error) {
	content, err := b.read(r.File)
	if err != nil {
		return 0, err
	}
	return lineIn(content, r)
}

func lineIn(code string, r remark) (int, error) {
	above, _, found := strings.Cut(code, r.At)
	if !found {
		return 0, fmt.Errorf("%q is not in %s", r.At, r.File)
	}
	return strings.Count(above, "\n") + 1, nil
}
