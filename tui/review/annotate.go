package review

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/fold"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/text"
)

// annotate adds what the stored diffs do not hold: which parts fold, which files are generated, and which lines were
// rewritten later. The last two need git, so they are left out before the first survey to keep the first frame fast.
func (q request) annotate(ctx context.Context, c *content) error {
	if q.foldMoves {
		folds, err := fold.Find(ctx, len(c.files), func(i int) (fold.Source, error) {
			if f := c.files[i]; f.Label == "" {
				return fold.Source{Delta: f.Delta, Before: f.Before, After: f.After}, nil
			}
			return fold.Source{}, nil
		})
		if err != nil {
			return err
		}
		for i := range folds {
			c.files[i].Folds = folds[i]
		}
	}
	if q.index == nil {
		return nil
	}
	var paths []string
	for _, f := range c.files {
		paths = append(paths, f.Delta.Path)
	}
	// A repository that cannot be read is reported by the survey, and the diff is worth showing without these.
	generated, _ := q.workspace.Generated(ctx, paths)
	for i, path := range paths {
		c.files[i].Generated = generated[path]
	}
	if c.entry != nil && slices.ContainsFunc(paths, func(path string) bool { return touchedAfter(q.index, c.entry, path) }) {
		rewrites, _ := q.workspace.Rewrites(ctx, c.entry)
		for i := range rewrites {
			c.files[i].Reasons = rewriters(rewrites[i])
		}
	}
	return nil
}

func touchedAfter(index *store.Index, e *store.Entry, path string) bool {
	return slices.ContainsFunc(index.Touching(path), func(s *store.Summary) bool { return s.Date.After(e.Date) })
}

// rewriters lists each later entry once, with the lines that it rewrote.
func rewriters(rewrites []capture.Rewrite) []code.Reason {
	var reasons []code.Reason
	for _, r := range rewrites {
		i := slices.IndexFunc(reasons, func(known code.Reason) bool { return known.ID == r.By.ID })
		if i < 0 {
			i, reasons = len(reasons), append(reasons, code.Reason{
				Kind: code.Rewritten, ID: r.By.ID, Title: r.By.Title, Source: store.ShortID(r.By.ID),
			})
		}
		reasons[i].Added = append(reasons[i].Added, code.Run{First: r.LineStart, Last: r.LineEnd})
	}
	for i, r := range reasons {
		reasons[i].Title = nameLines(r.Added) + " rewritten later by “" + text.Line(r.Title) + "”"
	}
	return reasons
}

// nameLines returns the start of a sentence about some lines, such as "Lines 3–5 were".
func nameLines(runs []code.Run) string {
	switch first := runs[0]; {
	case len(runs) > 1:
		lines := 0
		for _, run := range runs {
			lines += run.Last - run.First + 1
		}
		return fmt.Sprintf("%d marked lines were", lines)
	case first.Last > first.First:
		return fmt.Sprintf("Lines %d–%d were", first.First, first.Last)
	default:
		return fmt.Sprintf("Line %d was", first.First)
	}
}
