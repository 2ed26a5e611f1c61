package spacing_test

import (
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/diff"
	"code-timeline/capture/spacing"
)

type example struct{ path, before, after string }

// judge reports whether every edit between the two texts is harmless.
func judge(t *testing.T, e example) bool {
	t.Helper()
	before, after := diff.Lines(e.before), diff.Lines(e.after)
	edits := diff.Edits(before, after)
	if len(edits) == 0 {
		t.Fatalf("%s: %q is not changed", e.path, e.before)
	}
	return !slices.Contains(spacing.Harmless(e.path, before, after, edits), false)
}

func TestLayoutIsHarmless(t *testing.T) {
	for _, e := range []example{
		{"a.go", "var   n=1\n", "var n = 1\n"},
		{"a.go", "func f() {\n  x:=-1\n}\n", "func f() {\n\tx := -1\n}\n"},
		{"a.go", "var a int // a\nfunc f() {}\n", "var a int // a\n\nfunc f() {}\n"},
		{"a.go", "f(a, b)\n", "f(a,\n\tb)\n"},
		{"a.go", "x := 1", "x := 1\n"},
		{"a.go", "s := `a\r\nb`\r\nx:=1\r\n", "s := `a\r\nb`\r\nx := 1\n"},
		{"a.go", "/* a\n b */\nx := 1 // c  \n", "\t/* a\n\t b */\nx := 1 // c\n"},
		{"a.go", "\n\n", ""},
		{"a.py", "x=1\n", "x = 1\n"},
		{"a.py", "if a:\n    f(1,\n  2)\n", "if a:\n\n    f(\n        1, 2\n    )\n"},
		{"a.py", "if a:\n# why\n    f()\n", "if a:\n    # why\n    f()\n"},
		{"a.py", "#!/bin/python\nimport a\ns=f\"{d['k']:#x} {{\"\n", "#!/bin/python\nimport a\ns = f\"{d['k']:#x} {{\"\n"},
		{"a.js", "const r=/[/'] a/g, t=`${ {a:`}`}.a }`,n=(a)/2\n", "const r = /[/'] a/g, t = `${ {a:`}`}.a }`, n = (a) / 2\n"},
		{"a.js", "p.then(x=>{f(x)}).catch(g);\n", "p\n  .then(x => {\n    f(x)\n  })\n  .catch(g);\n"},
		{"a.ts", "let a:Array<number> =<T>b\n", "let a: Array<number> = <T>b\n"},
		{"a.json", `{"a":[1,-2],"b":"c d"}`, "{\n  \"a\": [1, -2],\n  \"b\": \"c d\"\n}\n"},
		{"a.rs", "fn f<'a>(x:&'a str)->char{/* /* \" */ */'\"'}\n", "fn f<'a>(x: &'a str) -> char {/* /* \" */ */'\"'\n}\n"},
		{"a.rs", "let s=r#\"a\"b\"#;\n", "let s = r#\"a\"b\"#;\n"},
		{"a.c", "#include <a.h>\n#define A  1\nint f(){return 1'000+'\"';}\n", "#include <a.h>\n\n#define A 1\nint f()\n{\n  return 1'000 + '\"';\n}\n"},
		{"a.cpp", "auto s=R\"x(a\")x\";\n", "auto s = R\"x(a\")x\";\n"},
		{"A.java", "String s=\"\"\"\n a\"\n\"\"\";int n=1;\n", "String s = \"\"\"\n a\"\n\"\"\";\nint n = 1;\n"},
		{"a.cs", "#region it's\nvar s=@\"a\\\"+$\"{b}\";\n", "  #region it's\nvar s = @\"a\\\" + $\"{b}\";\n"},
		{"a.css", "a:hover,b{color:red;background:url(//a/b')}\n", "a:hover,\nb {\n  color: red;\n  background: url(//a/b')\n}\n"},
	} {
		if !judge(t, e) {
			t.Errorf("%s: %q to %q is not harmless", e.path, e.before, e.after)
		}
	}
}

