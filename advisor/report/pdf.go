package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/store/process"
)

// BrowserVariable is the environment variable that names the browser which prints PDFs.
const BrowserVariable = "CODE_TIMELINE_CHROME"

// ErrNoBrowser means that no Chrome or Chromium was found to print a PDF.
var ErrNoBrowser = errors.New("a PDF needs Chrome or Chromium")

// findBrowser looks in the setting, then on PATH, then where installers put it.
func findBrowser() (string, error) {
	if setting := os.Getenv(BrowserVariable); setting != "" {
		program, err := exec.LookPath(setting)
		if err != nil {
			return "", fmt.Errorf("%w, and %s=%s is not a program; correct or unset it", ErrNoBrowser, BrowserVariable, setting)
		}
		return program, nil
	}
	candidates := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	switch runtime.GOOS {
	case "darwin":
		candidates = append(candidates,
			"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"/Applications/Chromium.app/Contents/MacOS/Chromium")
	case "windows":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			candidates = append(candidates, filepath.Join(os.Getenv(variable), `Google\Chrome\Application\chrome.exe`))
		}
	}
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", fmt.Errorf("%w, and none is on PATH; install one, set %s to its path, or run `ct render` and print that page from any browser",
		ErrNoBrowser, BrowserVariable)
}

// browserFlags start a browser with an empty profile and no way to the network.
func browserFlags(profile string) []string {
	flags := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--no-default-browser-check", "--user-data-dir=" + profile,
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--disable-extensions", "--disable-breakpad", "--no-proxy-server", "--no-pings",
		// The flags above leave a few calls home. With this one, no name resolves.
		"--host-resolver-rules=MAP * ^NOTFOUND",
		// Otherwise the desktop may ask for the password of its key ring.
		"--password-store=basic", "--use-mock-keychain",
	}
	if os.Geteuid() == 0 {
		// Chromium refuses to run as root with its sandbox.
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

func (d *Document) writePDF(ctx context.Context, out io.Writer, printing func(browser string)) error {
	browser, err := findBrowser()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ct-print-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	page, printed := filepath.Join(dir, "timeline.html"), filepath.Join(dir, "timeline.pdf")
	if err := writeInto(page, os.O_CREATE, func(out io.Writer) error { return d.WriteHTML(ctx, out, nil) }); err != nil {
		return err
	}
	if printing != nil {
		printing(browser)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(page), "/")}
	profile := filepath.Join(dir, "profile")
	defer removeSocket(profile)
	args := append(browserFlags(profile),
		"--no-pdf-header-footer", "--generate-pdf-document-outline", "--print-to-pdf="+printed, address.String())
	log, runErr := process.Command(ctx, browser, args...).CombinedOutput()
	if err := ctx.Err(); err != nil {
		return err
	}
	// Chromium also exits with 0 when it could not print.
	pdf, err := os.Open(printed)
	if err == nil {
		defer pdf.Close()
	}
	if runErr != nil || err != nil {
		return printFailure(browser, runErr, string(log))
	}
	_, err = io.Copy(out, pdf)
	return err
}

// removeSocket removes the folder that a killed Chromium leaves outside its profile.
// Giving it a TMPDIR inside ours instead could make the socket's path too long.
func removeSocket(profile string) {
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil {
		folder := filepath.Dir(socket)
		for _, path := range []string{socket, filepath.Join(folder, "SingletonCookie"), folder} {
			_ = os.Remove(path) // After a clean exit they are gone already.
		}
	}
}

func printFailure(browser string, runErr error, log string) error {
	cause := "it wrote no file"
	if runErr != nil {
		cause = runErr.Error()
	}
	log = strings.TrimSpace(log)
	if last := markup.Line(log[strings.LastIndexByte(log, '\n')+1:]); last != "" {
		cause += ": " + last
	}
	return fmt.Errorf("%s could not print the PDF (%s); set %s to another browser, or run `ct render` and print that page",
		browser, cause, BrowserVariable)
}
