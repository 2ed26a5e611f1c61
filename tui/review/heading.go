package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	maxNamed = 4
	noReason = "No reason was given."
	// answerMargin is the room that an answer's row leaves for its label and its key hint.
	answerMargin = 25
)

// heading draws what stands above and below a subject's reason.
type heading struct {
	keys *keys.Map
	// answers holds the start of each unresolved answer on a file.
	answers []string
	*content
}

func (h heading) header(width int, th *theme.Theme) []string {
	var parts []string
	switch s := h.subject.(type) {
	case act.Entry:
		parts = h.entryFacts(th)
	case act.Unexplained:
		kind := string(s.Kind)
		if s.Commit != nil {
			kind = "commit " + s.Commit.ID[:7]
		}
		parts = []string{th.Warn.Render("? unexplained"), th.Muted.Render(kind)}
	case act.Thread:
		parts = []string{th.Accent.Render("✎ comment outside any entry")}
	}
	return append(pane.Paragraph(th.Strong, h.subject.Label(), width), pane.Flow(parts, th.Faint.Render(" · "), width)...)
}

func (h heading) entryFacts(th *theme.Theme) []string {
	e := h.entry
	parts := []string{stateLabel(th, e.Summary(), h.facts.person)}
	muted := func(s string) {
		if s = strings.TrimSpace(text.Line(s)); s != "" {
			parts = append(parts, th.Muted.Render(s))
		}
	}
	if h.facts.topic != "" {
		parts = append(parts, th.Jump.Render(pane.TopicSign+text.Line(h.facts.topic)))
	}
	muted(e.Unit.Type + " " + e.Unit.Name)
	if len(e.Files) > 1 {
		added, removed := 0, 0
		for _, f := range e.Files {
			added, removed = added+f.Added, removed+f.Removed
		}
		files := len(act.Entry{Summary: e.Summary()}.Paths())
		parts = append(parts, strings.TrimSpace(th.Muted.Render(text.Count(files, "file"))+" "+sizeLabel(th, added, removed)))
	}
	if e.Status == store.StatusChange {
		parts = append(parts, testLabel(th, e.Test, len(h.stale) > 0))
		muted(h.whereabouts())
		if h.facts.reformatted || slices.ContainsFunc(e.Files, func(f store.File) bool { return f.Later.Hook }) {
			muted("reformatted")
		}
	}
	if fromElsewhere(e.Origin, e.Author) {
		muted("by " + e.Author)
	}
	muted(capture.AttributionOf(e.Agent).Label())
	muted(e.Agent.Model)
	return parts
}

func stateLabel(th *theme.Theme, entry *store.Summary, person pane.Person) string {
	switch status := entry.Status; {
	case status == store.StatusProposal:
		return th.Proposal.Render("◇ proposal, not written")
	case status == store.StatusAccepted:
		return th.Proposal.Render("◆ accepted, not written yet")
	case entry.Reverted():
		return th.Bad.Render("⊘ reverted")
	case status == store.StatusRejected:
		return th.Bad.Render("⊘ rejected proposal")
	case !entry.Verified:
		return th.Accent.Render("○ to review")
	}
	others := otherReviewers(entry, person)
	switch {
	case !person.Reviewed(entry):
		return th.Accent.Render("◐ reviewed by " + cmp.Or(others, "someone else") + ", not by you")
	case others != "" && person.Known:
		return th.Good.Render("✓ reviewed by you and " + others)
	}
	return th.Good.Render("✓ reviewed")
}

// otherReviewers names who else has reviewed an entry, without their mail addresses.
func otherReviewers(entry *store.Summary, person pane.Person) string {
	var names []string
	for _, identity := range entry.ReviewedBy() {
		if name, _, _ := strings.Cut(identity, " <"); !store.SamePerson(identity, person.Identity) {
			names = append(names, text.Line(name))
		}
	}
	return strings.Join(names, ", ")
}

// testLabel gives no tick to a result for code that has changed since.
func testLabel(th *theme.Theme, test store.Test, stale bool) string {
	passed := text.Line(test.Command)
	switch test.Status {
	case store.TestFailing:
		return th.Bad.Render(strings.TrimSuffix("✗ failing: "+passed, ": "))
	case store.TestManual:
		passed = "tested by hand"
	case store.TestAuto:
	default:
		return th.Muted.Render("untested")
	}
	if stale {
		return th.Warn.Render("≠ stale: " + passed)
	}
	return th.Good.Render("✓ " + passed)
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
	switch s := h.subject.(type) {
	case act.Entry:
		return h.entryRemarks(width, th)
	case act.Unexplained:
		return pane.Paragraph(th.Muted, h.unexplained(s), width)
	}
	return nil
}

