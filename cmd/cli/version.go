package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"code-timeline/store"
)

type buildInfo struct {
	Version     string `json:"version"`
	Commit      string `json:"commit"`
	Date        string `json:"date"`
	Modified    bool   `json:"modified"`
	Go          string `json:"go"`
	Platform    string `json:"platform"`
	StoreFormat int    `json:"storeFormat"`
}

// readBuildInfo returns the version that the Go toolchain wrote into the binary: a tag, or a
// pseudo-version made from the commit. There is no version in the source to keep up to date.
func readBuildInfo() buildInfo {
	build := buildInfo{Version: "devel", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, StoreFormat: store.Format}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	if v := info.Main.Version; v != "" && v != "(devel)" {
		build.Version = v
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Commit = setting.Value
		case "vcs.time":
			build.Date = setting.Value
		case "vcs.modified":
			build.Modified = setting.Value == "true"
		}
	}
	return build
}

func newVersionCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "version",
		Short:             "Show which build this is",
		Example:           "  ct version",
		Args:              noArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build := readBuildInfo()
			return app.Report(build, func() {
				app.Printf("%s %s (%s, %s)\n", cmd.Root().Name(), build.Version, build.Go, build.Platform)
			})
		},
	}
	app.jsonFlag(cmd)
	return cmd
}
