package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/advisor/markup"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Review is the body of a request that posts one review.
type Review struct {
	Commit string `json:"commit_id"`
	// Event is always COMMENT, the only one that GitHub allows on one's own pull request.
	Event    string          `json:"event"`
	Body     string          `json:"body"`
	Comments []ReviewComment `json:"comments"`
}

// ReviewComment is a comment on lines of the diff. Only a range has a start: GitHub refuses one on a single line.
type ReviewComment struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Side      Side   `json:"side"`
	StartLine int    `json:"start_line,omitempty"`
	StartSide Side   `json:"start_side,omitempty"`
	Body      string `json:"body"`
}

// Prepared is a review, with what its author should know before posting it.
type Prepared struct {
	Review Review
	// InBody counts the threads that did not fit the diff, and OnGitHub those left out because they are there already.
	InBody, OnGitHub int
	// Secrets counts what was masked.
	Secrets int
}

// Prepare writes the open threads of a scope as a review of its newest commit. GitHub refuses
// a whole review for one comment outside the diff, so any that is not surely inside goes into the body.
func Prepare(ctx context.Context, w *capture.Workspace, scope netdiff.Scope) (*Prepared, error) {
	d, err := netdiff.Open(ctx, w, scope)
	if err != nil {
		return nil, err
	}
	threads, err := advisor.OpenThreadsOf(ctx, w, d)
	if err != nil {
		return nil, err
	}
	if d, err = committed(ctx, w, d); err != nil {
		return nil, err
	}
	ours, err := notYetPosted(w, threads)
	if err != nil {
		return nil, err
	}
	shared, secrets, err := advisor.Shareable(ctx, w, ours)
	if err != nil {
		return nil, err
	}
	p := &Prepared{Review: Review{Commit: d.To, Event: "COMMENT", Comments: []ReviewComment{}}, OnGitHub: len(threads) - len(ours), Secrets: secrets}
	var misfits []capture.PlacedThread
	for i, t := range ours {
		c, fits, err := place(ctx, w, d, t)
		if err != nil {
			return nil, err
		}
		if c.Body = postedText(shared[i].Thread, w.Person(ctx)); fits {
			p.Review.Comments = append(p.Review.Comments, c)
		} else {
			misfits = append(misfits, shared[i])
		}
	}
	p.InBody, p.Review.Body = len(misfits), body(misfits, len(p.Review.Comments), w.Person(ctx))
	if n := len([]rune(p.Review.Body)); n > maxBody {
		return nil, fmt.Errorf("the comments that do not fit the diff come to %d characters, and GitHub accepts 65,536; commit their lines, or resolve some of them", n)
	}
	return p, nil
}

// committed returns the part of a diff that is in commits, which is all that a pull request shows.
func committed(ctx context.Context, w *capture.Workspace, d *netdiff.Diff) (*netdiff.Diff, error) {
	if d.To != "" {
		return d, nil
	}
	head, err := w.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if head.Commit == "" {
		return nil, errors.New("a review is of a commit, and there is none yet; commit and push first")
	}
	return netdiff.Open(ctx, w, netdiff.Scope{Kind: netdiff.Range, Range: d.From + ".." + head.Commit})
}

// notYetPosted leaves out the threads that came from GitHub, and ours that an import has found there.
func notYetPosted(w *capture.Workspace, threads []capture.PlacedThread) ([]capture.PlacedThread, error) {
	seen, err := store.ReadState[seenComments](w.Timeline, seenState)
	there := map[string]bool{}
	for _, c := range seen {
		there[c.Thread] = true
	}
	return slices.DeleteFunc(slices.Clone(threads), func(t capture.PlacedThread) bool {
		return there[t.Thread.ID] || t.Thread.Imported() || slices.ContainsFunc(t.Thread.Messages, store.Message.Imported)
	}), err
}

// place finds a thread's lines in a diff, and reports whether one hunk shows them all.
func place(ctx context.Context, w *capture.Workspace, d *netdiff.Diff, t capture.PlacedThread) (c ReviewComment, fits bool, err error) {
	a := t.Thread.Anchor
	at := slices.IndexFunc(d.Files, func(f *netdiff.File) bool { return f.Path == a.Path })
	if at < 0 {
		at = slices.IndexFunc(d.Files, func(f *netdiff.File) bool { return f.OldPath == a.Path || f.Path == t.Now.Path })
	}
	if at < 0 || len(a.Quote) == 0 || d.From == "" {
		return c, false, nil
	}
	f := d.Files[at]
	content, err := d.Load(ctx, f)
	if err != nil {
		return c, false, err
	}
	side, lines := Right, content.After
	if a.Side == store.SideBefore {
		side, lines = Left, content.Before
	}
	first, last, found := capture.FindExactly(a, lines)
	if !found {
		return c, false, nil
	}
	if c = (ReviewComment{Path: f.Path, Line: last, Side: side}); first < last {
		c.StartLine, c.StartSide = first, side
	}
	hunks, err := w.Repo.HunkRanges(ctx, d.From, d.To, f.OldPath, f.Path)
	return c, slices.ContainsFunc(hunks, func(h repo.HunkRange) bool {
		if side == Left {
			return h.OldStart <= first && last < h.OldStart+h.OldCount
		}
		return h.NewStart <= first && last < h.NewStart+h.NewCount
	}), err
}

// body writes the review's body, with the threads that do not fit the diff. It is never empty, since
// GitHub requires a body for a review that only comments.
func body(misfits []capture.PlacedThread, inDiff int, person string) string {
	if len(misfits)+inDiff == 0 {
		return "No comments."
	}
	var blocks []string
	if inDiff > 0 {
		blocks = append(blocks, markup.Count(inDiff, "comment", "comments")+" on the diff.")
	}
	if len(misfits) > 0 {
		blocks = append(blocks, markup.Count(len(misfits), "comment is", "comments are")+" not on lines of the diff:")
	}
	for _, t := range misfits {
		// A quote ends any block of code that the comment leaves open.
		blocks = append(blocks, "### "+advisor.CommentHeading(t), advisor.QuotedLines(t.Thread.Anchor), markup.Quote(postedText(t.Thread, person)))
	}
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n")
}
