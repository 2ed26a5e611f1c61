package prose

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	glamour "github.com/charmbracelet/glamour/ansi"
	"github.com/muesli/termenv"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"code-timeline/tui/code/syntax"
)

const (
	// Stand-ins are noncharacters, which clean text never holds. Glamour decodes
	// entities even in code, and would turn "&#27;" into an escape byte.
	ampersandStandIn = "\ufdd0"
	blockStandIn     = "\ufdd1"

	bullet   = "•"
	quoteBar = "│"

	// maxDepth bounds nesting, for each level of which Glamour copies all the text within.
	maxDepth = 24
)

// glamorize renders clean Markdown unwrapped. Each code block is returned apart
// and leaves a stand-in, and colour number n stands for syntax class n.
func glamorize(markdown string) (styled string, blocks []codeBlock, ok bool) {
	markdown = strings.ReplaceAll(markdown, "&", ampersandStandIn) + "\n"
	source := []byte(markdown + blockStandIn + "\n")
	md := newMarkdown()
	tree := surgery{source: source, standIn: mdtext.NewSegment(len(markdown), len(source))}
	document := md.Parser().Parse(mdtext.NewReader(source[:len(markdown):len(markdown)]))
	var out bytes.Buffer
	if !tree.prepare(document, 0) || md.Renderer().Render(&out, source, document) != nil {
		return "", nil, false
	}
	return out.String(), tree.blocks, true
}

// newMarkdown leaves out HTML, link definitions and underlined headings, each of which swallows text.
func newMarkdown() goldmark.Markdown {
	p := parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(notInCode{parser.NewLinkParser()}, 200),
			util.Prioritized(notInCode{parser.NewEmphasisParser()}, 500),
		),
	)
	md := goldmark.New(goldmark.WithParser(p), goldmark.WithExtensions(extension.Table))
	// The renderer is set last, so that no extension adds its HTML to it.
	md.SetRenderer(renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(glamour.NewRenderer(glamour.Options{
		PreserveNewLines: true, InlineTableLinks: true, ColorProfile: termenv.ANSI, Styles: styles(),
	}), 1))))
	return md
}

func styles() glamour.StyleConfig {
	class := func(c syntax.Class) *string { return new(strconv.Itoa(int(c))) }
	block := func(p glamour.StylePrimitive) glamour.StyleBlock { return glamour.StyleBlock{StylePrimitive: p} }
	link := glamour.StylePrimitive{Color: class(syntax.Function), Underline: new(true)}
	return glamour.StyleConfig{
		Heading:        block(glamour.StylePrimitive{Color: class(syntax.Function), Bold: new(true), BlockSuffix: "\n"}),
		BlockQuote:     glamour.StyleBlock{Indent: new(uint(1)), IndentToken: new(quoteBar + " ")},
		List:           glamour.StyleList{LevelIndent: 2},
		Item:           glamour.StylePrimitive{BlockPrefix: bullet + " "},
		Enumeration:    glamour.StylePrimitive{BlockPrefix: ". "},
		Emph:           glamour.StylePrimitive{Italic: new(true)},
		Strong:         glamour.StylePrimitive{Bold: new(true)},
		HorizontalRule: glamour.StylePrimitive{Color: class(syntax.Comment), Format: "\n────────\n"},
		Code:           block(glamour.StylePrimitive{Color: class(syntax.Type)}),
		Link:           link,
		Image:          link,
	}
}

// notInCode keeps an inline parser away from code written without backticks:
// items[i](x), w*h*d and __init__.
type notInCode struct{ parser.InlineParser }

func (p notInCode) Parse(parent ast.Node, block mdtext.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	before := block.PrecendingCharacter()
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	switch {
	case line[0] == '[' && (inWord(before) || before == ']'),
		line[0] == '*' && len(line) > 1 && (inWord(before) && inWord(rune(line[1])) || before == '/' || line[1] == '/'),
		line[0] == '_' && (before == '_' || bytes.HasPrefix(line, []byte("__"))):
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// CloseBlock lets the link parser turn unmatched brackets back into text.
func (p notInCode) CloseBlock(parent ast.Node, block mdtext.Reader, pc parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// surgery adapts a parsed document to Glamour.
type surgery struct {
	source  []byte
	standIn mdtext.Segment // blockStandIn and a newline, past the end of the Markdown
	blocks  []codeBlock
}

// prepare reports false if the document nests too deeply to render.
func (s *surgery) prepare(node ast.Node, depth int) bool {
	switch node.Kind() {
	case ast.KindCodeBlock, ast.KindFencedCodeBlock:
		s.takeCode(node)
	case ast.KindParagraph, ast.KindTextBlock:
		// Glamour runs the paragraphs of a list item together.
		if before := node.PreviousSibling(); before != nil && node.Parent().Kind() == ast.KindListItem {
			newline := s.standIn.WithStart(s.standIn.Stop - 1)
			node.InsertBefore(node, node.FirstChild(), ast.NewTextSegment(newline))
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if depth == maxDepth || !s.prepare(child, depth+1) {
			return false
		}
	}
	return true
}

func (s *surgery) takeCode(node ast.Node) {
	var block codeBlock
	if fence, ok := node.(*ast.FencedCodeBlock); ok {
		block.language = string(fence.Language(s.source))
	}
	for line := range strings.Lines(string(node.Lines().Value(s.source))) {
		block.lines = append(block.lines, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), ampersandStandIn, "&"))
	}
	s.blocks = append(s.blocks, block)
	node.Lines().Clear()
	node.Lines().Append(s.standIn)
}
