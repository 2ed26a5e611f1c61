package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	// relayName is the name under which this program stands between a host and ct hook.
	relayName  = "relay"
	eventsName = "events.jsonl"
)

// recordedEvent is one line of a fixture.
type recordedEvent struct {
	// Arguments follow "ct hook".
	Arguments []string `json:"arguments"`
	// Files holds the text files of the event's folder as they then were.
	Files   map[string]string          `json:"files"`
	Payload map[string]json.RawMessage `json:"payload"`
}

// recordEvents puts the relay in the place of ct in the host's hooks.
func (w *world) recordEvents() {
	ct, relay := sealedRoot+"/bin/ct", sealedRoot+"/bin/"+relayName
	file := filepath.Join(w.home, w.host.hooksFile)
	w.run("ct", "init", "--yes", "--agent", w.host.name, "--hook-commands")
	w.replace(file, ct+" hook", relay+" hook")
	// The waiting hook gets the same event as the stop hook, and speaks through its exit code.
	w.replace(file, relay+" hook wait", ct+" hook wait")
	w.replace(file, `program = "`+ct, `program = "`+relay)
}

// relay notes an event, and passes it on to ct.
func relay(args []string) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	event := recordedEvent{Arguments: args[1:], Files: map[string]string{}}
	var cwd string
	if err := errors.Join(json.Unmarshal(input, &event.Payload), json.Unmarshal(event.Payload["cwd"], &cwd)); err != nil {
		return err
	}
	names, err := fs.Glob(os.DirFS(cwd), "*.txt")
	for _, name := range names {
		data, readErr := os.ReadFile(filepath.Join(cwd, name))
		event.Files[name], err = string(data), errors.Join(err, readErr)
	}
	if err := errors.Join(err, appendEvent(filepath.Join(os.Getenv("HOME"), "..", eventsName), event)); err != nil {
		return err
	}
	cmd := exec.Command(sealedRoot+"/bin/ct", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), os.Stdout, os.Stderr
	return cmd.Run()
}

func appendEvent(path string, event recordedEvent) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(event), file.Close())
}

// saveFixtures copies each world's events into a folder, with $WORLD, $SEALED and $TMP in the place of paths.
func saveFixtures(worlds, folder string) error {
	logs, err := fs.Glob(os.DirFS(worlds), "*/"+eventsName)
	for _, log := range logs {
		name := filepath.Dir(log)
		data, readErr := os.ReadFile(filepath.Join(worlds, log))
		root := filepath.Join(sealedRoot, "worlds", name)
		// Claude Code also names its folder of transcripts after the path.
		scrubbed := strings.NewReplacer(root, "$WORLD", strings.ReplaceAll(root, "/", "-"), "-world", sealedRoot+"/", "$SEALED/", "/tmp/", "$TMP/").Replace(string(data))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(folder, name+".jsonl"), []byte(scrubbed), 0o644))
	}
	return err
}
