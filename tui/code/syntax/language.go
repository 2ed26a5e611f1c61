package syntax

import (
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Language is a way to classify code, safe for concurrent use. The zero value leaves everything Plain.
type Language struct{ lexer chroma.Lexer }

// catalog finds lexers by map. Chroma's own look-up tries every pattern of
// every lexer with a dozen suffixes, which takes milliseconds for each file.
type catalog struct {
	byFile  map[string]chroma.Lexer // by whole name, and by "*.ext"
	byName  map[string]chroma.Lexer
	complex []pattern
}

type pattern struct {
	glob  string
	lexer chroma.Lexer
}

var loadCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{byFile: map[string]chroma.Lexer{}, byName: map[string]chroma.Lexer{}}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		config := lexer.Config()
		c.byName[strings.ToLower(config.Name)] = lexer
		for _, alias := range config.Aliases {
			c.byName[alias] = lexer
		}
		for _, glob := range config.Filenames {
			if strings.ContainsAny(strings.Replace(glob, "*.", ".", 1), "*?[") || strings.LastIndexByte(glob, '*') > 0 {
				c.complex = append(c.complex, pattern{glob, lexer})
			} else if held := c.byFile[glob]; held == nil || (chroma.PrioritisedLexers{lexer, held}).Less(0, 1) {
				c.byFile[glob] = lexer
			}
		}
	}
	return c
})

// ForFile returns the language of a file, by its name or else by a "#!" first line.
func ForFile(file, firstLine string) Language {
	c, name := loadCatalog(), path.Base(file)
	if lexer := c.byFile[name]; lexer != nil {
		return Language{lexer}
	}
	for i := range len(name) {
		if name[i] == '.' && c.byFile["*"+name[i:]] != nil {
			return Language{c.byFile["*"+name[i:]]}
		}
	}
	for _, p := range c.complex {
		if ok, _ := path.Match(p.glob, name); ok {
			return Language{p.lexer}
		}
	}
	if command, ok := strings.CutPrefix(firstLine, "#!"); ok {
		return ForName(interpreter(command))
	}
	return Language{}
}

func interpreter(command string) string {
	for word := range strings.FieldsSeq(command) {
		switch name := strings.TrimRight(path.Base(word), "0123456789."); {
		case name == "node":
			return "javascript"
		case name != "env" && !strings.HasPrefix(word, "-"):
			return name
		}
	}
	return ""
}

// ForName returns the language that a code fence names.
func ForName(name string) Language {
	c, name := loadCatalog(), strings.ToLower(name)
	if lexer := c.byName[name]; lexer != nil {
		return Language{lexer}
	}
	return Language{c.byFile["*."+name]}
}
