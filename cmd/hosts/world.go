package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"code-timeline/cmd/hosts/model"
)

const (
	// sealedRoot is where the work folder appears. It is outside /tmp, which Codex's sandbox lets every command write to.
	sealedRoot = "/mnt"
	searchPath = sealedRoot + "/bin:/usr/bin:/bin"
	// patience bounds each command and each wait.
	patience = 3 * time.Minute
)

// world is a home, a linked repository and a scripted model, for one run of a scenario with one host.
type world struct {
	host             host
	model            *model.Model
	root, home, repo string
	env              []string

	// ctx ends at the first failure, so that nothing waits for what will not come.
	ctx      context.Context
	cancel   context.CancelFunc
	mu       sync.Mutex
	failures []error
}

func playIn(name string, h host, record bool, play func(*world)) error {
	root := filepath.Join(sealedRoot, "worlds", name)
	w := &world{host: h, root: root, home: filepath.Join(root, "home"), repo: filepath.Join(root, "repo")}
	requests := filepath.Join(root, "requests")
	if err := errors.Join(os.RemoveAll(root), os.MkdirAll(requests, 0o700), os.MkdirAll(w.repo, 0o700)); err != nil {
		return err
	}
	w.model = model.Start(requests)
	defer w.model.Close()
	w.ctx, w.cancel = context.WithCancel(context.Background())
	defer w.cancel()
	w.env = []string{"HOME=" + w.home, "PATH=" + searchPath, "SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm-256color", "NO_COLOR=1"}
	w.together(func() {
		w.setUp()
		if record {
			w.recordEvents()
		}
		play(w)
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.failures...)
}

func (w *world) setUp() {
	w.write(filepath.Join(w.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n")
	w.host.configure(w)
	w.write(filepath.Join(w.repo, "list.txt"), "one\ntwo\nthree\nfour\nfive\n")
	w.run("git", "init", "-q", "-b", "main")
	w.run("ct", "init", "--yes", "--agent", w.host.name)
	w.run("git", "add", "-A")
	w.run("git", "commit", "-q", "-m", "Start")
}

// together runs the functions at once, and returns when all have ended or failed.
func (w *world) together(fns ...func()) {
	var group sync.WaitGroup
	for _, fn := range fns {
		group.Go(fn)
	}
	group.Wait()
}

// expect notes a failure unless ok. The scenario goes on.
func (w *world) expect(ok bool, format string, args ...any) {
	if !ok {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.failures = append(w.failures, fmt.Errorf("  "+format, args...))
	}
}

// must ends the scenario if there is an error.
func (w *world) must(err error) {
	if err != nil {
		w.expect(w.ctx.Err() != nil, "%v", err)
		w.cancel()
		runtime.Goexit()
	}
}

// await waits until another part of the scenario closes the channel.
func (w *world) await(done <-chan struct{}) {
	select {
	case <-done:
	case <-w.ctx.Done():
		runtime.Goexit()
	case <-time.After(patience):
		w.must(errors.New("a conversation never came to the step that another waited for"))
	}
}

func (w *world) write(path, text string) {
	w.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

func (w *world) read(path string) string {
	data, err := os.ReadFile(path)
	w.must(err)
	return string(data)
}

// replace edits a file as a person would, outside any tool call.
func (w *world) replace(path, from, to string) {
	w.write(path, strings.ReplaceAll(w.read(path), from, to))
}

// run runs a command in the repository, and returns its standard output.
func (w *world) run(command ...string) string {
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	var out, problems bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = w.repo, w.env, &out, &problems, time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		w.must(fmt.Errorf("%s: %w\n%.2000s\n%.2000s", strings.Join(command, " "), err, &out, &problems))
	}
	return out.String()
}

// talk runs one turn of a new conversation, whose prompt is the marker, and returns what the host printed.
func (w *world) talk(marker string, steps ...model.Step) string {
	w.model.Play(marker, steps...)
	return w.run(slices.Concat(w.host.oneTurn, []string{marker})...)
}

// ask runs ct with --json.
func ask[Answer any](w *world, args ...string) (answer Answer) {
	w.must(json.Unmarshal([]byte(w.run(append([]string{"ct", "--json"}, args...)...)), &answer))
	return answer
}
