package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"code-timeline/tui/code"
	"code-timeline/tui/keys"
)

const sample = `theme = "light" # é

[defaults]
layout = "split"
wrap = false

[keys]
accept = ["y", "ctrl+a"]
`

func TestAFileReadsTheSameHoweverItIsSavedOrSpelled(t *testing.T) {
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string]string{
		"plain": sample, "crlf": crlf, "bom": "\ufeff" + sample, "utf-16": utf16, "latin-1": strings.ReplaceAll(sample, "é", "\xe9"),
		"inline": "theme = 'light'\ndefaults = {layout = 'split', wrap = false}\nkeys.accept = 'y'",
	} {
		c, err := Parse([]byte(data))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if c.Theme != "light" || c.Layout != code.Split || c.Wrap || !c.Tree || c.Keys.Key(keys.Accept) != "y" {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

var mistakes = map[string]string{
	"\ntheme = \"solar\"":                    `line 2: theme cannot be "solar"; choose one of "auto"`,
	"\n\ntheme = dark":                       "line 3:",
	"theme = \"dark":                         "line 1:",
	"theme = 'dark'\ntheme = 'light'":        "line 2:",
	"[keys]\n\n[keys]":                       "line 3:",
	"# c\n[colours]":                         `line 2: there is no table "colours"`,
	"[[keys]]":                               "line 1: there is no table",
	"[defaults]\ntheme = 'dark'":             "line 2: there is no setting \"defaults.theme\"; theme goes above",
	"[defaults]\n\nwrap = 'yes'":             "line 3: defaults.wrap must be true or false",
	"[defaults]\nlayout = 2":                 "line 2: defaults.layout cannot be",
	"[keys]\nacept = 'a'":                    `line 2: there is no action "acept"`,
	"[keys]\nhistory = 2":                    "line 2: keys.history must be a key in quotes",
	"[keys]\naccept = 'f5'\nreject = ['f5']": `line 3: "f5" is already the key of accept`,
}

func TestAMistakeNamesTheFileAndTheLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if c, err := Load(path); err != nil || c.Theme != "auto" {
		t.Fatalf("with no file: %+v, %v", c, err)
	}
	for data, want := range mistakes {
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), path+", "+want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

func TestTheDocumentedExampleIsValid(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```toml\n(.*?)```").FindSubmatch(page)
	if _, err := Parse(example[1]); err != nil {
		t.Fatal(err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for data := range mistakes {
		f.Add(data)
	}
	namesALine := regexp.MustCompile(`^line [1-9]\d*: `)
	f.Fuzz(func(t *testing.T, data string) {
		if _, err := Parse([]byte(data)); err != nil && !namesALine.MatchString(err.Error()) {
			t.Fatalf("the error names no line: %v", err)
		}
	})
}
