package repo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// settingsLife is how long git's configuration is trusted. The repository's own
// file is checked every time; this bounds how late a change to any other is seen.
const settingsLife = 10 * time.Second

// settings is the part of git's configuration that decides how files are stored.
type settings struct {
	autoCRLF       bool
	fileMode       bool
	symlinks       bool
	sparse         bool
	sha256         bool
	attributesFile string
	name, email    string
}

type settingsCache struct {
	mu    sync.Mutex
	value settings
	stamp Stamp
	read  time.Time
}

func (r *Repo) config(ctx context.Context) (settings, error) {
	c := &r.settings
	c.mu.Lock()
	defer c.mu.Unlock()
	stamp := stampOf(filepath.Join(r.CommonDir, "config"))
	if stamp == c.stamp && time.Since(c.read) < settingsLife {
		return c.value, nil
	}
	out, err := r.Git(ctx, "config", "-z", "--list")
	if err != nil {
		return settings{}, err
	}
	c.value, c.stamp, c.read = parseSettings(out), stamp, time.Now()
	return c.value, nil
}

func parseSettings(out []byte) settings {
	home, _ := os.UserHomeDir()
	s := settings{
		fileMode: true, symlinks: true,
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
		case "user.name":
			s.name = value
		case "user.email":
			s.email = value
		}
	}
	return s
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
