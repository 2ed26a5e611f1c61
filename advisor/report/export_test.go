package report_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"code-timeline/advisor/report"
	"code-timeline/store"
)

func (s *shop) read(path string) string {
	s.t.Helper()
	content, err := os.ReadFile(path)
	s.ok(content, err)
	return string(content)
}

// addChanges adds n reviewed changes of 20 diff lines each.
func (s *shop) addChanges(n int) {
	var batch store.Batch
	for i := range n {
		hunk := store.Hunk{OldStart: 1, NewStart: 1}
		for j, sign := range "   -----+++++++++   " {
			hunk.Lines = append(hunk.Lines, store.HunkLine(fmt.Sprintf("%c\ttotal%d += price(items[%d], \"net\") // step %d\n", sign, i, j, j)))
		}
		e := &store.Entry{
			Format: store.Format, ID: store.NewID(), Test: store.Test{Status: store.TestUntested}, Relation: store.Relation{Type: store.RelationContinuation},
			Status: store.StatusChange, Date: march(1).Add(time.Duration(i) * time.Second), Verified: true,
			Title: fmt.Sprintf("Change %05d", i), Explanation: "The `total` drifted by a cent, so it is now rounded **once**.",
			Origin: store.Origin{Branch: "elsewhere"},
			Files:  []store.File{{Path: fmt.Sprintf("pkg/file%d.go", i), Kind: store.FileModified, Content: store.ContentText, Added: 9, Removed: 5, Hunks: []store.Hunk{hunk}}},
		}
		batch.Entries = append(batch.Entries, e.Parts())
	}
	s.ok(s.Timeline.Merge(s.t.Context(), batch))
}

func TestExportReplacesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	s, other := newShop(t, "Shop"), newShop(t, "Shop 2")
	for _, format := range []report.Format{report.FormatJSON, report.FormatMarkdown, report.FormatHTML} {
		req := report.ExportRequest{Path: filepath.Join(t.TempDir(), "new folder", "out."+string(format))}
		for range 2 {
			if result, err := report.Export(t.Context(), s.Workspace, req); err != nil || result.Format != format {
				t.Fatalf("%s over its own export: %+v, %v", format, result, err)
			}
		}
		if _, err := report.Export(t.Context(), other.Workspace, req); !errors.Is(err, report.ErrExists) {
			t.Errorf("%s over another project's export: %v", format, err)
		}
		const mine = `{"format": "mine", "changes": []}`
		s.ok(nil, os.WriteFile(req.Path, []byte(mine), 0o600))
		if _, err := report.Export(t.Context(), s.Workspace, req); !errors.Is(err, report.ErrExists) || s.read(req.Path) != mine {
			t.Errorf("%s over an unrelated file: %v", format, err)
		}
		req.Overwrite = true
		s.ok(report.Export(t.Context(), s.Workspace, req))
		if !strings.Contains(s.read(req.Path), "Shop") {
			t.Errorf("%s was not written when asked", format)
		}
	}
}

func TestExportKeepsOrderAndAnInterruptedOneKeepsTheOldFile(t *testing.T) {
	t.Parallel()
	s := newShop(t, "Shop")
	s.addChanges(40)
	var progress []int
	req := report.ExportRequest{Format: report.FormatMarkdown, Progress: func(done, total int) { progress = append(progress, done, total) }}
	result, err := report.Export(t.Context(), s.Workspace, req)
	s.ok(result, err)
	whole := s.read(result.Path)
	titles := slices.DeleteFunc(strings.Split(whole, "\n"), func(line string) bool { return !strings.HasPrefix(line, "### Change ") })
	if len(titles) < 40 || !slices.IsSorted(titles) || !slices.Equal(progress, []int{32, 40, 40, 40}) {
		t.Errorf("titles %q, progress %v", titles, progress)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	req.Progress = func(int, int) { cancel() }
	if _, err := report.Export(ctx, s.Workspace, req); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cancelled", err)
	}
	if left, _ := os.ReadDir(filepath.Dir(result.Path)); len(left) != 1 || s.read(result.Path) != whole {
		t.Errorf("the old export changed, or more is left: %v", left)
	}
}

