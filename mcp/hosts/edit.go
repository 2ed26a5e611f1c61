package hosts

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"code-timeline/mcp/hosts/settings"
	"code-timeline/store/process"
)

const hostCommandTimeout = time.Minute

// edit is a change to a host's settings file. For the plan it is only tried in memory. When the plan
// runs, the file is read again and the change is made to that.
type edit struct {
	host         Host
	action, file string
	// command is the host's own way to make most of the change. change then adds what it left out.
	command []string
	change  func(settings.Document) error
	// fills lists the keys of the lists and objects that change adds to.
	fills []settings.Key
	// discard deletes the file if nothing is left in it.
	discard bool
}

// open reads and parses one of the host's files.
func (h Host) open(file string) (*settings.File, settings.Document, error) {
	f, err := settings.Read(file, 0o600)
	if err != nil {
		return nil, nil, err
	}
	doc, err := settings.Parse(f)
	if err == nil && h.strictJSON && !doc.Standard() && file == h.File {
		// The host would take the file for damaged, and start a new one without what it held.
		err = fmt.Errorf("%s does not parse (%s takes no comments or trailing commas)", file, h.Title)
	}
	return f, doc, err
}

// step turns e into a step, or into nil if the file is already as e wants it.
func (s Setup) step(e edit) (*Step, error) {
	f, doc, err := e.host.open(e.file)
	if err != nil {
		return nil, err
	}
	before := doc.Text()
	if err := e.change(doc); err != nil {
		return nil, fmt.Errorf("%s: %w", e.file, err)
	}
	if doc.Text() == before {
		return nil, nil
	}
	return s.stepOn(f, doc, e)
}

// stepOn turns an edit that is known to change f into a step.
func (s Setup) stepOn(f *settings.File, doc settings.Document, e edit) (*Step, error) {
	// Hosts' own commands may drop comments, and may take a byte order mark or an empty file for damage.
	if !e.host.runnable() || !doc.Standard() || f.Marked() || f.Exists && f.Text == "" && !e.host.server.takesEmptyFile {
		e.command = nil
	}
	run := func(ctx context.Context) error { return s.perform(ctx, e) }
	return &Step{Host: e.host.Name, Action: e.action, File: e.file, Command: e.command, run: run}, f.Writable()
}

func (s Setup) perform(ctx context.Context, e edit) error {
	f, doc, err := e.host.open(e.file)
	if err != nil {
		return err
	}
	if err := s.keep(e.file, emptyAlong(f, doc, e.fills)); err != nil {
		return err
	}
	saved := f.Text
	if e.command != nil {
		rewritten, parsed, err := runOn(ctx, f, e)
		if err != nil {
			return err
		}
		// If the command has dropped comments, the earlier text is edited instead.
		if saved = rewritten.Text; !e.host.server.dropsComments || keepsLines(f.Text, rewritten.Text) {
			doc = parsed
		}
	}
	if err := e.change(doc); err != nil {
		return fmt.Errorf("%s: %w", e.file, err)
	}
	switch {
	case e.discard && f.Exists && doc.Empty(nil):
		return f.Discard(doc.Text())
	case doc.Text() != saved:
		return f.Save(doc.Text())
	}
	return nil
}

// runOn runs the host's command and reads what it made of f.
func runOn(ctx context.Context, f *settings.File, e edit) (*settings.File, settings.Document, error) {
	if err := os.MkdirAll(filepath.Dir(e.file), 0o700); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, hostCommandTimeout)
	defer cancel()
	cmd := process.Command(ctx, e.command[0], e.command[1:]...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "CLAUDECODE=") })
	if output, err := cmd.CombinedOutput(); err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return nil, nil, fmt.Errorf("%s failed (%w): %.500s", e.command[0], err, bytes.TrimSpace(output))
	}
	if err := f.RestorePerm(); err != nil {
		return nil, nil, err
	}
	return e.host.open(e.file)
}

// keepsLines reports whether after still has every line of before, line endings included.
func keepsLines(before, after string) bool {
	remaining := map[string]int{}
	for line := range strings.Lines(after) {
		remaining[line]++
	}
	for line := range strings.Lines(before) {
		if remaining[line]--; remaining[line] < 0 {
			return false
		}
	}
	return true
}
