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
)

// ErrInseparable reports topics that were not committed because their lines depend on edits that would
// stay out of the commit.
var ErrInseparable = errors.New("cannot be separated from other edits")

// ErrNotAddable reports topics that were not committed because git add would not take one of their files.
var ErrNotAddable = errors.New("would commit what `git add` does not take")

// Committed is what Commit did. When Commit fails, it still lists the commits that were made before the failure.
type Committed struct {
	Commits []MadeCommit
	// Notices are things the user should know, such as what a hook changed.
	Notices []string
}

// MadeCommit is a commit and the ids of the entries in it.
type MadeCommit struct {
	Commit, Subject string
	Entries         []string
}

// Commit makes a plan's commits in turn and stamps their entries. It stops at
// the first that fails; a *repo.RefusedError holds a hook's output. It writes
// into the working tree only to combine shared records, and staged work stays staged.
// progress, which may be nil, is given each line that git and its hooks print.
func Commit(ctx context.Context, w *capture.Workspace, plan *CommitPlan, progress func(line string)) (Committed, error) {
	run := &commitRun{w: w, survey: plan.survey, head: plan.Head, progress: progress}
	ready := slices.DeleteFunc(slices.Clone(plan.Commits), func(c *PlannedCommit) bool { return len(c.Obstacles) > 0 })
	var err error
	if len(ready) > 0 || plan.Interrupted {
		err = run.commitAll(ctx, ready, plan.Interrupted)
	}
	if err == nil {
		err = plan.Blocked()
	}
	return run.Committed, err
}

// Blocked returns an ErrInseparable or an ErrNotAddable that names the lines if the plan skips any topic, and otherwise nil.
func (p *CommitPlan) Blocked() error {
	var lines []string
	inseparable := false
	for _, c := range p.Commits {
		lines, inseparable = append(lines, c.Obstacles...), inseparable || len(c.Obstacles) > 0 && !c.byGit
	}
	if len(lines) == 0 {
		return nil
	}
	if !inseparable {
		return fmt.Errorf("%s %w, and nothing was committed for that:\n  %s",
			markup.Count(len(p.Commits)-p.Ready(), "topic", "topics"), ErrNotAddable, strings.Join(lines, "\n  "))
	}
	return fmt.Errorf("%s %w, and nothing was committed for that:\n  %s\nRecord those edits with `ct add`, undo them, or acknowledge a reverted line as `ct advice` shows; or commit by hand and run `ct stamp`",
		markup.Count(len(p.Commits)-p.Ready(), "topic", "topics"), ErrInseparable, strings.Join(lines, "\n  "))
}

type commitRun struct {
	Committed
	w        *capture.Workspace
	survey   *capture.Survey
	head     repo.Head
	progress func(string)
}

func (run *commitRun) commitAll(ctx context.Context, commits []*PlannedCommit, interrupted bool) error {
	if slices.ContainsFunc(commits, func(c *PlannedCommit) bool { return c.Subject() == "" }) {
		return errors.New("the commit message is empty; write a subject and try again")
	}
	committer, err := run.w.Repo.Committer(ctx)
	if err != nil {
		return err
	}
	defer committer.Close()
	if interrupted {
		run.notef("An earlier ct commit was interrupted after git had committed; git's index is now up to date.")
		if _, err := Stamp(ctx, run.w, false); err != nil {
			return err
		}
	}
	watch, err := watchTree(ctx, run.w.Repo, commits)
	if err != nil {
		return err
	}
	if err := canCommit(watch.status); err != nil {
		return err
	}
	err = run.commitEach(ctx, committer, commits)
	// A hook that refuses may well have rewritten files first.
	changed, watchErr := watch.changed(context.WithoutCancel(ctx), run.head.Commit)
	if len(changed) > 0 {
		run.notef("A hook, or another program, changed the working tree during the commit: %s.", listPaths(changed))
	}
	return errors.Join(err, watchErr)
}

func (run *commitRun) commitEach(ctx context.Context, committer *repo.Committer, commits []*PlannedCommit) error {
	for i, c := range commits {
		altered, err := run.commitOne(ctx, committer, c)
		if err != nil {
			return err
		}
		// A later commit's files were worked out before the hook's edit, and would undo it.
		for _, later := range commits[i+1:] {
			if j := slices.IndexFunc(later.files, func(f repo.NewFile) bool { return slices.Contains(altered, f.Path) }); j >= 0 {
				return fmt.Errorf("stopped, because a hook committed its own version of %s, which %q also changes; run `ct commit` again",
					markup.Name(later.files[j].Path), later.Subject())
			}
		}
	}
	return nil
}

