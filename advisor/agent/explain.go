package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"code-timeline/assets/prompts"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
)

// Each file is one paid call, so what a single request may start is bounded.
const (
	// ExplainTimeout is how long one file may take unless the request says otherwise.
	ExplainTimeout = 3 * time.Minute

	maxExplainFiles = 20
	maxExplainLines = 400
	maxLineRunes    = 400
)

// ExplainRequest says what to explain, and how.
type ExplainRequest struct {
	EntryID string
	// Path is one of the entry's files, or empty for all of them.
	Path string
	// Side is the after side if empty.
	Side store.Side
	// The empty fields of Choice take the values that were used last. The fields that are set are
	// remembered for later requests.
	Choice
	Timeout time.Duration
	// Progress, if set, is told which file is being explained.
	Progress func(line string)
}

// Explained is what Explain saved.
type Explained struct {
	// Entry is the entry as it now stands.
	Entry *store.Entry
	Choice
	Files []ExplainedFile
	// Skipped names each file that was left out, with the reason.
	Skipped []string
	// Usage sums all calls, failed ones included.
	Usage store.Usage
}

// ExplainedFile is one file's new explanation.
type ExplainedFile struct {
	Path string `json:"file"`
	*store.Explanation
}

// Explain generates per-line explanations and saves each file's as it arrives.
// It stops at the first failure, which leaves that file's old explanation in
// place; the result then holds the files done before it.
func Explain(ctx context.Context, w *capture.Workspace, req ExplainRequest) (Explained, error) {
	e, err := w.Timeline.Get(req.EntryID)
	if err != nil {
		return Explained{}, err
	}
	result := Explained{Entry: e}
	req.Side = cmp.Or(req.Side, store.SideAfter)
	subjects, skipped, err := subjectsOf(e, req.Path, req.Side)
	if err != nil {
		return result, err
	}
	result.Skipped = skipped
	if result.Choice, err = choose(w.Store, req.Choice); err != nil {
		return result, err
	}
	for i, s := range subjects {
		if req.Progress != nil {
			req.Progress(fmt.Sprintf("Explaining %s (%d of %d)", s.path, i+1, len(subjects)))
		}
		x, usage, err := s.ask(ctx, e, result.Choice, cmp.Or(req.Timeout, ExplainTimeout))
		result.Usage.Input += usage.Input
		result.Usage.Output += usage.Output
		result.Usage.USD += usage.USD
		if err != nil {
			return result, err
		}
		revision, err := w.Timeline.Update(e.ID, func(e *store.Entry) error { return s.attach(e, x) })
		if err != nil {
			return result, err
		}
		result.Entry, result.Files = revision.After, append(result.Files, ExplainedFile{s.path, x})
	}
	if req.Engine != "" || req.Model != "" {
		err = rememberEngine(w.Store, result.Choice)
	}
	return result, err
}

func choose(st *store.Store, asked Choice) (Choice, error) {
	saved, err := store.ReadState[Choice](st, choiceState)
	if err != nil {
		return asked, err
	}
	c, err := asked.completed(saved)
	if err == nil && asked.Level != "" {
		err = rememberLevel(st, c.Level)
	}
	return c, err
}

// subject is one side of one of an entry's files.
type subject struct {
	// index is the file's place in the entry, where a path may come twice.
	index int
	path  string
	side  store.Side
	lines []codeLine
}

type codeLine struct {
	number  int
	changed bool
	text    string
}

func subjectsOf(e *store.Entry, path string, side store.Side) (subjects []subject, skipped []string, err error) {
	for i := range e.Files {
		f := &e.Files[i]
		if path != "" && f.Path != path {
			continue
		}
		switch lines := sideLines(f, side); {
		case len(lines) == 0:
			skipped = append(skipped, fmt.Sprintf("%s has no code on the %s side", f.Path, side))
		case len(lines) > maxExplainLines:
			skipped = append(skipped, fmt.Sprintf("%s has %d lines to explain, over the limit of %d", f.Path, len(lines), maxExplainLines))
		default:
			subjects = append(subjects, subject{i, f.Path, side, lines})
		}
	}
	switch {
	case len(subjects) > maxExplainFiles:
		err = fmt.Errorf("the entry has %d files to explain, over the limit of %d at a time; name one", len(subjects), maxExplainFiles)
	case len(subjects)+len(skipped) == 0:
		err = fmt.Errorf("%s has no file %s", store.ShortID(e.ID), path)
	case len(subjects) == 0:
		err = fmt.Errorf("nothing to explain: %s", clip(strings.Join(skipped, "; "), maxReasonRunes))
	}
	return subjects, skipped, err
}

