package cli

import (
	"os"
	"strconv"
	"strings"

	"code-timeline/capture"
)

// parseLocation reads FILE, FILE:LINE or FILE:A-B. LineEnd is 0 unless a range
// was given. A file whose own name ends like a range is taken as that file.
func parseLocation(arg string) (capture.Span, error) {
	colon := strings.LastIndexByte(arg, ':')
	lines := arg[colon+1:]
	if colon <= 0 || lines == "" || strings.Trim(lines, "0123456789-") != "" {
		return capture.Span{Path: arg}, nil
	}
	if _, err := os.Lstat(arg); err == nil {
		return capture.Span{Path: arg}, nil
	}
	first, last, isRange := strings.Cut(lines, "-")
	start, err := strconv.Atoi(first)
	end := 0
	if isRange && err == nil {
		end, err = strconv.Atoi(last)
	}
	if err != nil || start < 1 || isRange && end < start {
		return capture.Span{}, usagef("%q in %s is not a line or a range; lines count from 1, as in 15 or 15-17", lines, arg)
	}
	return capture.Span{Path: arg[:colon], LineStart: start, LineEnd: end}, nil
}

// locate resolves a FILE[:A-B] argument within a workspace.
func locate(w *capture.Workspace, arg string) (capture.Span, error) {
	span, err := parseLocation(arg)
	if err != nil {
		return span, err
	}
	cwd, err := workingDir()
	if err == nil {
		span.Path, err = w.RelPath(span.Path, cwd)
	}
	return span, err
}

// location writes a place as parseLocation reads it.
func location(path string, lineStart, lineEnd int) string {
	return capture.Span{Path: path, LineStart: lineStart, LineEnd: lineEnd}.String()
}
