package report

import (
	"sync/atomic"

	"code-timeline/advisor/markup"
	"code-timeline/store/mask"
)

// masker masks the secrets of one document and counts them. It is safe for concurrent use.
type masker struct{ count atomic.Int64 }

func (m *masker) text(s string) string {
	masked, n := mask.Text(s)
	m.count.Add(int64(n))
	return masked
}

// line is text for a field that is shown on one line.
func (m *masker) line(s string) string {
	return markup.Line(m.text(s))
}

func (m *masker) total() int {
	return int(m.count.Load())
}
