package advisor_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
)

var (
	modelSeeds     = flag.Int("seeds", 4, "how many random histories the tests against the model play")
	modelFirstSeed = flag.Int("first-seed", 0, "the seed that they start from")
	playRareSeeds  = flag.Bool("rare-seeds", false, "also play the seeds that have found faults")
)

// rareSeeds play what few seeds do. Each has found a fault, and .ci/run plays them all.
var rareSeeds = []int{
	525,                 // a reset of a commit that ct has not looked at
	892, 988, 140, 1953, // squashes: of a resolved merge, and of edits that are hard to find by their lines
	55, 972, 1480, 1565, 1625, 1818, 1831, // entries that cancel out or are made again around a stash or a partial commit
	968, 1068, 1968, // a stash that is like another branch, that holds only a hand edit, or that follows a rebase
	1040, 1242, 1864, // a lost journal, and then a reset or a partial commit
	1752, 1915, // a line that a later topic takes out and puts back
}

var rareCorrectionSeeds = []int{
	50, 102, // a squash among repeated lines, and one above a revert
	168, // a revert that is undone beside an unexplained line
	108, // two topics that cancel out, committed in one run
	416, // a squash of two entries that cancel out
	580, // a merge that keeps a dismissed line beside its moved copy
	818, // a squash of a resolution, onto a branch that has removed some of what it kept
}

// The model names a line's writer by the entry's title, or by one of these.
const (
	byNobody    = "nobody"
	byHand      = "hand"
	byDismissed = "dismissed"
)

// repeatedLines come up again and again, so that a diff has many ways to pair them.
var repeatedLines = []string{"}\n", "\n", "\treturn nil\n", "-- x\r\n"}

// authorship says who wrote each line of one version of the project. It goes by
// the line's text, and lists every writer that the text has had, the latest last.
type authorship map[string]writers

type writers struct {
	names []string
	// anyOf says that git has merged versions in which the line had different writers.
	anyOf bool
	// stillByHand says that in one of those versions the line was as it had been typed by hand.
	stillByHand bool
}

func (w writers) latest() string {
	if len(w.names) == 0 {
		return byNobody
	}
	return w.names[len(w.names)-1]
}

func (a authorship) write(line, name string) {
	names := a[line].names
	if len(names) == 0 && !strings.Contains(line, "new") {
		names = []string{byNobody}
	}
	a[line] = writers{names: append(slices.Clone(names), name)}
}

// merged returns the authorship of a version that git made from two others.
func (a authorship) merged(other authorship) authorship {
	both := maps.Clone(a)
	for line, w := range other {
		if !slices.Equal(w.names, a[line].names) {
			shorter, longer := w.names, a[line].names
			if len(shorter) > len(longer) {
				shorter, longer = longer, shorter
			}
			stillByHand := slices.ContainsFunc([]writers{w, a[line]}, func(side writers) bool { return side.stillByHand || side.latest() == byHand })
			both[line] = writers{names: slices.Concat(shorter, longer), anyOf: true, stillByHand: stillByHand}
		}
	}
	return both
}

// modelEntry is an entry as the model knows it.
type modelEntry struct {
	id, title string
	// letters holds the first letter of each of its files, which a rename keeps.
	letters string
	// before and after are its file on either side of it. They are nil once it is no longer that one edit.
	before, after []string
	// fresh lists the lines that it was the first to write.
	fresh []string
	// kept lists the lines that it kept in resolving a conflict.
	kept []string
	// commits holds the subjects of the commits that may be its stamp.
	commits []string
	// cancelled says that it cancelled out with others, so that no commit shows it and the next to its file may take it.
	cancelled  bool
	wasStashed bool
}

// modelStash is work that was put aside.
type modelStash struct {
	authors     authorship
	uncommitted []*modelEntry
}

// model plays random work on a real repository, and knows without asking ct what each answer must be.
type model struct {
	*site
	rand    *rand.Rand
	serial  int
	authors authorship
	// atCommit holds the authorship under each commit's subject, which a rebase keeps.
	atCommit map[string]authorship
	// versions holds every text that each file has had, under the file's first letter, which a rename keeps.
	versions    map[byte][]string
	entries     []*modelEntry
	uncommitted []*modelEntry
	stashes     []modelStash
	// doubled holds the lines that a merge has put into a file twice.
	doubled map[string]bool
	start   string
	// titles counts the titles that entries have had.
	titles int
	// regrouped says that entries may have changed topics, or that topics may have been committed out of order.
	regrouped bool
}

