package cost

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"code-timeline/store/jsonfile"
)

// maxLineBytes is far above any response. Longer lines hold images or tool output.
const maxLineBytes = 16 << 20

// transcripts lists the transcript files under dir, which need not exist.
func (l *collector) transcripts(dir string) []string {
	var paths []string
	// The walk goes on past every error, so it returns none.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				l.warn(path, err)
			}
		} else if entry.Type().IsRegular() && strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (l *collector) warn(path string, err error) {
	l.warnings = append(l.warnings, fmt.Sprintf("%s was not read in full: %v", path, err))
}

// readFile hands each line of a transcript to take, which must not keep it.
func (l *collector) readFile(ctx context.Context, path string, take func(line []byte)) {
	file, err := os.Open(path)
	if err != nil {
		l.warn(path, err)
		return
	}
	defer file.Close()
	var source io.Reader = file
	if strings.HasSuffix(path, ".zst") {
		inflated, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
		if err != nil {
			l.warn(path, err)
			return
		}
		defer inflated.Close()
		source = inflated
	}
	if err := eachLine(ctx, source, take); err != nil {
		l.warn(path, err)
	}
}

func eachLine(ctx context.Context, source io.Reader, take func(line []byte)) error {
	reader := bufio.NewReaderSize(jsonfile.NewReader(source), 64<<10)
	var line []byte
	for ctx.Err() == nil {
		piece, more, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if len(line) <= maxLineBytes {
			line = append(line, piece...)
		}
		if more {
			continue
		}
		if len(line) <= maxLineBytes {
			take(line)
		}
		line = line[:0]
	}
	return ctx.Err()
}
