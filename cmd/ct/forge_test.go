//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"code-timeline/capture/repo/repotest"
)

const pullRequest = "repos/example/shop/pulls/1"

// forge stands in for one pull request on GitHub, from main to HEAD, and refuses what GitHub refuses.
// It listens on a socket of its own, and gh is told to send everything there.
type forge struct {
	t    *testing.T
	repo *repotest.Repo
	env  []string

	mu       sync.Mutex
	comments []listedComment
	bodies   []string
}

type postedComment struct {
	Path      string `json:"path"`
	Body      string `json:"body"`
	Line      *int   `json:"line"`
	Side      string `json:"side"`
	StartLine *int   `json:"start_line"`
	StartSide string `json:"start_side,omitempty"`
}

type listedComment struct {
	postedComment
	ID                int               `json:"id"`
	InReplyTo         int               `json:"in_reply_to_id,omitempty"`
	User              map[string]string `json:"user"`
	Created           time.Time         `json:"created_at"`
	DiffHunk          string            `json:"diff_hunk"`
	Commit            string            `json:"commit_id"`
	OriginalCommit    string            `json:"original_commit_id"`
	OriginalLine      *int              `json:"original_line"`
	OriginalStartLine *int              `json:"original_start_line"`
}

func newForge(t *testing.T, repo *repotest.Repo) *forge {
	repotest.Need(t, "gh")
	// A socket's path must be short, which t.TempDir is not.
	home, err := os.MkdirTemp("", "gh") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	socket := filepath.Join(home, "s")
	listener, err := net.Listen("unix", socket)
	if err == nil {
		err = os.WriteFile(filepath.Join(home, "config.yml"), fmt.Appendf(nil, "version: \"1\"\nhttp_unix_socket: %s\n", socket), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	f := &forge{t: t, repo: repo, env: []string{
		"HOME=" + home, "GH_CONFIG_DIR=" + home, "GH_HOST=github.localhost", "GH_TOKEN=none", "GH_TELEMETRY=0", "GH_NO_UPDATE_NOTIFIER=1", "GH_PROMPT_DISABLED=1",
	}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /"+pullRequest+"/reviews", f.postReview)
	routes.HandleFunc("GET /"+pullRequest+"/comments", f.listComments)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
	return f
}

// gh runs the real gh with nothing of this process's environment.
func (f *forge) gh(input string, args ...string) (string, error) {
	cmd := exec.Command("gh", append([]string{"api"}, args...)...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.Stderr = f.env, f.repo.Dir, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s%s", err, out, &stderr)
	}
	return string(out), err
}

func (f *forge) postReview(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Commit   string          `json:"commit_id"`
		Event    string          `json:"event"`
		Body     string          `json:"body"`
		Comments []postedComment `json:"comments"`
	}
	refuse := func(why string) {
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprintf(w, `{"message": "Unprocessable Entity", "errors": [%q]}`, why)
	}
	w.Header().Set("Content-Type", "application/json")
	strict := json.NewDecoder(r.Body)
	strict.DisallowUnknownFields()
	if err := strict.Decode(&review); err != nil {
		refuse(err.Error())
		return
	}
	problems := map[string]bool{
		"Can not approve your own pull request":      review.Event != "COMMENT",
		"Body is required":                           review.Body == "",
		"Body is too long":                           len([]rune(review.Body)) > 65536,
		"The commit is not part of the pull request": !slices.Contains(strings.Fields(f.repo.Git("rev-list", "main..HEAD")), review.Commit),
	}
	for _, c := range review.Comments {
		if _, problem := f.hunkUpTo(c); problem != "" {
			problems[problem] = true
		}
	}
	for problem, found := range problems {
		if found {
			refuse(problem)
			return
		}
	}
	for _, c := range review.Comments {
		f.add("author", 0, c)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bodies = append(f.bodies, review.Body)
	fmt.Fprint(w, `{"id": 1, "state": "COMMENTED"}`)
}

// hunkUpTo returns the hunk that holds a comment, cut after its line, or GitHub's reason for refusing it.
func (f *forge) hunkUpTo(c postedComment) (hunk, problem string) {
	if c.Body == "" || c.Line == nil || c.StartLine != nil && (*c.StartLine >= *c.Line || c.StartSide == "") {
		return "", "Validation Failed"
	}
	var number, first int
	for row := range strings.Lines(f.repo.Git("diff", "main...HEAD", "--", c.Path)) {
		if fields := strings.Fields(row); strings.HasPrefix(row, "@@") {
			start, _, _ := strings.Cut(fields[map[string]int{"LEFT": 1, "RIGHT": 2}[c.Side]][1:], ",")
			first, _ = strconv.Atoi(start)
			hunk, number = row, first-1
			continue
		}
		if hunk == "" {
			continue
		}
		if hunk += row; row[0] == ' ' || row[0] == map[string]byte{"LEFT": '-', "RIGHT": '+'}[c.Side] {
			number++
		}
		if number == *c.Line && number >= first {
			if c.StartLine != nil && *c.StartLine < first {
				return "", "The start line must be part of the same hunk as the line"
			}
			return strings.TrimSuffix(hunk, "\n"), ""
		}
	}
	return "", "Line could not be resolved"
}

// add stores a comment as if it were written on HEAD, and returns its number.
func (f *forge) add(login string, inReplyTo int, c postedComment) int {
	hunk, problem := f.hunkUpTo(c)
	if problem != "" {
		f.t.Errorf("the comment %q: %s", c.Body, problem)
	}
	head := strings.TrimSpace(f.repo.Git("rev-parse", "HEAD"))
	f.mu.Lock()
	defer f.mu.Unlock()
	id := 3_000_000_001 + len(f.comments)
	f.comments = append(f.comments, listedComment{
		postedComment: c, ID: id, InReplyTo: inReplyTo, User: map[string]string{"login": login}, Created: time.Now().Truncate(time.Second),
		DiffHunk: hunk, Commit: head, OriginalCommit: head, OriginalLine: c.Line, OriginalStartLine: c.StartLine,
	})
	return id
}

// outdate makes a comment one whose commit was force-pushed away.
func (f *forge) outdate(id int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := &f.comments[slices.IndexFunc(f.comments, func(c listedComment) bool { return c.ID == id })]
	c.Line, c.StartLine, c.Commit, c.OriginalCommit = nil, nil, strings.Repeat("a", 40), strings.Repeat("a", 40)
}

// listComments gives three to a page, so that gh has pages to follow.
func (f *forge) listComments(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	from, _ := strconv.Atoi(r.URL.Query().Get("from"))
	to := min(from+3, len(f.comments))
	if to < len(f.comments) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?from=%d>; rel="next"`, r.Host, r.URL.Path, to))
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(f.comments[from:to])
}

func (f *forge) posted() (bodies []string, comments []listedComment) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.bodies), slices.Clone(f.comments)
}
