package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/capture/share"
	"code-timeline/store"
	"code-timeline/store/mask"
)

// maxSaid is how many bytes of a comment an annotation repeats.
const maxSaid = 1000

// The runner of GitHub Actions ends a message at a line break, and a property also at a colon or a comma.
var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations writes what the gate found as commands for GitHub Actions, one to a line and the summary last. Secrets are masked.
func Annotations(ctx context.Context, w *capture.Workspace, c *advisor.Checked) (lines []string, err error) {
	entries := slices.Concat(c.Entries, c.Covered)
	titles, err := shareableTitles(ctx, w, entries)
	if err != nil {
		return nil, err
	}
	threads, _, err := advisor.Shareable(ctx, w, c.Open)
	if err != nil {
		return nil, err
	}
	onEntry := func(e *store.Summary, title, message string) {
		lines = append(lines, annotation(advisor.PlaceOf(e), title, fmt.Sprintf("Entry %s, %s: %s", store.ShortID(e.ID), titles[e.ID], message)))
	}
	for _, u := range c.Unexplained {
		lines = append(lines, annotation(u.Span, "Unexplained change", "No entry explains this change. Record it with `ct add`."))
	}
	for _, e := range c.Failing {
		onEntry(e, "Failing test", "its test is failing.")
	}
	for _, span := range c.Unread {
		lines = append(lines, annotation(span, "Unread change", "Nobody has read this in its present form."))
	}
	for _, e := range c.Unreviewed {
		onEntry(e, "Unread change", "nobody has reviewed it.")
	}
	for _, t := range threads {
		place := t.Now
		if at := slices.IndexFunc(entries, func(e *store.Summary) bool { return e.ID == t.EntryID }); place.Path == "" && at >= 0 {
			place = advisor.PlaceOf(entries[at])
		}
		lines = append(lines, annotation(place, "Open thread", "Comment "+store.ShortID(t.Thread.ID)+": "+clip(t.Thread.Messages[0].Text, maxSaid)))
	}
	for _, e := range c.Untested {
		onEntry(e, "Untested entry", "no test is recorded.")
	}
	for _, t := range c.Stale {
		onEntry(t.Entry, "Stale test", "its test is out of date. "+advisor.DescribeStale(t.Changed))
	}
	return append(lines, markup.Line(c.Summary())), nil
}

func shareableTitles(ctx context.Context, w *capture.Workspace, entries []*store.Summary) (map[string]string, error) {
	find, err := share.FindHidden(ctx, w.Repo, w.Timeline, entries)
	if err != nil {
		return nil, err
	}
	titles := map[string]string{}
	for _, e := range entries {
		var paths []string
		for _, f := range e.Files {
			paths = append(paths, f.Path)
		}
		hidden, err := find(paths)
		if err != nil {
			return nil, err
		}
		title, _ := hidden.Text(e.Title)
		title, _ = mask.Text(title)
		titles[e.ID] = "“" + markup.Line(title) + "”"
	}
	return titles, nil
}

func annotation(place capture.Span, title, message string) string {
	var properties []string
	if place.Path != "" {
		properties = append(properties, "file="+markup.Visible(propertyEscapes.Replace(place.Path)))
	}
	if place.LineStart > 0 {
		properties = append(properties, fmt.Sprintf("line=%d,endLine=%d", place.LineStart, max(place.LineStart, place.LineEnd)))
	}
	return "::error " + strings.Join(append(properties, "title="+title), ",") + "::" + markup.Visible(messageEscapes.Replace(message))
}
