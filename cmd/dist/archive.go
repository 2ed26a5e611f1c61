package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// pack returns one target's archive and its name. Everything in it sits in a
// folder of the same name.
func (r *release) pack(target, binary string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(target, "/")
	program, err := os.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("ct_%s_%s_%s", r.Version, system, arch)
	files := append([]file{{name: "ct" + exeSuffix(system), mode: 0o755, data: program}}, r.files...)
	if system == "windows" {
		// Making a link on Windows needs a privilege, so the second name is a copy.
		archive, err = r.zip(folder, append(files, file{name: "code-timeline.exe", mode: 0o755, data: program}))
		return folder + ".zip", archive, err
	}
	archive, err = r.tar(folder, append(files, file{name: "code-timeline", mode: fs.ModeSymlink | 0o755, data: []byte("ct")}))
	return folder + ".tar.gz", archive, err
}

func (r *release) tar(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode.Perm()), ModTime: r.Date}
		if f.mode.Type() == fs.ModeSymlink {
			header.Typeflag, header.Linkname = tar.TypeSymlink, string(f.data)
		} else {
			header.Size = int64(len(f.data))
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data[:header.Size]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func (r *release) zip(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: r.Date}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
