package advisor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/advisor/message"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// ErrNothingToCommit reports a working tree in which no entry waits for a commit.
var ErrNothingToCommit = errors.New("nothing to commit")

// CommitPlan is the commits that Commit would make. It holds their content,
// so what is committed is what was shown, whatever is edited meanwhile.
type CommitPlan struct {
	// Head is where the first commit goes.
	Head    repo.Head
	Commits []*PlannedCommit
	// Inseparable lists the topics that share a commit because they cannot be separated.
	Inseparable []Inseparable
	// Later counts the topics that the plan leaves for another time.
	Later int
	// Signed says that git will sign, and so may ask for a passphrase on the terminal.
	Signed bool
	// Interrupted says that Commit will first finish the work of one that was killed.
	Interrupted bool

	survey *capture.Survey
}

// PlannedCommit is one topic's commit.
type PlannedCommit struct {
	// Topic is the topic's name. It is untrusted text, and empty for a commit of shared records alone.
	Topic string
	// Entries is empty for a commit of shared records alone.
	Entries []*store.Summary
	// Message may be changed before Commit.
	Message string
	// Files is the commit's diff, without its Records.
	Files []store.File
	// Records counts the files of the shared history that go along.
	Records int
	// Obstacles names the lines that keep the topic from being committed. With any, Commit skips it.
	Obstacles []string
	Warnings  []string
	// Differs lists the lines on disk that the plan leaves uncommitted. Each file is reported by the last
	// commit that changes it.
	Differs []capture.Span

	files []repo.NewFile
	// byGit says that each obstacle is a file which git add would not take.
	byGit  bool
	hidden exchange.Hidden
	// stamped lists the entries to stamp with this commit: Entries, and those of earlier topics that cancel out.
	stamped []*store.Summary
	// onDisk holds the stat of each file that will be read only when the commit is made, so that a change
	// meanwhile is noticed.
	onDisk map[string]repo.Stat
}

// Ready counts the commits that can be made.
func (p *CommitPlan) Ready() int {
	ready := 0
	for _, c := range p.Commits {
		if len(c.Obstacles) == 0 {
			ready++
		}
	}
	return ready
}

// PlanCommits plans a commit for each chosen topic, or returns an *OrderError. It changes nothing. With a nil survey it makes its own.
func PlanCommits(ctx context.Context, w *capture.Workspace, s *capture.Survey, choice CommitChoice) (*CommitPlan, error) {
	s, err := surveyed(ctx, w, s)
	if err != nil {
		return nil, err
	}
	if err := canCommit(s.Git); err != nil {
		return nil, err
	}
	graph := s.TopicGraph()
	order, chosen, err := commitOrder(s, graph, choice)
	if err != nil {
		return nil, err
	}
	drafts, err := draftCommits(ctx, s, order, chosen)
	if err != nil {
		return nil, err
	}
	style, err := styleOf(ctx, w.Repo, s.Git.Commit)
	if err != nil {
		return nil, err
	}
	plan := &CommitPlan{Head: s.Git.Head, Signed: w.Repo.Signs(ctx), Interrupted: w.Repo.Interrupted(ctx), survey: s}
	records := uncommittedRecords(s, drafts)
	if drafts, plan.Later = choice.take(drafts); len(drafts) == 0 && chosen > 0 {
		return nil, fmt.Errorf("%w: the entries of %s cancel out", ErrNothingToCommit, quotedName(order[0][0]))
	}
	open, err := w.Timeline.OpenThreads()
	if err != nil {
		return nil, err
	}
	for _, d := range drafts {
		c := planCommit(w.Repo, d, style)
		if warning := openThreadsWarning(open, d); warning != "" {
			c.Warnings = append(c.Warnings, warning)
		}
		if len(d.topics) > 1 {
			joined := dependenciesAmong(graph, d.topics)
			plan.Inseparable, c.Warnings = append(plan.Inseparable, joined), append(c.Warnings, "This commit joins "+joined.Names()+": "+joined.places())
		}
		plan.Commits = append(plan.Commits, c)
	}
	plan.noteDifferences(drafts)
	if err := records.addTo(ctx, w, plan, style); err != nil {
		return nil, err
	}
	if len(plan.Commits) == 0 && !plan.Interrupted {
		return nil, nothingToCommit(s)
	}
	return plan, nil
}

// take returns the commits that were asked for, and how many others there are.
func (c CommitChoice) take(drafts []*draft) (taken []*draft, later int) {
	switch {
	case c.All:
		taken = drafts
	case len(c.Topics) > 0:
		taken = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return !d.chosen })
	default:
		taken = drafts[:min(1, len(drafts))]
	}
	return taken, len(drafts) - len(taken)
}

