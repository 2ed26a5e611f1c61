package mcp

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var update = flag.Bool("update", false, "rewrite the tool snapshots and docs/mcp-tools.md")

func golden(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(string(got), want); diff != "" {
		t.Errorf("%s is stale (%v); if the change is meant, run just docs:\n%s", path, err, diff)
	}
}

func listTools(t *testing.T, coreOnly bool) *sdk.ListToolsResult {
	t.Helper()
	opts := testOptions(t, t.TempDir())
	opts.CoreOnly = coreOnly
	list, err := connect(t, opts).session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func names(list *sdk.ListToolsResult) string {
	var listed []string
	for _, tool := range list.Tools {
		listed = append(listed, tool.Name)
	}
	return strings.Join(listed, " ")
}

func TestToolsMatchTheirSnapshots(t *testing.T) {
	listed := listTools(t, false).Tools
	for _, tool := range listed {
		snapshot, err := json.MarshalIndent(tool, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		golden(t, filepath.Join("testdata", "tools", tool.Name+".json"), string(snapshot)+"\n")
	}
	if snapshots, _ := os.ReadDir(filepath.Join("testdata", "tools")); len(snapshots) != len(listed) {
		t.Errorf("%d tools are listed and %d have snapshots; a tool is a promise", len(listed), len(snapshots))
	}
}

func TestCoreIsTheEightToolsOfRecording(t *testing.T) {
	if got, want := names(listTools(t, true)), "add_change get_change mark_applied propose_change reply search set_test status"; got != want {
		t.Errorf("core lists %s, want %s", got, want)
	}
}

func TestSchemasSuitEveryHost(t *testing.T) {
	var check func(path string, s *schema)
	check = func(path string, s *schema) {
		if s.Type == "" || s.Type == "array" && s.Items == nil || s.Type == "object" && s.Properties == nil {
			t.Errorf("%s is not fully typed: %+v", path, s)
		}
		if s.Items != nil {
			check(path+"[]", s.Items)
		}
		for name, property := range s.Properties {
			check(path+"."+name, property)
		}
	}
	for _, tool := range listTools(t, false).Tools {
		raw, _ := json.Marshal(tool.InputSchema)
		dec := json.NewDecoder(strings.NewReader(string(raw)))
		// This refuses $ref, anyOf, additionalProperties and a list of types.
		dec.DisallowUnknownFields()
		var s schema
		if err := dec.Decode(&s); err != nil {
			t.Errorf("%s: %v", tool.Name, err)
		}
		check(tool.Name, &s)
		hints := tool.Annotations
		if !hints.ReadOnlyHint && (hints.DestructiveHint == nil || *hints.DestructiveHint || hints.OpenWorldHint == nil || *hints.OpenWorldHint) {
			t.Errorf("Codex would ask before %s", tool.Name)
		}
		if tool.OutputSchema != nil {
			t.Errorf("%s has an output schema, so hosts would disagree on what the model sees", tool.Name)
		}
	}
}

func TestInstructionsTellRecordingFromProposingAtOnce(t *testing.T) {
	first, rest, _ := strings.Cut(connect(t, testOptions(t, t.TempDir())).session.InitializeResult().Instructions, "\n")
	if !strings.Contains(first, "status") || !strings.Contains(first, "add_change") || !strings.HasSuffix(first, ".") {
		t.Errorf("the first line does not stand alone: %s", first)
	}
	if !strings.Contains(rest, "propose_change") || !strings.Contains(rest, "mark_applied") {
		t.Errorf("the rest does not say how to propose: %s", rest)
	}
}

func TestTokenBudgets(t *testing.T) {
	s := newShop(t)
	idle := s.call("status", `{}`)
	s.edit(3)
	call := `{"title":"","explanation":"","files":[{"file":"cart/total.go"}]}`
	reply := s.call("add_change", aChange)

	deep := strings.Repeat("folder/", 20) + "total.go"
	s.repo.Write(deep, numbered("line", 200))
	s.repo.Commit("Add a deep file")
	s.repo.Write(deep, strings.ReplaceAll(numbered("line", 200), "0\n", "0!\n"))
	worst := s.call("add_change", `{"title":"T","explanation":"E","files":[{"file":"`+deep+`","lineStart":10,"lineEnd":10}]}`, `"unexplained":"20,30,40,+16 more"`)

	for _, budget := range []struct {
		what       string
		size, most int
	}{
		{"tools/list", sizeOf(listTools(t, false)), 11_000},
		{"tools/list of the core", sizeOf(listTools(t, true)), 5_500},
		{"the instructions", len(Instructions), 500},
		{"status with nothing pending", len(idle), 200},
		{"the reply to recording one file", len(reply), 150},
		{"that reply with a long path and many edits left", len(worst), 150},
		{"call and reply for one file, less title and reason", len(`{"name":"add_change","arguments":}`) + len(call) + len(reply), 300},
	} {
		t.Logf("%s: %d bytes", budget.what, budget.size)
		if budget.size > budget.most {
			t.Errorf("%s takes %d bytes, over its budget of %d", budget.what, budget.size, budget.most)
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# MCP tools\n\n<!-- Generated from the code by `just docs`. -->\n\n" +
		"What holds for every call, such as `projectId`, `page` and the shape of replies, is in [mcp.md](mcp.md).\n\n" +
		"## What the model is told\n\n```text\n" + Instructions + "\n```\n")
	for _, tool := range tools() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n", tool.name, tool.description)
		fmt.Fprintf(&page, "%s, %s.\n\n", map[bool]string{true: "Reads only", false: "Writes"}[tool.readOnly],
			map[bool]string{true: "and is in `--tools core`", false: "and is not in `--tools core`"}[tool.core])
		page.WriteString("| Argument | Type | Required | Notes |\n|---|---|---|---|\n")
		describeArguments(&page, "", tool.args)
	}
	golden(t, filepath.Join("..", "docs", "mcp-tools.md"), page.String())
}

func describeArguments(page *strings.Builder, prefix string, t reflect.Type) {
	listed := schemaOf(t)
	for _, a := range argumentsOf(t) {
		property := listed.Properties[a.name]
		if property == nil {
			continue
		}
		kind := property.Type
		if property.Enum != nil {
			kind = "`" + strings.Join(property.Enum, "`, `") + "`"
		}
		required := map[bool]string{true: "yes"}[slices.Contains(listed.Required, a.name)]
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", prefix+a.name, kind, required, property.Description)
		switch property.Type {
		case "array":
			describeArguments(page, prefix+a.name+"[].", a.Type.Elem())
		case "object":
			describeArguments(page, prefix+a.name+".", a.Type)
		}
	}
}
