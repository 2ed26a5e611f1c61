package doctor

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/atomicfile"
	"code-timeline/store/process"
)

func (x *checker) projects(ctx context.Context) {
	projects, err := x.Store.Projects()
	switch {
	case err != nil:
		x.add(Problem, "projects", err.Error(), "correct the file, or move it away and run ct link in each repository")
	case len(projects) == 0:
		x.add(Warning, "projects", "no repository is linked", "run ct init in one")
	}
	for _, p := range projects {
		x.project(ctx, p)
	}
	// The store names each damaged file that the checks above came across.
	for _, warning := range x.Store.Warnings() {
		x.add(Problem, "files", warning, "do as it says, then run ct doctor again")
	}
}

func (x *checker) project(ctx context.Context, p store.Project) {
	const subject = "project"
	// Opening imports the entries of teammates and of the Node tool, ct's predecessor, so it must come
	// before they are counted.
	w, openErr := capture.Open(x.Store, p.ID, "")
	timeline := x.Store.Timeline(p.ID)
	index, err := timeline.Scan()
	if err != nil {
		x.add(Problem, subject, p.ID+": "+err.Error(), "make "+timeline.Dir()+" readable")
		return
	}
	_, layersErr := timeline.Layers()
	_, threadsErr := timeline.LooseThreads()
	_, runsErr := timeline.Runs()
	for _, err := range []error{layersErr, threadsErr, runsErr} {
		if err != nil {
			x.Store.Warn(err.Error())
		}
	}
	var refused error
	if openErr == nil && w.Repo != nil && x.gitWorks {
		refused = w.Repo.Usable(ctx)
	}
	switch {
	case openErr != nil:
		x.add(Problem, subject, p.ID+": "+openErr.Error(), "correct that, or run ct unlink "+p.ID)
	case refused != nil:
		x.add(Problem, subject, p.ID+": "+refused.Error(), "do as git says, then run ct doctor again")
	case w.Repo == nil:
		x.add(Problem, subject, fmt.Sprintf("%s: no repository at %s", p.ID, p.RepoPath),
			fmt.Sprintf("ct link %s --path NEW_PATH if it has moved, else ct unlink %[1]s", p.ID))
	default:
		x.add(OK, subject, fmt.Sprintf("%s: %s, entries: %d, size: %.1f MB, of which the journal: %.1f MB",
			p.ID, w.Project.RepoPath, len(index.All()), megabytesIn(timeline.Dir()), megabytesIn(filepath.Join(timeline.Dir(), "journal"))), "")
		x.roots = append(x.roots, w.Repo.Root)
	}
}

// megabytesIn adds up the sizes of the files under a folder. Those that cannot be read are left out.
func megabytesIn(dir string) float64 {
	var bytes int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return float64(bytes) / 1e6
}

// leftovers finds what crashes and recoveries left in the data folder, the Node tool's too.
func (x *checker) leftovers() {
	dir := x.Store.Dir()
	// A folder that cannot be read has been reported by the checks that needed it.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		path := filepath.Join(dir, name)
		remove := "rm " + process.Quote(path)
		original := strings.TrimSuffix(path, atomicfile.BackupSuffix)
		switch ext := filepath.Ext(name); {
		case ext == store.CorruptSuffix || ext == ".corrupto": //nolint:misspell // The Node tool's suffix.
			x.add(Problem, "files", path+" was damaged and set aside", "copy out anything you miss, then "+remove)
		case ext == atomicfile.TempSuffix || ext == ".lock":
			x.add(Warning, "files", path+" belongs to a write that has not ended", "if it is still there in a minute, "+remove)
		case original != path && missing(original):
			x.add(Problem, "files", path+" is the backup of a file that is gone",
				fmt.Sprintf("cp %s %s to bring it back, or %s", process.Quote(path), process.Quote(original), remove))
		}
		return nil
	})
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}
