package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

// recordReplyBytes is the budget for the reply to recording one file.
const recordReplyBytes = 150

type described struct {
	Title       string `json:"title"`
	Explanation string `json:"explanation" desc:"Why, not what"`
	UnitType    string `json:"unitType,omitempty"`
	UnitName    string `json:"unitName,omitempty"`
	Date        string `json:"date,omitempty" node:"only"`
}

func (d described) request() (capture.Request, error) {
	request := capture.Request{Title: d.Title, Explanation: d.Explanation, Unit: store.Unit{Type: d.UnitType, Name: d.UnitName}}
	if d.Date == "" {
		return request, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if date, err := time.Parse(layout, d.Date); err == nil {
			request.Date = date
			return request, nil
		}
	}
	return request, fmt.Errorf("date %q is not like 2026-01-31T09:30:00Z; leave it out for now", clip(d.Date, 60))
}

type writtenFile struct {
	File      string  `json:"file"`
	LineStart int     `json:"lineStart,omitempty" desc:"To take only some edits"`
	LineEnd   int     `json:"lineEnd,omitempty"`
	Before    *string `json:"before,omitempty"`
	After     *string `json:"after,omitempty" desc:"Only for code git cannot see"`
}

type proposedFile struct {
	File      string  `json:"file"`
	LineStart int     `json:"lineStart,omitempty" desc:"Unless before is unique"`
	LineEnd   int     `json:"lineEnd,omitempty"`
	Before    *string `json:"before,omitempty" desc:"Exact code to replace"`
	After     *string `json:"after"`
}

type appliedFile struct {
	File      string  `json:"file"`
	LineStart int     `json:"lineStart,omitempty"`
	LineEnd   int     `json:"lineEnd,omitempty"`
	Before    *string `json:"before,omitempty" node:"only"`
	After     *string `json:"after,omitempty" node:"only"`
}

// fileRequests converts any of the three file types above. They have the same fields, and differ only
// in the schema that the model sees.
func fileRequests[File writtenFile | proposedFile | appliedFile](files []File) []capture.FileRequest {
	var requests []capture.FileRequest
	for _, file := range files {
		f := writtenFile(file)
		requests = append(requests, capture.FileRequest{Path: f.File, LineStart: f.LineStart, LineEnd: f.LineEnd, Before: f.Before, After: f.After})
	}
	return requests
}

func fileNames[File writtenFile | proposedFile | appliedFile](files []File) []string {
	var names []string
	for _, file := range files {
		names = append(names, writtenFile(file).File)
	}
	return names
}

type lineNote struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

func lineNotes(notes []lineNote) []capture.LineNote {
	var converted []capture.LineNote
	for _, n := range notes {
		converted = append(converted, capture.LineNote{Path: n.File, Line: n.Line, Text: n.Text})
	}
	return converted
}

// nodeExplanation is the Node tool's form of line notes. It counts lines within the recorded fragment, not in the file.
type nodeExplanation struct {
	File  string `json:"file"`
	Lines []struct {
		Line int    `json:"n"`
		Text string `json:"que"`
	} `json:"lineas,omitempty"`
	Summary string `json:"resumen,omitempty"`
}

type testState struct {
	Status  store.TestStatus `json:"status" enum:"untested,auto,manual,failing" node:"optional"`
	Command *string          `json:"command,omitempty"`
	Note    *string          `json:"note,omitempty"`
}

type addChangeArgs struct {
	inProject
	described
	Files        []writtenFile      `json:"files,omitempty" desc:"Default: all your edits"`
	RelationType store.RelationType `json:"relationType,omitempty" enum:"start,continuation,jump" desc:"jump: a new topic; needs relationNote"`
	RelationNote string             `json:"relationNote,omitempty"`
	Commit       string             `json:"commit,omitempty" desc:"If already committed"`
	Topic        string             `json:"topic,omitempty" desc:"Name; a known one returns to it"`
	Fixes        string             `json:"fixes,omitempty" desc:"Comment or entry id; joins its topic"`
	Test         testState          `json:"test,omitempty"`
	LineNotes    []lineNote         `json:"lineNotes,omitempty" desc:"line as in the file on disk"`
	NodeNotes    []nodeExplanation  `json:"explicaLineas,omitempty" node:"only"`
}

func (a *addChangeArgs) setClues(c clues) {
	c.files = fileNames(a.Files)
	a.inProject.setClues(c)
}

