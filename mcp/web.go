package mcp

import (
	"context"

	"code-timeline/advisor/report/web"
)

type webArgs struct {
	Action string `json:"action,omitempty" alias:"accion" enum:"open=abrir,status=estado,close=cerrar"`
	Port   *int   `json:"port,omitempty" desc:"Default 4173; 0 takes any free one"`
}

type webReply struct {
	// URL is empty while the print view is stopped.
	URL  string `json:"url"`
	Note string `json:"note"`
}

// web runs the print view inside this process, so it ends with the session.
func (s *server) web(_ context.Context, args webArgs) (webReply, error) {
	var err error
	switch args.Action {
	case "close":
		s.printView.Close()
	case "open", "":
		port := web.DefaultPort
		if args.Port != nil {
			port = *args.Port
		}
		_, _, err = s.printView.Open(s.Store, port)
	}
	return webReply{URL: s.printView.URL(), Note: "The page is for printing only. The user reviews in a terminal, with `ct review`."}, err
}
