// Package github turns review comments into what GitHub's API takes, and back. It
// makes no connection: the text is piped to or from gh.
package github

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

// MaxImportBytes is the size of the largest list of comments.
const MaxImportBytes = 64 << 20

// lastLine is the highest line number that is accepted. No real file is that long, and the store can hold it.
const lastLine = 1 << 29

const howToFetch = "give the output of `gh api --paginate repos/OWNER/REPO/pulls/NUMBER/comments`"

// Side is one side of a diff, as GitHub spells it.
type Side string

// The older and the newer side.
const (
	Left  Side = "LEFT"
	Right Side = "RIGHT"
)

// Comment is a review comment as GitHub lists it. A line that it gives as null is 0.
type Comment struct {
	ID        int64     `json:"id"`
	InReplyTo int64     `json:"in_reply_to_id"`
	Body      *string   `json:"body"`
	Created   time.Time `json:"created_at"`
	Updated   time.Time `json:"updated_at"`
	User      struct {
		Login string `json:"login"`
	} `json:"user"`

	Path        string `json:"path"`
	SubjectType string `json:"subject_type"`
	DiffHunk    string `json:"diff_hunk"`
	Side        Side   `json:"side"`
	StartSide   Side   `json:"start_side"`
	// These line numbers are those of Commit. Line is 0 once the comment no longer fits the diff.
	Commit    string `json:"commit_id"`
	Line      int    `json:"line"`
	StartLine int    `json:"start_line"`
	// These say where the comment was written.
	OriginalCommit    string `json:"original_commit_id"`
	OriginalLine      int    `json:"original_line"`
	OriginalStartLine int    `json:"original_start_line"`

	// Message is set instead of all the rest when GitHub answers with an error, which gh prints as its output.
	Message string `json:"message"`
}

// Decode reads what gh prints of a pull request's comments: one list, a list for each page, a list of
// those, or the comments one after another. It returns each comment once, oldest first.
func Decode(r io.Reader) ([]Comment, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxImportBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxImportBytes {
		return nil, errors.New("it is over the limit of 64 MiB; import a few pages at a time")
	}
	if data = jsonfile.Clean(data); len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty; " + howToFetch)
	}
	var comments []Comment
	for stream := json.NewDecoder(bytes.NewReader(data)); ; {
		var value json.RawMessage
		if err := stream.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("it is not whole JSON (%w); %s", err, howToFetch)
		}
		if comments, err = appendComments(comments, value, 0); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(comments, func(a, b Comment) int { return cmp.Or(cmp.Compare(a.ID, b.ID), b.Updated.Compare(a.Updated)) })
	return slices.CompactFunc(comments, func(a, b Comment) bool { return a.ID == b.ID }), nil
}

func appendComments(comments []Comment, value json.RawMessage, depth int) ([]Comment, error) {
	const deepestList = 1
	var list []json.RawMessage
	if value[0] != '[' || depth > deepestList || json.Unmarshal(value, &list) != nil {
		c, err := decodeComment(value)
		if err != nil {
			return nil, fmt.Errorf("comment %d: %w; %s", len(comments)+1, err, howToFetch)
		}
		if c.Message != "" && c.ID == 0 {
			return nil, fmt.Errorf("it holds GitHub's error %.200q; check the repository, the number and `gh auth status`", c.Message)
		}
		return append(comments, c), nil
	}
	for _, element := range list {
		var err error
		if comments, err = appendComments(comments, element, depth+1); err != nil {
			return nil, err
		}
	}
	return comments, nil
}

func decodeComment(value json.RawMessage) (c Comment, err error) {
	if _, err := jsonfile.Decode(value, &c); err != nil || c.Message != "" && c.ID == 0 {
		return c, err
	}
	lines := []int{c.Line, c.StartLine, c.OriginalLine, c.OriginalStartLine}
	switch {
	case c.ID <= 0:
		return c, errors.New("it has no id")
	case c.Body == nil:
		return c, errors.New("it has no body")
	case c.Path == "" && c.InReplyTo == 0:
		return c, errors.New("it has no path, so it is not a review comment on a file")
	case slices.Min(lines) < 0 || slices.Max(lines) > lastLine:
		return c, errors.New("its line is not a line number")
	case c.Side != "" && c.Side != Left && c.Side != Right:
		return c, fmt.Errorf("its side is %.20q, not LEFT or RIGHT", c.Side)
	}
	return c, nil
}

// text returns the comment with the line endings of a typed one. GitHub's web form sends CRLF.
func (c Comment) text() string {
	return clip(strings.TrimSpace(strings.ReplaceAll(*c.Body, "\r\n", "\n")), store.MaxText)
}

func (c Comment) message() store.Message {
	date := c.Created
	if date.IsZero() {
		date = time.Now()
	}
	// GitHub itself shows a deleted account as ghost.
	author := fmt.Sprintf("@%.100s on GitHub", cmp.Or(c.User.Login, "ghost"))
	return store.Message{ID: store.ImportedID(c.ID, ""), Role: store.RoleReviewer, Author: author, Text: c.text(), Date: date.UTC()}
}

// clip cuts a text to a number of bytes, and says so at its end.
func clip(text string, limit int) string {
	const note = "\n\n[cut short]"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(note)], "") + note
}
