package advisor_test

import (
	"crypto/sha1"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
)

var commitSeeds = flag.Int("commit-seeds", 3, "how many random histories TestCommitAllProperty tries")

// modelFile is a file as the test knows it, without asking ct. Entries edit its
// body and stray edits its tail, so that the expected content needs no diff.
type modelFile struct {
	body, tail []string
	// cleanTail is the tail without stray edits, and stagedTail as the user last staged it.
	cleanTail, stagedTail []string
	eol                   string
	binary                bool
}

func (f modelFile) with(tail []string) string {
	text := strings.Join(slices.Concat(f.body, []string{"fence one", "fence two", "fence three"}, tail), f.eol)
	if f.binary {
		return "\x00" + text
	}
	return text
}

func (f modelFile) strayed() bool { return !slices.Equal(f.tail, f.cleanTail) }

// history plays random work into a site, and keeps what each commit should hold.
type history struct {
	*site
	rand    *rand.Rand
	files   map[string]modelFile
	serial  int
	commits []map[string]string
	entries [][]string
	jump    bool
}

func (h *history) line() string {
	h.serial++
	return fmt.Sprintf("statement %d of %x", h.serial, h.rand.Uint32())
}

func (h *history) name() string {
	h.serial++
	return fmt.Sprintf([]string{"f%d.txt", "dir/f%d.go", "with space %d.txt", "-dash%d", "漢字%d.md"}[h.rand.IntN(5)], h.serial)
}

func (h *history) newFile() modelFile {
	f := modelFile{eol: []string{"\n", "\n", "\r\n"}[h.rand.IntN(3)], binary: h.rand.IntN(6) == 0, cleanTail: []string{h.line(), h.line()}}
	for range 6 + h.rand.IntN(6) {
		f.body = append(f.body, h.line())
	}
	f.tail, f.stagedTail = f.cleanTail, f.cleanTail
	return f
}

func (h *history) save(path string, f modelFile) {
	h.files[path] = f
	h.Write(path, f.with(f.tail))
}

func (h *history) edited(lines []string) []string {
	at := h.rand.IntN(len(lines))
	switch kind := h.rand.IntN(3); {
	case kind == 0 && len(lines) > 2:
		return slices.Delete(slices.Clone(lines), at, at+1)
	case kind == 1:
		return slices.Replace(slices.Clone(lines), at, at+1, h.line())
	}
	return slices.Insert(slices.Clone(lines), at, h.line(), h.line())
}

func (h *history) pick() (string, modelFile) {
	path := slices.Sorted(maps.Keys(h.files))[h.rand.IntN(len(h.files))]
	return path, h.files[path]
}

// expected returns the object id of each file, given which tail it has.
func (h *history) expected(tail func(modelFile) []string) map[string]string {
	ids := map[string]string{}
	for path, f := range h.files {
		content := f.with(tail(f))
		ids[path] = fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
	}
	return ids
}

func (h *history) clean() map[string]string {
	return h.expected(func(f modelFile) []string { return f.cleanTail })
}

func (h *history) entry(what string, files ...capture.FileRequest) {
	h.t.Log("entry:", what, files, "jump:", h.jump)
	if h.jump || len(h.commits) == 0 {
		what, h.commits, h.entries = "Jump: "+what, append(h.commits, nil), append(h.entries, nil)
	}
	last := len(h.commits) - 1
	h.entries[last] = append(h.entries[last], h.recordFiles(fmt.Sprint(what, " ", h.serial), files...))
	h.commits[last], h.jump = h.clean(), false
}

func (h *history) step() {
	h.jump = h.jump || h.rand.IntN(4) == 0
	kind := h.rand.IntN(12)
	if len(h.files) < 2 || kind == 0 {
		path := h.name()
		h.save(path, h.newFile())
		h.entry("add", capture.FileRequest{Path: path})
		return
	}
	path, f := h.pick()
	switch {
	case kind == 1 && !f.strayed():
		h.Remove(path)
		delete(h.files, path)
		h.entry("delete", capture.FileRequest{Path: path})
	case kind == 2 && !f.strayed():
		moved := h.name()
		h.Remove(path)
		delete(h.files, path)
		h.save(moved, f)
		h.entry("rename", capture.FileRequest{Path: path}, capture.FileRequest{Path: moved})
	case kind == 3:
		h.Write("untracked "+h.name(), h.line())
	case kind <= 5 && !f.binary:
		h.t.Log("stray:", path)
		f.tail = slices.Insert(slices.Clone(f.tail), h.rand.IntN(len(f.tail)), h.line())
		h.save(path, f)
	case kind == 6 && f.strayed():
		h.t.Log("stage:", path)
		h.Git("add", "--", path)
		f.stagedTail = f.tail
		h.files[path] = f
	default:
		f.body = h.edited(f.body)
		h.save(path, f)
		request := capture.FileRequest{Path: path}
		if f.strayed() {
			request.LineStart, request.LineEnd = 1, len(f.body)+1
		}
		h.entry("edit", request)
	}
}

// listed returns the object id of each path that git ls-tree or ls-files prints.
func (h *history) listed(idField int, args ...string) map[string]string {
	ids := map[string]string{}
	for record := range strings.SplitSeq(h.Git(args...), "\x00") {
		if facts, path, ok := strings.Cut(record, "\t"); ok {
			ids[path] = strings.Fields(facts)[idField]
		}
	}
	return ids
}

func TestCommitAllProperty(t *testing.T) {
	t.Parallel()
	for seed := range *commitSeeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{site: linkSite(t, repotest.New(t)), rand: rand.New(rand.NewPCG(uint64(seed), 4)), files: map[string]modelFile{}}
			if unborn := seed%4 == 3; !unborn {
				for range 3 {
					h.save(h.name(), h.newFile())
				}
				h.Commit("Start")
			}
			previous := h.clean()
			for range 14 {
				h.step()
			}
			before := h.tree()

			made := h.commitAll().Commits

			same(t, "working tree", h.tree(), before)
			for i, want := range h.commits {
				if maps.Equal(want, previous) {
					continue // The topic's entries cancel out.
				}
				if len(made) == 0 {
					t.Fatalf("topic %d has no commit", i)
				}
				same(t, fmt.Sprint("files of topic ", i), h.listed(2, "ls-tree", "-r", "-z", made[0].Commit), want)
				for _, id := range h.entries[i] {
					same(t, "stamp", h.stampOf(id), made[0].Commit)
				}
				previous, made = want, made[1:]
			}
			same(t, "further commits", len(made), 0)
			same(t, "index", h.listed(1, "ls-files", "-s", "-z"), h.expected(func(f modelFile) []string { return f.stagedTail }))
			survey, err := h.w.Survey(t.Context())
			noError(t, err)
			same(t, "live entries", len(survey.Live), 0)
			same(t, "drifted entries", len(survey.Drifted), 0)
			for _, u := range survey.Unexplained {
				if f, tracked := h.files[u.Path]; tracked && u.LineStart <= len(f.body) {
					t.Errorf("%s is uncommitted, and is no stray edit", u.Span)
				}
			}
			if _, err := os.Stat(h.Path(".git/ct-commit/scratch")); err == nil {
				t.Error("the scratch folder is left behind")
			}
		})
	}
}
