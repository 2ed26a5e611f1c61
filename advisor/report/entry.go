package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
)

// entryView is an entry as every format shows it. Its text is masked; Reason,
// Jump and the text of notes and messages are still untrusted Markdown.
type entryView struct {
	ID, Title, Reason, Jump string
	Status                  store.Status
	Badges                  []badge
	Facts                   []string
	Command                 string
	Notes                   []note
	Files                   []*fileView
	// Threads are those that have no line in Files to sit under.
	Threads []threadView
}

// badge is a state in words, so that it survives a black and white printer.
type badge struct{ Tone, Text string }

const (
	tonePlain = "plain"
	toneGood  = "good"
	toneWait  = "wait"
	toneBad   = "bad"
)

type note struct{ Tone, Label, Text string }

type threadView struct {
	State, Place, Quote string
	Messages            []messageView
}

type messageView struct{ Who, When, Text string }

// view prepares an entry for showing. An entry that cannot be read becomes a note that says so, and
// the rest of the document is still written.
func (d *Document) view(ctx context.Context, s *store.Summary) *entryView {
	e, err := d.shareable(s.ID)
	if err != nil {
		return &entryView{
			ID: s.ID, Status: s.Status, Title: d.secrets.line(d.title(s)), Facts: []string{formatTime(s.Date)},
			Notes: []note{{toneBad, "Could not be read", markup.Inline(d.secrets.text(err.Error()))}},
		}
	}
	v := &entryView{
		ID: e.ID, Status: e.Status, Title: d.secrets.line(e.Title), Reason: d.secrets.text(e.Explanation),
		Badges: badges(e), Facts: d.facts(e), Command: d.secrets.line(e.Test.Command), Notes: d.notes(e),
	}
	if topic := d.topicNames[d.topics.Of(e.ID)]; topic != "" && topic != v.Title {
		v.Facts = append(v.Facts, "topic "+topic)
	}
	if by := d.revertedBy[e.ID]; by != nil {
		v.Badges = append(v.Badges, badge{toneBad, "Reverted by " + store.ShortID(by.ID)})
	}
	if e.Status == store.StatusChange && e.Relation.Type == store.RelationJump {
		v.Jump = d.secrets.text(e.Relation.Note)
	}
	for i := range e.Files {
		f := e.Files[i]
		f.Hunks = diff.FileHunks(&f)
		f = d.workspace.FileToShow(ctx, f)
		v.Files = append(v.Files, d.file(&f))
	}
	d.placeThreads(ctx, e, v)
	return v
}

func badges(e *store.Entry) []badge {
	var list []badge
	switch {
	case e.Reverted():
		list = append(list, badge{toneBad, "Reverted before it was committed"})
	case e.Status == store.StatusProposal:
		list = append(list, badge{toneWait, "Proposal, not written"})
	case e.Status == store.StatusAccepted:
		list = append(list, badge{toneWait, "Accepted, not written"})
	case e.Status == store.StatusRejected:
		list = append(list, badge{toneBad, "Rejected, not written"})
	case e.Verified:
		list = append(list, badge{toneGood, "✓ Reviewed"})
	default:
		list = append(list, badge{toneWait, "Not reviewed"})
	}
	switch {
	case e.Test.Status == store.TestFailing:
		list = append(list, badge{toneBad, "✗ Test fails"})
	case e.Test.Status == store.TestAuto:
		list = append(list, badge{toneGood, "✓ Tested"})
	case e.Test.Status == store.TestManual:
		list = append(list, badge{toneGood, "✓ Tested by hand"})
	case e.Status == store.StatusChange:
		list = append(list, badge{tonePlain, "Untested"})
	}
	return list
}

