package web

import (
	"context"
	"html/template"
	"io"
	"sync"

	"code-timeline/advisor"
	"code-timeline/advisor/markup"
	"code-timeline/assets/paper"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/mask"
)

var projectsTemplate = sync.OnceValue(func() *template.Template { return paper.Parse(paper.Projects, nil) })

type projectRow struct {
	URL, Name, Path                     string
	Pending, Failing, History, Rejected int
	// Problem replaces the counts of a project that cannot be read.
	Problem string
}

func (s site) projects(ctx context.Context, out io.Writer) error {
	projects, err := s.store.Projects()
	if err != nil {
		return err
	}
	rows := make([]projectRow, len(projects))
	for i, p := range projects {
		name, _ := mask.Text(p.Name)
		rows[i] = projectRow{URL: link(projectPath(p.ID), s.token, nil), Name: markup.Line(name), Path: markup.Line(p.RepoPath)}
		if err := rows[i].count(ctx, s.store, p.ID); err != nil {
			rows[i].Problem = markup.Line(err.Error())
		}
	}
	return projectsTemplate().Execute(out, rows)
}

// count fills in the same counts that the project's own page shows.
func (row *projectRow) count(ctx context.Context, st *store.Store, id string) error {
	w, err := capture.Open(st, id, "")
	if err != nil {
		return err
	}
	pending, err := advisor.LoadPending(ctx, w)
	if err != nil {
		return err
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return err
	}
	row.Pending, row.Failing = pending.Count(), len(pending.Failing)
	for _, entry := range index.All() {
		switch entry.Status {
		case store.StatusChange:
			row.History++
		case store.StatusRejected:
			row.Rejected++
		}
	}
	return nil
}
