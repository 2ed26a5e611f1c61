package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/htmlindex"
)

// TestMain puts the real entry point on PATH under both of its names.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ct": main, "code-timeline": main})
}

// TestScripts runs every story under testdata/script, at any depth.
func TestScripts(t *testing.T) {
	var scripts []string
	err := filepath.WalkDir(filepath.Join("testdata", "script"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".txtar" {
			scripts = append(scripts, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files:               scripts,
		Setup:               setUpScript,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"repo":   scriptRepo,
			"exits":  scriptExits,
			"grab":   scriptGrab,
			"encode": scriptEncode,
		},
	})
}

const gitConfig = `[user]
	name = Reviewer
	email = reviewer@example.invalid
[init]
	defaultBranch = main
[maintenance]
	auto = false
`

// isolatedEnv makes a home under dir and returns the variables that keep ct
// and git inside it.
func isolatedEnv(dir string) ([]string, error) {
	home := filepath.Join(dir, "home")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	return []string{
		"HOME=" + home,
		"USERPROFILE=" + home,
		"XDG_CONFIG_HOME=" + filepath.Join(home, ".config"),
		"CODE_TIMELINE_DATA=" + filepath.Join(dir, "data"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir),
		"TZ=UTC",
		// A binary built with -race otherwise sleeps for a second as it exits.
		"GORACE=atexit_sleep_ms=0",
	}, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600)
}

func setUpScript(env *testscript.Env) error {
	vars, err := isolatedEnv(env.WorkDir)
	env.Vars = append(env.Vars, vars...)
	return err
}

// scriptRepo is "repo DIR": it makes DIR a repository with its files in a first commit.
func scriptRepo(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: repo DIR")
	}
	ts.Check(ts.Exec("git", "init", "-q", args[0]))
	ts.Check(ts.Exec("git", "-C", args[0], "add", "-A"))
	ts.Check(ts.Exec("git", "-C", args[0], "commit", "-q", "--allow-empty", "-m", "Start"))
}

// scriptExits is "exits CODE PROGRAM ARG...": exec, with an exact exit code.
func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// scriptGrab is "grab VAR REGEXP": it sets VAR to the first group that matches in the last stdout.
func scriptGrab(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: grab VAR REGEXP")
	}
	pattern, err := regexp.Compile("(?m)" + args[1])
	ts.Check(err)
	match := pattern.FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no group of %#q matches in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// scriptEncode is "encode ENCODING FILE": it converts a UTF-8 file to that encoding.
func scriptEncode(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: encode ENCODING FILE")
	}
	to, err := htmlindex.Get(args[0])
	ts.Check(err)
	encoded, err := to.NewEncoder().String(ts.ReadFile(args[1]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(encoded), 0o644))
}
