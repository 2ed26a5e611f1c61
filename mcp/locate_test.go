package mcp

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func changeTo(files ...string) string {
	quoted := make([]string, len(files))
	for i, file := range files {
		quoted[i] = strconv.Quote(file)
	}
	return `{"title":"Tidy","explanation":"It was unclear.","files":[` + strings.Join(quoted, ",") + `]}`
}

// anotherProject links a second repository to the shop's store.
func (s *shop) anotherProject() *repotest.Repo {
	s.t.Helper()
	other := repotest.New(s.t)
	other.Write("main.go", "package main\n")
	other.Commit("Start")
	if _, err := capture.Link(context.Background(), s.w.Store, store.Project{Name: "other", RepoPath: other.Dir}); err != nil {
		s.t.Fatal(err)
	}
	return other
}

// withRoots connects a host that has the given folders open.
//
//nolint:staticcheck // Roots are deprecated from revision 2026-07-28 on, but hosts still offer them.
func withRoots(t *testing.T, opts Options, revision string, dirs ...string) *agent {
	t.Helper()
	client := newClient()
	for _, dir := range dirs {
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}
		client.AddRoots(&sdk.Root{URI: uri.String()})
	}
	return connectClient(t, client, revision, func(in io.Reader, out io.Writer) error { return Serve(context.Background(), in, out, opts) })
}

func TestAbsolutePathsAndIDsFindTheProject(t *testing.T) {
	for name, dir := range map[string]string{"outside a repository": t.TempDir(), "in an unlinked one": repotest.New(t).Dir} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.anotherProject()
			s.agent = connect(t, s.startedIn(dir))
			total := s.repo.Path("cart/total.go")

			s.edit(3)
			id := s.id("add_change", changeTo(total), `"file":"cart/total.go"`)
			s.call("why", fmt.Sprintf(`{"file":%q,"line":3}`, total), id)
			s.call("set_test", with(on(id), `"status":"manual"`))
			s.call("get_change", on(id), `"manual"`)
			thread, err := s.w.Timeline.AddThread(s.stored(id).ID, store.Anchor{}, store.Message{Text: "Why?"})
			if err != nil {
				t.Fatal(err)
			}
			s.call("reply", fmt.Sprintf(`{"commentId":%q,"text":"For clarity."}`, store.ShortID(thread.ID)))

			proposal := s.id("propose_change", strings.Replace(aProposal, `"cart/total.go"`, strconv.Quote(total), 1))
			s.call("decide_proposal", with(on(proposal), `"decision":"accept"`))
			s.repo.Replace("cart/total.go", "line 30\n", "cached 30\n")
			s.call("mark_applied", on(proposal))

			s.repo.Git("rm", "-qrf", "cart")
			s.call("add_change", changeTo(total), `"added":0`)
			s.refused("add_change", changeTo("cart/total.go"), "repository")
		})
	}
}

func TestRootsFindTheProjectUnderEveryRevision(t *testing.T) {
	for _, revision := range sdk.SupportedProtocolVersions() {
		t.Run(revision, func(t *testing.T) {
			s := newShop(t)
			s.repo.Write("a folder/notes.txt", "notes\n")
			a := withRoots(t, s.startedIn(t.TempDir()), revision, t.TempDir(), repotest.New(t).Dir, s.repo.Path("a folder"))
			s.edit(3)
			a.call("status", `{}`, "cart/total.go")
			a.call("add_change", aChange)
			s.wantTitles("Round once")
		})
	}
}

func TestRootsThatLeaveDoubtAreNotUsed(t *testing.T) {
	s := newShop(t)
	s.edit(3)
	other, unlinked, outside := s.anotherProject(), repotest.New(t), s.startedIn(t.TempDir())

	both := withRoots(t, outside, "", s.repo.Dir, other.Dir)
	both.refused("add_change", aChange, s.repo.Dir, other.Dir, "projectId")
	both.call("status", `{}`, "several", `"projects"`)
	withRoots(t, outside, "", unlinked.Dir).refused("add_change", aChange, unlinked.Dir, "is not linked")
	withRoots(t, s.startedIn(unlinked.Dir), "", s.repo.Dir).refused("add_change", aChange, unlinked.Dir, "is not linked")
	withRoots(t, s.startedIn(other.Dir), "", s.repo.Dir).call("get_project", `{}`, `"name":"other"`)
	s.wantTitles()

	both.call("add_change", changeTo(s.repo.Path("cart/total.go")))
	withRoots(t, outside, "", s.repo.Dir, s.repo.Path("cart")).call("list_changes", `{}`, "Tidy")
}

func TestAHostThatFailsToListItsRootsIsToldWhatToPass(t *testing.T) {
	h := startHost(t, testOptions(t, t.TempDir()))
	h.send(strings.Replace(handshake, `"capabilities":{}`, `"capabilities":{"roots":{}}`, 1))
	h.expect(`"id":0`)
	h.send(toolCall(7, "add_change", aChange))
	asked := parse[struct{ ID int }](t, h.expect("roots/list"))
	h.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"error":{"code":-32601,"message":"no roots"}}`, asked.ID))
	h.expect("as projectId")
}

func TestOnlyLocalFileURIsAreRoots(t *testing.T) {
	for _, uri := range []string{"https://example.invalid/shop", "file://elsewhere/shop", "file:shop", "file:///%zz", ""} {
		if path, ok := localPath(uri); ok {
			t.Errorf("%q was taken for %s", uri, path)
		}
	}
}
