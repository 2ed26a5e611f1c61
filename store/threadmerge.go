package store

import (
	"cmp"
	"slices"
	"time"
)

// sum fingerprints everything in a thread but its messages, which have clocks of their own.
func (th Thread) sum() string {
	th.Messages, th.Clock = nil, Clock{}
	return digest(th)
}

func (m Message) sum() string {
	m.Clock = Clock{}
	return digest(m)
}

// Rewritten returns the same revision of the thread, with its anchor masked or exact again.
func (th Thread) Rewritten(a Anchor, masked bool) Thread {
	th.Anchor = a
	th.Clock.Sum, th.Clock.Masked = th.sum(), masked
	return th
}

// Rewritten returns the same revision of the message, with its text masked or exact again.
func (m Message) Rewritten(text string, masked bool) Message {
	m.Text = text
	m.Clock.Sum, m.Clock.Masked = m.sum(), masked
	return m
}

func threadByID(threads []Thread, id string) *Thread {
	if i := slices.IndexFunc(threads, func(th Thread) bool { return th.ID == id }); i >= 0 {
		return &threads[i]
	}
	return nil
}

func (th Thread) message(id string) *Message {
	if i := slices.IndexFunc(th.Messages, func(m Message) bool { return m.ID == id }); i >= 0 {
		return &th.Messages[i]
	}
	return nil
}

func (th Thread) started() time.Time {
	if len(th.Messages) == 0 {
		return time.Time{}
	}
	return th.Messages[0].Date
}

// clockedThreads returns a copy in which every thread and message has its clock.
func clockedThreads(threads []Thread) []Thread {
	threads = deepCopy(threads)
	for i := range threads {
		th := &threads[i]
		th.Clock = th.Clock.forValue(th.sum(), 0)
		for n := range th.Messages {
			m := &th.Messages[n]
			m.Clock = m.Clock.forValue(m.sum(), 0)
		}
	}
	return threads
}

// advanceThreadClocks returns after, with a new revision of each thread and message that differs from before. A message
// that is missing from after is kept, marked as deleted. before must come from clockedThreads.
func advanceThreadClocks(before, after []Thread, at time.Time) []Thread {
	after = deepCopy(after)
	for _, old := range before {
		if threadByID(after, old.ID) == nil {
			after = append(after, Thread{ID: old.ID, Anchor: old.Anchor, Resolved: old.Resolved})
		}
		th := threadByID(after, old.ID)
		if th.Clock = old.Clock; th.sum() != old.Clock.Sum {
			th.Clock = old.Clock.next(th.sum(), tickOf(at))
		}
		for _, was := range old.Messages {
			if th.message(was.ID) == nil {
				gone := was
				gone.Deleted = true
				th.Messages = append(th.Messages, gone)
			}
			m := th.message(was.ID)
			if m.Clock = was.Clock; m.sum() != was.Clock.Sum {
				m.Clock = was.Clock.next(m.sum(), tickOf(at))
			}
		}
	}
	return mergeThreads(clockedThreads(after), nil)
}

// mergeThreads returns every thread and message of both, oldest first, each at its later revision.
func mergeThreads(a, b []Thread) []Thread {
	all := slices.Concat(a, b)
	slices.SortStableFunc(all, func(x, y Thread) int { return cmp.Or(cmp.Compare(x.ID, y.ID), y.Clock.compare(x.Clock)) })
	var merged []Thread
	for _, th := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].ID == th.ID {
			merged[last].Messages = append(merged[last].Messages, th.Messages...)
			continue
		}
		th.Messages = slices.Clone(th.Messages)
		merged = append(merged, th)
	}
	for i := range merged {
		messages := merged[i].Messages
		slices.SortStableFunc(messages, func(x, y Message) int { return cmp.Or(cmp.Compare(x.ID, y.ID), y.Clock.compare(x.Clock)) })
		messages = slices.CompactFunc(messages, func(x, y Message) bool { return x.ID == y.ID })
		slices.SortStableFunc(messages, func(x, y Message) int { return x.Date.Compare(y.Date) })
		merged[i].Messages = messages
	}
	slices.SortStableFunc(merged, func(x, y Thread) int { return x.started().Compare(y.started()) })
	return merged
}

// threadsBeyond returns the threads that a merge into known would change, each with only its new or changed messages.
func threadsBeyond(threads, known []Thread) []Thread {
	var news []Thread
	for _, th := range threads {
		old := threadByID(known, th.ID)
		if old == nil {
			news = append(news, th)
			continue
		}
		th.Messages = slices.DeleteFunc(slices.Clone(th.Messages), func(m Message) bool {
			was := old.message(m.ID)
			return was != nil && m.Clock.compare(was.Clock) <= 0
		})
		if len(th.Messages) > 0 || th.Clock.compare(old.Clock) > 0 {
			news = append(news, th)
		}
	}
	return news
}
