package repo

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"code-timeline/store"
)

const (
	// objectCacheBytes replaces go-git's default of 96 MB, which a long-lived process would fill.
	objectCacheBytes = 4 * cache.MiByte
	// maxPackIndexBytes is where starting git becomes cheaper than go-git's loading of every pack index whole.
	maxPackIndexBytes = 512 << 10
)

// object is a commit, tree or blob. Past the size limit its data is not read.
type object struct {
	size int64
	data []byte
}

// objectStore reads objects with go-git, and with git whatever go-git cannot.
type objectStore struct {
	repo *Repo

	mu      sync.Mutex
	opened  bool
	library *filesystem.Storage
	// manyObjects leaves objects to git, and only refs to the library.
	manyObjects bool
	program     catFile
}

// storage opens the repository with go-git on first use, and is nil if go-git cannot read it.
func (s *objectStore) storage() *filesystem.Storage {
	if s.opened {
		return s.library
	}
	s.opened = true
	// go-git supports none of git's extensions, which include SHA-256, reftable and partial clones.
	config, err := os.ReadFile(filepath.Join(s.repo.CommonDir, "config"))
	if err != nil || strings.Contains(strings.ToLower(string(config)), "[extensions") {
		return nil
	}
	// Opening the storage directly keeps go-git's SSH, HTTP and OpenPGP code out of the binary.
	files := dotgit.NewRepositoryFilesystem(osfs.New(s.repo.GitDir), osfs.New(s.repo.CommonDir))
	s.library = filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(objectCacheBytes),
		filesystem.Options{LargeObjectThreshold: store.MaxFileBytes})
	s.manyObjects = packIndexBytes(s.repo.CommonDir) > maxPackIndexBytes
	return s.library
}

func packIndexBytes(gitDir string) (total int64) {
	dir := filepath.Join(gitDir, "objects", "pack")
	packs, _ := os.ReadDir(dir)
	for _, pack := range packs {
		if filepath.Ext(pack.Name()) == ".idx" {
			total += statOf(filepath.Join(dir, pack.Name())).Size
		}
	}
	return total
}

// read returns an *AbsentError for an object that the repository does not hold.
func (s *objectStore) read(id string, limit int64) (object, error) {
	if !IsObjectID(id) {
		return object{}, fmt.Errorf("%q is not a git object id", id)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	library := s.storage()
	if library != nil && !s.manyObjects {
		if found, err := readStored(library, id, limit); err == nil {
			return found, nil
		}
		// A fetch or a repack has made go-git's list of packs stale.
		library.Reindex()
	}
	return s.program.read(s.repo, id, limit)
}

func readStored(library *filesystem.Storage, id string, limit int64) (object, error) {
	stored, err := library.EncodedObject(plumbing.AnyObject, plumbing.NewHash(id))
	if err != nil {
		return object{}, err
	}
	found := object{size: stored.Size()}
	if found.size > limit {
		return found, nil
	}
	content, err := stored.Reader()
	if err != nil {
		return object{}, err
	}
	defer content.Close()
	found.data = make([]byte, found.size)
	_, err = io.ReadFull(content, found.data)
	return found, err
}

// Head is the commit and the branch that a working tree has checked out.
type Head struct {
	// Commit is empty before the first commit, and Branch when HEAD is detached.
	Commit, Branch string
}

// Head reads HEAD.
func (r *Repo) Head(ctx context.Context) (Head, error) {
	if head, ok := r.objects.head(); ok {
		return head, nil
	}
	// Both commands exit with 1 when there is no such thing.
	commit, err := r.Git(ctx, "rev-parse", "-q", "--verify", "HEAD")
	if err != nil && !exitedWith(err, 1) {
		return Head{}, err
	}
	branch, err := r.Git(ctx, "symbolic-ref", "-q", "HEAD")
	if err != nil && !exitedWith(err, 1) {
		return Head{}, err
	}
	return Head{strings.TrimSpace(string(commit)), strings.TrimPrefix(strings.TrimSpace(string(branch)), "refs/heads/")}, nil
}

func (s *objectStore) head() (Head, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	library := s.storage()
	if library == nil {
		return Head{}, false
	}
	ref, err := library.Reference(plumbing.HEAD)
	if err != nil {
		return Head{}, false
	}
	var head Head
	if ref.Type() == plumbing.SymbolicReference {
		head.Branch = strings.TrimPrefix(ref.Target().String(), "refs/heads/")
		if ref, err = library.Reference(ref.Target()); err != nil {
			return Head{}, false
		}
	}
	head.Commit = ref.Hash().String()
	return head, !ref.Hash().IsZero()
}
