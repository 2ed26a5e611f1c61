package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func parse(t testing.TB, name, text string) Document {
	t.Helper()
	doc, err := Parse(&File{Path: name, Text: text})
	must(t, err)
	return doc
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var edits = []struct{ name, file, before, after string }{
	{"empty object", "a.json", "{}\n", "{\n  \"s\": {\n    \"k\": \"v\"\n  }\n}\n"},
	{"one line", "a.json", `{"a":1}`, `{"a":1, "s": {"k":"v"}}`},
	{"tabs and CRLF", "a.json", "{\r\n\t\"a\": 1\r\n}\r\n", "{\r\n\t\"a\": 1,\r\n\t\"s\": {\r\n\t\t\"k\": \"v\"\r\n\t}\r\n}\r\n"},
	{"comments", "a.json", "// top\n{\n  \"a\": 1 // one\n  /* last */\n}\n", "// top\n{\n  \"a\": 1, // one\n  /* last */\n  \"s\": {\n    \"k\": \"v\"\n  }\n}\n"},
	{"only a comment inside", "a.json", "{\n  // none yet\n}", "{\n  // none yet\n  \"s\": {\n    \"k\": \"v\"\n  }\n}"},
	{"trailing comma", "a.json", "{\n    \"a\": 1.0,\n}", "{\n    \"a\": 1.0,\n    \"s\": {\n        \"k\": \"v\"\n    },\n}"},
	{"new table", "a.toml", "# top\nm = 'x' # why\n", "# top\nm = 'x' # why\n\n[s]\nk = \"v\"\n"},
	{"no final newline", "a.toml", "m = 1", "m = 1\n\n[s]\nk = \"v\""},
	{"CRLF table", "a.toml", "m = 1\r\n", "m = 1\r\n\r\n[s]\r\nk = \"v\"\r\n"},
	{"a header inside a string", "a.toml", "m = '''\n[s]\nk = 1\n'''\n", "m = '''\n[s]\nk = 1\n'''\n\n[s]\nk = \"v\"\n"},
}

func TestSetTouchesNothingElseAndRemoveUndoesIt(t *testing.T) {
	for _, c := range edits {
		t.Run(c.name, func(t *testing.T) {
			doc := parse(t, c.file, c.before)
			must(t, doc.Set(Key{"s", "k"}, "v"))
			if d := cmp.Diff(c.after, doc.Text()); d != "" {
				t.Fatal(d)
			}
			doc = parse(t, c.file, doc.Text())
			must(t, doc.Remove(Key{"s"}))
			if d := cmp.Diff(c.before, doc.Text()); d != "" {
				t.Fatal(d)
			}
		})
	}
}

func TestTOMLEditsStayInTheirTable(t *testing.T) {
	doc := parse(t, "a.toml", "[\"s\"]\nlist = [\n  'a', # first\n] # kept\nk = 'old' # mine\n\n# about env\n[s.env]\nA = 'b'\n\n# about t\n[t]\nk = 1\n")
	must(t, doc.Set(Key{"s", "k"}, `C:\ct "x"`))
	must(t, doc.Append(Key{"s", "list"}, "b"))
	must(t, doc.Set(Key{"s", "new"}, true))
	want := "[\"s\"]\nlist = [\"a\",\"b\"] # kept\nk = \"C:\\\\ct \\\"x\\\"\" # mine\nnew = true\n\n# about env\n[s.env]\nA = 'b'\n\n# about t\n[t]\nk = 1\n"
	if d := cmp.Diff(want, doc.Text()); d != "" {
		t.Fatal(d)
	}
	must(t, doc.Remove(Key{"s"}))
	if d := cmp.Diff("\n# about env\n\n# about t\n[t]\nk = 1\n", doc.Text()); d != "" {
		t.Fatal(d)
	}
}

func TestInlineTOMLIsRefused(t *testing.T) {
	const text = "s = { ct = { a = 1 } }\n"
	for _, err := range []error{parse(t, "a.toml", text).Set(Key{"s", "ct", "k"}, "v"), parse(t, "a.toml", text).Remove(Key{"s", "ct"})} {
		if err == nil || !strings.Contains(err.Error(), "[s.ct]") {
			t.Errorf("got %v, want an error that names the table", err)
		}
	}
}

func TestRemoveKeepsTheNeighboursComments(t *testing.T) {
	doc := parse(t, "a.json", "{\n  \"a\": 1, // about a\n  \"s\": 0,\n  // about b\n  \"b\": 2,\n  \"s\": 3\n}")
	must(t, doc.Remove(Key{"s"}))
	if d := cmp.Diff("{\n  \"a\": 1, // about a\n  // about b\n  \"b\": 2\n}", doc.Text()); d != "" {
		t.Fatal(d)
	}
}

func TestParseErrorsNameTheFileAndLine(t *testing.T) {
	for name, text := range map[string]string{"a.json": "{\n\"a\" 1}", "a.toml": "a = 1\nb = \n"} {
		if _, err := Parse(&File{Path: name, Text: text}); err == nil || !strings.Contains(err.Error(), name+" does not parse (line 2") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSaveKeepsTheEncoding(t *testing.T) {
	utf16 := func(s string) string {
		out, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		must(t, err)
		return out
	}
	for before, after := range map[string]string{"\ufeffé": "\ufeffé!", utf16("é"): utf16("é!"), "\xe9": "\xe9!"} {
		path := filepath.Join(t.TempDir(), "f")
		must(t, os.WriteFile(path, []byte(before), 0o600))
		f, err := Read(path, 0)
		must(t, err)
		must(t, f.Save(f.Text+"!"))
		if got, _ := os.ReadFile(path); string(got) != after {
			t.Errorf("saved %q, want %q", got, after)
		}
	}
}

func TestSaveKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	must(t, os.Symlink("target", link))
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Chmod(target, 0o664))
	f, err := Read(link, 0)
	must(t, err)
	must(t, f.Save("new"))
	info, err := os.Stat(target)
	must(t, err)
	if got, _ := os.ReadFile(target); string(got) != "new" || info.Mode().Perm() != 0o664 {
		t.Errorf("the target holds %q with mode %v", got, info.Mode())
	}

	must(t, os.Chmod(target, 0o444))
	f, err = Read(link, 0)
	must(t, err)
	if err := f.Save("newer"); err == nil {
		t.Error("a read-only file was replaced")
	}
}

func TestUnpairedMarkersAreRefused(t *testing.T) {
	for _, text := range []string{BlockStart + "\nmine\n", BlockEnd + "\n" + BlockStart + "\n", strings.Repeat(BlockStart+"\n"+BlockEnd+"\n", 2)} {
		if _, err := SetBlock(text, "body"); err == nil {
			t.Errorf("%q was edited", text)
		}
	}
}

func FuzzBlock(f *testing.F) {
	for _, seed := range []string{"", "\n", "# Rules\n", "no newline", "a\r\n\r\n", "see " + BlockStart + " below\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := SetBlock(text, "one\ntwo")
		if err != nil || HasBlock(text) || strings.HasSuffix(text, "\r") {
			return
		}
		second, err := SetBlock(first, "three")
		must(t, err)
		if removed, err := RemoveBlock(second); err != nil || removed != text {
			t.Fatalf("%q came back as %q, %v", text, removed, err)
		}
	})
}

