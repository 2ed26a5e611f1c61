package hook

import (
	"context"
	"errors"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/advisor/agent"
	"code-timeline/advisor/delivery"
	"code-timeline/capture"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// maxConversations is how many conversations the stop hook keeps notes on in each project.
const maxConversations = 100

// stopNotes is what the stop hook remembers about one conversation, so that it says nothing twice.
type stopNotes struct {
	ID string `json:"id"`
	// Asked holds the keys of the unexplained changes that the agent was last asked to record.
	Asked []string `json:"asked,omitempty"`
	// Earlier holds the keys of the unexplained commits that were there when the conversation began.
	Earlier []string `json:"earlier,omitempty"`
	Advised bool     `json:"advised,omitempty"`
}

// stopState holds the notes on a project's conversations, the latest last.
type stopState struct {
	Conversations []stopNotes `json:"conversations"`
}

func stopStateName(w *capture.Workspace) string { return "hooks/" + w.Project.ID }

func readStopNotes(w *capture.Workspace, id string) (stopNotes, error) {
	m, err := store.ReadState[stopState](w.Store, stopStateName(w))
	if i := slices.IndexFunc(m.Conversations, func(c stopNotes) bool { return c.ID == id }); i >= 0 {
		return m.Conversations[i], err
	}
	return stopNotes{ID: id}, err
}

// saveThenAnswer returns out only if c could be saved. Otherwise the same answer would be given at
// every stop, and the agent would loop.
func saveThenAnswer(w *capture.Workspace, c stopNotes, out Output) (Output, error) {
	err := store.UpdateState(w.Store, stopStateName(w), func(m *stopState) {
		all := append(slices.DeleteFunc(m.Conversations, func(old stopNotes) bool { return old.ID == c.ID }), c)
		m.Conversations = all[max(0, len(all)-maxConversations):]
	})
	if err != nil {
		return Output{}, err
	}
	return out, nil
}

// Stop asks the agent to record the lines that it left unexplained, if it has
// not been asked about them. Otherwise it lets the turn end and, the first time
// there is any, shows the user the git advice.
func Stop(ctx context.Context, st *store.Store, ev Event) (Output, error) {
	s, err := open(st, ev, running)
	if s == nil {
		return Output{}, err
	}
	// A sub-agent that no hook has seen at work has made no edit.
	var out Output
	if ev.Parent == "" || s.conversation.Watched {
		out, err = s.endTurn(ctx)
	}
	out, feedbackErr := s.feedbackAtStop(ctx, out)
	err = errors.Join(err, feedbackErr)
	if ev.Parent != "" && !out.GoesOn() {
		_, endErr := s.w.Timeline.UpdateConversation(ev.Conversation, ended)
		err = errors.Join(err, endErr)
	}
	return out, err
}

func (s *linkedEvent) endTurn(ctx context.Context) (Output, error) {
	w := s.w
	c, err := readStopNotes(w, s.Conversation)
	if err != nil {
		return Output{}, err
	}
	claim, err := w.ClaimOf(s.Conversation, w.Repo.Root)
	if err != nil {
		return Output{}, err
	}
	survey, err := s.surveyAndStamp(ctx)
	if err != nil {
		return Output{}, err
	}
	own := slices.DeleteFunc(slices.Concat(survey.Unexplained, survey.UnexplainedCommits), func(u capture.Unexplained) bool {
		// A sub-agent is asked only about edits that a hook saw being made. Its parent is asked about the rest.
		return !claim.Includes(u) || s.Parent != "" && len(u.Attribution().Conversations) == 0 || u.Commit != nil && slices.Contains(c.Earlier, u.Key())
	})
	asked := map[string]bool{}
	for _, key := range c.Asked {
		asked[key] = true
	}
	if !s.Prolonged && !agent.Applying() && slices.ContainsFunc(own, func(u capture.Unexplained) bool { return !asked[u.Key()] }) {
		c.Asked = nil
		for _, u := range own {
			c.Asked = append(c.Asked, u.Key())
		}
		return saveThenAnswer(w, c, s.goOn(request(own)))
	}
	if c.Advised || s.Parent != "" {
		return Output{}, nil
	}
	advice, err := advisor.Advise(ctx, w, survey)
	if err != nil || len(advice.Items) == 0 {
		return Output{}, err
	}
	c.Advised = true
	return saveThenAnswer(w, c, Output{SystemMessage: summary(advice)})
}

// surveyAndStamp notes the end of a turn in the journal, and stamps the entries whose commit is beyond doubt.
func (s *linkedEvent) surveyAndStamp(ctx context.Context) (survey *capture.Survey, err error) {
	w := s.w
	if s.conversation.ReportsCalls() {
		err = w.EndTurn(ctx, s.Conversation, s.BackgroundDone)
	} else {
		err = w.Observe(ctx, weave.Actor{})
	}
	if err != nil {
		return nil, err
	}
	if survey, err = w.Survey(ctx); err != nil {
		return nil, err
	}
	if stamped, err := advisor.StampWhatIsSure(w, survey); err != nil || stamped == 0 {
		return survey, err
	}
	return w.SurveyKnown(ctx)
}

// noteEarlierCommits keeps a conversation from being asked about the commits that were made before it began.
func noteEarlierCommits(ctx context.Context, w *capture.Workspace, id string) error {
	survey, err := w.SurveyKnown(ctx)
	if err != nil || len(survey.UnexplainedCommits) == 0 {
		return err
	}
	c, err := readStopNotes(w, id)
	if err != nil {
		return err
	}
	c.Earlier = nil
	for _, u := range survey.UnexplainedCommits {
		c.Earlier = append(c.Earlier, u.Key())
	}
	_, err = saveThenAnswer(w, c, Output{})
	return err
}

func summary(advice *advisor.Advice) string {
	lines := []string{"Code Timeline (ct advice has the commands):"}
	for _, item := range advice.Items[:min(len(advice.Items), maxNamed)] {
		lines = append(lines, "- "+item.Title)
	}
	return strings.Join(lines, "\n")
}

func request(changes []capture.Unexplained) string {
	commits := ""
	names := delivery.FirstFew(changes, func(u capture.Unexplained) string {
		if u.Commit == nil {
			return delivery.Brief(u.String())
		}
		commits = " For a commit, give its id as commit."
		return "commit " + store.ShortID(u.Commit.ID) + " (" + delivery.FirstFew(u.Commit.Files, delivery.Brief) + ")"
	})
	return "Code Timeline has no entry for these changes: " + names +
		". Record those that you made with the code-timeline tool add_change, one entry for each reason, or with mark_applied" +
		" if they carry out an accepted proposal." + commits + " Leave any that are not yours. This is asked once."
}
