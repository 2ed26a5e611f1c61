// Package plugins holds what ct installs into hosts that take code in place of hook commands.
package plugins

import _ "embed"

// OpenCode is the plugin for OpenCode. Its constant "program" is set when it is installed.
//
//go:embed opencode.js
var OpenCode string
