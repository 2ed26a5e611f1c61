package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	maxSpansNamed = 4
	// answerMargin is what the label and the key take of an answer's row.
	answerMargin = 25
)

// heading draws what stands above and below a subject's reason.
type heading struct {
	keys  *keys.Map
	title string
	// answers holds the start of each unresolved answer on a file.
	answers []string
	*content
}

func (h heading) header(width int, th *theme.Theme) []string {
	rows := pane.Paragraph(th.Strong, h.title, width)
	parts := []string{th.Accent.Render("✎ comment outside any entry")}
	switch {
	case h.entry != nil:
		parts = h.entryFacts(th)
	case h.change != nil && h.change.Commit != nil:
		parts = []string{th.Warn.Render("? unexplained"), th.Muted.Render("commit " + h.change.Commit.ID[:7])}
	case h.change != nil:
		parts = []string{th.Warn.Render("? unexplained"), th.Muted.Render(string(h.change.Kind))}
	}
	return append(rows, pane.Flow(parts, th.Faint.Render(" · "), width)...)
}

func (h heading) entryFacts(th *theme.Theme) []string {
	e := h.entry
	parts := []string{stateLabel(th, e.Status, e.Verified)}
	muted := func(s string) {
		if s = strings.TrimSpace(text.Line(s)); s != "" {
			parts = append(parts, th.Muted.Render(s))
		}
	}
	muted(e.Unit.Type + " " + e.Unit.Name)
	if len(e.Files) > 1 {
		added, removed := 0, 0
		for _, f := range e.Files {
			added, removed = added+f.Added, removed+f.Removed
		}
		parts = append(parts, th.Muted.Render(text.Count(len(e.Files), "file"))+" "+
			th.Added.Render(fmt.Sprintf("+%d", added))+" "+th.Removed.Render(fmt.Sprintf("−%d", removed)))
	}
	if e.Status == store.StatusChange {
		parts = append(parts, testLabel(th, e.Test))
		muted(h.whereabouts())
		if h.facts.reformatted || slices.ContainsFunc(e.Files, func(f store.File) bool { return f.Later.Hook }) {
			muted("reformatted")
		}
	}
	if fromElsewhere(e.Origin, e.Author) {
		muted("by " + e.Author)
	}
	muted(capture.MakerOf(e.Agent).Label())
	muted(e.Agent.Model)
	return parts
}

func stateLabel(th *theme.Theme, status store.Status, reviewed bool) string {
	switch {
	case status == store.StatusProposal:
		return th.Proposal.Render("◇ proposal, not written")
	case status == store.StatusAccepted:
		return th.Proposal.Render("◆ accepted, not written yet")
	case status == store.StatusRejected:
		return th.Bad.Render("⊘ rejected proposal")
	case reviewed:
		return th.Good.Render("✓ reviewed")
	}
	return th.Accent.Render("○ to review")
}

func testLabel(th *theme.Theme, test store.Test) string {
	command := text.Line(test.Command)
	switch test.Status {
	case store.TestAuto:
		return th.Good.Render("✓ " + command)
	case store.TestManual:
		return th.Good.Render("✓ tested by hand")
	case store.TestFailing:
		return th.Bad.Render(strings.TrimSuffix("✗ failing: "+command, ": "))
	}
	return th.Muted.Render("untested")
}

func (h heading) whereabouts() string {
	if commit := h.entry.Commit; commit != "" {
		return "commit " + commit[:min(len(commit), 7)]
	}
	switch h.facts.state {
	case capture.StateLive:
		return "uncommitted"
	case capture.StateCommitted:
		return "committed"
	case capture.StateSuperseded:
		return "rewritten by a later entry"
	case capture.StateParked:
		return "on another branch, worktree or stash"
	case capture.StateDropped:
		return "no longer in the code"
	}
	return ""
}

func (h heading) remarks(width int, th *theme.Theme) []string {
	var rows []string
	remark := func(style lipgloss.Style, label, body string) {
		if body == "" {
			return
		}
		if label += " "; text.Width(label) > width/3 {
			rows, label = append(rows, style.Render(text.Truncate(label, width))), "  "
		}
		rows = append(rows, pane.Indent(style.Render(label), pane.Paragraph(th.Text, body, width-text.Width(label)))...)
	}
	if h.change != nil {
		return pane.Paragraph(th.Muted, h.unexplained(), width)
	}
	e := h.entry
	if e == nil {
		return nil
	}
	if e.Relation.Type == store.RelationJump {
		remark(th.Jump, "↳ Jump:", e.Relation.Note)
	}
	remark(th.Warn, "≠ Drift:", h.drift())
	if e.Status == store.StatusRejected {
		remark(th.Bad, "Rejected:", cmp.Or(e.DecisionNote, "No reason was given."))
	} else {
		remark(th.Proposal, "Accepted:", e.DecisionNote)
	}
	if e.Relayed {
		remark(th.Warn, "Relayed:", "An agent passed this decision on; it was not made here.")
	}
	remark(th.Muted, "Applied:", e.AppliedNote)
	if e.Test.Status == store.TestFailing {
		remark(th.Bad, "Test:", e.Test.Note)
	} else {
		remark(th.Muted, "Test:", e.Test.Note)
	}
	remark(th.Accent, "Your note:", e.Note)
	// An answer on a line may be pages down, and one key resolves it from the list.
	for _, answer := range h.answers {
		remark(th.Accent, "↩ Reply:", text.Truncate(answer, max(width-answerMargin, 1))+" · "+h.keys.Press(keys.NextThread)+" goes there")
	}
	return rows
}

func (h heading) unexplained() string {
	what, mark := "No entry explains this change.", "dismiss it"
	switch u := h.change; {
	case u.Commit != nil:
		what = "This was committed with no entry to explain it."
	case u.Staged:
		what = "This change is staged but is not on disk, and no entry explains it."
	case u.Entry != nil:
		what = "This edit changes lines of “" + text.Line(u.Entry.Title) + "”, and no entry explains it."
	case u.Preexisting:
		what = "This change was there before the agent began, and no entry explains it."
	}
	if made := h.change.Maker().Describe(); made != "" && !h.change.Preexisting {
		what += " It was made " + text.Line(made) + "."
	}
	if h.change.Keepable {
		mark = "keep it with that entry"
	}
	return fmt.Sprintf("%s Give it a reason (%s), ask the agent about it (%s), or %s (%s).",
		what, h.keys.Press(keys.Reply), h.keys.Press(keys.Comment), mark, h.keys.Press(keys.Mark))
}

func (h heading) drift() string {
	d := h.facts.drift
	if d == nil {
		return ""
	}
	var places []string
	for _, span := range d.Spans[:min(len(d.Spans), maxSpansNamed)] {
		places = append(places, act.SpanLabel(span))
	}
	if more := len(d.Spans) - len(places); more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("%s of this entry changed since, with no entry to say why: %s.", text.Count(d.Lines, "line"), strings.Join(places, ", "))
}
