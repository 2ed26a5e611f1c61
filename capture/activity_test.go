package capture

import (
	"testing"

	"code-timeline/store/journaltest"
)

func TestStoredActivityKeepsItsFields(t *testing.T) {
	journaltest.KeepsFields[activity](t, "testdata/activity-fields.txt")
}
