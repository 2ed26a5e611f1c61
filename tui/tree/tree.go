// Package tree owns the lists of files. In the full-file view that is every file that the history or an
// unexplained change touched, with its entries and their review state. In the Diff tab it is the files of the diff.
package tree

import (
	"fmt"
	"path"
	"strings"

	"github.com/sahilm/fuzzy"

	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// Node is a row: a folder, a file, or an entry under its file.
type Node struct {
	// File is nil for a folder, and Entry for a folder or a file.
	File  *File
	Entry *store.Summary
	key   string
	label string
	depth int
}

// Key implements list.Row.
func (n Node) Key() string { return n.key }

// Tree is the pane.
type Tree struct {
	// Describe, if set, draws what stands before and after a file's name.
	Describe func(path string) (sign, tally string)
	// Flat lists the files in the order given, without folders. Otherwise they must be in tree order. SetFiles applies it.
	Flat bool

	env   *pane.Env
	files []*File
	rows  list.List[Node]
	// flipped holds the rows that the user toggled from their default: folders that are folded, and files whose entries
	// were shown or hidden.
	flipped             map[string]bool
	query               string
	openPath, openEntry string
	width, height       int
}

// New returns an empty tree.
func New(env *pane.Env) *Tree { return &Tree{env: env, flipped: map[string]bool{}} }

// SetFiles replaces the files, keeping the cursor and the folds.
func (t *Tree) SetFiles(files []*File) {
	first := len(t.files) == 0
	t.files = files
	t.rebuild()
	if first {
		t.selectOpen()
	}
}

// SetOpen marks the file and entry on screen, and brings the cursor to them.
func (t *Tree) SetOpen(file, entryID string) {
	if file == t.openPath && entryID == t.openEntry {
		return
	}
	t.openPath, t.openEntry = file, entryID
	if t.Flat {
		t.selectOpen()
		return
	}
	delete(t.flipped, file)
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		delete(t.flipped, dir+"/")
	}
	t.rebuild()
	t.selectOpen()
}

func (t *Tree) selectOpen() {
	if !t.rows.Select(t.openPath + "\x00" + t.openEntry) {
		t.rows.Select(t.openPath)
	}
}

// Filter narrows the tree to a ranked list of the files that match, and returns their number.
func (t *Tree) Filter(query string) int {
	t.query = query
	t.rebuild()
	if query == "" {
		t.selectOpen()
	} else {
		t.rows.Do(keys.Top)
	}
	return len(t.rows.Rows())
}

// Filtered reports whether a filter is on.
func (t *Tree) Filtered() bool { return t.query != "" }

type paths []*File

func (p paths) Len() int            { return len(p) }
func (p paths) String(i int) string { return p[i].Path }

func (t *Tree) rebuild() {
	var rows []Node
	if t.query == "" && t.Flat {
		for _, file := range t.files {
			rows = append(rows, Node{File: file, key: file.Path, label: file.Path})
		}
	} else if t.query == "" {
		rows = t.branch(nil, t.files, "", 0)
	}
	for _, match := range fuzzy.FindFrom(t.query, paths(t.files)) {
		file := t.files[match.Index]
		rows = append(rows, Node{File: file, key: file.Path, label: file.Path})
	}
	t.rows.SetRows(rows)
}

// branch appends the rows of files, which all lie under prefix.
func (t *Tree) branch(rows []Node, files []*File, prefix string, depth int) []Node {
	for len(files) > 0 {
		name, _, isDir := strings.Cut(files[0].Path[len(prefix):], "/")
		if !isDir {
			rows, files = t.leaf(rows, files[0], name, depth), files[1:]
			continue
		}
		n := 1
		for n < len(files) && strings.HasPrefix(files[n].Path, prefix+name+"/") {
			n++
		}
		dir := commonFolder(files[0].Path, files[n-1].Path)
		rows = append(rows, Node{key: dir, label: dir[len(prefix):], depth: depth})
		if !t.flipped[dir] {
			rows = t.branch(rows, files[:n], dir, depth+1)
		}
		files = files[n:]
	}
	return rows
}

// commonFolder returns the deepest folder that holds both paths. A chain of folders with one child each thus becomes a
// single row.
func commonFolder(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:strings.LastIndexByte(a[:n], '/')+1]
}

func (t *Tree) leaf(rows []Node, file *File, name string, depth int) []Node {
	node := Node{File: file, key: file.Path, label: name, depth: depth}
	rows = append(rows, node)
	if t.unfolded(node) {
		for _, entry := range file.Entries {
			rows = append(rows, Node{File: file, Entry: entry, key: file.Path + "\x00" + entry.ID, label: entry.Title, depth: depth + 1})
		}
	}
	return rows
}

// unfolded reports whether a node's children show. Folders start open, and of the files only the one on screen.
func (t *Tree) unfolded(n Node) bool {
	return (n.File == nil || n.key == t.openPath) != t.flipped[n.key]
}

