package cli

import (
	"context"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"code-timeline/advisor/report/web"
)

type serveOptions struct {
	host string
	port int
	open bool
}

func newServeCmd(app *App) *cobra.Command {
	var opts serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the history as pages for reading and printing",
		Long: `Serve the print view until interrupted: / lists the projects and /p/<id> is one
whole history. It only reads; reviewing is done with ct review.`,
		Example: `  ct serve --open
  ct serve --port 0`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.port < 0 || opts.port > 65535 {
				return usagef("--port must be from 0 to 65535")
			}
			return runServe(cmd.Context(), app, opts)
		},
	}
	cmd.Flags().IntVar(&opts.port, "port", web.DefaultPort, "the port to listen on, or 0 for any free one")
	cmd.Flags().StringVar(&opts.host, "host", web.DefaultHost, "the `address` to listen on; any other than the default needs a token in the URL")
	cmd.Flags().BoolVar(&opts.open, "open", false, "open the page in a browser")
	app.jsonFlag(cmd)
	return cmd
}

func runServe(ctx context.Context, app *App, opts serveOptions) error {
	st, err := app.Store()
	if err != nil {
		return err
	}
	server, err := web.Start(st, opts.host, opts.port)
	if err != nil {
		return err
	}
	defer server.Close()
	if server.Exposed() {
		app.Notef("warning: listening on %s, without encryption. Anyone who has this URL and its token can read every project's history and code.", opts.host)
	}
	address := struct {
		URL string `json:"url"`
	}{server.URL()}
	if err := app.Report(address, func() { app.Printf("%s\n", address.URL) }); err != nil {
		return err
	}
	app.Notef("Serving the print view; ctrl+c stops it. To review, run ct review.")
	if opts.open {
		// Some openers return only when the browser closes.
		go func() {
			browser.Stdout = app.Err
			if err := browser.OpenURL(address.URL); err != nil {
				app.Notef("Could not open a browser (%v); open the address yourself.", err)
			}
		}()
	}
	return server.Wait(ctx)
}
