package process

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func idSpace() string {
	space, _ := os.Readlink("/proc/self/ns/pid") // A kernel without namespaces has one space.
	return space
}

func inspect(pid int) (f facts, running bool) {
	// These count from the field after the name, which may itself hold spaces and brackets.
	const state, parent, started = 0, 1, 19
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	stat := string(data)
	open, end := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[end+1:])
	if open < 0 || end < open || len(fields) <= started || fields[state] == "Z" {
		return f, false
	}
	f.name = stat[open+1 : end]
	f.parent, _ = strconv.Atoi(fields[parent])
	f.started, _ = strconv.ParseInt(fields[started], 10, 64)
	return f, true
}

// Arguments returns the command line of a visible process, or nothing.
func (p Process) Arguments() []string {
	if !p.Visible() {
		return nil
	}
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.PID)) // A process that has ended has none.
	return strings.Split(string(data), "\x00")
}

// Working lists the user's processes that have a name and work in a folder.
func Working(name, dir string) []Process {
	var found []Process
	entries, _ := os.ReadDir("/proc") // Without it none can be found.
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if cwd, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)); cwd == dir {
			if f, running := inspect(pid); running && f.name == name {
				found = append(found, Process{pid, f.started, idSpace()})
			}
		}
	}
	return found
}

// awaitExit sleeps until p or ctx ends. It returns at once if the kernel cannot report an exit.
func awaitExit(ctx context.Context, p Process) {
	fd, err := unix.PidfdOpen(p.PID, unix.PIDFD_NONBLOCK)
	if err != nil {
		return
	}
	file := os.NewFile(uintptr(fd), "pidfd")
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	if conn, err := file.SyscallConn(); err == nil {
		// The descriptor becomes readable at the exit. After an error the caller looks for itself.
		_ = conn.Read(func(uintptr) bool { return p.Gone() })
	}
}
