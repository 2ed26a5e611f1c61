package exchange

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

func decodeDate(raw json.RawMessage) (time.Time, bool) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		date, ok := parseDate(text)
		return date.UTC(), ok && date.UTC().Year() >= 0 && date.UTC().Year() < 10000
	}
	var milliseconds int64
	err := json.Unmarshal(raw, &milliseconds)
	date := time.UnixMilli(milliseconds).UTC()
	return date, err == nil && date.Year() > 1970 && date.Year() < 10000
}

// parseDate reads the unambiguous ways to write a date. One without a zone is UTC.
func parseDate(text string) (time.Time, bool) {
	layouts := [...]string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
		"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700", time.DateTime, "2006-01-02 15:04", time.DateOnly, "2006/01/02",
		time.RFC1123Z, time.RFC1123, "Mon Jan 2 15:04:05 2006 -0700", "Jan 2, 2006", "January 2, 2006", "2 Jan 2006",
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			_, unwritable := date.MarshalText()
			return date, unwritable == nil
		}
	}
	return time.Time{}, false
}

func optionalDate(field, text string, date *time.Time) error {
	var ok bool
	if *date, ok = parseDate(text); !ok && text != "" {
		return notADate(field, text)
	}
	return nil
}

func notADate(field, text string) error {
	return fmt.Errorf(`%s: %.60q is not a date such as "2026-01-31T09:00:00Z"`, field, text)
}
