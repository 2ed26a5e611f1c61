package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// settingsLife is how long git's configuration is trusted. The repository's own
// file is checked every time; this bounds how late a change to any other is seen.
const settingsLife = 10 * time.Second

// settings is the part of git's configuration that ct acts on.
type settings struct {
	autoCRLF       bool
	safeCRLF       bool
	fileMode       bool
	symlinks       bool
	sparse         bool
	sha256         bool
	attributesFile string
	name, email    string
	// cleaners holds the names of the filters that have a command to clean with, and smudgers of those that change a file on checkout.
	cleaners, smudgers map[string]bool
	// remotes is in the order of the configuration. promisor is the one that completes a partial clone.
	remotes  []string
	promisor string
}

type settingsCache struct {
	mu    sync.Mutex
	value settings
	stat  Stat
	read  time.Time
}

func (r *Repo) config(ctx context.Context) (settings, error) {
	c := &r.settings
	c.mu.Lock()
	defer c.mu.Unlock()
	stat := statOf(filepath.Join(r.CommonDir, "config"))
	if stat == c.stat && time.Since(c.read) < settingsLife {
		return c.value, nil
	}
	accepted := make(chan error, 1)
	go func() { accepted <- r.checkUsable(ctx) }()
	out, err := output(ctx, r.reader(ctx, "config", "-z", "--list"))
	if err := cmp.Or(<-accepted, err); err != nil {
		return settings{}, refusal(ctx, r.Root, err)
	}
	c.value, c.stat, c.read = parseSettings(out), stat, time.Now()
	return c.value, nil
}

// checkUsable runs a git command that does no work, to see whether git accepts the repository. git config alone would
// not show that: it lists invalid values, and silently leaves out the settings of a repository that git refuses. The
// format field used here came with the oldest git that ct supports, so an older git fails too.
func (r *Repo) checkUsable(ctx context.Context) error {
	_, err := output(ctx, r.reader(ctx, "for-each-ref", "--format=%(contents:size)", "refs/heads/ct/none/"))
	return err
}

// refusal explains why git would not work in dir at all.
func refusal(ctx context.Context, dir string, err error) error {
	var failure *Error
	if !errors.As(err, &failure) {
		return err
	}
	if _, err := GitVersion(ctx); errors.Is(err, ErrOldGit) {
		return err
	}
	return fmt.Errorf("git refuses to work in %s; correct what it reports and try again: %s", dir, failure.Stderr)
}

// Usable returns an error if git is too old, or refuses the repository or its settings.
func (r *Repo) Usable(ctx context.Context) error {
	_, err := r.config(ctx)
	return err
}

func parseSettings(out []byte) settings {
	home, _ := os.UserHomeDir()
	s := settings{
		fileMode: true, symlinks: true, cleaners: map[string]bool{}, smudgers: map[string]bool{},
		attributesFile: filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "attributes"),
	}
	for _, record := range records(out) {
		key, value, hasValue := strings.Cut(record, "\n")
		on := true
		switch strings.ToLower(value) {
		case "false", "no", "off", "0", "":
			on = !hasValue
		}
		switch key {
		case "core.autocrlf":
			s.autoCRLF = on
		case "core.safecrlf":
			s.safeCRLF = on && !strings.EqualFold(value, "warn")
		case "core.filemode":
			s.fileMode = on
		case "core.symlinks":
			s.symlinks = on
		case "core.sparsecheckout":
			s.sparse = on
		case "core.attributesfile":
			s.attributesFile = value
			if rest, ok := strings.CutPrefix(value, "~/"); ok {
				s.attributesFile = filepath.Join(home, rest)
			}
		case "extensions.objectformat":
			s.sha256 = value == "sha256"
		case "extensions.partialclone":
			s.promisor = value
		case "user.name":
			s.name = value
		case "user.email":
			s.email = value
		}
		for _, command := range []string{"clean", "smudge", "process"} {
			if filter, ok := namedSetting(key, "filter", command); ok && value != "" {
				s.cleaners[filter] = s.cleaners[filter] || command != "smudge"
				s.smudgers[filter] = s.smudgers[filter] || command != "clean" && value != "cat"
			}
		}
		if remote, ok := namedSetting(key, "remote", "url"); ok && !slices.Contains(s.remotes, remote) {
			s.remotes = append(s.remotes, remote)
		}
		if remote, ok := namedSetting(key, "remote", "promisor"); ok && on {
			s.promisor = cmp.Or(s.promisor, remote)
		}
	}
	return s
}

// namedSetting returns NAME if key is section.NAME.setting.
func namedSetting(key, section, setting string) (name string, ok bool) {
	if name, ok = strings.CutPrefix(key, section+"."); !ok {
		return "", false
	}
	return strings.CutSuffix(name, "."+setting)
}

// Identity is the user as git would credit them, "Name <email>", or empty if git has no name.
func (r *Repo) Identity(ctx context.Context) (string, error) {
	s, err := r.config(ctx)
	name, email := cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), s.name), cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), s.email)
	if name == "" || email == "" {
		return name, err
	}
	return name + " <" + email + ">", err
}
