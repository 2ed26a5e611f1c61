package store

// ThroughIndex writes a summary as a record of the index, and returns what is read back.
func ThroughIndex(s Summary) *Summary {
	records, ok := decodeRecords(encodeRecords([]*indexRecord{{Summary: s}}), 1)
	if !ok || records[0].partial {
		return nil
	}
	return &records[0].Summary
}
