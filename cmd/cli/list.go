package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

const dateLayout = "2006-01-02 15:04"

// listOptions narrows a list of entries. The zero value keeps them all.
type listOptions struct {
	limit uint
	by    string
}

func (o *listOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().UintVar(&o.limit, "limit", 0, "keep the newest `N`")
	byFlag(cmd, &o.by)
}

func byFlag(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "by", "", "keep what was made by `who`: person, a host, a model or a conversation")
}

// reportList prints the entries with a status, oldest first.
func (a *App) reportList(index *store.Index, status store.Status, opts listOptions, whenEmpty string) error {
	entries := jsonout.WithStatus(index, status)
	if opts.by != "" {
		entries = slices.DeleteFunc(entries, func(e *store.Summary) bool { return !capture.AttributionOf(e.Agent).Is(opts.by) })
		whenEmpty = "None of them was made by " + opts.by + "."
	}
	if opts.limit > 0 && opts.limit < uint(len(entries)) {
		entries = entries[len(entries)-int(opts.limit):]
	}
	return a.Report(jsonout.NewSummaries(index, entries, jsonout.FullID), func() {
		if len(entries) == 0 {
			a.Notef("%s", whenEmpty)
		}
		a.printByTopic(index, entries, "", func(e *store.Summary) {
			if e.Status == store.StatusChange && e.Relation.Type == store.RelationJump && !isTerminal(a.Out) {
				a.Printf("%s\n", a.paint(styleCyan, "↳ jump: "+e.Relation.Note))
			}
			a.printRow(e)
			if e.Status != store.StatusChange && e.DecisionNote != "" {
				a.printIndented(e.DecisionNote)
			}
		})
	})
}

func (a *App) printRow(e *store.Summary) {
	a.Printf("%s  %s  %s  %s\n", a.shortID(e.ID), a.paint(styleFaint, e.Date.Local().Format(dateLayout)), text.Line(e.Title), a.marks(e))
}

func (a *App) shortID(id string) painted {
	return a.paint(styleYellow, store.ShortID(id))
}

// marks says in words where an entry stands.
func (a *App) marks(e *store.Summary) painted {
	words, colour := []string{string(e.Status)}, styleFaint
	if e.Status == store.StatusChange {
		if words[0] = "to review"; e.Verified {
			words[0] = "reviewed"
		}
	}
	if e.Reverted() {
		words[0] = "reverted"
	}
	if e.Relayed && e.Status != store.StatusChange {
		words = append(words, "relayed by an agent")
	}
	if e.Test.Status == store.TestFailing {
		words, colour = append(words, "failing"), styleRed
	}
	if actor := capture.AttributionOf(e.Agent).Label(); actor != "" {
		words = append(words, "by "+text.Line(actor))
	}
	if e.Commit != "" {
		words = append(words, "in "+store.ShortID(e.Commit))
	}
	return a.paint(colour, fmt.Sprintf("(%s)", strings.Join(words, ", ")))
}

func (a *App) printIndented(block string) {
	for line := range strings.SplitSeq(text.Block(strings.TrimSpace(block)), "\n") {
		a.Printf("%s\n", strings.TrimRight("    "+line, " "))
	}
}

// reportChanged prints what a command did to an entry; under --json, the entry as it now is.
func (a *App) reportChanged(w *capture.Workspace, did string, e *store.Entry) error {
	shown := jsonout.NewSummary(e.Summary(), jsonout.FullID)
	if a.json {
		shown.Topic = jsonout.TopicName(w.Timeline, e.ID)
	}
	return a.Report(shown, func() {
		a.Printf("%s %s  %s\n", did, a.shortID(e.ID), text.Line(e.Title))
	})
}

// given returns a flag's value if it was set, so that an empty value can clear a field.
func given(cmd *cobra.Command, flag string, value string) *string {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}
