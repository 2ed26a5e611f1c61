package store

// TopicName is a topic's name as one entry stores it. Entries may store different names, and the one with the highest
// tick is the topic's.
type TopicName struct {
	// ID identifies the topic. It may be the id of an entry, and then stands for the topic that the entry was recorded in.
	ID string `json:"id,omitempty"`
	// Name is empty for a topic that is called by its first entry's title.
	Name string `json:"name,omitempty"`
	Tick int64  `json:"tick,omitempty"`
}

// Membership says which topic an entry is in. The first release records none, and Index.Topics then goes by the jumps.
type Membership struct {
	TopicName
	// Recorded is the topic that the entry was recorded in. Moving the entry leaves it as it is,
	// because the next entries of its conversation go on from there.
	Recorded string `json:"recorded,omitempty"`
}