// TestAgainstTheModel checks patches, why, unexplained lines, drift, stamps, commits and the gate
// over random edits, undoings, moves, hand edits and the everyday uses of git.
func TestAgainstTheModel(t *testing.T) {
	t.Parallel()
	playSeeds(t, rareSeeds, (*model).actions)
}

// TestCorrectionsAgainstTheModel adds reverts, topics, rewordings, squashes and splits to those.
func TestCorrectionsAgainstTheModel(t *testing.T) {
	t.Parallel()
	playSeeds(t, rareCorrectionSeeds, func(m *model) []func() { return append(m.actions(), m.corrections()...) })
}

func playSeeds(t *testing.T, rare []int, actionsOf func(*model) []func()) {
	var seeds []int
	if *playRareSeeds {
		seeds = slices.Clone(rare)
	}
	for seed := range *modelSeeds {
		seeds = append(seeds, *modelFirstSeed+seed)
	}
	slices.Sort(seeds)
	for _, seed := range slices.Compact(seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, uint64(seed))
			actions := actionsOf(m)
			for range 16 {
				actions[m.rand.IntN(len(actions))]()
				m.noteVersions()
				if m.rand.IntN(3) == 0 {
					m.checkEverything()
				}
			}
			m.checkEverything()
			m.commitWithCt()
			m.checkStamps()
		})
	}
}

func newModel(t *testing.T, seed uint64) *model {
	m := &model{
		rand: rand.New(rand.NewPCG(seed, 10)), authors: authorship{}, atCommit: map[string]authorship{"Start": {}},
		versions: map[byte][]string{}, doubled: map[string]bool{},
	}
	r := repotest.New(t)
	for _, path := range []string{"a.txt", "b.txt"} {
		r.Write(path, strings.Join(m.lines("old", 24), ""))
	}
	m.start = r.Commit("Start")
	m.site = linkSite(t, r)
	m.noteVersions()
	return m
}

// lines returns a line that occurs nowhere else, and then some that may.
func (m *model) lines(word string, n int) []string {
	var lines []string
	for i := range n {
		if m.serial++; i > 0 && m.rand.IntN(3) == 0 {
			lines = append(lines, repeatedLines[m.rand.IntN(len(repeatedLines))])
		} else {
			lines = append(lines, fmt.Sprintf("%s code %d\n", word, m.serial))
		}
	}
	return lines
}

func (m *model) paths() []string {
	files, err := os.ReadDir(m.Dir)
	noError(m.t, err)
	var paths []string
	for _, f := range files {
		if !f.IsDir() {
			paths = append(paths, f.Name())
		}
	}
	return paths
}

func (m *model) anyPath() string {
	paths := m.paths()
	return paths[m.rand.IntN(len(paths))]
}

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

func (m *model) linesOf(path string) []string { return splitLines(m.Read(path)) }

// textAt returns all of the project's lines in a commit.
func (m *model) textAt(commit string) []string {
	out, _ := m.Try("", "grep", "-h", "", commit)
	return splitLines(out)
}

func (m *model) noteVersions() {
	for _, path := range m.paths() {
		text, seen := m.Read(path), map[string]bool{}
		m.versions[path[0]] = append(m.versions[path[0]], text)
		for _, line := range splitLines(text) {
			m.doubled[line], seen[line] = m.doubled[line] || seen[line], true
		}
	}
}

// distinct reports whether a line can be told from all others by its text.
func (m *model) distinct(line string) bool {
	return strings.Contains(line, "code") && !m.doubled[line]
}

// strays returns the numbers of a file's lines that were typed by hand and that a commit lacks.
func (m *model) strays(path, commit string) []int {
	var numbers []int
	var committed []string
	for i, line := range m.linesOf(path) {
		if m.authors[line].latest() != byHand {
			continue
		}
		if committed == nil {
			committed = m.textAt(commit)
		}
		if !slices.Contains(committed, line) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// accountedFor returns a file without the uncommitted lines that were typed by hand.
func (m *model) accountedFor(path string) []string {
	lines := m.linesOf(path)
	for _, number := range slices.Backward(m.strays(path, "HEAD")) {
		lines = slices.Delete(lines, number-1, number)
	}
	return lines
}
