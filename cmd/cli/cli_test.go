package cli

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"

	"github.com/spf13/cobra"

	"code-timeline/capture"
)

const hostile = "a\x1b[2J\u009b\u202e\x7f\rb"

func acts(r rune) bool {
	return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

func TestPrintedTextIsInertWhateverItsType(t *testing.T) {
	type named string
	var out strings.Builder
	app := &App{Out: &out, Err: &out}
	app.Printf("%s %v %-20s %v %s %*d\n", hostile, errors.New(hostile), named(hostile), []string{hostile}, app.paint(styleRed, hostile), 3, 7)
	app.Notef("%s", []byte(hostile))
	if got := out.String(); strings.ContainsFunc(got, acts) || strings.Count(got, "[2J") != 6 || !strings.Contains(got, "  7\n") {
		t.Errorf("printed %q", got)
	}
}

func TestJSONIsInertAndExact(t *testing.T) {
	var out strings.Builder
	if err := (&App{Out: &out, json: true}).Report(hostile, nil); err != nil {
		t.Fatal(err)
	}
	var decoded string
	if err := json.Unmarshal([]byte(out.String()), &decoded); err != nil || decoded != hostile || strings.ContainsFunc(out.String(), acts) {
		t.Errorf("printed %q, which decodes to %q, %v", out.String(), decoded, err)
	}
}

func TestPanicIsAFailureUnlessTheCommandNeverFails(t *testing.T) {
	for name, want := range map[string]int{"plain": exitFailure, "guarded": exitOK} {
		var stderr strings.Builder
		app := &App{Out: io.Discard, Err: &stderr}
		root, cmd := newRootCmd(app, "ct"), &cobra.Command{Use: name, Run: func(*cobra.Command, []string) { panic("boom") }}
		if want == exitOK {
			neverFails(cmd)
		}
		root.AddCommand(cmd)
		if code := app.run(t.Context(), root, []string{name}); code != want || !strings.Contains(stderr.String(), "boom") {
			t.Errorf("%s: exit %d, want %d; stderr %q", name, code, want, stderr.String())
		}
	}
}

func TestResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	_, closed := io.Pipe()
	closed.Close()
	app := &App{Out: closed, Err: io.Discard}
	if code := app.run(t.Context(), newRootCmd(app, "ct"), []string{"version"}); code != exitFailure {
		t.Errorf("exit %d, want %d", code, exitFailure)
	}
}

func TestParseLocation(t *testing.T) {
	for arg, want := range map[string]capture.Span{
		"a.go":       {Path: "a.go"},
		"a.go:15":    {Path: "a.go", LineStart: 15},
		"a.go:15-17": {Path: "a.go", LineStart: 15, LineEnd: 17},
		`C:\a.go:3`:  {Path: `C:\a.go`, LineStart: 3},
		"a:b.go":     {Path: "a:b.go"},
		"2024":       {Path: "2024"},
	} {
		if got, err := parseLocation(arg); got != want || err != nil {
			t.Errorf("parseLocation(%q) = %v, %v; want %v", arg, got, err, want)
		}
	}
	for _, arg := range []string{"a.go:0", "a.go:9-3", "a.go:-3", "a.go:3-", "a.go:1-2-3", "a.go:99999999999999999999"} {
		if _, err := parseLocation(arg); !errors.As(err, new(usageError)) {
			t.Errorf("parseLocation(%q) = %v, want a usage mistake", arg, err)
		}
	}
}

func FuzzParseLocation(f *testing.F) {
	for _, seed := range []string{"a.go", "a.go:3", "a:b:3-9", ":3", "a:", "a:07-7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		span, err := parseLocation(arg)
		if err != nil {
			return
		}
		again, err := parseLocation(location(span.Path, span.LineStart, span.LineEnd))
		if err != nil || again.Path != span.Path || again.LineStart != span.LineStart || !strings.HasPrefix(arg, span.Path) {
			t.Errorf("%q read as %v, and then as %v, %v", arg, span, again, err)
		}
	})
}
