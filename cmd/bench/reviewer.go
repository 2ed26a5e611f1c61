package main

import (
	"cmp"
	"fmt"
	"image/color"
	"math/rand/v2"
	"os/exec"
	"strings"
	"time"

	"code-timeline/cmd/bench/sandbox"
	"code-timeline/cmd/bench/terminal"
)

const (
	// keysPerRun is how many keys are timed each time a viewer is started.
	keysPerRun = 20
	// warmUp is how long a viewer gets to finish its background work before it counts as idle.
	warmUp = 5 * time.Second
)

// The most that ct may take, as multiples of what lazygit takes on the same repository.
const maxLaunch, maxKey, maxMemory, maxMemoryWithMany = 0.4, 0.5, 1.5, 2

// viewer is a program that shows a diff when it starts.
type viewer struct {
	sandbox sandbox.Sandbox
	program string
	args    []string
	// shows is a text in that diff. If it is empty, the diff has marker.
	shows string
	// focus takes the viewer to where each press of scroll moves the diff.
	focus  []string
	scroll string
}

// viewers returns ct with few entries, ct with many, and lazygit.
func (b *bench) viewers() ([]viewer, error) {
	lazygit, err := b.lazygitIn(b.repo)
	if err != nil {
		return nil, err
	}
	var all []viewer
	for _, entries := range []int{few, many} {
		v, err := b.reviewer(entries)
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return append(all, lazygit), nil
}

// lazygitIn returns lazygit in a repository, with the home folder that holds its settings.
func (b *bench) lazygitIn(s sandbox.Sandbox) (viewer, error) {
	program, err := exec.LookPath(b.lazygit)
	if err != nil {
		return viewer{}, fmt.Errorf("%w; install lazygit or give -lazygit", err)
	}
	s.Home = b.repo.Home
	return viewer{sandbox: s, program: program, scroll: "J"}, nil
}

func (b *bench) reviewer(entries int) (viewer, error) {
	s, err := b.project(entries)
	return b.reviewerIn(s), err
}

func (b *bench) reviewerIn(s sandbox.Sandbox) viewer {
	// The cursor first goes to the foot of the screen, so that every timed key redraws the whole diff.
	return viewer{sandbox: s, program: b.ct, focus: strings.Split("\t"+strings.Repeat("j", 60), ""), scroll: "j"}
}

// open starts the viewer and waits for the diff.
func (v viewer) open() (*terminal.Terminal, time.Duration, error) {
	t, err := terminal.Start(v.sandbox.Command(v.program, v.args...), terminal.Look{Columns: 160, Rows: 48, Foreground: color.White, Background: color.Black})
	if err != nil {
		return nil, 0, err
	}
	shown, err := t.WaitFor(cmp.Or(v.shows, marker))
	if err != nil {
		t.Close()
		return nil, 0, err
	}
	return t, shown.Sub(t.Started), nil
}

func (v viewer) launch() (float64, error) {
	t, took, err := v.open()
	if err != nil {
		return 0, err
	}
	defer t.Close()
	// Its own git processes must not run on into the next sample.
	return milliseconds(took), t.Settle(300 * time.Millisecond)
}

func (b *bench) launch() ([]row, error) {
	v, err := b.viewers()
	if err != nil {
		return nil, err
	}
	m, err := medians(b.runs, v[0].launch, v[1].launch, v[2].launch)
	if err != nil {
		return nil, err
	}
	return []row{
		{"Launch until the diff shows", m[0], m[2], "ms", "lazygit", maxLaunch},
		{"The same with 10,000 entries", m[1], m[0], "ms", "with 10", 1.5},
	}, nil
}

// browse scrolls through the diff, and returns the median time of a key and the peak memory.
func (v viewer) browse() (latency, megabytes float64, err error) {
	t, _, err := v.open()
	if err != nil {
		return 0, 0, err
	}
	defer t.Close()
	for _, key := range v.focus {
		if err := t.Type(key); err != nil {
			return 0, 0, err
		}
		time.Sleep(5 * time.Millisecond)
	}
	if err := t.Settle(500 * time.Millisecond); err != nil {
		return 0, 0, err
	}
	m, err := medians(keysPerRun, func() (float64, error) {
		// An uneven pause keeps the keys from falling in step with a program's frame rate.
		if err := t.Settle(30*time.Millisecond + rand.N(17*time.Millisecond)); err != nil {
			return 0, err
		}
		took, err := t.Answer(v.scroll)
		return milliseconds(took), err
	})
	if err != nil {
		return 0, 0, err
	}
	megabytes, err = peakMemory(t.Pid())
	return m[0], megabytes, err
}

// browseEach returns each viewer's median time of a key and median peak memory. The viewers take turns.
func browseEach(runs int, viewers ...viewer) (latency, memory []float64, err error) {
	times, peaks := make([][]float64, len(viewers)), make([][]float64, len(viewers))
	for range runs {
		for i, v := range viewers {
			took, megabytes, err := v.browse()
			if err != nil {
				return nil, nil, err
			}
			times[i], peaks[i] = append(times[i], took), append(peaks[i], megabytes)
		}
	}
	for i := range viewers {
		latency, memory = append(latency, median(times[i])), append(memory, median(peaks[i]))
	}
	return latency, memory, nil
}

func (b *bench) scroll() ([]row, error) {
	viewers, err := b.viewers()
	if err != nil {
		return nil, err
	}
	latency, memory, err := browseEach(b.runs, viewers...)
	if err != nil {
		return nil, err
	}
	return []row{
		{"Key until output, scrolling", latency[0], latency[2], "ms", "lazygit", maxKey},
		{"Peak memory there", memory[0], memory[2], "MB", "lazygit", maxMemory},
		{"The same with 10,000 entries", memory[1], memory[2], "MB", "lazygit", maxMemoryWithMany},
	}, nil
}

func (b *bench) idle() ([]row, error) {
	v, err := b.reviewer(many)
	if err != nil {
		return nil, err
	}
	folders, err := b.repo.Run("git", "ls-tree", "-r", "-d", "--name-only", "HEAD")
	if err != nil {
		return nil, err
	}
	t, _, err := v.open()
	if err != nil {
		return nil, err
	}
	defer t.Close()
	time.Sleep(warmUp)
	before, err := processorTime(t.Pid())
	if err != nil {
		return nil, err
	}
	time.Sleep(b.options.idle)
	after, err := processorTime(t.Pid())
	if err != nil {
		return nil, err
	}
	watched, err := watches(t.Pid())
	return []row{
		{"Processor time while idle", milliseconds(after - before), milliseconds(b.options.idle) / 100, "ms", "1% of a core", 1},
		{"Watched while idle", float64(watched), float64(strings.Count(folders, "\n")), "folders", "the repository", 0.1},
	}, err
}
