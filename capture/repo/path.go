package repo

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Abs returns where a repository path is on disk.
func (r *Repo) Abs(path string) string {
	return filepath.Join(r.Root, filepath.FromSlash(path))
}

// Rel turns a name given by a person or an agent into a repository path. A
// relative name starts from dir, or from the root if dir is empty. Links among
// its folders are resolved; a name that leads outside or into .git is refused.
func (r *Repo) Rel(name, dir string) (string, error) {
	if name == "" || strings.ContainsRune(name, 0) {
		return "", fmt.Errorf("%q is not a file name", name)
	}
	abs := filepath.Clean(filepath.FromSlash(name))
	if !filepath.IsAbs(abs) {
		if dir == "" {
			dir = r.Root
		}
		abs = filepath.Join(dir, abs)
	}
	rel, err := filepath.Rel(r.Root, filepath.Join(resolveExisting(filepath.Dir(abs)), filepath.Base(abs)))
	switch rel = filepath.ToSlash(rel); {
	case err != nil || rel == ".." || strings.HasPrefix(rel, "../"):
		return "", fmt.Errorf("%s is outside the repository %s; name a file inside it", name, r.Root)
	case rel == ".":
		return "", fmt.Errorf("%s is the repository itself; name the files in it", name)
	case !wellFormed(rel):
		return "", fmt.Errorf("%s is inside .git, which ct never touches; name a file of the project", name)
	}
	return rel, nil
}

// Below reports whether a clean absolute path lies inside the folder dir.
func Below(path, dir string) bool {
	const separator = string(filepath.Separator)
	return path != dir && strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}

// resolveExisting resolves the links in as much of dir as exists.
func resolveExisting(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(resolveExisting(parent), filepath.Base(dir))
	}
	return dir
}

// wellFormed reports whether p is a clean relative path that stays out of .git.
func wellFormed(p string) bool {
	if !filepath.IsLocal(filepath.FromSlash(p)) || p != path.Clean(p) || p == "." || strings.ContainsRune(p, 0) {
		return false
	}
	for _, name := range strings.FieldsFunc(p, func(c rune) bool { return c == '/' || c == filepath.Separator }) {
		// Windows drops trailing dots and spaces, and knows .git by a short name too.
		if name = strings.ToLower(strings.TrimRight(name, ". ")); name == ".git" || name == "git~1" {
			return false
		}
	}
	return true
}

// Inside reports whether a stored path, which is untrusted, can be read or
// written without leaving the working tree: no "..", no .git, no linked folder.
func (r *Repo) Inside(p string) bool {
	if !wellFormed(p) {
		return false
	}
	for dir := path.Dir(p); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(r.Abs(dir)); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return false
		}
	}
	return true
}
