package repo

import (
	"os"
	"slices"
	"strings"
)

// inherited lists the variables that hooks, aliases and editors export for
// their own git commands. They would change where ct's commands look, how they
// read a path or what they print, so none is passed on.
var inherited = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX",
	"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_CONFIG", "GIT_ATTR_SOURCE",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	"GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_FLUSH", "GIT_REFLOG_ACTION",
}

// offline keeps git from fetching what a partial clone lacks. An older git
// ignores the first variable; the second then leaves it no transport to fetch with.
var offline = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0"}

// environment is the user's environment, set so that git finds this working tree and no other.
func (r *Repo) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(inherited, name)
	})
	if r.separate {
		env = append(env, "GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+r.Root)
	}
	return env
}
