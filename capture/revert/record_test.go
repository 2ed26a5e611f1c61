package revert

import (
	"testing"

	"code-timeline/store/journaltest"
)

func TestStoredRevertsKeepTheirFields(t *testing.T) {
	journaltest.KeepsFields[revertRecord](t, "testdata/record-fields.txt")
}
