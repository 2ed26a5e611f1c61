package act

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

func unlessLinked(env *pane.Env, w *capture.Workspace) pane.Effect {
	if w.Linked() {
		return nil
	}
	return pane.Say("This repository is not linked yet: %s links it.", env.Keys.Press(keys.Link))
}

// Export asks for a format and a file, and writes the project to it.
func Export(env *pane.Env, w *capture.Workspace) pane.Effect {
	if refusal := unlessLinked(env, w); refusal != nil {
		return refusal
	}
	choice := func(key, label, aside string, format report.Format) dialog.Choice {
		return dialog.Choice{Key: key, Label: label, Aside: aside, Effect: pane.Call(func() pane.Effect {
			return dialog.Ask(env, dialog.Question{
				Title: "Export " + label + " to", Placeholder: "A file; left empty, one in the data folder.", Verb: "export",
				Submit: func(path string, _ pane.Effect) pane.Effect {
					return exportJob(env, report.ExportRequest{Format: format, Path: path})
				},
			})
		})}
	}
	return dialog.Choose(env, "Export "+w.Project.Name, 0,
		choice("j", "JSON", "the exact backup", report.FormatJSON), choice("m", "Markdown", "for reading", report.FormatMarkdown),
		choice("h", "HTML", "one page", report.FormatHTML), choice("p", "PDF", "needs Chrome or Chromium", report.FormatPDF),
	)
}

func exportJob(env *pane.Env, request report.ExportRequest) pane.Job {
	return pane.Job{Title: "Export", Do: func(ctx context.Context, w *capture.Workspace, output io.Writer) (pane.Saved, error) {
		if request.Path != "" {
			request.Path = typedPath(request.Path)
		}
		request.Progress = func(done, total int) { progress(output, "writing", done, total) }
		exported, err := report.Export(ctx, w, request)
		if errors.Is(err, report.ErrExists) {
			request.Overwrite = true
			return pane.Saved{After: pane.Call(func() pane.Effect {
				return dialog.Confirm(env, "Overwrite?", request.Path+" exists, and is not an earlier export.", "", "overwrite", exportJob(env, request))
			})}, errors.New("not exported: another file is there")
		}
		done := "Exported to " + exported.Path
		if notice := exported.Notice(); notice != "" {
			done += "\n" + notice
		}
		return pane.Saved{Text: done}, err
	}}
}

// Import asks for an export, and merges it into the project.
func Import(env *pane.Env, w *capture.Workspace) pane.Effect {
	if refusal := unlessLinked(env, w); refusal != nil {
		return refusal
	}
	return dialog.Ask(env, dialog.Question{
		Title: "Merge into " + w.Project.Name + " from", Placeholder: "A JSON export, or a .code-timeline folder.", Verb: "import", Required: true,
		Submit: func(path string, _ pane.Effect) pane.Effect {
			return pane.Job{Title: "Import", Do: func(ctx context.Context, w *capture.Workspace, output io.Writer) (pane.Saved, error) {
				imported, err := capture.Import(ctx, w.Store, capture.ImportRequest{
					Path: typedPath(path), Merge: w.Project.ID,
					Progress: func(stage string, done, total int) { progress(output, stage, done, total) },
				})
				return pane.Saved{Text: strings.Join(append([]string{imported.String()}, imported.Notices...), "\n")}, err
			}}
		},
	})
}

// progress reports every hundredth step, and the last.
func progress(output io.Writer, stage string, done, total int) {
	if done%100 == 0 || done == total {
		fmt.Fprintf(output, "%s %d of %d\n", stage, done, total)
	}
}
