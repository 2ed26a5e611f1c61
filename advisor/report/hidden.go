package report

import (
	"maps"
	"slices"

	"code-timeline/store"
	"code-timeline/store/exchange"
	"code-timeline/store/mask"
)

// shareable reads an entry, less whatever it holds or quotes of the files that git hides.
func (d *Document) shareable(id string) (*store.Entry, error) {
	e, err := d.workspace.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	hidden, err := d.findHidden(exchange.PathsOf(e.Parts()))
	if err != nil {
		return nil, err
	}
	e, withheld := hidden.Entry(e)
	d.secrets.count.Add(int64(withheld))
	return e, nil
}

// title returns an entry's title without its quotes of hidden files. They are not counted as secrets here.
func (d *Document) title(s *store.Summary) string { return d.withoutQuotes(s.Title, s) }

func (d *Document) withoutQuotes(text string, about ...*store.Summary) string {
	paths := map[string]bool{}
	for _, s := range about {
		for _, f := range s.Files {
			paths[f.Path] = true
		}
	}
	hidden, err := d.findHidden(slices.Collect(maps.Keys(paths)))
	if err != nil {
		return mask.Placeholder
	}
	text, _ = hidden.Text(text)
	return text
}

// nameTopics works out the names of some entries' topics as they may be shown.
func (d *Document) nameTopics(entries []*store.Summary) {
	var uncounted masker
	d.topicNames = map[*store.Topic]string{}
	for _, s := range entries {
		t := d.topics.Of(s.ID)
		if _, done := d.topicNames[t]; done || t == nil {
			continue
		}
		switch {
		case t.Named:
			d.topicNames[t] = d.secrets.line(d.withoutQuotes(t.Name, append(slices.Clip(t.Entries), s)...))
		case len(t.Entries) > 0:
			// The secrets in a title are counted where its entry is written.
			d.topicNames[t] = uncounted.line(d.title(t.Entries[0]))
		}
	}
}

// shareableThread removes the quotes of hidden files from a thread on an unexplained change. If git
// cannot say which files are hidden, only the thread's place is kept.
func (d *Document) shareableThread(th store.Thread) store.Thread {
	hidden, err := d.findHidden([]string{th.Anchor.Path})
	if err != nil {
		return store.Thread{ID: th.ID, Anchor: store.Anchor{Path: th.Anchor.Path, LineStart: th.Anchor.LineStart, LineEnd: th.Anchor.LineEnd}}
	}
	th, withheld := hidden.Thread(th)
	d.secrets.count.Add(int64(withheld))
	return th
}
