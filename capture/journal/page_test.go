package journal

import (
	"testing"

	"code-timeline/store/journaltest"
)

func TestStoredStepsKeepTheirFields(t *testing.T) {
	journaltest.KeepsFields[page](t, "testdata/page-fields.txt")
}