func TestAnEntryThatVanishesDoesNotCostTheOthers(t *testing.T) {
	t.Parallel()
	s := newShop(t, "Shop")
	s.addChanges(2)
	document, err := report.Load(t.Context(), s.Workspace, report.Filter{})
	s.ok(document, err)
	index, err := s.Timeline.Index()
	s.ok(index, err)
	s.ok(s.Timeline.Forget(index.All()[0].ID))
	var out strings.Builder
	s.ok(nil, document.WriteMarkdown(t.Context(), &out))
	if got := out.String(); !strings.Contains(got, "Could not be read") || !strings.Contains(got, "total1 +=") {
		t.Errorf("got:\n%s", got)
	}
}

func TestPDFSaysWhatToDoWithoutAWorkingBrowser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in browsers are shell scripts, and other systems keep a browser off PATH")
	}
	s, dir := newShop(t, "Shop"), t.TempDir()
	t.Setenv("PATH", dir+":"+gitOnly(t))
	script := func(name, body string) string {
		path := filepath.Join(dir, name)
		s.ok(nil, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
		return path
	}
	for setting, want := range map[string]string{
		"":                         "none is on PATH",
		filepath.Join(dir, "nope"): "is not a program",
		script("silent", "exit 0"): "it wrote no file",
		script("broken", "echo no display >&2; exit 3"): "exit status 3: no display",
	} {
		t.Setenv(report.BrowserVariable, setting)
		out := filepath.Join(dir, "out.pdf")
		_, err := report.Export(t.Context(), s.Workspace, report.ExportRequest{Path: out})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), report.BrowserVariable) {
			t.Errorf("with %q: got %v, want %q and the setting's name", setting, err, want)
		}
		if _, err := os.Stat(out); err == nil {
			t.Errorf("with %q: a file was left", setting)
		}
	}
}

func TestAKilledBrowserLeavesNothingBehind(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in browser is a shell script")
	}
	s, browser, temp := newShop(t, "Shop"), filepath.Join(t.TempDir(), "browser"), t.TempDir()
	s.ok(nil, os.WriteFile(browser, []byte(`#!/bin/sh
for flag; do case $flag in --user-data-dir=*) profile=${flag#*=};; esac; done
mkdir "$profile" "$TMPDIR/socket" && cd "$TMPDIR/socket" && touch SingletonSocket SingletonCookie
ln -s "$PWD/SingletonSocket" "$profile" && kill -9 $$
`), 0o700))
	t.Setenv(report.BrowserVariable, browser)
	t.Setenv("TMPDIR", temp)
	_, err := report.Export(t.Context(), s.Workspace, report.ExportRequest{Format: report.FormatPDF})
	if left, _ := os.ReadDir(temp); len(left) > 0 || !strings.Contains(fmt.Sprint(err), "killed") {
		t.Errorf("left %v after %v", left, err)
	}
}

// gitOnly returns a folder that holds git and no browser.
func gitOnly(t *testing.T) string {
	dir := t.TempDir()
	git, err := exec.LookPath("git")
	if err == nil {
		err = os.Symlink(git, filepath.Join(dir, "git"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// heapWatch discards a document and samples the live heap as it goes by.
type heapWatch struct{ peak uint64 }

func (h *heapWatch) Write(p []byte) (int, error) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	h.peak = max(h.peak, sample[0].Value.Uint64())
	return len(p), nil
}

// BenchmarkPDF is apart and smaller, because the browser needs far longer than ct does.
func BenchmarkPDF(b *testing.B) {
	_, err := report.FindBrowser()
	need(b, err)
	for _, n := range []int{100, 1_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := newShop(b, "Shop")
			s.addChanges(n)
			for b.Loop() {
				s.export(report.FormatPDF, report.Filter{})
			}
		})
	}
}

// BenchmarkExport shows how time and memory grow: compare µs/entry and peak-MB between the two sizes.
func BenchmarkExport(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		s := newShop(b, "Shop")
		s.addChanges(n)
		for _, format := range []report.Format{report.FormatMarkdown, report.FormatHTML, report.FormatJSON} {
			b.Run(fmt.Sprintf("%s/%d", format, n), func(b *testing.B) {
				var heap heapWatch
				for b.Loop() {
					s.reopen()
					s.ok(report.Export(b.Context(), s.Workspace, report.ExportRequest{Format: format, Out: &heap}))
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/entry")
				b.ReportMetric(float64(heap.peak)/1e6, "peak-MB")
			})
		}
	}
}
