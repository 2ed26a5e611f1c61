package markup

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var blockCases = []struct{ name, in, want string }{
	{"prose is left alone", "Rounds once, so a * b < c in snake_case & R&D.\n\nSecond.", "Rounds once, so a * b < c in snake_case & R&D.\n\nSecond."},
	{"formatting is kept", "**Bold**, *slanted* and `a<b>`\n\n- one\n  1. two\n\n> said", "**Bold**, *slanted* and `a<b>`\n\n- one\n  1. two\n\n> said"},
	{"generics", "Returns List<T>.", `Returns List\<T>.`},
	{"a tag", "<div>\nkept\n</div>", "\\<div>\nkept\n\\</div>"},
	{"an open comment", "<!-- rest", `\<!-- rest`},
	{"an open fence", "See:\n```go\nx := <-c", "See:\n\n```go\nx := <-c\n```"},
	{"a fence in a fence", "~~~\n```\n~~~", "````\n```\n````"},
	{"a heading", "# Why\ntext", "**Why**\n\ntext"},
	{"a web link", "[docs](https://example.invalid/a_(b))", "[docs](https://example.invalid/a_%28b%29)"},
	{"an image", "!![chart](https://example.invalid/c.png)", `\![chart](https://example.invalid/c.png)`},
	{"a script link", "[x](javascript:alert(1))", `\[x\](javascript:alert(1))`},
	{"an indexed call", "handlers[i](req)", `handlers\[i\](req)`},
	{"a link definition", "[a]: https://example.invalid", `\[a\]: https://example.invalid`},
	{"an entity", "&#27; and &lt;", `\&#27; and \&lt;`},
	{"control characters", "a\x1b[2J\u202eb\r\nc\xe9", "a␛\\[2J‹U+202E›b\ncé"},
	{"a table", "a|b\n-|-\n`x\\|<i>`|<b>", "| a | b |\n| --- | --- |\n| `x\\|<i>` | \\<b> |"},
	{"endless nesting", strings.Repeat(">", 200) + "x", "```\n" + strings.Repeat(">", 200) + "x\n```"},
	{"endless marks", strings.Repeat("[a](", 2000), "```\n" + strings.Repeat("[a](", 2000) + "\n```"},
}

func TestBlock(t *testing.T) {
	for _, c := range blockCases {
		if got := Block(c.in); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestHTMLShowsMarkupAsText(t *testing.T) {
	got := string(HTML("**Use** List<T> &amp; <script>x</script> ![i](https://example.invalid/i.png)"))
	want := "<p><strong>Use</strong> List&lt;T&gt; &amp;amp; &lt;script&gt;x&lt;/script&gt; " +
		"<a href=\"https://example.invalid/i.png\">i</a></p>\n"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// FuzzTextStaysText reads the output as a code host would, with raw HTML recognised.
func FuzzTextStaysText(f *testing.F) {
	for _, c := range blockCases {
		f.Add(c.in)
	}
	for _, seed := range []string{"1. x #", "`", "``a`<b>`` ` ", "- ```\n<b>", "===", "a\n:-:", "~~a~~ _b_ \\"} {
		f.Add(seed)
	}
	host := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	tags := regexp.MustCompile(`<[^>]*>`)
	f.Fuzz(func(t *testing.T, in string) {
		for _, out := range []string{Block(in), Inline(in), Code(in), Fence(in, in), Quote(Block(in))} {
			if !utf8.ValidString(out) || strings.ContainsFunc(out, hidden) {
				t.Fatalf("%q holds a control character", out)
			}
			checkInert(t, host, out)
		}
		var page strings.Builder
		if err := host.Convert([]byte("# "+Inline(in)), &page); err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimSpace(html.UnescapeString(tags.ReplaceAllString(page.String(), ""))); got != Line(in) {
			t.Fatalf("the title %q reads as %q", Line(in), got)
		}
	})
}

func checkInert(t *testing.T, host goldmark.Markdown, markdown string) {
	t.Helper()
	root := host.Parser().Parse(text.NewReader([]byte(markdown + "\n\n# Next\n")))
	if root.LastChild().Kind() != ast.KindHeading {
		t.Fatalf("%q swallows what follows it", markdown)
	}
	web := regexp.MustCompile(`(?i)^(https?|mailto)(:|$)`)
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.RawHTML, *ast.HTMLBlock, *ast.Image, *ast.AutoLink:
			t.Fatalf("%q holds %s", markdown, node.Kind())
		case *ast.Link:
			if !web.Match(node.Destination) {
				t.Fatalf("%q links to %s", markdown, node.Destination)
			}
		case *ast.Heading:
			if node != root.LastChild() {
				t.Fatalf("%q holds a heading", markdown)
			}
		}
		return ast.WalkContinue, nil
	})
}
