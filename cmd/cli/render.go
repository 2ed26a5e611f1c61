package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/advisor/report"
)

func newRenderCmd(app *App) *cobra.Command {
	opts := exportOptions{format: report.FormatHTML}
	return opts.addTo(app, &cobra.Command{
		Use:   "render [P]",
		Short: "Write the print view as one HTML file",
		Long: `Write the page that ct serve shows as one file that needs no other, and print
its path. This is ct export --format html.`,
		Example: `  ct render
  ct render shop --branch pricing --out pricing.html`,
	})
}
