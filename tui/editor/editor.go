// Package editor runs the user's editor, which VISUAL or EDITOR names, on a file or on a text.
package editor

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// Open runs the editor at a line of a file, with in and out as its terminal, and waits until it ends.
func Open(file string, line int, in io.Reader, out io.Writer) error {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), defaultEditor())
	cmd := command(editor, file, max(line, 1))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, out
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor (%s) failed: %w; set VISUAL or EDITOR to the one you use", editor, err)
	}
	return nil
}

// Edit opens the editor on a text and returns it as it was saved. The text is in a
// private temporary file meanwhile, whose name tells the editor what kind of text it is.
func Edit(name, text string, in io.Reader, out io.Writer) (string, error) {
	dir, err := os.MkdirTemp("", "ct-edit-")
	if err != nil {
		return "", fmt.Errorf("make a file for the editor: %w", err)
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, filepath.Base(name))
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return "", fmt.Errorf("make a file for the editor: %w", err)
	}
	if err := Open(file, 1, in, out); err != nil {
		return "", err
	}
	saved, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("read what the editor saved: %w", err)
	}
	return string(saved), nil
}

// Prose is Edit for a message. It drops a byte order mark, carriage returns and the white space around the text.
func Prose(name, text string, in io.Reader, out io.Writer) (string, error) {
	saved, err := Edit(name, strings.TrimSpace(text)+"\n", in, out)
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(saved, "\ufeff"), "\r\n", "\n")), err
}

func defaultEditor() string {
	if runtime.GOOS == "windows" {
		return "notepad"
	}
	return "vi"
}

// command runs editor as git does, through the shell, with the file only ever as an argument.
func command(editor, file string, line int) *exec.Cmd {
	args := arguments(editor, file, strconv.Itoa(line))
	if _, err := os.Stat(editor); err == nil && filepath.IsAbs(editor) {
		return exec.Command(editor, args...)
	}
	if runtime.GOOS == "windows" {
		words := strings.Fields(editor)
		return exec.Command(words[0], append(words[1:], args...)...)
	}
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "sh"}, args...)...)
}

func arguments(editor, file, line string) []string {
	for word := range strings.FieldsSeq(editor) {
		switch strings.TrimSuffix(filepath.Base(strings.Trim(word, `"'`)), ".exe") {
		case "code", "code-insiders", "codium", "cursor", "windsurf":
			return []string{"--goto", file + ":" + line}
		case "hx", "helix", "subl", "zed", "zeditor":
			return []string{file + ":" + line}
		case "idea", "goland", "pycharm", "webstorm", "kate", "mate":
			return []string{"--line", line, file}
		case "notepad":
			return []string{file}
		}
	}
	return []string{"+" + line, file}
}
