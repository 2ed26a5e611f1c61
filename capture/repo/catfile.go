package repo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// ErrMissing reports a commit that the repository does not hold, such as one
// that was rebased away and pruned, or one beyond a shallow clone.
var ErrMissing = errors.New("is not in this repository")

// catFileIdle is how long git stays running after the last object was read.
const catFileIdle = 200 * time.Millisecond

// catFile reads objects from one git cat-file, since a process per object would cost milliseconds each.
type catFile struct {
	mu     sync.Mutex
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	idle   *time.Timer
}

func (c *catFile) read(r *Repo, id string, limit int64) (object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cmd == nil {
		if err := c.start(r); err != nil {
			return object{}, fmt.Errorf("start git cat-file: %w", err)
		}
	}
	c.idle.Reset(catFileIdle)
	_, err := fmt.Fprintln(c.input, id)
	var found object
	if err == nil {
		found, err = readBatchObject(c.output, limit)
	}
	if err != nil && !errors.Is(err, ErrMissing) || found.size > limit {
		// Starting again is cheaper than reading a large object to skip it.
		c.stop()
	}
	if err != nil {
		return object{}, r.explainUnread(id, err)
	}
	return found, nil
}

func readBatchObject(output *bufio.Reader, limit int64) (object, error) {
	header, err := output.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return object{}, ErrMissing
	}
	size, err := strconv.ParseUint(fields[2], 10, 63)
	if err != nil || int64(size) > limit {
		return object{size: int64(size)}, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(output, data)
	return object{size: int64(size), data: data[:size]}, err
}

func (c *catFile) start(r *Repo) error {
	cmd := r.reader(context.Background(), "cat-file", "--batch")
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c.cmd, c.input, c.output = cmd, input, bufio.NewReader(output)
	c.idle = time.AfterFunc(catFileIdle, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.stop()
	})
	return nil
}

func (c *catFile) stop() {
	if c.cmd == nil {
		return
	}
	c.idle.Stop()
	_ = c.cmd.Process.Kill() // It holds no lock and has written nothing.
	_ = c.cmd.Wait()
	c.cmd = nil
}
