package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"code-timeline/assets/paper"
)

// guard checks the host name, the token and the method of every request. The zero guard, with no
// token, is for a server on 127.0.0.1.
type guard struct {
	// host is the name or address that the user asked for.
	host  string
	token string
}

func (g guard) protect(next http.Handler) http.Handler {
	policy := paper.Policy() + "; frame-ancestors 'none'"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		switch {
		case !g.knows(r.Host):
			http.Error(w, "This server does not answer to that host name. Use the address that ct printed.", http.StatusForbidden)
		case g.token != "" && subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(g.token)) != 1:
			http.Error(w, "The token is missing or wrong. Use the whole address that ct printed.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			h.Set("Allow", "GET, HEAD")
			http.Error(w, "The print view only reads. To review, run ct review.", http.StatusMethodNotAllowed)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knows reports whether a request's Host header names this machine. Without that check, a web page could
// point its own name at this machine and read the history. Any port is accepted, so that ssh -L works.
func (g guard) knows(hostPort string) bool {
	name := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	if slices.Contains([]string{DefaultHost, "localhost", "::1"}, name) {
		return true
	}
	if g.token == "" || name == "" {
		return false
	}
	if net.ParseIP(name) != nil || strings.EqualFold(name, g.host) {
		return true
	}
	machine, err := os.Hostname()
	return err == nil && strings.EqualFold(strings.TrimSuffix(name, ".local"), strings.TrimSuffix(machine, ".local"))
}
