package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func pack(t *testing.T, target string) (string, []byte) {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "binary")
	if err := os.WriteFile(binary, []byte("program"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := release{Version: "v1.2.3", Date: time.Unix(1e9, 0), files: []file{{name: "completions/_ct", mode: 0o644, data: []byte("script")}}}
	name, archive, err := r.pack(target, binary)
	if err != nil {
		t.Fatal(err)
	}
	return name, archive
}

func TestUnixArchiveLinksTheSecondName(t *testing.T) {
	name, archive := pack(t, "darwin/arm64")
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		t.Fatal(err)
	}
	got, files := []string{name}, tar.NewReader(plain)
	for header, err := files.Next(); err == nil; header, err = files.Next() {
		data, _ := io.ReadAll(files)
		got = append(got, header.FileInfo().Mode().String()+" "+header.Name+" "+header.Linkname+string(data))
	}
	want := []string{
		"ct_v1.2.3_darwin_arm64.tar.gz",
		"-rwxr-xr-x ct_v1.2.3_darwin_arm64/ct program",
		"-rw-r--r-- ct_v1.2.3_darwin_arm64/completions/_ct script",
		"Lrwxr-xr-x ct_v1.2.3_darwin_arm64/code-timeline ct",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWindowsArchiveCopiesTheSecondName(t *testing.T) {
	_, archive := pack(t, "windows/amd64")
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"ct.exe", "code-timeline.exe"} {
		if data, err := fs.ReadFile(files, "ct_v1.2.3_windows_amd64/"+name); string(data) != "program" {
			t.Errorf("%s holds %q, %v", name, data, err)
		}
	}
}

func TestManPageHoldsTheCommandReference(t *testing.T) {
	reference, err := os.ReadFile(filepath.Join("..", "..", "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	page := string((&release{Version: "v1.2.3"}).manPage(string(reference)))
	for _, want := range []string{".TH CT 1", "ct v1.2.3", ".SH NAME", ".SS ct decide", "--note"} {
		if !strings.Contains(page, want) {
			t.Errorf("the man page lacks %q", want)
		}
	}
}
