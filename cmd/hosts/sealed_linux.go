package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// runSealed starts this program again in new namespaces. No process outlives it there.
func runSealed(o options) (err error) {
	if o.ct == "" || o.modules == "" {
		return errors.New("give -ct and -modules, or run just hosts")
	}
	if o.keep == "" {
		if o.keep, err = os.MkdirTemp("", "ct-hosts"); err != nil {
			return err
		}
		defer os.RemoveAll(o.keep)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := gatherPrograms(filepath.Join(o.keep, "bin"), o.ct, self); err != nil {
		return err
	}
	cmd := exec.Command(self, "-sealed", "-modules", o.modules, "-keep", o.keep, "-record", o.record, "-run", o.run)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"PATH=" + searchPath}, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID, Pdeathsig: unix.SIGKILL}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	if err := cmd.Run(); err != nil || o.record == "" {
		return err
	}
	return saveFixtures(filepath.Join(o.keep, "worlds"), o.record)
}

// gatherPrograms fills the folder that comes first on every PATH in the namespaces.
func gatherPrograms(bin, ct, self string) error {
	node, err := exec.Command("node", "-p", "process.execPath").Output()
	if err != nil {
		return fmt.Errorf("find Node.js: %w", err)
	}
	err = errors.Join(os.RemoveAll(bin), os.MkdirAll(bin, 0o700), os.Symlink(strings.TrimSpace(string(node)), filepath.Join(bin, "node")))
	for name, from := range map[string]string{"ct": ct, relayName: self} {
		data, readErr := os.ReadFile(from)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(bin, name), data, 0o700))
	}
	for _, h := range allHosts() {
		err = errors.Join(err, os.Symlink(filepath.Join(sealedRoot, "node_modules", ".bin", h.name), filepath.Join(bin, h.name)))
	}
	return err
}

// seal moves the work folder to sealedRoot, hides /tmp, where Claude Code keeps its sockets, and brings up the loopback interface.
func seal(o options) error {
	if os.Getpid() != 1 {
		return errors.New("-sealed is for this program's own use")
	}
	modules := filepath.Join(o.keep, "node_modules")
	for _, step := range []func() error{
		func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") },
		func() error { return os.MkdirAll(modules, 0o700) },
		func() error { return unix.Mount(o.modules, modules, "", unix.MS_BIND, "") },
		func() error { return unix.Mount(o.keep, sealedRoot, "", unix.MS_BIND|unix.MS_REC, "") },
		func() error { return unix.Mount("tmpfs", "/tmp", "tmpfs", 0, "") },
		func() error { return unix.Mount("proc", "/proc", "proc", 0, "") },
		func() error { return os.Chdir(sealedRoot) },
		raiseLoopback,
	} {
		if err := step(); err != nil {
			return fmt.Errorf("set up the namespaces: %w", err)
		}
	}
	return nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