// canCommit returns an error during a merge, a rebase or the like, which git commit would conclude,
// and while a file has a conflict.
func canCommit(status repo.Status) error {
	if status.Operation != "" {
		return fmt.Errorf("a %s is under way; finish it with `%s`, then commit", status.Operation, finishing(status.Operation))
	}
	if i := slices.IndexFunc(status.Changes, func(c repo.Change) bool { return c.Conflicted }); i >= 0 {
		return fmt.Errorf("%s has a conflict; resolve it and `git add` it, then commit", markup.Name(status.Changes[i].Path))
	}
	return nil
}

func finishing(operation string) string {
	switch operation {
	case "bisect":
		return "git bisect reset"
	case repo.OperationAm:
		return "git am --continue"
	}
	return "git " + operation + " --continue"
}

func nothingToCommit(s *capture.Survey) error {
	cause := "no entry is uncommitted"
	switch {
	case len(s.Unexplained) > 0:
		cause = fmt.Sprintf("no entry explains %s; give a reason with `ct add` or in `ct review`", unexplainedNames(s.Unexplained))
	case len(s.Live) > 0:
		cause = "the uncommitted entries cancel out"
	}
	for _, line := range describeOmissions(s.LeftOut()) {
		cause += ". " + line + "; `git add -f` makes git track a file"
	}
	return fmt.Errorf("%w: %s", ErrNothingToCommit, cause)
}

func unexplainedNames(list []capture.Unexplained) string {
	return named(list, ", ", func(u capture.Unexplained) string { return spanName(u.Span) })
}

func styleOf(ctx context.Context, r *repo.Repo, head string) (message.Style, error) {
	subjects, err := r.Subjects(ctx, head, message.Sample)
	return message.StyleOf(subjects), err
}

func planCommit(r *repo.Repo, d *draft, style message.Style) *PlannedCommit {
	text, secrets := d.message(style)
	c := &PlannedCommit{Topic: d.topics[0].Name, Entries: d.entries, Message: text, Obstacles: describeObstacles(d.obstacles), onDisk: map[string]repo.Stat{}}
	c.Warnings, c.stamped = warningsFor(d, secrets), slices.Concat(d.cancelled, d.entries)
	c.hidden, c.byGit = d.hidden, allByGit(d.obstacles)
	for _, f := range d.files {
		if f.FromDisk() {
			c.onDisk[f.Path] = r.Stat(f.Path)
		}
		c.files = append(c.files, f.NewFile())
	}
	c.Files = preview(d.files, d.entries)
	return c
}

// noteDifferences fills in Differs, and warns where a file on disk is not what the last commit to it will hold.
func (p *CommitPlan) noteDifferences(drafts []*draft) {
	noted := map[string]bool{}
	for i, d := range slices.Backward(drafts) {
		c := p.Commits[i]
		for _, f := range d.files {
			if !noted[f.Path] && !d.blocked() {
				noted[f.Path], c.Differs = true, append(c.Differs, p.survey.Differences(f)...)
			}
		}
		if len(c.Differs) > 0 {
			c.Warnings = append(c.Warnings, "The commit differs from the files on disk at "+named(c.Differs, ", ", spanName))
		}
	}
}

func warningsFor(d *draft, secrets int) []string {
	var warnings []string
	if failing := where(d.entries, isFailing); len(failing) > 0 {
		warnings = append(warnings, "Tests are failing: "+named(failing, "; ", entryName))
	}
	if n := len(where(d.entries, isUnreviewed)); n > 0 {
		warnings = append(warnings, markup.Count(n, "entry is", "entries are")+" not reviewed")
	}
	if secrets > 0 {
		warnings = append(warnings, maskedInMessage(secrets))
	}
	return append(warnings, describeOmissions(d.omitted)...)
}

// describeOmissions says, a line for each reason, which files stay out of a commit.
func describeOmissions(all []capture.Omission) (lines []string) {
	for _, secret := range []bool{true, false} {
		because := "git ignores them"
		if secret {
			because = "they may hold secrets"
		}
		if some := slices.DeleteFunc(slices.Clone(all), func(o capture.Omission) bool { return o.Secret != secret }); len(some) > 0 {
			lines = append(lines, "Left out because "+because+": "+named(some, ", ", func(o capture.Omission) string { return markup.Name(o.Path) }))
		}
	}
	return lines
}

// Subject is the first line of the message.
func (c *PlannedCommit) Subject() string { return strings.TrimSpace(message.Subject(c.Message)) }

// SetMessage replaces the message with the user's own, masked as it will be committed.
func (c *PlannedCommit) SetMessage(text string) {
	text, secrets := c.cleanMessage(text)
	if c.Message = text; secrets > 0 {
		c.Warnings = append(c.Warnings, maskedInMessage(secrets))
	}
}

func (c *PlannedCommit) cleanMessage(text string) (clean string, secrets int) {
	text, quoted := c.hidden.Text(text)
	clean, secrets = message.Clean(text)
	return clean, secrets + quoted
}
