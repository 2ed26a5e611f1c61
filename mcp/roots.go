package mcp

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// rootsTime is how long a host has to list its roots.
	rootsTime = 5 * time.Second
	// statelessRevision is the first in which a server sends no requests. It
	// answers with a question instead, and the host repeats the call with the answer.
	statelessRevision = "2026-07-28"
	rootsQuestion     = "roots"
)

// errAskForRoots stops a call that must be repeated with the host's roots.
var errAskForRoots = errors.New("the host's roots are needed")

// askForRoots is the result that errAskForRoots stands for.
//
//nolint:staticcheck // Roots are deprecated from revision 2026-07-28 on, but hosts still offer them.
func askForRoots() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsQuestion: &sdk.ListRootsParams{}}}
}

// hostRoots returns the folders that the host has open. It asks every time,
// since not every host says when they change. A host that fails to list them has none.
//
//nolint:staticcheck // Roots are deprecated from revision 2026-07-28 on, but hosts still offer them.
func hostRoots(ctx context.Context, call *sdk.CallToolRequest) ([]string, error) {
	if offers := call.ClientCapabilities(); offers == nil || offers.RootsV2 == nil {
		return nil, nil
	}
	var listed *sdk.ListRootsResult
	if revision, _ := call.Params.Meta[sdk.MetaKeyProtocolVersion].(string); revision >= statelessRevision {
		if call.Params.InputResponses == nil {
			return nil, errAskForRoots
		}
		listed, _ = call.Params.InputResponses[rootsQuestion].(*sdk.ListRootsResult)
	} else {
		limited, stop := context.WithTimeout(ctx, rootsTime)
		defer stop()
		listed, _ = call.Session.ListRoots(limited, nil)
	}
	if listed == nil {
		return nil, ctx.Err()
	}
	var dirs []string
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		if dir, ok := localPath(root.URI); ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}

// localPath returns the path that a file URI names on this machine.
func localPath(uri string) (path string, ok bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
		return "", false
	}
	path = u.Path
	// On Windows a slash comes before the drive, as in file:///C:/shop.
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		path = rest
	}
	path = filepath.Clean(filepath.FromSlash(path))
	return path, filepath.IsAbs(path)
}
