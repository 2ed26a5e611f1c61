// Package demo embeds the example project: a small shop, and the story of an
// agent's work on it.
package demo

import _ "embed" // for the two files below

// Shop is the repository's first commit, as a txtar archive. Loose files would
// be taken for part of this module.
//
//go:embed shop.txtar
var Shop []byte

// Story is what is then edited, recorded and decided, as TOML.
//
//go:embed story.toml
var Story []byte
