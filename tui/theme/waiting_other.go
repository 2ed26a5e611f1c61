//go:build !unix

package theme

import "os"

// waiting is false here: a console keeps key events as they were typed.
func waiting(*os.File) bool { return false }
