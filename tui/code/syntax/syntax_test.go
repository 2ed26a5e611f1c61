package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestLanguageIsFound(t *testing.T) {
	for _, c := range []struct{ file, firstLine, want string }{
		{"cart/total.go", "", "Go"},
		{"a.test.ts", "", "TypeScript"},
		{"lib.h", "", "C"},
		{"Makefile", "", "Makefile"},
		{"CMakeLists.txt", "", "CMake"},
		{"Dockerfile.dev", "", "Docker"},
		{"bin/run", "#!/usr/bin/env -S python3.12 -u", "Python"},
		{"bin/run", "#!/bin/sh", "Bash"},
		{"LICENSE", "", ""},
	} {
		got := ""
		if lexer := ForFile(c.file, c.firstLine).lexer; lexer != nil {
			got = lexer.Config().Name
		}
		if got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.file, c.firstLine, got, c.want)
		}
	}
}

func TestStateCarriesAcrossLinesAndPastALongOne(t *testing.T) {
	s := ForName("go").Scan([]string{"/* é", "if */ if", strings.Repeat("if ", maxLine), "x := 12"})
	for i, want := range [][]Span{{{0, 5, Comment}}, {{0, 5, Comment}, {6, 8, Keyword}}, nil, {{5, 7, Number}}, nil} {
		if got := s.Next(); !slices.Equal(got, want) {
			t.Errorf("line %d: got %v, want %v", i+1, got, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a.go", "s := `a\nb` // c")
	f.Add("a.json", "{\"a\": [1,\n")
	f.Fuzz(func(t *testing.T, file, source string) {
		lines := strings.Split(strings.ToValidUTF8(source, "?"), "\n")
		s := ForFile(file, lines[0]).Scan(lines)
		for range lines {
			end := uint16(0)
			for _, span := range s.Next() {
				if span.Start < end || span.End <= span.Start {
					t.Fatalf("span %v after %d", span, end)
				}
				end = span.End
			}
		}
	})
}
