// Command dist builds the release archives. Run it from the repository's root:
//
//	go run ./cmd/dist [-out DIR] [OS/ARCH...]
//
// Each archive holds ct under both of its names, the shell completions, a man
// page and the manual. The folder also gets checksums.txt.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	out := flag.String("out", "dist", "the `folder` to write to")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	log.SetFlags(0)
	if err := run(*out, targets); err != nil {
		log.Fatalf("dist: %v", err)
	}
}

func run(out string, targets []string) error {
	scratch, err := os.MkdirTemp("", "ct-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// The binary for this machine is the source of the version and the completions.
	host, err := build(scratch, runtime.GOOS+"/"+runtime.GOARCH)
	if err != nil {
		return err
	}
	r, err := describe(host)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		binary, err := build(scratch, target)
		if err != nil {
			return err
		}
		name, archive, err := r.pack(target, binary)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(sums.String()), 0o644)
}

// build compiles ct for one target and returns the binary's path.
func build(dir, target string) (string, error) {
	system, arch, ok := strings.Cut(target, "/")
	if !ok {
		return "", fmt.Errorf("%q is not a target such as linux/amd64", target)
	}
	binary := filepath.Join(dir, system+"-"+arch+exeSuffix(system))
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", binary, "./cmd/ct")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", target, err, output)
	}
	return binary, nil
}

func exeSuffix(system string) string {
	if system == "windows" {
		return ".exe"
	}
	return ""
}

// release is what every archive shares.
type release struct {
	Version string `json:"version"`
	// Date is the commit's, so that the same commit gives the same archives.
	Date  time.Time `json:"date"`
	files []file
}

func describe(binary string) (*release, error) {
	version, err := exec.Command(binary, "version", "--json").Output()
	if err != nil {
		return nil, fmt.Errorf("ct version: %w", err)
	}
	r := &release{}
	if err := json.Unmarshal(version, r); err != nil {
		return nil, fmt.Errorf("the build has no commit stamped in it; run dist in a git checkout: %w", err)
	}
	for _, shell := range [][2]string{{"bash", "ct.bash"}, {"zsh", "_ct"}, {"fish", "ct.fish"}, {"powershell", "ct.ps1"}} {
		script, err := exec.Command(binary, "completion", shell[0]).Output()
		if err != nil {
			return nil, fmt.Errorf("ct completion %s: %w", shell[0], err)
		}
		r.files = append(r.files, file{name: "completions/" + shell[1], mode: 0o644, data: script})
	}
	return r, r.addManual()
}
