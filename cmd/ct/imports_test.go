package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestImportsPointDown(t *testing.T) {
	layers := []string{"cmd", "tui", "mcp", "advisor", "capture", "store", "assets"}
	source := os.DirFS("../..")
	for height, layer := range layers {
		err := fs.WalkDir(source, layer, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+path, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "code-timeline/")
				if top, _, _ := strings.Cut(imported, "/"); ours && slices.Index(layers, top) < height {
					t.Errorf("%s imports %s, which is above it", path, imported)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
