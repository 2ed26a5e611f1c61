package mcp

import (
	"bytes"
	"slices"
	"sync"
)

// batchRevision is the only revision of the protocol that has batches.
const batchRevision = "2025-03-26"

// batch gathers the answers to an array of messages, and sends them as one
// array in the same order. If no message gets an answer, it sends nothing.
type batch struct {
	send answerFunc

	mu      sync.Mutex
	answers [][]byte
	missing int
}

func newBatch(messages int, send answerFunc) *batch {
	return &batch{send: send, answers: make([][]byte, messages), missing: messages}
}

// answerTo returns the function that takes the answer to message i. It must be called exactly once.
func (b *batch) answerTo(i int) answerFunc {
	return func(answer []byte) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.answers[i] = answer
		if b.missing--; b.missing > 0 {
			return nil
		}
		answers := slices.DeleteFunc(b.answers, func(answer []byte) bool { return answer == nil })
		if len(answers) == 0 {
			return nil
		}
		return b.send(slices.Concat([]byte("["), bytes.Join(answers, []byte(",")), []byte("]")))
	}
}
