// Package paper holds the templates, style sheet and script of the print view.
// A page carries all of them inside itself and loads nothing.
package paper

import (
	"crypto/sha256"
	_ "embed" // for go:embed
	"encoding/base64"
	"html/template"
)

// Document is the templates of a project's page, written in parts; Projects is the list of projects.
var (
	//go:embed document.html
	Document string
	//go:embed projects.html
	Projects string
)

var (
	//go:embed head.html
	head string
	//go:embed paper.css
	style string
	//go:embed paper.js
	script string
)

// Parse compiles Document or Projects. It panics if they use a function that funcs lacks.
func Parse(page string, funcs template.FuncMap) *template.Template {
	shared := template.FuncMap{
		"policy": Policy,
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
	}
	return template.Must(template.New("page").Funcs(shared).Funcs(funcs).Parse(head + page))
}

// Policy is the content security policy of every page: its own style sheet and script, and nothing else.
func Policy() string {
	return "default-src 'none'; style-src " + digest(style) + "; script-src " + digest(script) +
		"; img-src data:; base-uri 'none'; form-action 'self'"
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
