// Package config reads the reviewer's optional TOML file. A file is taken whole
// or refused, and a refusal names the line.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/theme"
)

const maxBytes = 1 << 20

// Config is the user's settings over the defaults.
type Config struct {
	Theme  string
	Layout code.Layout
	// Wrap, Tree and Explanations say how a view starts; keys toggle them.
	Wrap, Tree, Explanations bool
	Mouse                    bool
	Keys                     *keys.Map
}

// Default returns the settings of a user with no file.
func Default() Config {
	return Config{Theme: "auto", Layout: code.Auto, Wrap: true, Tree: true, Mouse: true, Keys: keys.Default()}
}

// Path returns where the file is looked for, or "" if the user has no home.
func Path() string {
	if path := os.Getenv("CODE_TIMELINE_CONFIG"); path != "" {
		return path
	}
	dir, err := os.UserConfigDir()
	if runtime.GOOS == "darwin" {
		// Terminal programs follow the XDG layout on macOS too.
		if dir = os.Getenv("XDG_CONFIG_HOME"); dir == "" {
			dir, err = os.UserHomeDir()
			dir = filepath.Join(dir, ".config")
		}
	}
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "code-timeline", "config.toml")
}

// Load reads the file at path. A missing file gives the defaults.
func Load(path string) (Config, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Config{}, fmt.Errorf("read settings: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return Config{}, fmt.Errorf("read settings: %w", err)
	}
	if len(data) > maxBytes {
		return Config{}, fmt.Errorf("%s is over the limit of 1 MiB for a settings file", path)
	}
	c, err := Parse(data)
	if err != nil {
		return Config{}, fmt.Errorf("%s, %w", path, err)
	}
	return c, nil
}

// Parse reads settings in UTF-8, or in UTF-16 with a byte order mark.
func Parse(data []byte) (Config, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return Config{}, fmt.Errorf("line 1: %w", err)
	}
	r := reader{config: Default()}
	r.parser.Reset(data)
	if err := r.read(); err != nil {
		return Config{}, err
	}
	// The decoder adds what the parser leaves out: positions for bad syntax, and the check for repeated tables.
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		line := r.line
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = bad.Position()
		}
		return Config{}, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return r.config, nil
}

// reader walks the syntax tree, which alone knows the line of each setting.
type reader struct {
	parser unstable.Parser
	config Config
	line   int
}

func (r *reader) read() error {
	var table []string
	for r.parser.NextExpression() {
		var err error
		if node := r.parser.Expression(); node.Kind == unstable.KeyValue {
			err = r.assign(table, node)
		} else if table = r.name(nil, node); !isTable(table) || node.Kind != unstable.Table {
			err = fmt.Errorf("there is no table %q; the tables are [defaults] and [keys]", strings.Join(table, "."))
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	return nil
}

func isTable(name []string) bool {
	return len(name) == 1 && (name[0] == "defaults" || name[0] == "keys")
}

func (r *reader) name(table []string, node *unstable.Node) []string {
	name := slices.Clone(table)
	for part := node.Key(); part.Next(); {
		name = append(name, string(part.Node().Data))
		r.line = r.parser.Shape(part.Node().Raw).Start.Line
	}
	return name
}

func (r *reader) assign(table []string, node *unstable.Node) error {
	name, value := r.name(table, node), node.Value()
	switch {
	case isTable(name) && value.Kind == unstable.InlineTable:
		for child := value.Children(); child.Next(); {
			if err := r.assign(name, child.Node()); err != nil {
				return err
			}
		}
		return nil
	case len(name) == 2 && name[0] == "keys":
		return r.rebind(name[1], value)
	}
	return r.set(strings.Join(name, "."), value)
}

func (r *reader) set(name string, value *unstable.Node) error {
	c := &r.config
	switches := map[string]*bool{
		"defaults.wrap": &c.Wrap, "defaults.tree": &c.Tree, "defaults.explanations": &c.Explanations, "defaults.mouse": &c.Mouse,
	}
	switch {
	case name == "theme":
		c.Theme = string(value.Data)
		return oneOf(name, value, theme.Names)
	case name == "defaults.layout":
		c.Layout = map[string]code.Layout{"auto": code.Auto, "unified": code.Unified, "split": code.Split}[string(value.Data)]
		return oneOf(name, value, []string{"auto", "unified", "split"})
	case switches[name] == nil:
		return fmt.Errorf("there is no setting %q; theme goes above the tables, and [defaults] takes layout, wrap, tree, explanations and mouse", name)
	case value.Kind != unstable.Bool:
		return fmt.Errorf("%s must be true or false, without quotes", name)
	}
	*switches[name] = string(value.Data) == "true"
	return nil
}

func oneOf(name string, value *unstable.Node, allowed []string) error {
	if value.Kind == unstable.String && slices.Contains(allowed, string(value.Data)) {
		return nil
	}
	return fmt.Errorf(`%s cannot be %q; choose one of "%s"`, name, value.Data, strings.Join(allowed, `", "`))
}

func (r *reader) rebind(action string, value *unstable.Node) error {
	nodes := []*unstable.Node{value}
	if value.Kind == unstable.Array {
		nodes = nil
		for child := value.Children(); child.Next(); {
			nodes = append(nodes, child.Node())
		}
	}
	var names []string
	for _, node := range nodes {
		if node.Kind != unstable.String {
			return fmt.Errorf(`keys.%s must be a key in quotes, or a list such as ["a", "ctrl+a"]`, action)
		}
		names = append(names, string(node.Data))
	}
	return r.config.Keys.Rebind(keys.Action(action), names)
}
