package mcp

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestExportTravelsToAnotherStore(t *testing.T) {
	s := newShop(t)
	s.edit(3)
	id := s.id("add_change", aChange)
	backup := strconv.Quote(filepath.Join(t.TempDir(), "backup.json"))
	s.call("exchange_project", `{"direction":"export","filePath":`+backup+`}`, `"path":`+backup, `"entries":1`)
	s.call("export_project", `{"outPath":`+backup+`}`, `"path":`+backup)
	s.call("exchange_project", `{"direccion":"export","format":"md"}`, `export.md"`)
	s.call("render_timeline", `{"filePath":"docs/timeline.html"}`, `"entries":1`)
	if !strings.Contains(s.repo.Read("docs/timeline.html"), "Round once") {
		t.Error("the page lacks the entry")
	}

	other := connect(t, testOptions(t, s.repo.Dir))
	other.refused("exchange_project", `{"direction":"import"}`, "filePath")
	other.refused("exchange_project", `{"direction":"import","filePath":"cart/total.go"}`, "nothing was imported")
	other.call("exchange_project", `{"direction":"import","filePath":`+backup+`}`, `"projectId":"shop","imported":1`)
	other.call("import_project", `{"mode":"merge","targetId":"shop","filePath":`+backup+`}`, `"imported":0`, `"skipped":1`)
	other.call("get_change", on(id), "+edited 3")
}

func TestAnImportCannotMarkAKnownEntryReviewed(t *testing.T) {
	s := newShop(t)
	s.edit(3)
	id := s.id("add_change", aChange)
	s.call("exchange_project", `{"direction":"export","filePath":"backup.json"}`, `"entries":1`)
	s.repo.Write("backup.json", strings.Replace(s.repo.Read("backup.json"), `"verified": false`, `"verified": true`, 1))
	request := `{"direction":"import","filePath":"backup.json"}`

	s.call("exchange_project", request, `"updated":0`, `"skipped":1`)
	if e, err := s.w.Timeline.Get(id); err != nil || e.Verified {
		t.Errorf("the known entry is now %+v, %v", e, err)
	}
	other := connect(t, testOptions(t, s.repo.Dir))
	other.call("exchange_project", request, `"imported":1`)
	other.call("get_change", on(id), `"verified":true`)
}

func TestExportCannotReplaceOrPlantOtherFiles(t *testing.T) {
	s := newShop(t)
	s.repo.Write("package.json", `{"name":"shop"}`)
	s.repo.Write("index.html", "<!doctype html><title>Shop</title>")
	s.repo.Write("empty.md", "")
	for link, target := range map[string]string{"link.json": "package.json", "dangling.json": "nowhere", "meta": ".git"} {
		if err := os.Symlink(target, s.repo.Path(link)); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
	s.repo.Commit("Add files that must survive")
	for path, want := range map[string]string{
		"package.json": "exists", "index.html": "exists", "empty.md": "exists", "link.json": "exists", "dangling.json": "exists", "cart": "exists",
		"deploy.sh": "must end in", ".envrc": "must end in",
		".git/x.json": "own files", "meta/hooks/x.md": "own files", ".code-timeline/x.json": "own files",
		filepath.Join(s.w.Timeline.Dir(), "entries", "x.json"): "own files",
	} {
		s.refused("exchange_project", `{"direction":"export","overwrite":true,"filePath":`+strconv.Quote(path)+`}`, want, "leave it out")
	}
	s.refused("render_timeline", `{"filePath":"index.html"}`, "exists")
	s.refused("render_timeline", `{"filePath":"settings.json"}`, "must end in .html")
	if changed := s.repo.Git("status", "--porcelain"); changed != "" {
		t.Errorf("the working tree changed:\n%s", changed)
	}
}

func TestWebServesThePrintViewUntilClosed(t *testing.T) {
	s := newShop(t)
	s.call("web", `{"action":"status"}`, `"url":""`)
	url := parse[webReply](t, s.call("web", `{"action":"open","port":"0"}`, "http://127.0.0.1:", "ct review")).URL
	s.call("web_status", `null`, url)
	s.call("web", `{"accion":"abrir","port":0}`, url)
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "/p/shop") {
		t.Errorf("the page does not list the project: %s", page)
	}
	s.call("stop_web", `{}`, `"url":""`)
	s.refused("start_web", `{"port":70000}`, "65535")
}