// commitOne makes a commit and returns the paths that a hook altered in it.
func (run *commitRun) commitOne(ctx context.Context, committer *repo.Committer, c *PlannedCommit) (altered []string, err error) {
	for path, planned := range c.onDisk {
		if run.w.Repo.Stat(path) != planned {
			return nil, fmt.Errorf("%s has changed since the commit was planned; look at it again", markup.Name(path))
		}
	}
	text, secrets := c.cleanMessage(c.Message)
	if secrets > 0 {
		run.notef("%s.", maskedInMessage(secrets))
	}
	for _, e := range c.Entries {
		if _, err := run.w.Timeline.Get(e.ID); err != nil {
			return nil, fmt.Errorf("the entries have changed since the commit was planned; look at it again: %w", err)
		}
	}
	if err := c.renewRecords(ctx, run.w, run.head); err != nil {
		return nil, err
	}
	request := repo.CommitRequest{Parent: run.head, Files: c.files, Message: text, Progress: run.progress}
	if len(c.Entries) > 0 {
		request.Lineages = lineageFinder{timeline: run.w.Timeline, survey: run.survey, committed: c.Entries}.find
	}
	hooks, err := run.w.WatchHooks(ctx, c.paths())
	if err != nil {
		return nil, err
	}
	made, err := committer.Commit(ctx, request)
	// A hook that refuses may well have reformatted files first.
	reformatted, keepErr := hooks.Keep(context.WithoutCancel(ctx))
	if len(reformatted) > 0 {
		run.notef("A hook changed the lines of %s; the new lines count as recorded there.", markup.Count(len(slices.Compact(reformatted)), "entry", "entries"))
	}
	if err = errors.Join(err, keepErr); made.ID == "" {
		return nil, err
	}
	run.head.Commit = made.ID
	done := MadeCommit{Commit: made.ID, Subject: message.Subject(text)}
	for _, e := range c.Entries {
		done.Entries = append(done.Entries, e.ID)
	}
	run.Commits = append(run.Commits, done)
	if len(made.Altered) > 0 {
		run.notef("A hook changed what commit %.8s holds: %s. If it staged a whole file, that file's other edits were committed too; see `git show %.8s`.",
			made.ID, listPaths(made.Altered), made.ID)
	}
	if len(made.Contested) > 0 {
		run.notef("You had staged other text for lines of commit %.8s, and it is still staged: %s.", made.ID, listPaths(made.Contested))
	}
	if stampErr := run.stamp(context.WithoutCancel(ctx), c, made); stampErr != nil {
		err = errors.Join(err, fmt.Errorf("commit %.8s was made, but its entries are not all stamped; run `ct stamp`: %w", made.ID, stampErr))
	}
	return made.Altered, err
}

func (run *commitRun) stamp(ctx context.Context, c *PlannedCommit, made repo.Made) error {
	if !slices.ContainsFunc(c.files, func(f repo.NewFile) bool { return slices.Contains(made.Altered, f.Path) }) {
		return run.w.SaveStamps(stampsOf(c.stamped, made.ID))
	}
	// A hook may have left some of the topic out of the commit, and swept other entries into it.
	s, err := run.w.SurveyKnown(ctx)
	if err != nil {
		return err
	}
	held := where(c.stamped, func(e *store.Summary) bool {
		return !slices.ContainsFunc(s.Live, func(live *store.Summary) bool { return live.ID == e.ID })
	})
	if err := run.w.SaveStamps(stampsOf(held, made.ID)); err != nil {
		return err
	}
	_, err = Stamp(ctx, run.w, false)
	return err
}

func (c *PlannedCommit) paths() []string {
	paths := make([]string, len(c.files))
	for i, f := range c.files {
		paths[i] = f.Path
	}
	return paths
}

func stampsOf(entries []*store.Summary, commit string) []capture.Stamp {
	stamps := make([]capture.Stamp, len(entries))
	for i, e := range entries {
		stamps[i] = capture.Stamp{Entry: e, Commit: commit}
	}
	return stamps
}

func (run *commitRun) notef(format string, args ...any) {
	run.Notices = append(run.Notices, fmt.Sprintf(format, args...))
}

func listPaths(paths []string) string {
	return markup.List(paths, len(paths), ", ", markup.Name)
}
