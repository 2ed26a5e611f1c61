package repo

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
)

func open(t *testing.T, r *repotest.Repo) *Repo {
	t.Helper()
	opened, err := Discover(r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func TestStatusNamesEveryKindOfChange(t *testing.T) {
	r := repotest.New(t)
	for _, name := range []string{"edited", "gone", "un tracked\n\"now\""} {
		r.Write(name, name)
	}
	r.Commit("Start")
	r.Git("branch", "-q", "upstream")
	r.Git("branch", "-qu", "upstream")
	head := r.Commit("Ahead")
	r.Write("edited", "again")
	r.Remove("gone")
	r.Write("dir/-new", "new")
	r.Git("add", "dir")
	r.Git("rm", "-q", "--cached", "un tracked\n\"now\"")
	index := statOf(r.Path(".git/index"))

	s, err := open(t, r).Status(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if s.Head != (Head{head, "main"}) || s.Upstream != "upstream" || s.Ahead != 1 {
		t.Errorf("status is %+v", s)
	}
	var paths []string
	for _, c := range s.Changes {
		paths = append(paths, c.Path)
	}
	if !slices.Equal(paths, []string{"dir/-new", "edited", "gone", "un tracked\n\"now\""}) || !s.Changes[0].New || !s.Changes[2].Missing {
		t.Errorf("changes are %+v", s.Changes)
	}
	if statOf(r.Path(".git/index")) != index {
		t.Error("reading the status wrote the index")
	}
}

func TestGitAndTheLibraryReadTheSameFiles(t *testing.T) {
	r := repotest.New(t)
	r.Write("dir/a.txt", "a\n")
	r.Write("big", strings.Repeat("x", 5<<20+1))
	commit := r.Commit("Start")
	library, program := open(t, r), open(t, r)
	program.objects.opened = true
	for _, path := range []string{"big", "dir/a.txt", "dir", "absent", "dir/a.txt/below"} {
		want, err := library.Tree(commit).Read(t.Context(), path)
		got, errProgram := program.Tree(commit).Read(t.Context(), path)
		if err != nil || errProgram != nil || got.Mode != want.Mode || got.LargeID != want.LargeID || !bytes.Equal(got.Data, want.Data) {
			t.Errorf("%s: git read %+v (%v), the library %+v (%v)", path, got, errProgram, want, err)
		}
		if onDisk, _ := library.Worktree(library.Tree(commit)).Read(t.Context(), path); onDisk.LargeID != want.LargeID || !bytes.Equal(onDisk.Data, want.Data) {
			t.Errorf("%s: the disk has %+v, the commit %+v", path, onDisk, want)
		}
	}
	if library.objects.program.idle != nil {
		t.Error("git was started for a repository that the library can read")
	}
}

func TestAStoredPathNeverLeavesTheWorkingTree(t *testing.T) {
	r := repotest.New(t)
	outside := t.TempDir()
	repotest.At(t, outside).Write("secret", "x")
	if err := os.Symlink(outside, r.Path("link")); err != nil {
		t.Fatal(err)
	}
	opened := open(t, r)
	up, _ := filepath.Rel(r.Dir, outside)
	for _, path := range []string{"link/secret", up + "/secret", outside + "/secret", ".git/HEAD", "./.git/HEAD", ".GIT/HEAD", "a/../.git/HEAD", ""} {
		if blob, err := opened.Worktree(opened.Tree("")).Read(t.Context(), path); opened.Inside(path) || blob.Mode != "" || err != nil {
			t.Errorf("%q was read as %+v (%v)", path, blob, err)
		}
	}
}

// FuzzGitOutput feeds every parser of what git prints. None may panic or make up a name.
func FuzzGitOutput(f *testing.F) {
	f.Add([]byte("# branch.oid (initial)\x00# branch.ab +1 -2\x001 .M N... 100644 100644 100644 a b x y\x00? z\x00u UU N... 1 2 3 4 a b c p\x00"))
	f.Add([]byte("a.txt\x00text\x00auto\x00a.txt\x00eol\x00crlf\x00"))
	f.Add([]byte("core.autocrlf\ninput\x00core.filemode\x00user.name\nTester\x00"))
	f.Add([]byte("100644 a\x0001234567890123456789"))
	f.Add([]byte("abcd blob 3\nabc\n"))
	f.Add([]byte("abcd blob 9223372036854775807\n"))
	f.Fuzz(func(t *testing.T, out []byte) {
		var names []string
		for _, c := range parseStatus(out).Changes {
			names = append(names, c.Path)
		}
		attrs := map[string]attributes{}
		parseAttributes(out, attrs)
		for name := range attrs {
			names = append(names, name)
		}
		entries, _ := parseFolder(out, 20)
		for name := range entries {
			names = append(names, name)
		}
		found, err := readBatchObject(bufio.NewReader(bytes.NewReader(out)), 1<<10)
		if err == nil {
			names = append(names, string(found.data))
		}
		for _, name := range append(names, parseSettings(out).name) {
			if !bytes.Contains(out, []byte(name)) {
				t.Errorf("%q is not in %q", name, out)
			}
		}
	})
}