func (h heading) entryRemarks(width int, th *theme.Theme) []string {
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
	e := h.entry
	if e.Relation.Type == store.RelationJump {
		remark(th.Jump, "↳ Jump:", e.Relation.Note)
	}
	remark(th.Warn, "≠ Drift:", h.drift())
	switch reverter := h.facts.revertedBy; {
	case e.Reverted():
		remark(th.Bad, "Reverted:", cmp.Or(e.DecisionNote, noReason))
	case reverter != nil:
		remark(th.Bad, "Reverted:", cmp.Or(reverter.DecisionNote, noReason)+"\nThe entry that reverts it is "+store.ShortID(reverter.ID)+": "+reverter.Title)
	case e.Status == store.StatusRejected:
		remark(th.Bad, "Rejected:", cmp.Or(e.DecisionNote, noReason))
	case len(e.Reverts) == 0:
		remark(th.Proposal, "Accepted:", e.DecisionNote)
	}
	if e.Relayed {
		remark(th.Warn, "Relayed:", "An agent passed this decision on; it was not made here.")
	}
	remark(th.Muted, "Reworded:", h.reworded())
	remark(th.Muted, "Applied:", e.AppliedNote)
	if e.Test.Status == store.TestFailing {
		remark(th.Bad, "Test:", e.Test.Note)
	} else {
		remark(th.Muted, "Test:", e.Test.Note)
	}
	if len(h.stale) > 0 {
		remark(th.Warn, "≠ Stale:", advisor.DescribeStale(h.stale)+". "+h.keys.Press(keys.Test)+" runs the test again.")
	}
	remark(th.Accent, "Your note:", e.Note)
	// An answer on a line may be pages down, and one key resolves it from the list.
	for _, answer := range h.answers {
		remark(th.Accent, "↩ Reply:", text.Truncate(answer, max(width-answerMargin, 1))+" · "+h.keys.Press(keys.NextThread)+" goes there")
	}
	return rows
}

// reworded says how the entry differs from its first wording, if it does.
func (h heading) reworded() string {
	how := " " + h.keys.Press(keys.Why) + " shows the earlier wording."
	switch earlier, _ := h.entry.WordingHistory(); {
	case len(earlier) == 0:
	case earlier[0].Title != h.entry.Title:
		return "It was “" + earlier[0].Title + "”." + how
	case earlier[0].Explanation != h.entry.Explanation:
		return "Its reason was changed." + how
	}
	return ""
}

func (h heading) unexplained(u act.Unexplained) string {
	what, mark := "No entry explains this change.", "dismiss it"
	switch {
	case u.Commit != nil:
		what = "This was committed with no entry to explain it."
	case u.Staged:
		what = "This change is staged but is not on disk, and no entry explains it."
	case u.Entry != nil:
		what = "This edit changes lines of “" + text.Line(u.Entry.Title) + "”, and no entry explains it."
	case u.Preexisting:
		what = "This change was there before the agent began, and no entry explains it."
	}
	if made := u.Attribution().Describe(); made != "" && !u.Preexisting {
		what += " It was made " + text.Line(made) + "."
	}
	if u.Keepable {
		mark = "keep it with that entry"
	}
	advice := fmt.Sprintf("%s Give it a reason (%s), ask the agent about it (%s), revert it (%s), or %s (%s).",
		what, h.keys.Press(keys.Reply), h.keys.Press(keys.Comment), h.keys.Press(keys.Reject), mark, h.keys.Press(keys.Mark))
	if u.Parts != nil {
		advice += " These keys act on all of its hunks. In the list, " + h.keys.Press(keys.Fold) + " gives each hunk its own row."
	}
	return advice
}

// someOf lists the first few names, and counts the rest.
func someOf(names []string) string {
	if more := len(names) - maxNamed; more > 0 {
		return fmt.Sprintf("%s, and %d more", strings.Join(names[:maxNamed], ", "), more)
	}
	return strings.Join(names, ", ")
}

func (h heading) drift() string {
	d := h.facts.drift
	if d == nil {
		return ""
	}
	var places []string
	for _, span := range d.Spans {
		places = append(places, act.SpanLabel(span))
	}
	return fmt.Sprintf("%s of this entry changed since, with no entry to say why: %s.", text.Count(d.Lines, "line"), someOf(places))
}
