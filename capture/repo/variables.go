package repo

import (
	"fmt"
	"os"
	"path/filepath"
)

// namedByVariables returns the working tree that GIT_DIR and GIT_WORK_TREE name, if dir is in it. found is the working
// tree that the nearest .git leads to, or nil. If found is nested in the named one, or the variables do not apply to
// dir, the result is nil.
func namedByVariables(dir string, found *Repo) (*Repo, error) {
	namedDir, namedRoot := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE")
	// git sets GIT_PREFIX for a hook or an alias, along with these two. They
	// then describe the folder that it started in, which the script may have left.
	_, fromGit := os.LookupEnv("GIT_PREFIX")
	if namedDir+namedRoot == "" || fromGit && found != nil {
		return nil, nil
	}
	cwd, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("follow GIT_DIR and GIT_WORK_TREE: %w", err)
	}
	cwd = resolveExisting(cwd)
	absolute := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(cwd, path)
		}
		return resolveExisting(filepath.Clean(path))
	}
	gitDir := ""
	if namedDir != "" {
		gitDir = gitDirAt(absolute(namedDir))
	} else if here := nearest(cwd); here != nil {
		gitDir = here.GitDir
	}
	root := ""
	if namedRoot != "" {
		root = absolute(namedRoot)
	} else if gitDir != "" && (found == nil || found.GitDir != gitDir || found.mayBeElsewhere()) {
		if root, err = configuredRoot(gitDir); err != nil {
			return nil, err
		}
	}
	switch holds := root != "" && (dir == root || Below(dir, root)); {
	case holds && found != nil && (Below(found.Root, root) || found.Root == root && found.GitDir == gitDir && !found.mayBeElsewhere()):
		return nil, nil
	case gitDir == "" && namedDir != "" && (holds || found == nil):
		return nil, fmt.Errorf("GIT_DIR names %s, which is no git folder; correct it or unset it", namedDir)
	case gitDir == "":
		return nil, nil
	case holds || root != "" && found != nil && found.GitDir == gitDir:
		return newSeparate(root, gitDir), nil
	case found == nil && root == "" && dir == cwd:
		// git would take any folder that it is started in for the top, and every other file for deleted.
		return nil, fmt.Errorf("GIT_DIR names %s, but nothing says where its working tree is; set GIT_WORK_TREE too, or unset GIT_DIR", namedDir)
	}
	return nil, nil
}

// configuredRoot returns the working tree that core.worktree gives a git folder, or "" if it gives none.
func configuredRoot(gitDir string) (string, error) {
	r := newRepo(gitDir, gitDir)
	if !r.mayBeElsewhere() {
		return "", nil
	}
	// Without the setting, git answers with the folder that it was started in.
	root, err := r.askRoot("GIT_DIR=" + gitDir)
	if root == gitDir {
		return "", nil
	}
	return root, err
}