func (d *Document) facts(e *store.Entry) []string {
	facts := []string{formatTime(e.Date), personName(e.Author)}
	if e.Unit.Name != "" {
		facts = append(facts, e.Unit.Type+" "+e.Unit.Name)
	}
	if e.Origin.Branch != "" {
		facts = append(facts, "branch "+e.Origin.Branch)
	}
	if e.Commit != "" {
		facts = append(facts, "commit "+store.ShortID(e.Commit))
	}
	if e.Status == store.StatusChange && !e.AppliedAt.IsZero() {
		facts = append(facts, "from a proposal")
	}
	if earlier, _ := e.WordingHistory(); len(earlier) > 0 {
		facts = append(facts, "reworded")
	}
	if e.Relayed {
		facts = append(facts, "decision relayed by an agent")
	}
	for i := range facts {
		facts[i] = d.secrets.line(facts[i])
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

func (d *Document) notes(e *store.Entry) []note {
	decision := note{tonePlain, "Decision", e.DecisionNote}
	if e.Summary().IsRevert() {
		decision = note{toneBad, "Why it was reverted", e.DecisionNote}
	} else if e.Status == store.StatusRejected {
		decision = note{toneBad, "Why it was rejected", e.DecisionNote}
	}
	test := note{tonePlain, "Test", e.Test.Note}
	if e.Test.Status == store.TestFailing {
		test.Tone = toneBad
	}
	var notes []note
	for _, n := range []note{decision, {tonePlain, "When applied", e.AppliedNote}, test, {toneWait, "Reviewer's note", e.Note}} {
		if strings.TrimSpace(n.Text) != "" {
			n.Text = d.secrets.text(n.Text)
			notes = append(notes, n)
		}
	}
	return notes
}

// placeThreads puts each thread under its last line, or else at the end of the entry with the lines it quotes.
func (d *Document) placeThreads(ctx context.Context, e *store.Entry, v *entryView) {
	threads := e.VisibleThreads()
	if len(threads) == 0 {
		return
	}
	// Placing reads the repository. Where that fails, every thread still shows, with its quote.
	placed, _ := d.workspace.Threads(ctx, e)
	spans := map[string]capture.Span{}
	for _, p := range placed {
		spans[p.Thread.ID] = p.Recorded
	}
	for _, th := range threads {
		span := spans[th.ID]
		var under *row
		if i := slices.IndexFunc(e.Files, func(f store.File) bool { return f.Path == span.Path }); i >= 0 {
			under = v.Files[i].row(th.Anchor.Side, span.LineEnd)
		}
		if under == nil {
			v.Threads = append(v.Threads, d.thread(ctx, th))
			continue
		}
		th.Anchor = store.Anchor{Path: span.Path, LineStart: span.LineStart, LineEnd: span.LineEnd}
		under.Threads = append(under.Threads, d.thread(ctx, th))
	}
}

func (d *Document) thread(ctx context.Context, th store.Thread) threadView {
	a := th.Anchor
	v := threadView{State: "open", Place: d.secrets.line(placeOf(capture.Span{Path: a.Path, LineStart: a.LineStart, LineEnd: a.LineEnd}))}
	switch {
	case th.Resolved:
		v.State = "resolved"
	case th.Answered():
		v.State = "answered"
	}
	var quote []string
	for _, line := range advisor.QuoteToShow(ctx, d.workspace, a) {
		quote = append(quote, strings.TrimRight(string(line), "\r\n"))
	}
	v.Quote = markup.Visible(d.secrets.text(strings.Join(quote, "\n")))
	for _, m := range th.Messages {
		who := cmp.Or(personName(m.Author), "Reviewer")
		if m.Role == store.RoleAgent {
			who = "Agent"
		}
		v.Messages = append(v.Messages, messageView{d.secrets.line(who), formatTime(m.Date), d.secrets.text(m.Text)})
	}
	return v
}

// personName is a git identity without its address.
func personName(identity string) string {
	if i := strings.LastIndex(identity, " <"); i > 0 && strings.HasSuffix(identity, ">") {
		return identity[:i]
	}
	return identity
}