func (a *addChangeArgs) request() (capture.Request, error) {
	request, err := a.described.request()
	request.Files, request.LineNotes, request.Commit = fileRequests(a.Files), lineNotes(a.LineNotes), a.Commit
	request.Relation = store.Relation{Type: a.RelationType, Note: a.RelationNote}
	request.Test = store.Test{Status: a.Test.Status, Command: orEmpty(a.Test.Command), Note: orEmpty(a.Test.Note)}
	request.Topic, request.Fixes = a.Topic, a.Fixes
	request.Summaries = map[string]string{}
	for _, explanation := range a.NodeNotes {
		if explanation.Summary != "" {
			request.Summaries[explanation.File] = explanation.Summary
		}
		for _, n := range explanation.Lines {
			request.LineNotes = append(request.LineNotes, capture.LineNote{Path: explanation.File, Line: n.Line, Text: n.Text, InFragment: true})
		}
	}
	return request, err
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

type idReply struct {
	ID string `json:"id"`
}

type recordedReply struct {
	ID      string         `json:"id"`
	Files   []recordedFile `json:"files"`
	Similar []rejection    `json:"similarRejected,omitempty"`
}

type recordedFile struct {
	File    string `json:"file,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Content is given when the file is not an ordinary diff.
	Content store.Content `json:"content,omitempty"`
	// Unexplained lists the ranges of this file that still have no entry.
	Unexplained string `json:"unexplained,omitempty"`
	// Shared says that another conversation may have made some of these edits, since its tool call ran at the same time.
	Shared bool `json:"sharedWithAnotherConversation,omitempty"`
}

func (s *server) addChange(ctx context.Context, args addChangeArgs) (recordedReply, error) {
	request, err := args.request()
	if err != nil {
		return recordedReply{}, err
	}
	agent := s.identify(&args.inProject, args.Title)
	w, err := s.workspaceToRecord(ctx, args.inProject, request.Files)
	if err != nil {
		return recordedReply{}, err
	}
	request.Agent = w.KnownAgent(agent)
	recorded, err := w.Record(ctx, request)
	if err != nil {
		return recordedReply{}, err
	}
	reply := recordedReply{ID: store.ShortID(recorded.Entry.ID)}
	for _, f := range recorded.Entry.Files {
		file := recordedFile{File: f.Path, Added: f.Added, Removed: f.Removed, Unexplained: ranges(recorded.Remaining, f.Path)}
		file.Shared = slices.Contains(recorded.Shared, f.Path)
		if f.Content != store.ContentText {
			file.Content = f.Content
		}
		reply.Files = append(reply.Files, file)
	}
	// To stay within the budget, leave out a long path. The caller knows which one file it named.
	if len(reply.Files) == 1 && sizeOf(reply) > recordReplyBytes {
		reply.Files[0].File = ""
	}
	reply.Similar = rejections(recorded.Similar)
	return reply, nil
}

// ranges lists the first few spans in a file, such as "8-11,40".
func ranges(spans []capture.Span, path string) string {
	const shown = 3
	var listed []string
	for _, span := range spans {
		if span.Path == path && span.LineStart > 0 {
			listed = append(listed, jsonout.Lines(span.LineStart, span.LineEnd))
		}
	}
	if len(listed) > shown {
		listed = append(listed[:shown], fmt.Sprintf("+%d more", len(listed)-shown))
	}
	return strings.Join(listed, ",")
}

type proposeChangeArgs struct {
	inProject
	described
	Files     []proposedFile `json:"files"`
	LineNotes []lineNote     `json:"lineNotes,omitempty" desc:"line counted within after"`
}

func (a *proposeChangeArgs) setClues(c clues) {
	c.files = fileNames(a.Files)
	a.inProject.setClues(c)
}

type proposedReply struct {
	ID      string      `json:"id"`
	Similar []rejection `json:"similarRejected,omitempty"`
}

type rejection struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

func (s *server) proposeChange(ctx context.Context, args proposeChangeArgs) (proposedReply, error) {
	request, err := args.request()
	if err != nil {
		return proposedReply{}, err
	}
	request.Files, request.LineNotes = fileRequests(args.Files), lineNotes(args.LineNotes)
	agent := s.identify(&args.inProject, args.Title)
	w, err := s.workspace(args.inProject)
	if err != nil {
		return proposedReply{}, err
	}
	request.Agent = w.KnownAgent(agent)
	proposal, err := w.Propose(ctx, request)
	if err != nil {
		return proposedReply{}, err
	}
	return proposedReply{ID: store.ShortID(proposal.Entry.ID), Similar: rejections(proposal.Similar)}, nil
}

func rejections(entries []*store.Summary) (list []rejection) {
	for _, e := range entries {
		list = append(list, rejection{ID: store.ShortID(e.ID), Title: e.Title, Reason: clip(e.DecisionNote, excerptBytes)})
	}
	return list
}
