package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/store/exchange"
)

type exchangeArgs struct {
	inProject
	Direction string        `json:"direction" alias:"direccion" enum:"export,import"`
	Format    report.Format `json:"format,omitempty" enum:"json,md=markdown,html,pdf"`
	FilePath  string        `json:"filePath,omitempty" alias:"outPath" desc:"Needed to import. An export defaults to the data folder"`
	RepoPath  string        `json:"repoPath,omitempty" desc:"Import into this repository; or give projectId to merge"`
	Mode      string        `json:"mode,omitempty" enum:"new,merge" node:"only"`
	TargetID  string        `json:"targetId,omitempty" node:"only"`
}

// exchanged holds the outcome of an export or of an import.
type exchanged struct {
	*report.Exported
	*exchange.Imported
	Notice string `json:"notice,omitempty"`
}

func (s *server) exchangeProject(ctx context.Context, args exchangeArgs) (exchanged, error) {
	if args.Direction == "export" {
		return s.export(ctx, args.inProject, args.Format, args.FilePath)
	}
	if args.FilePath == "" {
		return exchanged{}, errors.New("filePath is required to import; name a file that an export wrote")
	}
	request := capture.ImportRequest{Path: s.absolute(args.FilePath), Merge: args.ProjectID, Repo: args.RepoPath, Cwd: s.Dir, ByAgent: true}
	if args.Mode == "merge" {
		request.Merge = cmp.Or(args.TargetID, args.ProjectID, s.Project, s.Dir)
	}
	// Reading /dev/stdin would take the host's messages, and a pipe might never end.
	if info, err := os.Stat(request.Path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return exchanged{}, fmt.Errorf("%s is not a regular file; name a file that an export wrote", request.Path)
	}
	imported, err := capture.Import(ctx, s.Store, request)
	return exchanged{Imported: &imported}, err
}

type renderArgs struct {
	inProject
	FilePath string `json:"filePath,omitempty" desc:"Defaults to the data folder"`
}

func (s *server) renderTimeline(ctx context.Context, args renderArgs) (exchanged, error) {
	return s.export(ctx, args.inProject, report.FormatHTML, args.FilePath)
}

func (s *server) export(ctx context.Context, p inProject, format report.Format, path string) (exchanged, error) {
	w, err := s.workspace(p)
	if err != nil {
		return exchanged{}, err
	}
	if path != "" {
		if !filepath.IsAbs(path) && w.Repo != nil {
			path = filepath.Join(w.Repo.Root, path)
		}
		path = s.absolute(path)
		err = s.checkDestination(path, format)
	}
	var exported report.Exported
	if err == nil {
		exported, err = report.Export(ctx, w, report.ExportRequest{Format: format, Path: path})
	}
	if errors.Is(err, report.ErrExists) {
		err = fmt.Errorf("%w; choose another filePath, or leave it out", err)
	}
	return exchanged{Exported: &exported, Notice: exported.Notice()}, err
}

// checkDestination is stricter than the command line, because hosts run these tools without asking and
// outside their sandbox. An export may create a file with its format's extension, or replace an earlier
// export. It must never write a script, an empty marker file, a device, or one of git's or ct's own files.
func (s *server) checkDestination(path string, format report.Format) error {
	if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || info.Size() == 0) {
		return fmt.Errorf("%s %w", path, report.ErrExists)
	}
	named, err := report.ParseFormat(strings.TrimPrefix(filepath.Ext(path), "."))
	if err != nil || named == "" || format != "" && named != format {
		return fmt.Errorf("filePath must end in .%s; rename it, or leave it out", cmp.Or(format, "json, .md, .html or .pdf"))
	}
	resolved := strings.ToLower(filepath.ToSlash(resolve(path)))
	data := strings.ToLower(filepath.ToSlash(resolve(s.Store.Dir()))) + "/"
	if strings.Contains(resolved, "/.git/") || strings.Contains(resolved, "/"+exchange.SharedHistoryDir+"/") || strings.HasPrefix(resolved, data) {
		return fmt.Errorf("%s is among git's or ct's own files; choose another filePath, or leave it out", path)
	}
	return nil
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
