package report

import (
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

// title returns an entry's title without its quotes of hidden files. It does not count them.
func (d *Document) title(s *store.Summary) string {
	var paths []string
	for _, f := range s.Files {
		paths = append(paths, f.Path)
	}
	hidden, err := d.findHidden(paths)
	if err != nil {
		return mask.Placeholder
	}
	title, _ := hidden.Text(s.Title)
	return title
}

// shareableThread is shareable for a comment on an unexplained change. If git cannot be asked, only its place is left.
func (d *Document) shareableThread(th store.Thread) store.Thread {
	hidden, err := d.findHidden([]string{th.Anchor.Path})
	if err != nil {
		return store.Thread{ID: th.ID, Anchor: store.Anchor{Path: th.Anchor.Path, LineStart: th.Anchor.LineStart, LineEnd: th.Anchor.LineEnd}}
	}
	th, withheld := hidden.Thread(th)
	d.secrets.count.Add(int64(withheld))
	return th
}
