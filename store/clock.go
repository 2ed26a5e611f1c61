package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Clock identifies one revision of one part of an entry. Clocks are totally
// ordered, so every copy picks the same winner whatever order it merges in.
type Clock struct {
	// Tick is the time of the revision in milliseconds, but always above the tick that it replaced.
	Tick int64
	// Sum fingerprints the value. A value that does not match it was edited by hand, and counts as a later revision.
	Sum string
	// Masked says that this copy has its secrets hidden. It loses a merge to the exact value with the same tick.
	Masked bool
}

// Equal reports whether both describe the same revisions.
func (c Clocks) Equal(other Clocks) bool { return digest(c) == digest(other) }

// maxTick is the highest tick that is accepted. It is low enough that adding to a tick cannot overflow.
const maxTick = 1 << 60

// MarshalText implements encoding.TextMarshaler.
func (c Clock) MarshalText() ([]byte, error) {
	text := fmt.Appendf(nil, "%d-%s", c.Tick, c.Sum)
	if c.Masked {
		text = append(text, "-masked"...)
	}
	return text, nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Clock) UnmarshalText(text []byte) error {
	rest, masked := strings.CutSuffix(string(text), "-masked")
	tick, sum, ok := strings.Cut(rest, "-")
	n, err := strconv.ParseInt(tick, 10, 64)
	if !ok || err != nil || n > maxTick {
		return fmt.Errorf("clocks: %.40q is not a clock; delete it", text)
	}
	*c = Clock{Tick: n, Sum: sum, Masked: masked}
	return nil
}

func (c Clock) compare(other Clock) int {
	if c.Tick == other.Tick && c.Masked != other.Masked {
		if c.Masked {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(c.Tick, other.Tick), cmp.Compare(c.Sum, other.Sum))
}

// forValue returns the clock for a value with this sum. If the value does not match c, because it was
// edited by hand or has no clock yet, that is one tick after c, or the tick of its own date if that is later.
func (c Clock) forValue(sum string, dated int64) Clock {
	if c.Sum == sum {
		return c
	}
	return c.next(sum, dated)
}

// next returns the clock of a revision that follows c and was made at tick.
func (c Clock) next(sum string, tick int64) Clock {
	return Clock{Tick: min(max(tick, c.Tick+1), maxTick), Sum: sum, Masked: c.Masked}
}

// follow makes c the revision after earlier if their values differ, and otherwise the same revision.
func (c *Clock) follow(earlier Clock, tick int64) {
	if c.Sum == earlier.Sum {
		*c = earlier
		return
	}
	*c = earlier.next(c.Sum, tick)
}

func tickOf(t time.Time) int64 { return max(t.UnixMilli(), 0) }

// digest fingerprints the stored form of v.
func digest(v any) string {
	h := sha256.New()
	// A value that cannot be encoded is refused when its entry is saved.
	_ = json.NewEncoder(h).Encode(v)
	return hex.EncodeToString(h.Sum(nil)[:6])
}
