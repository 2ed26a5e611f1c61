package code

import (
	"fmt"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/text"
)

// tag is a short text about a file, drawn beside its path or under it. It is already safe to draw.
type tag struct {
	text string
	warn bool
}

func (f *file) tag(label string)      { f.tags = append(f.tags, tag{text: text.Line(label)}) }
func (f *file) banner(message string) { f.banners = append(f.banners, tag{text: message}) }

func (f *file) caution(label, message string) {
	f.tags = append(f.tags, tag{text: label, warn: true})
	f.banners = append(f.banners, tag{text: message, warn: true})
}

func (f *file) describeDiff(source File) {
	if source.Label != "" {
		f.tag(source.Label)
	} else if f.proposed() {
		f.tag("proposed")
	}
	f.describeDelta()
	f.describeContent(f.delta.Content, f.delta.Size)
	kind := f.generatedKind()
	if kind == "" && source.Generated {
		kind = generatedTag
	}
	if kind != "" {
		f.tag(kind)
		f.folded = source.View == nil
	}
	switch {
	case f.delta.Content == store.ContentBinary || f.delta.Content == store.ContentLarge:
		f.folded = source.View == nil
	case source.Unloaded:
	case len(f.lines) == 0 && len(f.banners) == 0 && (f.delta.Kind == store.FileAdded || f.delta.Kind == store.FileDeleted):
		f.tag("empty")
	case len(f.lines) == 0 && len(f.banners) == 0:
		f.tag("content unchanged")
	}
}

func (f *file) describeWhole(source File) {
	view := source.View
	if f.mode == modeProposal && view.Source == capture.ViewNone {
		f.caution("proposal, not written", "This file does not exist yet. Its lines are proposed and not written.")
	} else if f.mode == modeProposal {
		f.caution("current file, proposal not written", "This is the file as it is now. Lines marked + are proposed and not written; lines marked - would go.")
	}
	if f.delta != nil {
		if f.delta.Path != view.Path {
			f.tag("recorded as " + f.delta.Path)
		}
		f.describeDelta()
	}
	f.describeContent(view.Content, 0)
	switch {
	case view.Source == capture.ViewSnapshot:
		f.caution("from the snapshot", "The file is gone from disk. This is how the entry left it.")
	case view.Source == capture.ViewCommit:
		f.caution("from the commit", "The file is gone from disk. This is how it was committed.")
	case len(f.lines) == 0 && len(f.banners) == 0 && view.Source == capture.ViewNone:
		f.banner("The file is not on disk, and no copy of it is kept.")
	case len(f.lines) == 0 && len(f.banners) == 0:
		f.tag("empty")
	}
}

// whyNotInPlace says why an entry's lines cannot be marked in the whole file, or returns "".
func whyNotInPlace(delta *store.File, view *capture.FileView) string {
	switch {
	case view.Misfit != "":
		return "The proposal no longer fits: " + strings.TrimSuffix(text.Line(view.Misfit), ".") + ". This is the code as proposed."
	case !view.Gone && len(view.Own)+len(view.Removed)+len(view.Proposed) > 0, len(diff.FileHunks(delta)) == 0:
		return ""
	case delta.Content == store.ContentProposed:
		return "The proposal would change nothing in the file as it is now. This is the code as proposed."
	case delta.Kind == store.FileDeleted:
		return "This change deleted the file. These are the lines that it held."
	case view.Source == capture.ViewNone:
		return "The file is gone, and no copy of it is kept. This is the diff as it was recorded."
	case view.Gone:
		return "This entry's lines are gone from the file. This is the diff as it was recorded."
	default:
		return "This change's lines were not found in the file. This is the diff as it was recorded."
	}
}

func (f *file) describeDelta() {
	d := f.delta
	switch {
	case d.Kind == store.FileAdded:
		f.tag("new file")
	case d.Kind == store.FileDeleted:
		f.tag("deleted")
	case d.OldPath != "" && d.OldPath != d.Path:
		f.tag("renamed from " + d.OldPath)
	}
	if label := modeLabel(d.OldMode, d.Mode); label != "" {
		f.tag(label)
	}
	if f.onlyLineEndings() {
		f.tag("line endings only")
	}
	if label := d.Later.Label(); label != "" {
		f.tag(label)
	}
	if d.Approximate {
		f.caution("approximate", "An earlier entry could be found here only by its content, so this diff may repeat some of its lines.")
	}
	if d.Overlaps {
		f.caution("overlaps your edit", "This change rewrites an edit that is known not to be the agent's.")
	}
	if d.Masked {
		f.tag("secrets masked")
	}
}

func modeLabel(before, after string) string {
	names := map[string]string{"100755": "executable", "120000": "symlink", "160000": "submodule"}
	switch {
	case before != "" && after != "" && before != after:
		return "mode " + before + " → " + after
	case after == "100755" && before == after:
		return ""
	case after == "":
		return names[before]
	default:
		return names[after]
	}
}

func (f *file) describeContent(content store.Content, size int64) {
	switch content {
	case store.ContentBinary:
		f.tag("binary")
		f.banner("A binary file is recorded by name, size and hash.")
	case store.ContentLarge:
		f.tag("too large")
		f.banner("A file over " + byteSize(store.MaxFileBytes) + " is recorded by name, size and hash.")
	case store.ContentIgnored:
		f.tag("name only")
		f.banner("Git ignores this file, so its content is not recorded.")
	case store.ContentSecret:
		f.tag("name only")
		f.banner("Files like this one hold secrets, so its content is not recorded.")
	case store.ContentTyped:
		f.tags = append(f.tags, tag{text: "typed by hand, not from git", warn: true})
	}
	if size > 0 && (content == store.ContentBinary || content == store.ContentLarge) {
		f.tag(byteSize(size))
	}
}

func byteSize(n int64) string {
	switch {
	case n < 1<<10:
		return text.Count(int(n), "byte")
	case n < 1<<20:
		return fmt.Sprintf("%.0f KiB", float64(n)/(1<<10))
	default:
		return strings.Replace(fmt.Sprintf("%.1f MiB", float64(n)/(1<<20)), ".0 ", " ", 1)
	}
}

const (
	lockFileTag  = "lock file"
	generatedTag = "generated"
)

// generatedKind returns "lock file" or "generated" for a file that nobody reads line by line, and otherwise "".
func (f *file) generatedKind() string {
	if len(f.lines) == 0 && !f.unloaded {
		return ""
	}
	kind := capture.GeneratedKind(f.path)
	if kind == "" && f.saysGenerated() {
		return generatedTag
	}
	return kind
}

// saysGenerated looks for a generator's notice. One that this very delta adds
// to an existing file does not count, or it could hide the rest of the delta.
func (f *file) saysGenerated() bool {
	for _, l := range f.lines[:min(len(f.lines), 10)] {
		marked := strings.Contains(l.text, "@generated") || strings.Contains(l.text, "Code generated") && strings.Contains(l.text, "DO NOT EDIT")
		if marked && !l.lostInMove() && max(l.old, l.new) <= 10 && (l.kind != added || f.delta.Kind == store.FileAdded) {
			return true
		}
	}
	return false
}
