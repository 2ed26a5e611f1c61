// Package web serves the print view. No route writes. It answers only requests
// addressed to this machine, and on any address but 127.0.0.1 only those that
// carry its random token.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"code-timeline/store"
)

// DefaultHost and DefaultPort are where the print view listens unless told otherwise.
const (
	DefaultHost = "127.0.0.1"
	DefaultPort = 4173
)

// windowsAddressInUse is WSAEADDRINUSE, which syscall.EADDRINUSE does not match.
const windowsAddressInUse = syscall.Errno(10048)

// Server is a running print view.
type Server struct {
	url     string
	exposed bool
	http    *http.Server
	done    chan struct{}
	err     error
}

// Start listens and serves in the background until Close. Port 0 takes any free port.
func Start(st *store.Store, host string, port int) (*Server, error) {
	if port < 0 || port > 65535 {
		return nil, fmt.Errorf("port %d is out of range; choose one from 1 to 65535, or 0 for any free one", port)
	}
	gate := guard{}
	if host = strings.Trim(host, "[]"); host == "" || host == DefaultHost || strings.EqualFold(host, "localhost") {
		host = DefaultHost
	} else {
		gate = guard{host: host, token: rand.Text()}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return nil, fmt.Errorf("port %d is already in use, perhaps by another `ct serve`; choose another port, or 0 for any free one", port)
	}
	if err != nil {
		return nil, fmt.Errorf("start the print view: %w", err)
	}
	_, bound, _ := net.SplitHostPort(listener.Addr().String())
	// A browser cannot open 0.0.0.0 or ::, so the printed address uses 127.0.0.1.
	if net.ParseIP(host).IsUnspecified() {
		host = DefaultHost
	}
	s := &Server{
		url:     "http://" + net.JoinHostPort(host, bound) + link("/", gate.token, nil),
		exposed: gate.token != "",
		done:    make(chan struct{}),
		http: &http.Server{
			Handler:           gate.protect(routes(st, gate.token)),
			ReadHeaderTimeout: 10 * time.Second,
			IdleTimeout:       time.Minute,
			ErrorLog:          log.New(io.Discard, "", 0),
		},
	}
	go func() {
		defer close(s.done)
		s.err = s.http.Serve(listener)
	}()
	return s, nil
}

// URL is the address of the list of projects, with the token if one is needed.
func (s *Server) URL() string { return s.url }

// Exposed reports whether the server listens anywhere but on 127.0.0.1, and so needs its token.
func (s *Server) Exposed() bool { return s.exposed }

// Wait serves until ctx ends, which is no error, or until the server fails.
func (s *Server) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		s.Close()
		return nil
	case <-s.done:
		return s.err
	}
}

// Close frees the port and drops open connections, which loses nothing.
func (s *Server) Close() {
	_ = s.http.Close()
	<-s.done
}

// Handle keeps at most one server on 127.0.0.1 for a long-lived caller. The
// zero Handle is stopped. It is safe for concurrent use.
type Handle struct {
	mu     sync.Mutex
	server *Server
}

// Open starts the server unless it runs already, on whichever port, and returns its address.
func (h *Handle) Open(st *store.Store, port int) (url string, already bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.server != nil {
		return h.server.url, true, nil
	}
	if h.server, err = Start(st, DefaultHost, port); err != nil {
		return "", false, err
	}
	return h.server.url, false, nil
}

// URL is the server's address, or "" while it is stopped.
func (h *Handle) URL() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return cmp.Or(h.server, &Server{}).url
}

// Close stops the server, and reports whether it was running.
func (h *Handle) Close() (wasRunning bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.server == nil {
		return false
	}
	h.server.Close()
	h.server = nil
	return true
}
