package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
)

// ApplyTimeout is how long a Job may take unless it is told otherwise.
const ApplyTimeout = 15 * time.Minute

// ErrNotApplied means that the engine ended without an error, but left some or all of the proposal unwritten.
var ErrNotApplied = errors.New("did not write the proposal")

// Job is a run of an engine that writes one accepted proposal. Its fields are
// there to be shown before Run; only Timeout may be changed.
type Job struct {
	Engine Engine
	// Command runs in Dir with Prompt on its standard input.
	Command     []string
	Dir, Prompt string
	Timeout     time.Duration

	w        *capture.Workspace
	proposal *store.Entry
}

// Applied is the result of a Job.
type Applied struct {
	// Entry is the change that the proposal became.
	Entry *store.Entry
	// Report is the engine's last message.
	Report string
	Usage  store.Usage
}

// NewJob prepares a run and starts nothing. It fails if the entry is not an
// accepted proposal, names a file outside the repository, or the engine is missing.
func NewJob(w *capture.Workspace, id string, engine Engine) (*Job, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	j := &Job{Engine: engine, Timeout: ApplyTimeout, proposal: e}
	if j.Prompt, err = Order(e); err != nil {
		return nil, err
	}
	// Like a direct apply, the job works in the working tree that the proposal was made for.
	if j.Dir, err = w.WorktreeOf(e); err != nil {
		return nil, err
	}
	if j.w = w; j.Dir != w.Repo.Root {
		if j.w, err = capture.Open(w.Store, w.Project.ID, j.Dir); err != nil {
			return nil, err
		}
	}
	for _, f := range e.Files {
		if _, err := j.w.RelPath(f.Path, ""); err != nil {
			return nil, err
		}
	}
	j.Command, err = applyCommand(engine, w.Store.Dir())
	return j, err
}

// applyCommand returns a command that lets the engine edit inside the repository and call the tools
// that report back. It names the MCP server itself, so that the run does not depend on ct install.
func applyCommand(engine Engine, dataDir string) ([]string, error) {
	program, err := engine.locate()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err == nil {
		dataDir, err = filepath.Abs(dataDir)
	}
	if err != nil {
		return nil, err
	}
	tools := []string{"get_change", "mark_applied", "set_test"}
	if engine == Claude {
		prefix := "mcp__" + ServerName + "__"
		servers := fmt.Sprintf(`{"mcpServers":{%s:{"type":"stdio","command":%s,"args":["mcp","--tools","core"],"env":{%s:%s}}}}`,
			literal(ServerName), literal(self), literal(DataVariable), literal(dataDir))
		return []string{
			program, "-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits",
			"--allowedTools", prefix + strings.Join(tools, ","+prefix), "--mcp-config", servers, "--strict-mcp-config",
		}, nil
	}
	command := []string{program, "exec", "--json", "--sandbox", "workspace-write"}
	for _, setting := range []string{
		"command=" + literal(self), `args=["mcp","--tools","core"]`, "env." + DataVariable + "=" + literal(dataDir),
		"env_vars=" + literal([]string{applyVariable}), "enabled_tools=" + literal(append(tools, HookTool)), `default_tools_approval_mode="approve"`,
	} {
		command = append(command, "-c", "mcp_servers."+ServerName+"."+setting)
	}
	return append(command, "-"), nil
}

// literal writes a value that is the same in JSON and TOML.
func literal[T string | []string](value T) string {
	data, _ := json.Marshal(value) // Strings always encode.
	return string(data)
}

// Run starts the engine and waits for it, telling progress, which may be nil,
// what it does. The proposal becomes a change only if its code was written.
// On an error it stays accepted, and the error names any file that was edited.
func (j *Job) Run(ctx context.Context, progress func(line string)) (Applied, error) {
	// The decision may have been changed while the job waited to be confirmed.
	e, err := j.w.Timeline.Get(j.proposal.ID)
	if err == nil {
		_, err = Order(e)
	}
	if err == nil {
		err = j.w.NotePreexisting(ctx)
	}
	if err != nil {
		return Applied{}, err
	}
	before := j.fingerprints()
	o, runErr := run{
		engine: j.Engine, command: j.Command, dir: j.Dir, env: []string{applyVariable + "=" + e.ID},
		prompt: j.Prompt, timeout: j.Timeout, progress: progress,
	}.wait(ctx)
	result := Applied{Report: strings.TrimSpace(o.answer), Usage: o.usage}

	if e, err = j.w.Timeline.Get(e.ID); err != nil {
		return result, errors.Join(runErr, err)
	}
	if e.Status == store.StatusChange {
		// The engine called mark_applied, which captured the code. How it ended after that changes nothing.
		result.Entry = e
		return result, nil
	}
	edited, untouched := compare(before, j.fingerprints())
	if runErr == nil && len(untouched) > 0 {
		runErr = fmt.Errorf("%s %w: %s did not change (it said: %s)", j.Engine.Title(), ErrNotApplied,
			strings.Join(untouched, ", "), cmp.Or(clip(o.answer, maxReasonRunes), "nothing"))
	}
	if runErr != nil {
		if len(edited) > 0 {
			runErr = fmt.Errorf("%w; it had edited %s, so look there before trying again", runErr, strings.Join(edited, ", "))
		}
		return result, runErr
	}
	revision, err := j.w.MarkApplied(ctx, e.ID, capture.Applied{Note: cut(result.Report, maxNoteRunes)})
	result.Entry = revision.After
	return result, err
}

// fingerprints hashes the proposal's files. One that cannot be read has the empty hash.
func (j *Job) fingerprints() map[string]string {
	hashes := map[string]string{}
	for _, f := range j.proposal.Files {
		path := filepath.FromSlash(f.Path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(j.Dir, path)
		}
		hashes[f.Path] = fingerprint(path)
	}
	return hashes
}

func fingerprint(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return string(hash.Sum(nil))
}

func compare(before, after map[string]string) (edited, untouched []string) {
	for path, hash := range before {
		if after[path] == hash {
			untouched = append(untouched, path)
		} else {
			edited = append(edited, path)
		}
	}
	slices.Sort(edited)
	slices.Sort(untouched)
	return edited, untouched
}
