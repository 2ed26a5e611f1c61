package report

import (
	"bytes"
	"context"
	"io"
	"slices"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/why"
	"code-timeline/store"
)

// prHeading opens the first part, and marks a file as an earlier body.
const prHeading = "## What changes"

// PR is the text of a pull request.
type PR struct {
	// Title is the first topic's name, and empty if the branch has none.
	Title string `json:"title"`
	// Body is Markdown.
	Body string `json:"body"`
	// Base is the branch compared with, and empty before the first commit.
	Base    string `json:"base"`
	Entries int    `json:"entries"`
	// OpenThreads counts the comments on this branch that are not resolved.
	OpenThreads int `json:"openThreads,omitempty"`
	// Secrets counts what was masked in Body.
	Secrets int `json:"secrets,omitempty"`
}

// Notice is what the user must be told about secrets, or "" if there were none.
func (p *PR) Notice() string { return Exported{Secrets: p.Secrets}.Notice() }

// PullRequest writes what the current branch changes and why, with a section for each topic, and how
// that was tested. It describes the end result, so it leaves out the entries that later work replaced
// or undid. It publishes nothing. netdiff.FindBase describes how to name the base.
func PullRequest(ctx context.Context, w *capture.Workspace, base string) (*PR, error) {
	now, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	branch, err := advisor.CheckBranch(ctx, w, base)
	if err != nil {
		return nil, err
	}
	if err := branch.Require(ctx, w, advisor.RequireResolved, advisor.RequireTested); err != nil {
		return nil, err
	}
	surviving, err := why.SurvivingSince(ctx, w, branch.Base.Commit, branch.Entries)
	if err != nil {
		return nil, err
	}
	hidden, err := now.Hidden(ctx, branch.Entries)
	if err != nil {
		return nil, err
	}
	body := prBody{branch: branch, unexplained: withoutScratch(branch.Unexplained, now)}
	for _, e := range now.Live {
		if slices.ContainsFunc(surviving, func(s *store.Summary) bool { return s.ID == e.ID }) {
			body.uncommitted++
		}
	}
	body.arrange(now.Index.Topics(), surviving, hidden)
	pr := &PR{Body: body.write(), Base: branch.Base.Name, Entries: len(branch.Entries), OpenThreads: len(branch.Open), Secrets: body.mask.total()}
	if len(body.topics) > 0 {
		pr.Title = body.topics[0].Name
	}
	return pr, nil
}

// withoutScratch leaves out the new files that are in no commit and no entry, such as the user's
// notes, since a push will not take them.
func withoutScratch(unexplained []capture.Unexplained, now *capture.Survey) []capture.Unexplained {
	scratch := map[string]bool{}
	for _, c := range now.Git.Changes {
		scratch[c.Path] = c.New
	}
	for _, e := range now.Live {
		for _, f := range e.Files {
			scratch[f.Path] = false
		}
	}
	return slices.DeleteFunc(slices.Clone(unexplained), func(u capture.Unexplained) bool { return scratch[u.Path] && u.OldPath == "" })
}

// Save writes the body to a file. Unless overwrite is set, it returns
// ErrExists rather than replace one that is not an earlier body.
func (p *PR) Save(path string, overwrite bool) error {
	to, err := newDestination(path)
	if err == nil && !overwrite {
		err = to.check(isPRBody)
	}
	if err != nil {
		return err
	}
	return to.write(0o644, func(out io.Writer) error {
		_, err := io.WriteString(out, p.Body)
		return err
	})
}

func isPRBody(head []byte) bool {
	return bytes.HasPrefix(head, []byte(prHeading+"\n")) || bytes.HasPrefix(head, []byte("> [!WARNING]\n")) && bytes.Contains(head, []byte("\n"+prHeading+"\n"))
}
