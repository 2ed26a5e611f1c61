package process

import "golang.org/x/sys/unix"

func idSpace() string { return "" }

func inspect(pid int) (f facts, running bool) {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie {
		return f, false
	}
	return facts{unix.ByteSliceToString(info.Proc.P_comm[:]), int(info.Eproc.Ppid), info.Proc.P_starttime.Nano()}, true
}
