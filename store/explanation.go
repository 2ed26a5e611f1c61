package store

import "time"

// Explanations holds the per-line explanations of each side.
type Explanations struct {
	Before *Explanation `json:"before,omitempty"`
	After  *Explanation `json:"after,omitempty"`
}

// Level is how much a generated explanation says.
type Level string

// The levels, from least to most said.
const (
	LevelConcise  Level = "concise"
	LevelNormal   Level = "normal"
	LevelExtended Level = "extended"
)

// Explanation explains lines of one side of a file.
type Explanation struct {
	Lines   []LineNote `json:"lines"`
	Summary string     `json:"summary,omitempty"`
	Level   Level      `json:"level,omitempty"`
	// Engine is empty when the explanation came with the entry.
	Engine string    `json:"engine,omitempty"`
	Model  string    `json:"model,omitempty"`
	Usage  Usage     `json:"usage,omitzero"`
	Date   time.Time `json:"date,omitzero"`
}

// LineNote explains one line, numbered as in the file's hunks. Typed code
// has no hunks, and is numbered by File.FragmentLines.
type LineNote struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Usage is what generating an explanation cost. Zero means not reported.
type Usage struct {
	Input  int     `json:"input,omitempty"`
	Output int     `json:"output,omitempty"`
	Total  int     `json:"total,omitempty"`
	USD    float64 `json:"usd,omitempty"`
}
