package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// placedCall is the part of a tool call that falls in one working tree.
type placedCall struct {
	w    *capture.Workspace
	call capture.ToolCall
}

// beginCall notes the start of a tool call in each working tree that it can change. Here and in
// endCall, s is nil if the event's own folder is not linked.
func beginCall(ctx context.Context, st *store.Store, s *linkedEvent, ev Event) error {
	if ev.Tool.Kind == Recording {
		return announce(st, ev)
	}
	calls, err := place(st, s, ev)
	for _, c := range calls {
		err = errors.Join(err, c.w.BeginCall(ctx, c.call))
	}
	return err
}

func endCall(ctx context.Context, st *store.Store, s *linkedEvent, ev Event) error {
	if ev.Tool.Kind == Recording {
		return withdraw(st, ev)
	}
	calls, err := place(st, s, ev)
	// A command that changes folder can end in another working tree than it began in.
	if ev.Tool.Kind == Command && len(calls) > 0 && s.left != "" {
		if w, _ := openLinked(st, s.left); w != nil {
			calls = append(calls, placedCall{w, calls[0].call})
		}
	}
	for _, c := range calls {
		err = errors.Join(err, c.w.EndCall(ctx, c.call))
	}
	return err
}

// place finds the linked working trees that a call can change.
func place(st *store.Store, s *linkedEvent, ev Event) ([]placedCall, error) {
	call := capture.ToolCall{Agent: ev.agent(), ID: ev.Tool.ID, Background: ev.Tool.Background}
	switch {
	case ev.Conversation == "":
		return nil, nil
	case ev.Tool.Kind == Command && s != nil:
		return []placedCall{{s.w, call}}, nil
	}
	var calls []placedCall
	for _, file := range ev.editedFiles() {
		w, err := holderOf(st, s, ev, file)
		if err != nil {
			return calls, err
		}
		if w == nil {
			continue
		}
		path, err := w.Repo.Rel(file, "")
		if err != nil {
			continue
		}
		at := slices.IndexFunc(calls, func(c placedCall) bool { return c.w.Repo.Root == w.Repo.Root })
		if at < 0 {
			at, calls = len(calls), append(calls, placedCall{w, call})
		}
		calls[at].call.Paths = append(calls[at].call.Paths, path)
	}
	return calls, nil
}

// editedFiles returns the absolute names of the files that an edit names, and of those that they link to.
func (ev Event) editedFiles() []string {
	var files []string
	for _, name := range ev.Tool.Files {
		if !filepath.IsAbs(name) {
			name = filepath.Join(ev.Cwd, name)
		}
		files = append(files, name)
		if target, err := filepath.EvalSymlinks(name); err == nil && target != name {
			files = append(files, target)
		}
	}
	return files
}

// holderOf returns the linked working tree that a file is in, or nil.
func holderOf(st *store.Store, s *linkedEvent, ev Event, file string) (*capture.Workspace, error) {
	dir := filepath.Dir(file)
	for !exists(filepath.Join(dir, ".git")) && (s == nil || dir != s.w.Repo.Root) {
		if dir == filepath.Dir(dir) {
			return nil, nil
		}
		dir = filepath.Dir(dir)
	}
	if s != nil && dir == s.w.Repo.Root {
		return s.w, nil
	}
	w, err := openLinked(st, dir)
	if w == nil {
		return nil, err
	}
	_, err = w.Timeline.UpdateConversation(ev.Conversation, func(c *store.Conversation) {
		ev.describe(c)
		watched(c)
	})
	return w, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