// FuzzDocument checks that an edit which succeeds gives a file that parses, holds the value and keeps its other values.
func FuzzDocument(f *testing.F) {
	for _, c := range edits {
		f.Add(c.before, c.file == "a.toml")
		f.Add(c.after, c.file == "a.toml")
	}
	f.Add(`{"s":null,"a":[1,/**/],}//`, false)
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		name := map[bool]string{false: "a.json", true: "a.toml"}[isTOML]
		doc, err := Parse(&File{Path: name, Text: text})
		if err != nil {
			return
		}
		others := func(doc Document) map[string]any {
			values := map[string]any{}
			_, _ = doc.Get(nil, &values)
			delete(values, "s")
			return values
		}
		want, standard := others(doc), doc.Standard()
		if doc.Set(Key{"s", "k"}, "v") != nil || doc.Append(Key{"s", "list"}, "w") != nil {
			return
		}
		if doc = parse(t, name, doc.Text()); !holds(doc, Key{"s", "k"}, "v") {
			t.Fatalf("the value is not in %q", doc.Text())
		}
		must(t, doc.Remove(Key{"s"}))
		doc = parse(t, name, doc.Text())
		if d := cmp.Diff(want, others(doc)); len(want) > 0 && d != "" || standard && !doc.Standard() {
			t.Fatalf("%q became %q\n%s", text, doc.Text(), d)
		}
	})
}
