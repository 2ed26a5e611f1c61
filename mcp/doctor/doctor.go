// Package doctor checks an installation of ct: the data folder, git, the
// projects, and each host's registration, hooks and server. Every finding that
// is not well comes with its fix.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/mcp/hosts"
	"code-timeline/store/process"
)

// Level is how a check came out.
type Level string

// A problem is something broken, or data that may be lost.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)

// Check is one finding.
type Check struct {
	Subject string `json:"subject"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
	// Fix is empty only at the level OK.
	Fix string `json:"fix,omitempty"`
}

// Report is all the findings, in the order to show them.
type Report struct {
	// Healthy says that no check found a problem.
	Healthy bool    `json:"healthy"`
	Checks  []Check `json:"checks"`
}

// Examine runs every check. why is the reason that the data folder was chosen.
// It starts each registered copy of ct, and never a host or another program's server.
func Examine(ctx context.Context, setup hosts.Setup, why string) Report {
	x := &checker{Setup: setup, handshakes: map[string]handshakeResult{}}
	x.dataFolder(why)
	x.git(ctx)
	x.projects(ctx)
	x.leftovers()
	x.hosts(ctx)
	return Report{Checks: x.checks, Healthy: !slices.ContainsFunc(x.checks, func(c Check) bool { return c.Level == Problem })}
}

type checker struct {
	hosts.Setup
	checks []Check
	// roots are the repositories that are where their projects say.
	roots      []string
	handshakes map[string]handshakeResult
	// gitWorks is false if git is missing or too old, which is then not reported again for each project.
	gitWorks bool
}

func (x *checker) add(level Level, subject, detail, fix string) {
	x.checks = append(x.checks, Check{subject, level, detail, fix})
}

func (x *checker) dataFolder(why string) {
	const subject = "data"
	dir := x.Store.Dir()
	detail := fmt.Sprintf("%s (%s)", dir, why)
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		x.add(OK, subject, detail+", to be created on first use", "")
		return
	}
	if err == nil {
		err = tryWriting(dir)
	}
	switch {
	case err != nil:
		x.add(Problem, subject, fmt.Sprintf("%s cannot be written: %v", detail, err), "make it a folder that you can write to, or set CODE_TIMELINE_DATA to one")
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		x.add(Warning, subject, detail+" holds your code and is open to other users", "chmod 700 "+process.Quote(dir))
	default:
		x.add(OK, subject, detail, "")
	}
}

func tryWriting(dir string) error {
	probe, err := os.CreateTemp(dir, ".doctor-")
	if err != nil {
		return err
	}
	_, err = probe.WriteString("ct")
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}

func (x *checker) git(ctx context.Context) {
	switch version, err := repo.GitVersion(ctx); {
	case errors.Is(err, repo.ErrOldGit):
		x.add(Problem, "git", fmt.Sprintf("%s %v for ct", version, repo.ErrOldGit), "put git "+repo.OldestGit+" or later first on PATH")
	case err != nil:
		x.add(Problem, "git", "git does not run: "+err.Error(), "install git and put it on PATH")
	default:
		x.gitWorks = true
		x.add(OK, "git", version, "")
	}
}
