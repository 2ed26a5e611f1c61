package repo

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Message is a commit's message, author and date. Its text is untrusted.
type Message struct {
	ID, Subject, Body, Author string
	Date                      time.Time
}

// Messages returns the messages of commits, given by their whole ids, in the same order. The bodies are read only on request.
func (r *Repo) Messages(ctx context.Context, commits []string, bodies bool) ([]Message, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	format := "--format=%H%n%at%n%an%n%s%n"
	if bodies {
		format += "%b"
	}
	out, err := r.GitInput(ctx, strings.Join(commits, "\n")+"\n", "log", "-z", "--no-walk=unsorted", "--stdin", "--no-show-signature", "--no-color", "--encoding=UTF-8", format)
	var messages []Message
	for _, record := range records(out) {
		if fields := strings.SplitN(record, "\n", 5); len(fields) == 5 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64) // A date that git cannot read is left at zero.
			messages = append(messages, Message{ID: fields[0], Date: time.Unix(seconds, 0), Author: fields[2], Subject: fields[3], Body: strings.TrimSpace(fields[4])})
		}
	}
	return messages, err
}
