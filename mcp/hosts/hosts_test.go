package hosts_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"code-timeline/advisor/agent/agenttest"
	"code-timeline/mcp/hosts"
	"code-timeline/store"
)

type scene struct {
	*agenttest.Machine
	hosts.Setup
	t *testing.T
}

func newScene(t *testing.T) scene {
	setup := hosts.Setup{Store: store.Open(t.TempDir()), Binary: hosts.Binary{Path: "/opt/it's here/ct"}, DataDir: "/data"}
	return scene{agenttest.New(t), setup, t}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func (s scene) host(name hosts.Name) hosts.Host { return s.named(name)[0] }

func (s scene) named(names ...hosts.Name) []hosts.Host {
	selected, err := hosts.Select(names)
	must(s.t, err)
	return selected
}

func (s scene) write(path, content string) {
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.t, os.WriteFile(path, []byte(content), 0o600))
}

func (s scene) holds(path string, parts ...string) {
	s.t.Helper()
	data, err := os.ReadFile(path)
	must(s.t, err)
	for _, part := range parts {
		if !strings.Contains(string(data), part) {
			s.t.Errorf("%q is not in %s:\n%s", part, path, data)
		}
	}
}

func (s scene) run(p *hosts.Plan) {
	s.t.Helper()
	must(s.t, p.Run(s.t.Context()))
	equal(s.t, []string{}, p.Problems)
}

// files maps each file under dir, outside .git, to its content.
func (s scene) files(dir string) map[string]string {
	files := map[string]string{}
	must(s.t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path)
			files[strings.TrimPrefix(path, dir+"/")] = string(data)
		}
		return err
	}))
	return files
}
