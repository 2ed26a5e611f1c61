// Package prompts holds the words that ct addresses to coding agents.
package prompts

import _ "embed"

// Instructions is the block that ct init keeps in AGENTS.md or CLAUDE.md.
//
//go:embed instructions.md
var Instructions string

// Apply is the text/template of the order to write an accepted proposal.
//
//go:embed apply.tmpl
var Apply string

// Explain is the text/template of the request for per-line explanations.
//
//go:embed explain.tmpl
var Explain string
