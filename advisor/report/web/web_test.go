package web

import (
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func linkedStore(t *testing.T) (st *store.Store, repoDir string) {
	t.Helper()
	repo := repotest.New(t)
	repo.Write("a.go", "package a\n")
	repo.Commit("Start")
	st = store.Open(t.TempDir())
	w, err := capture.Link(t.Context(), st, store.Project{Name: "Shop", RepoPath: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	repo.Write("a.go", "package shop\n")
	_, err = w.Record(t.Context(), capture.Request{Title: "Rename the package", Explanation: "It says more.", Files: []capture.FileRequest{{Path: "a.go"}}})
	if err != nil {
		t.Fatal(err)
	}
	return st, repo.Dir
}

func fetch(t *testing.T, method, address, host string) (*http.Response, string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	req.Host = host
	resp, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp, string(body)
}

func TestRoutesAndGuards(t *testing.T) {
	st, repoDir := linkedStore(t)
	server, err := Start(st, "localhost", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/$`).MatchString(server.URL()) || server.Exposed() {
		t.Fatalf("listening on %s", server.URL())
	}
	for _, c := range []struct {
		method, path, host string
		status             int
		want               string
	}{
		{"GET", "", "", 200, "<td>1<td>0<td>1<td>0</tr>"},
		{"GET", "p/shop", "", 200, "Rename the package"},
		{"GET", "p/shop", "localhost:8000", 200, "Print / PDF"},
		{"GET", "p/shop?branch=main&from=&to=", "", 200, `href="/p/shop/export.md?branch=main"`},
		{"GET", "p/shop?branch=other", "", 200, "No changes recorded."},
		{"GET", "p/shop/export.md?to=2001-01-01", "", 200, "## History (0)"},
		{"GET", "p/shop/export.json", "", 200, "code-timeline/v1"},
		{"GET", "p/shop/pr.md", "", 200, "It says more."},
		{"GET", "p/shop/pr.md?base=nowhere", "", 400, "nowhere"},
		{"GET", "p/shop?from=soon", "", 400, "YYYY-MM-DD"},
		{"GET", "p/shop?from=2026-02-02&to=2026-02-01", "", 400, "is after"},
		{"GET", "p/nope", "", 404, "no such project"},
		{"GET", "p/" + url.PathEscape(repoDir), "", 404, "no such project"},
		{"GET", "p/" + url.PathEscape("../projects/shop"), "", 404, "no such project"},
		{"GET", "p/shop", "other.invalid", 403, "host name"},
		{"GET", "p/shop/export.json", "localhost.other.invalid", 403, "host name"},
		{"POST", "p/shop", "", 405, "only reads"},
		{"DELETE", "p/shop", "", 405, "only reads"},
	} {
		resp, body := fetch(t, c.method, server.URL()+c.path, c.host)
		if resp.StatusCode != c.status || !strings.Contains(body, c.want) {
			t.Errorf("%+v: got %d\n%s", c, resp.StatusCode, body)
		}
		if policy := resp.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%+v: the policy is %q", c, policy)
		}
	}
}

func TestAnotherHostNeedsTheTokenAndEveryLinkCarriesIt(t *testing.T) {
	st, _ := linkedStore(t)
	server, err := Start(st, "127.0.0.2", 0)
	if err != nil {
		t.Skipf("this system has one loopback address: %v", err)
	}
	defer server.Close()
	origin, token, _ := strings.Cut(server.URL(), "/?token=")
	if len(token) < 20 || !server.Exposed() {
		t.Fatalf("no token in %s", server.URL())
	}
	_, page := fetch(t, "GET", origin+"/p/shop?branch=main&token="+token, "")
	links := regexp.MustCompile(`href="(/[^"]*)"`).FindAllStringSubmatch(page, -1)
	if len(links) != 5 || !strings.Contains(page, `name="token" value="`+token) {
		t.Fatalf("links %q, or the form lacks the token", links)
	}
	for _, l := range links {
		address := origin + html.UnescapeString(l[1])
		for try, want := range map[string]int{address: 200, strings.Replace(address, token, "", 1): 403, address + "x": 403} {
			if resp, _ := fetch(t, "GET", try, ""); resp.StatusCode != want {
				t.Errorf("%s: got %d, want %d", try, resp.StatusCode, want)
			}
		}
	}
	if resp, _ := fetch(t, "GET", server.URL(), "other.invalid"); resp.StatusCode != http.StatusForbidden {
		t.Errorf("a foreign host name got %d", resp.StatusCode)
	}
}

func TestHandleOpensOnceAndFreesItsPort(t *testing.T) {
	st := store.Open(t.TempDir())
	var h, second Handle
	address, already, err := h.Open(st, 0)
	if err != nil || already || h.URL() != address {
		t.Fatalf("got %q, %v, %v", address, already, err)
	}
	if again, already, _ := h.Open(st, 0); again != address || !already {
		t.Errorf("opened again at %s", again)
	}
	if _, body := fetch(t, "GET", address, ""); !strings.Contains(body, "ct init") {
		t.Errorf("the empty list does not say what to do:\n%s", body)
	}
	port, _ := strconv.Atoi(strings.Trim(address[strings.LastIndex(address, ":"):], ":/"))
	if _, _, err := second.Open(st, port); err == nil || !strings.Contains(err.Error(), "already in use") || second.URL() != "" {
		t.Errorf("on a port in use: %v", err)
	}
	if !h.Close() || h.Close() || h.URL() != "" {
		t.Error("Close does not report the state")
	}
	if _, _, err := second.Open(st, port); err != nil || !second.Close() {
		t.Errorf("the port was not freed: %v", err)
	}
}

func TestABodyThatFailsHalfwayIsNotTakenForWhole(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		respond(w, typeJSON, func(out io.Writer) error {
			_, _ = out.Write(make([]byte, 1<<16))
			return io.ErrUnexpectedEOF
		})
	}))
	defer server.Close()
	resp, err := server.Client().Get(server.URL)
	if err == nil {
		defer resp.Body.Close()
		_, err = io.ReadAll(resp.Body)
	}
	if err == nil {
		t.Error("the response ended cleanly")
	}
}
