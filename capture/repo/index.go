package repo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"code-timeline/store"
)

// Lineage lists the versions of a file that entries have recorded. If the index holds one of them, the user only staged
// recorded work, and there is nothing of their own to keep staged.
type Lineage struct {
	// Earlier holds the versions that led up to a commit, and Later those that will follow it.
	Earlier, Later []string
	// InHistory holds the store.Hash of versions that commits under it have.
	InHistory []string
	// OldPath is the name that the file had in the parent, if it was another.
	OldPath string
}

// Lineages gives a path's Lineage.
type Lineages func(ctx context.Context, path string) Lineage

// storeFiles writes the files' content as objects and returns them as update-index -z --index-info reads them.
func (r *Repo) storeFiles(ctx context.Context, files []NewFile) (string, error) {
	settings, err := r.config(ctx)
	if err != nil {
		return "", err
	}
	nothing := strings.Repeat("0", 40)
	if settings.sha256 {
		nothing = strings.Repeat("0", 64)
	}
	var listing, sources strings.Builder
	var held []NewFile
	for _, f := range files {
		switch {
		case f.Mode == "":
			listing.WriteString(indexLine("0", nothing, f.Path))
		case f.Mode == ModeSubmodule:
			listing.WriteString(indexLine(f.Mode, strings.TrimSpace(strings.TrimPrefix(string(f.Data), "Subproject commit ")), f.Path))
		case f.ID != "":
			listing.WriteString(indexLine(f.Mode, f.ID, f.Path))
		case f.FromDisk:
			id, err := output(ctx, r.local(ctx, "hash-object", "-w", "--", f.Path))
			if err != nil {
				return "", err
			}
			listing.WriteString(indexLine(f.Mode, strings.TrimSpace(string(id)), f.Path))
		default:
			source := r.scratch("blob" + strconv.Itoa(len(held)))
			if err := os.WriteFile(source, f.Data, 0o600); err != nil {
				return "", err
			}
			held = append(held, f)
			sources.WriteString(source + "\n")
		}
	}
	if len(held) == 0 {
		return listing.String(), nil
	}
	cmd := r.local(ctx, "hash-object", "-w", "--no-filters", "--stdin-paths")
	cmd.Stdin = strings.NewReader(sources.String())
	out, err := output(ctx, cmd)
	ids := strings.Fields(string(out))
	if err != nil || len(ids) != len(held) {
		return "", fmt.Errorf("store %d files: %w", len(held), err)
	}
	for i, f := range held {
		listing.WriteString(indexLine(f.Mode, ids[i], f.Path))
	}
	return listing.String(), nil
}

func indexLine(mode, id, path string) string { return mode + " " + id + "\t" + path + "\x00" }

// rawChange is one path's two sides in git's raw diff format. A side with no file has a mode of zeros.
type rawChange struct {
	path          string
	before, after treeEntry
}

func (e treeEntry) absent() bool { return strings.Trim(e.mode, "0") == "" }

func (e treeEntry) same(other treeEntry) bool { return e == other || e.absent() && other.absent() }

func parseRaw(out []byte) []rawChange {
	var changes []rawChange
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		if head := strings.Fields(strings.TrimPrefix(fields[0], ":")); len(head) == 5 {
			changes = append(changes, rawChange{fields[1], treeEntry{head[0], head[2]}, treeEntry{head[1], head[3]}})
		}
	}
	return changes
}

