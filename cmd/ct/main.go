// Command ct records why coding agents change code and lets a person review
// those changes in the terminal.
package main

import (
	"os"

	"code-timeline/cmd/cli"
)

func main() {
	os.Exit(cli.Main())
}
