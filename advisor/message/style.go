package message

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"code-timeline/store"
)

// Sample is how many recent subjects StyleOf should be given.
const Sample = 30

// Style is how a repository writes its subjects. The zero value uses a title as it is.
type Style struct {
	conventional bool
	capitalised  bool
	scopes       []string
}

// conventional matches "type(scope)!: description". Only the usual types
// count, so that a log of "net/http: fix the parser" is not mistaken for one.
var conventional = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\(([^()]+)\))?!?: (\S)`)
})

// StyleOf recognises Conventional Commits in a log where at least half of the subjects follow it.
func StyleOf(subjects []string) Style {
	var style Style
	following, capitals := 0, 0
	for _, subject := range subjects {
		match := conventional().FindStringSubmatch(subject)
		if match == nil {
			continue
		}
		if following++; match[1] != "" {
			style.scopes = append(style.scopes, match[1])
		}
		if match[2] != strings.ToLower(match[2]) {
			capitals++
		}
	}
	style.conventional, style.capitalised = following > 0 && 2*following >= len(subjects), 2*capitals > following
	return style
}

// Chore returns the subject for a commit that changes no code.
func (s Style) Chore(title string) string {
	if !s.conventional {
		return title
	}
	return "chore: " + s.cased(title)
}

func (s Style) subject(title string, entries []*store.Summary) string {
	if !s.conventional || conventional().MatchString(title) {
		return title
	}
	var paths []string
	for _, e := range entries {
		for _, f := range e.Files {
			paths = append(paths, f.Path)
		}
	}
	prefix := typeOf(title, paths)
	if scope := s.scopeOf(paths); scope != "" && scope != prefix {
		prefix += "(" + scope + ")"
	}
	return prefix + ": " + s.cased(title)
}

// scopeOf returns a scope that earlier commits have used and that is a folder or file name in every path, or "".
func (s Style) scopeOf(paths []string) string {
	for _, scope := range s.scopes {
		if all(paths, func(p string) bool {
			return strings.Contains("/"+strings.TrimSuffix(p, path.Ext(p))+"/", "/"+scope+"/")
		}) && !strings.ContainsFunc(scope, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			return scope
		}
	}
	return ""
}

// cased makes a title start in upper or lower case, as earlier commits do, unless it starts with a
// name such as HTTP or parseURL.
func (s Style) cased(title string) string {
	first, size := utf8.DecodeRuneInString(title)
	rest, _, _ := strings.Cut(title[size:], " ")
	switch {
	case size == 0 || strings.ContainsFunc(rest, func(r rune) bool { return !unicode.IsLower(r) && r != '-' && r != ',' }):
		return title
	case s.capitalised:
		return string(unicode.ToUpper(first)) + title[size:]
	}
	return string(unicode.ToLower(first)) + title[size:]
}

// typeOf picks a type from the kind of files, and failing that from the title's words.
func typeOf(title string, paths []string) string {
	for _, kind := range []struct {
		name  string
		holds func(string) bool
	}{{"test", isTest}, {"ci", isCI}, {"build", isBuild}, {"docs", isDoc}} {
		if all(paths, kind.holds) {
			return kind.name
		}
	}
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) })
	for i, word := range words {
		for _, kind := range []struct{ name, openers, anywhere string }{
			{"fix", "correct repair resolve prevent avoid handle guard stop reject", "fix fixes fixed bug crash panic leak regression typo"},
			{"perf", "speed optimise optimize cache", "faster performance"},
			{"refactor", "rename move extract simplify split inline restructure reorganise reorganize", "refactor"},
			{"docs", "document", ""},
			{"test", "test", ""},
			{"style", "format reformat", ""},
			{"revert", "revert", ""},
			{"chore", "bump upgrade remove delete drop clean tidy", ""},
			{"feat", "add support implement allow introduce create", ""},
		} {
			if i == 0 && slices.Contains(strings.Fields(kind.openers), word) || slices.Contains(strings.Fields(kind.anywhere), word) {
				return kind.name
			}
		}
	}
	return "feat"
}

func all(paths []string, holds func(string) bool) bool {
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(p string) bool { return !holds(p) })
}

func holdsAny(p string, marks ...string) bool {
	p = "/" + strings.ToLower(p)
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(p, mark) })
}

func isTest(p string) bool {
	return holdsAny(p, "_test.", ".test.", ".spec.", "/test_", "/test/", "/tests/", "/testdata/", "/__tests__/")
}

func isCI(p string) bool {
	return holdsAny(p, "/.github/workflows/", "/.gitlab-ci", "/.circleci/", "/.ci/", "/jenkinsfile")
}

func isBuild(p string) bool {
	return slices.Contains([]string{
		"go.mod", "go.sum", "package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "cargo.toml", "cargo.lock",
		"pyproject.toml", "requirements.txt", "pom.xml", "build.gradle", "makefile", "justfile", "dockerfile", "cmakelists.txt",
	}, strings.ToLower(path.Base(p)))
}

func isDoc(p string) bool {
	return holdsAny(p, "/docs/", "/doc/") || slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, strings.ToLower(path.Ext(p)))
}
