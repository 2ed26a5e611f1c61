package repotest

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips a test if a program is not installed. In CI, which installs them all, it fails the test.
func Need(t testing.TB, program string) {
	t.Helper()
	switch _, err := exec.LookPath(program); {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatalf("%s is not installed, and CI must run the tests that need it", program)
	default:
		t.Skipf("%s is not installed", program)
	}
}
