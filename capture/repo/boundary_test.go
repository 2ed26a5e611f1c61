package repo_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Repo.Git and Repo.GitInput are exported only for tests and for the maintainers' programs.
func TestOnlyThisPackageRunsGit(t *testing.T) {
	exempt := []string{"capture/repo", "capture/capturetest", "cmd/accuracy", "cmd/bench", "cmd/hosts"}
	runsGit := regexp.MustCompile(`\.Git(Input)?\(|\.Command(Context)?\((\w+, )?"git"`)
	source := os.DirFS("../..")
	err := fs.WalkDir(source, ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && (slices.Contains(exempt, path) || path != "." && strings.HasPrefix(d.Name(), ".")):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(source, path)
		if call := runsGit.Find(text); call != nil {
			t.Errorf("%s runs git with %s; add a named method to package repo instead", path, call)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
