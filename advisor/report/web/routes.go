package web

import (
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"

	"code-timeline/advisor/netdiff"
	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/store"
)

const (
	typeHTML = "text/html; charset=utf-8"
	// Browsers download text/markdown instead of showing it.
	typeText = "text/plain; charset=utf-8"
	typeJSON = "application/json"
)

type site struct {
	store *store.Store
	token string
}

// request is a request about one project.
type request struct {
	*http.Request
	workspace *capture.Workspace
	filter    report.Filter
}

func routes(st *store.Store, token string) http.Handler {
	s := site{st, token}
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		respond(w, typeHTML, func(out io.Writer) error { return s.projects(r.Context(), out) })
	})
	mux.Handle("/p/{id}", s.project(typeHTML, s.page))
	mux.Handle("/p/{id}/{$}", s.project(typeHTML, s.page))
	mux.Handle("/p/{id}/export.md", s.project(typeText, markdown))
	mux.Handle("/p/{id}/export.json", s.project(typeJSON, backup))
	mux.Handle("/p/{id}/pr.md", s.project(typeText, pullRequest))
	return mux
}

func (s site) project(contentType string, write func(io.Writer, request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		filter, err := report.ParseFilter(query.Get("branch"), query.Get("from"), query.Get("to"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		// Only an id is taken, never a path as on the command line.
		project, err := s.store.Project(r.PathValue("id"))
		if errors.Is(err, store.ErrNotFound) {
			http.Error(w, "There is no such project. The first page lists those that are linked.", http.StatusNotFound)
			return
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		respond(w, contentType, func(out io.Writer) error {
			workspace, err := capture.Open(s.store, project.ID, "")
			if err != nil {
				return err
			}
			if contentType == typeJSON {
				w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": project.ID + ".json"}))
			}
			return write(out, request{r, workspace, filter})
		})
	}
}

func (s site) page(out io.Writer, r request) error {
	document, err := report.Load(r.Context(), r.workspace, r.filter)
	if err != nil {
		return err
	}
	query, narrowing := r.URL.Query(), url.Values{}
	for _, name := range []string{"branch", "from", "to"} {
		if value := query.Get(name); value != "" {
			narrowing.Set(name, value)
		}
	}
	branches := document.Branches()
	if b := r.filter.Branch; b != "" && !slices.Contains(branches, b) {
		branches = append(branches, b)
	}
	path := projectPath(r.workspace.Project.ID)
	return document.WriteHTML(r.Context(), out, &report.Controls{
		Home:     link("/", s.token, nil),
		Whole:    link(path, s.token, nil),
		JSON:     link(path+"/export.json", s.token, nil),
		Markdown: link(path+"/export.md", s.token, narrowing),
		PR:       link(path+"/pr.md", s.token, nil),
		Token:    s.token, Branch: r.filter.Branch, From: query.Get("from"), To: query.Get("to"), Branches: branches,
	})
}

func markdown(out io.Writer, r request) error {
	_, err := report.Export(r.Context(), r.workspace, report.ExportRequest{Format: report.FormatMarkdown, Out: out, Filter: r.filter})
	return err
}

func backup(out io.Writer, r request) error {
	_, err := report.Export(r.Context(), r.workspace, report.ExportRequest{Format: report.FormatJSON, Out: out})
	return err
}

func pullRequest(out io.Writer, r request) error {
	pr, err := report.PullRequest(r.Context(), r.workspace, r.URL.Query().Get("base"))
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, pr.Body)
	return err
}

func projectPath(id string) string {
	return "/p/" + url.PathEscape(id)
}

func link(path, token string, query url.Values) string {
	values := url.Values{}
	maps.Copy(values, query)
	if token != "" {
		values.Set("token", token)
	}
	if len(values) == 0 {
		return path
	}
	return path + "?" + values.Encode()
}

// respond streams a body. If it fails once begun, the connection is broken, so
// that half a backup is never taken for a whole one.
func respond(w http.ResponseWriter, contentType string, body func(io.Writer) error) {
	w.Header().Set("Content-Type", contentType)
	out := &watchedWriter{Writer: w}
	err := body(out)
	if err == nil {
		return
	}
	if out.begun {
		panic(http.ErrAbortHandler)
	}
	status := http.StatusInternalServerError
	if errors.Is(err, netdiff.ErrNoBase) {
		status = http.StatusBadRequest
	}
	w.Header().Del("Content-Disposition")
	http.Error(w, err.Error(), status)
}

type watchedWriter struct {
	io.Writer
	begun bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.begun = true
	return w.Writer.Write(p)
}