// restage moves the user's index from one commit to the next. What was staged
// against the first is then staged against the second. It returns the paths
// where both had changed the same lines.
func (r *Repo) restage(ctx context.Context, from, to string, lineages Lineages) (contested []string, err error) {
	args := []string{"diff-tree", "--raw", "-r", "-z", "--no-renames", "--no-commit-id", "--ignore-submodules=none", "--root"}
	made, err := r.Git(ctx, append(args, slices.DeleteFunc([]string{from, to}, func(id string) bool { return id == "" })...)...)
	if err != nil {
		return nil, err
	}
	changes := parseRaw(made)
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.path
	}
	parent := r.Tree(from)
	disk := r.Worktree(parent)
	index, err := disk.Index(ctx, paths)
	if err != nil {
		return nil, err
	}
	var listing strings.Builder
	var merged []NewFile
	flagged := map[string]string{}
	for _, c := range changes {
		for _, flag := range index[c.path].Flags() {
			if !c.after.absent() {
				flagged[flag] += c.path + "\x00"
			}
		}
		switch staged := index[c.path].content(); {
		case staged.same(c.after):
		case staged.same(c.before):
			listing.WriteString(indexLine(c.after.mode, c.after.id, c.path))
		default:
			file, whole, err := r.mergeStaged(ctx, disk, c, staged, lineages)
			if err != nil {
				return nil, err
			}
			if !whole {
				contested = append(contested, c.path)
			}
			if file != nil {
				merged = append(merged, *file)
			}
		}
	}
	mergedListing, err := r.storeFiles(ctx, merged)
	if err != nil {
		return nil, err
	}
	return contested, r.updateIndex(ctx, listing.String()+mergedListing, flagged)
}

// updateIndex writes entries into the user's index. That clears their flags, so flagged lists, for each flag, the paths that get it back.
func (r *Repo) updateIndex(ctx context.Context, listing string, flagged map[string]string) error {
	if listing == "" {
		return nil
	}
	awaitGone(filepath.Join(r.GitDir, "index.lock"))
	cmd := r.local(ctx, "update-index", "-z", "--index-info")
	cmd.Stdin = strings.NewReader(listing)
	if _, err := output(ctx, cmd); err != nil {
		return err
	}
	for flag, paths := range flagged {
		if _, err := r.run(ctx, r.local(ctx, "update-index", "--"+flag, "-z", "--stdin"), paths); err != nil {
			return err
		}
	}
	// This only spares git from reading the files again, so its failure does no harm.
	_, _ = output(ctx, r.local(ctx, "update-index", "-q", "--refresh"))
	return nil
}

// mergeStaged returns what the index should hold for a path that was both staged and committed, or nil to leave it.
// whole is false if some of the commit's edits were left out, because the user had staged other text there.
func (r *Repo) mergeStaged(ctx context.Context, w *Worktree, c rawChange, entry treeEntry, lineages Lineages) (file *NewFile, whole bool, err error) {
	staged, stagedErr := r.blobOf(entry)
	made, madeErr := r.blobOf(c.after)
	disk, diskErr := w.Read(ctx, c.path)
	if err := cmp.Or(stagedErr, madeErr, diskErr); err != nil {
		return nil, false, err
	}
	if staged.Mode == disk.Mode && staged.LargeID == disk.LargeID && slices.Equal(staged.Data, disk.Data) {
		return nil, true, nil // The user staged all there is.
	}
	var lineage Lineage
	if lineages != nil {
		lineage = lineages(ctx, c.path)
	}
	source := c.path
	if c.before.absent() && lineage.OldPath != "" {
		source = lineage.OldPath
	}
	base, err := w.head.Read(ctx, source)
	if err != nil {
		return nil, false, err
	}
	merged, whole := mergeBlobs(base, staged, made, disk, lineage)
	if merged == nil {
		return nil, whole, nil
	}
	return &NewFile{Path: c.path, Mode: merged.Mode, Data: merged.Data}, whole, nil
}

func (r *Repo) blobOf(e treeEntry) (Blob, error) {
	switch {
	case e.absent():
		return Blob{}, nil
	case e.mode == ModeSubmodule:
		return submoduleBlob(e.id), nil
	}
	found, err := r.objects.read(e.id, store.MaxFileBytes)
	blob := Blob{Mode: e.mode, Size: found.size, Data: found.data}
	if found.size > store.MaxFileBytes {
		blob.LargeID = e.id
	}
	return blob, err
}

// TrackedAmong returns those of the paths that git's index lists.
func (r *Repo) TrackedAmong(ctx context.Context, paths []string) ([]string, error) {
	out, err := r.Git(ctx, append([]string{"ls-files", "-z", "--"}, paths...)...)
	return records(out), err
}

// ReplaceInIndex takes the old paths out of git's index and stages one file in their place, in a single write.
func (r *Repo) ReplaceInIndex(ctx context.Context, old []string, replacement string) error {
	_, err := r.GitInput(ctx, strings.Join(old, "\x00"), "update-index", "--add", replacement, "--force-remove", "-z", "--stdin")
	return err
}