func TestSpaceThatMayMatterIsNotHarmless(t *testing.T) {
	for _, e := range []example{
		{"a.go", "x := 1\n", "x := 2\n"},
		{"a.go", "s := \"a b\"\n", "s := \"ab\"\n"},
		{"a.go", "s := `\na\nb\n`\n", "s := `\na\n\nb\n`\n"},
		{"a.go", "s := `\nx=1\n`\n", "s := `\nx = 1\n`\n"},
		{"a.go", "s := `a\n", "s := `a\n\n"},
		{"a.go", "return x\n", "return\nx\n"},
		{"a.go", "a - -b\n", "a --b\n"},
		{"a.go", "f(a . . .)\n", "f(a...)\n"},
		{"a.go", "a / *p\n", "a /*p\n"},
		{"a.go", "// a\nb()\n", "// a b()\n"},
		{"a.go", "//go:embed a\n", "// go:embed a\n"},
		{"a.go", "//go:generate a\n", "\t//go:generate a\n"},
		{"a.go", "// #include <a.h>\nimport \"C\"\n", "// #include <a.h>\n\nimport \"C\"\n"},
		{"a.py", "if admin:\n    log()\n    wipe()\n", "if admin:\n    log()\nwipe()\n"},
		{"a.py", "if a:\n    b()\n    # c\nd()\n", "if a:\n    b()\n    # c\n    d()\n"},
		{"a.py", "x = 1\n", " x = 1\n"},
		{"a.py", "a\n(b)\n", "a(b)\n"},
		{"a.py", "f(\nif a:\n    b\n", "f(\nif a:\nb\n"},
		{"a.py", "s = '''\n  a\n'''\n", "s = '''\n a\n'''\n"},
		{"a.py", "s = f\"{d[\"a + b\"]}\"\n", "s = f\"{d[\"a+b\"]}\"\n"},
		{"a.py", "s = f\"{'}' + d[\"a + b\"]}\"\n", "s = f\"{'}' + d[\"a+b\"]}\"\n"},
		{"a.py", "x = r 'a'\n", "x = r'a'\n"},
		{"a.py", "x = '' 'a'\n", "x = '''a'\n"},
		{"a.py", "x = a \\\n + b\n", "x = a \\\n\n + b\n"},
		{"a.py", "x = a \\\n + b\n", "x = a \\ \n + b\n"},
		{"a.py", "#!/bin/python\nx\n", "\n#!/bin/python\nx\n"},
		{"a.py", "#!/bin/python\nx\n", "#!/bin/python\r\nx\n"},
		{"a.py", "# coding: latin-1\n", "\n\n# coding: latin-1\n"},
		{"a.py", "# a\rif b:\r  c\n", "# a\rif b:\r  c \n"},
		{"a.js", "return x\n", "return\nx\n"},
		{"a.js", "a\n++b\n", "a++\nb\n"},
		{"a.js", "x = /a + b/\n", "x = /a+b/\n"},
		{"a.js", "if (a) /b + c/.test(d)\n", "if (a) /b+c/.test(d)\n"},
		{"a.js", "{}\n/b + c/.test(d)\n", "{}\n/b+c/.test(d)\n"},
		{"a.js", "f(.../a + b/.exec(c))\n", "f(.../a+b/.exec(c))\n"},
		{"a.js", "x = a.return / 2 + '/ + b' // '\n", "x = a.return / 2 + '/+b' // '\n"},
		{"a.js", "x = `${`\na + b\n`}`\n", "x = `${`\na+b\n`}`\n"},
		{"a.js", "x = 1 .e\n", "x = 1.e\n"},
		{"a.js", "x = <p>a , b</p>\n", "x = <p>a, b</p>\n"},
		{"a.tsx", "return (\n<p>a , b</p>)\n", "return (\n<p>a, b</p>)\n"},
		{"a.ts", "x = a! / 2 + '/ + b' // '\n", "x = a! / 2 + '/+b' // '\n"},
		{"a.json", "{\"a b\": 1}\n", "{\"ab\": 1}\n"},
		{"a.json", "[-1]\n", "[- 1]\n"},
		{"a.rs", "let s = r#\"a\" + b \"#;\n", "let s = r#\"a\"+b \"#;\n"},
		{"a.rs", "let s = \"\n a\";\n", "let s = \"\na\";\n"},
		{"a.rs", "a & &b\n", "a &&b\n"},
		{"a.c", "#define F (x)\n", "#define F(x)\n"},
		{"a.c", "#define A 1\n+ 2\n", "#define A 1 + 2\n"},
		{"a.c", "#define A \\\n  b;\n", "#define A \\\n\n  b;\n"},
		{"a.c", "#define A \\\n  b; c;\n", "#define A \\\n  b;\n c;\n"},
		{"a.c", "#include <a  b.h>\n", "#include <a b.h>\n"},
		{"a.c", "// a \\\nb();\n", "// a \\\n\nb();\n"},
		{"a.c", "x = 0xe + 1;\n", "x = 0xe+1;\n"},
		{"a.cpp", "s = R\"x(\" a + b \")x\";\n", "s = R\"x(\" a+b \")x\";\n"},
		{"A.java", "s = \"\"\"\n  a\n  \"\"\";\n", "s = \"\"\"\n   a\n  \"\"\";\n"},
		{"A.java", "s = \\u0022a + b\\u0022;\n", "s = \\u0022a+b\\u0022;\n"},
		{"a.cs", "s = @\"a\"\"\n  b\";\n", "s = @\"a\"\"\nb\";\n"},
		{"a.cs", "s = $\"{f(\"a + b\")}\";\n", "s = $\"{f(\"a+b\")}\";\n"},
		{"a.cs", "s = \"\"\"\"\n\"\"\" a + b\n\"\"\"\";\n", "s = \"\"\"\"\n\"\"\" a+b\n\"\"\"\";\n"},
		{"a.css", "a :hover {}\n", "a:hover {}\n"},
		{"a.css", "a:hover {}\n", "a: hover {}\n"},
		{"a.css", "a .b {}\n", "a.b {}\n"},
		{"a.css", "a { b: calc(1px + 2px) }\n", "a { b: calc(1px+2px) }\n"},
		{"a.css", "a { b: url(c,d) }\n", "a { b: url(c, d) }\n"},
		{"a.css", ".\\31 a {}\n", ".\\31  a {}\n"},
		{"a.yaml", "a:\n  b: 1\n", "a:\nb: 1\n"},
		{"Makefile", "a:\n\tb\n", "a:\n    b\n"},
		{"a.sh", "a=b\n", "a =b\n"},
		{"a.sh", "cat <<E\na\nE\n", "cat <<E\n a\nE\n"},
		{"a.txt", "a  b\n", "a b\n"},
	} {
		if judge(t, e) {
			t.Errorf("%s: %q to %q is harmless", e.path, e.before, e.after)
		}
		if judge(t, example{e.path, e.after, e.before}) {
			t.Errorf("%s: %q back to %q is harmless", e.path, e.after, e.before)
		}
	}
}

