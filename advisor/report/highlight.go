package report

import (
	"html"
	"html/template"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

const (
	// maxColouredLine is the longest line given to a lexer. Longer ones are data or minified code.
	maxColouredLine = 1000
	// Some inputs make a lexer backtrack. If one side of a hunk takes longer than this, about fifty times
	// the usual time, its remaining rows keep the colours that colourLine gave them.
	lexAllowance        = time.Second
	lexAllowancePerLine = 2 * time.Millisecond
)

// highlight fills in the Code of a file's rows. If quick is set it colours each line on its own, at a
// tenth of the cost.
func highlight(f *fileView, quick bool) {
	if len(f.Hunks) == 0 {
		return
	}
	lang := languageOf(f.Path)
	for _, hunk := range f.Hunks {
		// Each side is lexed apart, or a removed line that opens a string would colour the added ones.
		var before, after []*row
		for i := range hunk {
			r := &hunk[i]
			if lang == nil || len(r.Text) > maxColouredLine {
				r.Code = template.HTML(html.EscapeString(r.Text))
				continue
			}
			if r.Code = lang.colourLine(r.Text); quick {
				continue
			}
			if r.Sign != "+" {
				before = append(before, r)
			}
			if r.Sign != "-" {
				after = append(after, r)
			}
		}
		// Context takes its colour from the after side.
		for len(before) > 0 && before[len(before)-1].Sign != "-" {
			before = before[:len(before)-1]
		}
		lang.colour(before)
		lang.colour(after)
	}
}

func (l *language) colour(rows []*row) {
	if len(rows) == 0 {
		return
	}
	// Chroma reports a fault in a lexer's rules by panicking. The remaining rows then keep the colours
	// that colourLine gave them.
	defer func() { _ = recover() }()
	var source strings.Builder
	for _, r := range rows {
		source.WriteString(r.Text + "\n")
	}
	next, err := l.lexer.Tokenise(nil, source.String())
	if err != nil {
		return
	}
	deadline := time.Now().Add(lexAllowance + time.Duration(len(rows))*lexAllowancePerLine)
	var code, plain strings.Builder
	for token := next(); token != chroma.EOF && time.Now().Before(deadline); token = next() {
		for piece := range strings.Lines(token.Value) {
			text, ended := strings.CutSuffix(piece, "\n")
			plain.WriteString(text)
			writeToken(&code, tokenClass(token.Type), text)
			if !ended {
				continue
			}
			// A lexer can drop or repeat text. Stop then, so that no line is shown wrongly.
			if len(rows) == 0 || plain.String() != rows[0].Text {
				return
			}
			rows[0].Code, rows = template.HTML(code.String()), rows[1:]
			code.Reset()
			plain.Reset()
		}
	}
}

func writeToken(code *strings.Builder, class, text string) {
	if class == "" || text == "" {
		code.WriteString(html.EscapeString(text))
		return
	}
	code.WriteString(`<span class="` + class + `">` + html.EscapeString(text) + "</span>")
}

// tokenClass names the style sheet's class for a kind of token, or "" for plain text.
func tokenClass(t chroma.TokenType) string {
	switch {
	case t == chroma.KeywordType, t == chroma.NameClass, t.InSubCategory(chroma.NameBuiltin):
		return "t"
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord, t.InSubCategory(chroma.CommentPreproc):
		return "k"
	case t.InCategory(chroma.Comment):
		return "c"
	case t.InSubCategory(chroma.LiteralNumber), t == chroma.NameConstant, t == chroma.NameAttribute:
		return "n"
	case t.InCategory(chroma.Literal):
		return "s"
	case t == chroma.NameFunction, t == chroma.NameDecorator, t == chroma.NameTag, t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return "f"
	}
	return ""
}

// languages caches the results of lexers.Match, which takes milliseconds for each call.
var languages struct {
	sync.Mutex
	byName map[string]*language
}

// namePatterns are the lexers' file patterns that look at more than an extension, such as CMakeLists.txt.
var namePatterns = sync.OnceValue(func() (patterns []string) {
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range slices.Concat(lexer.Config().Filenames, lexer.Config().AliasFilenames) {
			if extension, ok := strings.CutPrefix(pattern, "*."); !ok || strings.Contains(extension, ".") {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
})

// languageOf returns nil for a kind of file that has no lexer.
func languageOf(file string) *language {
	name := path.Base(file)
	if !slices.ContainsFunc(namePatterns(), func(pattern string) bool { ok, _ := path.Match(pattern, name); return ok }) {
		name = "file" + path.Ext(name)
	}
	languages.Lock()
	defer languages.Unlock()
	lang, known := languages.byName[name]
	if !known {
		if languages.byName == nil {
			languages.byName = map[string]*language{}
		}
		if lexer := lexers.Match(name); lexer != nil {
			lang = &language{lexer: lexer}
		}
		languages.byName[name] = lang
	}
	return lang
}
