package report_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"code-timeline/advisor/report"
	"code-timeline/advisor/report/web"
	"code-timeline/capture"
)

// need skips a test for want of a program, except in CI, where the program must be there.
func need(t testing.TB, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI must install what this test needs: %v", err)
	}
	if err != nil {
		t.Skipf("not tried in a real browser: %v", err)
	}
}

const hostile = `<u id=injected>List<T> ![i](x.png) [j](javascript:k) "'> `

func TestPageInRealBrowser(t *testing.T) {
	browser, err := report.FindBrowser()
	need(t, err)
	s := newShop(t, hostile+"name")
	fields := append(s.fillEveryField(func(field string) string { return hostile + field }), "name")
	s.repo.Write("long.js", strings.Repeat("f(1);", 400)+"\n")
	s.record(capture.Request{Title: "Long", Explanation: strings.Repeat("x", 500)}, "long.js")
	server, err := web.Start(s.Store, web.DefaultHost, 0)
	s.ok(server, err)
	defer server.Close()

	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(browser), chromedp.WSURLReadTimeout(2 * time.Minute)}
	for _, flag := range report.BrowserFlags(t.TempDir()) {
		if name, value, valued := strings.Cut(flag[2:], "="); !valued {
			options = append(options, chromedp.Flag(name, true))
		} else if name != "user-data-dir" {
			options = append(options, chromedp.Flag(name, value))
		}
	}
	options = append(options, chromedp.Flag("host-resolver-rules", "MAP * ^NOTFOUND, EXCLUDE "+web.DefaultHost))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	type facts struct {
		Text, Layout      string
		Foreign, Overflow int
		Printed           bool
	}
	s.ok(chromedp.Run(ctx, chromedp.Navigate(server.URL())))
	link, err := chromedp.Run(ctx, chromedp.Evaluate[string](`document.querySelector(".projects a").href`))
	s.ok(link, err)
	s.ok(chromedp.Run(ctx, chromedp.Navigate(link)))
	page, err := chromedp.Run(ctx, chromedp.Evaluate[facts](`(() => {
		let printed = false;
		window.print = () => { printed = true };
		document.getElementById("print").click();
		return {
			text: document.querySelector("main").textContent,
			layout: getComputedStyle(document.querySelector(".diff")).tableLayout,
			foreign: document.querySelectorAll("u, img, #injected, main script, [href^=javascript]").length,
			overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
			printed,
		};
	})()`))
	s.ok(page, err)
	for _, field := range fields {
		if !regexp.MustCompile(`<u id=injected>List<T> !?\[i\]\(x.png\) \[j\]\(javascript:k\) "'> ` + field).MatchString(page.Text) {
			t.Errorf("the %s is not shown as text", field)
		}
	}
	if page.Foreign != 0 || page.Overflow != 0 {
		t.Errorf("%d elements came from entries; the page is %d pixels too wide", page.Foreign, page.Overflow)
	}
	if page.Layout != "fixed" || !page.Printed {
		t.Errorf("the policy blocks the page's own style (%q) or script (%v)", page.Layout, page.Printed)
	}
}

func TestPDFInRealBrowser(t *testing.T) {
	_, err := report.FindBrowser()
	need(t, err)
	_, err = exec.LookPath("pdftotext")
	need(t, err)
	s := storyShop(t)
	// Entries of many heights put titles at many places on a sheet.
	for i := range 12 {
		path := fmt.Sprintf("f%d.txt", i)
		s.repo.Write(path, strings.Repeat("line\n", 1+i*7%19))
		s.record(capture.Request{Title: fmt.Sprintf("Title%02d", i), Explanation: fmt.Sprintf("Reason%02d", i)}, path)
	}
	s.repo.Write("min.js", strings.Repeat("§", 20_000)+"END-OF-THE-LINE\n")
	s.record(capture.Request{Title: "Minify", Explanation: "It is smaller."}, "min.js")
	req := report.ExportRequest{Path: filepath.Join(t.TempDir(), "my #1.pdf")}
	s.ok(report.Export(t.Context(), s.Workspace, req))
	text, err := exec.Command("pdftotext", "-layout", req.Path, "-").Output()
	s.ok(text, err)

	squeezed := strings.Join(strings.Fields(string(text)), "")
	for _, want := range []string{"Whatwaitsonthereviewer", "Cachethetaxtable", "oldestfirst", "Keepsthefraction", "turneddown", "Nonewdependency", "END-OF-THE-LINE"} {
		if !strings.Contains(squeezed, want) {
			t.Errorf("the PDF lacks %q", want)
		}
	}
	if n := strings.Count(squeezed, "§"); n != 20_000 || strings.Contains(squeezed, "Print/PDF") {
		t.Errorf("%d characters of the long line were printed, or a button was", n)
	}
	sheets := strings.Split(strings.TrimSuffix(string(text), "\f"), "\f")
	titles := 0
	for i, sheet := range sheets {
		if !strings.Contains(sheet, fmt.Sprintf("Page %d of %d", i+1, len(sheets))) {
			t.Errorf("sheet %d has no number", i+1)
		}
		for _, title := range regexp.MustCompile(`(?m)^\s*Title(\d\d) {10,}`).FindAllStringSubmatch(sheet, -1) {
			if titles++; !strings.Contains(sheet, "Reason"+title[1]) {
				t.Errorf("Title%s is stranded at the foot of sheet %d", title[1], i+1)
			}
		}
	}
	if titles != 12 {
		t.Errorf("found %d of the 12 titles", titles)
	}
	if !regexp.MustCompile(`/MediaBox \[0 0 59[45]\.?\d* 84[12]\.?\d*\]`).MatchString(s.read(req.Path)) {
		t.Error("the paper is not A4")
	}
	// An earlier PDF is known by its title: this export gets as far as looking for a browser.
	t.Setenv(report.BrowserVariable, "no-such-browser")
	if _, err := report.Export(t.Context(), s.Workspace, req); !errors.Is(err, report.ErrNoBrowser) {
		t.Errorf("over its own PDF: %v", err)
	}
}