// Current returns the node under the cursor.
func (t *Tree) Current() (Node, bool) { return t.rows.Current() }

// Move moves the cursor by rows.
func (t *Tree) Move(rows int) { t.rows.Move(rows) }

// Click puts the cursor on a row of the pane, and reports whether there is one.
func (t *Tree) Click(y int) bool {
	hit, _ := t.rows.Click(y - 1)
	return hit
}

// Do moves or folds, and reports whether the action was one of those.
func (t *Tree) Do(action keys.Action) bool {
	if action != keys.Fold && action != keys.Left && action != keys.Right {
		return t.rows.Do(action)
	}
	node, ok := t.rows.Current()
	switch foldable := ok && node.Entry == nil && t.query == ""; {
	case foldable && (action == keys.Fold || t.unfolded(node) == (action == keys.Left)):
		t.flipped[node.key] = !t.flipped[node.key]
		t.rebuild()
	case action != keys.Right && node.depth > 0:
		for parent := node; parent.depth >= node.depth && t.rows.Step(-1); {
			parent, _ = t.rows.Current()
		}
	}
	return true
}

// SetSize sets the outer size.
func (t *Tree) SetSize(width, height int) {
	t.width, t.height = width, height
	t.rows.SetHeight(height - 2)
}

// View draws the tree in its frame.
func (t *Tree) View(focused bool) []string { return t.ViewWithStatus("", focused) }

// ViewWithStatus is View with styled text in the bottom border.
func (t *Tree) ViewWithStatus(status string, focused bool) []string {
	th := t.env.Theme
	title := th.Strong.Render("Files")
	if t.query != "" {
		title += th.Accent.Render(" /" + text.Line(t.query))
	}
	rows := t.rows.View(func(n Node, selected bool) string {
		left, right := t.draw(n)
		return t.env.Row(strings.Repeat(" ", min(n.depth*2, t.width/3))+left, right, t.width-2, selected, focused)
	})
	if len(rows) == 0 && t.query != "" {
		rows = []string{th.Muted.Render(" No file matches.")}
	}
	return th.Frame(theme.Frame{Title: title, Status: status, Width: t.width, Height: t.height, Focused: focused}, rows)
}

func (t *Tree) draw(n Node) (left, right string) {
	th, label := t.env.Theme, text.Line(n.label)
	arrow := "▸ "
	if t.unfolded(n) {
		arrow = "▾ "
	}
	switch {
	case n.File == nil:
		return th.Paint(th.Pens.Muted, arrow) + th.Paint(th.Pens.Accent, label), ""
	case t.Describe != nil:
		return t.drawDescribed(n, label)
	case n.Entry != nil && n.Entry.ID == t.openEntry:
		return t.env.Mark(n.Entry) + " " + th.Strong.Render(label), ""
	case n.Entry != nil:
		return t.env.Mark(n.Entry) + " " + th.Muted.Render(label), ""
	}
	right, style := t.tally(n.File), th.Text
	if n.File.Path == t.openPath {
		style = th.Strong
	}
	if t.query != "" {
		return style.Render(text.TruncateLeft(label, max(t.width-text.Width(right)-5, 1))), right
	}
	if len(n.File.Entries) == 0 {
		arrow = "  "
	}
	return th.Faint.Render(arrow) + style.Render(label), right
}

func (t *Tree) drawDescribed(n Node, label string) (left, right string) {
	th := t.env.Theme
	sign, right := t.Describe(n.File.Path)
	label = shortPath(label, max(t.width-min(n.depth*2, t.width/3)-text.Width(sign+right)-7, 1))
	folder := strings.LastIndexByte(label, '/') + 1
	var name theme.Pen
	if n.File.Path == t.openPath {
		name.Attr = theme.Bold
	}
	return sign + " " + th.Paint(th.Pens.Muted, label[:folder]) + th.Paint(name, label[folder:]), right
}

// shortPath fits a path into some cells by dropping whole folders from its start, and then the end of its name.
func shortPath(path string, width int) string {
	for rest := path; text.Width(path) > width; {
		_, after, inFolder := strings.Cut(rest, "/")
		if !inFolder {
			return text.Truncate(rest, width)
		}
		rest, path = after, "…/"+after
	}
	return path
}

// tally says how many of a file's entries are reviewed, and whether it has unexplained lines.
func (t *Tree) tally(f *File) string {
	th := t.env.Theme
	var parts []string
	if f.Unexplained != nil {
		parts = append(parts, th.Warn.Render("?"))
	}
	switch total := len(f.Entries); {
	case total == 0:
	case f.reviewed == total:
		parts = append(parts, th.Good.Render(fmt.Sprintf("✓%d", total)))
	default:
		parts = append(parts, th.Muted.Render(fmt.Sprintf("%d/%d", f.reviewed, total)))
	}
	return strings.Join(parts, " ")
}
