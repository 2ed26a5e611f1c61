package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxSnapshotBytes bounds what a damaged snapshot can make the decoder allocate.
const maxSnapshotBytes = 16 * MaxFileBytes

var (
	compressor = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(1<<18), zstd.WithLowerEncoderMem(true), zstd.WithZeroFrames(true))
	})
	decompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecoderMaxMemory(maxSnapshotBytes))
	})
)

func validHash(hash string) bool {
	return len(hash) == 2*sha256.Size && strings.Trim(hash, "0123456789abcdef") == ""
}

func (t *Timeline) snapshotPath(hash string) string {
	return filepath.Join(t.dir, snapshotsName, hash)
}

// PutSnapshot saves content under its Hash. It takes no lock and does not wait for the disk, because ct can do without
// a snapshot and checks each one as it reads it.
func (t *Timeline) PutSnapshot(content []byte) (hash string, err error) {
	hash = Hash(content)
	return hash, t.putPacked(t.snapshotPath(hash), content)
}

func (t *Timeline) putPacked(path string, content []byte) error {
	if t.writeErr != nil {
		return t.writeErr
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return nil
	}
	encoder, err := compressor()
	if err != nil {
		return err
	}
	if err := t.makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return t.store.files.WriteCache(path, encoder.EncodeAll(content, nil), fileMode)
}

// Snapshot returns the content with this hash. One that is absent or damaged is ErrNotFound.
func (t *Timeline) Snapshot(hash string) ([]byte, error) { return t.packed(snapshotsName, hash) }

func (t *Timeline) packed(folder, hash string) ([]byte, error) {
	missing := notFound(fmt.Sprintf("no snapshot has the hash %.70q", hash))
	if !validHash(hash) || t.writeErr != nil {
		return nil, missing
	}
	path := filepath.Join(t.dir, folder, hash)
	packed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing
	}
	if err != nil {
		return nil, fmt.Errorf("read a snapshot: %w", err)
	}
	decoder, err := decompressor()
	if err != nil {
		return nil, err
	}
	content, err := decoder.DecodeAll(packed, []byte{})
	if err != nil || Hash(content) != hash {
		// Remove the damaged file, so that the next PutSnapshot can write it again.
		_ = os.Remove(path)
		return nil, missing
	}
	return content, nil
}