// sideLines numbers one side's lines as the reviewer's diff does.
func sideLines(f *store.File, side store.Side) []codeLine {
	var lines []codeLine
	for _, hunk := range diff.FileHunks(f) {
		for _, line := range hunk.Numbered() {
			if line.On(side) {
				lines = append(lines, codeLine{line.Number(side), line.Changed(), strings.TrimRight(line.Text(), "\r\n")})
			}
		}
	}
	return lines
}

// attach puts the explanation into the entry. It fails if the entry's code changed while the engine
// was answering, as when a proposal is applied.
func (s subject) attach(e *store.Entry, x *store.Explanation) error {
	if s.index >= len(e.Files) || !slices.Equal(sideLines(&e.Files[s.index], s.side), s.lines) {
		return errors.New("the entry's code changed while it was being explained; try again")
	}
	if explanations := &e.Files[s.index].Explanations; s.side == store.SideBefore {
		explanations.Before = x
	} else {
		explanations.After = x
	}
	return nil
}

func (s subject) prompt(e *store.Entry, level store.Level) (string, error) {
	var code strings.Builder
	for i, line := range s.lines {
		if i > 0 && line.number != s.lines[i-1].number+1 {
			code.WriteString("…\n")
		}
		mark := " "
		if line.changed {
			mark = "*"
		}
		fmt.Fprintf(&code, "%d%s %s\n", line.number, mark, cut(line.text, maxLineRunes))
	}
	return render(prompts.Explain, struct {
		Fence, Path, Title, Reason, Code string
		Before                           bool
		Level                            store.Level
		Example                          int
	}{newFence(), s.path, e.Title, e.Explanation, code.String(), s.side == store.SideBefore, level, s.lines[0].number})
}

// ask runs the engine in an empty folder, so that no repository's settings or instructions reach it.
func (s subject) ask(ctx context.Context, e *store.Entry, c Choice, timeout time.Duration) (*store.Explanation, store.Usage, error) {
	r := run{engine: c.Engine, timeout: timeout, env: []string{"MAX_THINKING_TOKENS=0"}}
	var err error
	if r.prompt, err = s.prompt(e, c.Level); err != nil {
		return nil, store.Usage{}, err
	}
	if r.dir, err = os.MkdirTemp("", "ct-explain-"); err != nil {
		return nil, store.Usage{}, err
	}
	defer os.RemoveAll(r.dir)
	if r.command, err = explainCommand(c, r.dir); err != nil {
		return nil, store.Usage{}, err
	}
	o, err := r.wait(ctx)
	if err != nil {
		return nil, o.usage, err
	}
	x, err := parseAnswer(o.answer, s.lines)
	if err != nil {
		return nil, o.usage, fmt.Errorf("%s %w on %s, which is left as it was: %w", c.Engine.Title(), ErrFailed, s.path, err)
	}
	x.Level, x.Engine, x.Model, x.Usage, x.Date = c.Level, string(c.Engine), c.Model, o.usage, time.Now().UTC()
	return x, o.usage, nil
}

// explainCommand gives the engine no tools, servers or hooks. Codex has no one
// switch for that: each is turned off, and the sandbox stops its patch tool.
func explainCommand(c Choice, dir string) ([]string, error) {
	program, err := c.Engine.locate()
	if err != nil {
		return nil, err
	}
	if c.Engine == Claude {
		return []string{
			program, "-p", "--output-format", "json", "--model", c.Model, "--tools", "", "--strict-mcp-config",
			"--settings", `{"disableAllHooks":true}`, "--no-session-persistence",
			"--system-prompt", "You explain source code to a reviewer, and answer in JSON.",
		}, nil
	}
	schema := filepath.Join(dir, "answer.schema.json")
	command := []string{
		program, "exec", "--json", "--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral", "--ignore-user-config",
		"--output-schema", schema, "-c", `web_search="disabled"`, "-c", "agents.enabled=false",
	}
	// Unlike --disable, -c passes over a feature that this version of Codex lacks.
	for _, feature := range strings.Fields("shell_tool unified_exec view_image image_generation sleep_tool goals apps plugins multi_agent hooks") {
		command = append(command, "-c", "features."+feature+"=false")
	}
	if c.Model != "" {
		command = append(command, "-m", c.Model)
	}
	return append(command, "-"), os.WriteFile(schema, []byte(answerSchema), 0o600)
}