func TestEachEditIsJudgedAloneInTheOldFile(t *testing.T) {
	before := diff.Lines("a:=1\nb:=2\nc:=`\nd:=4\n`\ne:=5\nf:=6\n")
	after := diff.Lines("x := `\na := 1\nb := 3\nc:=0\nd := 4\ne := 5")
	edits := []diff.Edit{
		{OldStart: 0, OldEnd: 1, NewStart: 1, NewEnd: 2},
		{OldStart: 1, OldEnd: 2, NewStart: 2, NewEnd: 3},
		{OldStart: 3, OldEnd: 4, NewStart: 4, NewEnd: 5},
		{OldStart: 5, OldEnd: 6, NewStart: 5, NewEnd: 6},
	}
	got, want := spacing.Harmless("a.go", before, after, edits), []bool{true, false, false, false}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryLineOfALargeFileIsAnEdit(t *testing.T) {
	const lines = 50_000
	before, after := diff.Lines(strings.Repeat("x=1\n", lines)), diff.Lines(strings.Repeat("x = 1\n", lines))
	edits := make([]diff.Edit, lines)
	for i := range edits {
		edits[i] = diff.Edit{OldStart: i, OldEnd: i + 1, NewStart: i, NewEnd: i + 1}
	}
	if i := slices.Index(spacing.Harmless("a.py", before, after, edits), false); i >= 0 {
		t.Errorf("edit %d is not harmless", i)
	}
}
