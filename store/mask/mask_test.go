package mask

import (
	"strings"
	"testing"
)

// secrets holds lines with their secret between « and ». Tokens are built
// from pieces, so that no scanner takes this file for a leak.
var secrets = []string{
	"dsn := \"postgres://app:«p@ss:w0rd»@db.example.invalid/shop\"\r\n",
	"redis://:«hunter2»@localhost",
	"redis://:«p%40ss/word»@localhost",
	"https://demo:«$ecret99»@example.invalid",
	"https://example.invalid/?pwd=«abcdefgh»",
	"«sk-proj-" + strings.Repeat("ab", 20) + "»",
	`{"Authorization": "Bearer «opensesame»"}`,
	`password = "«correct horse battery»"`,
	"  password: «opensesame»\r\n",
	"Server=db;Password=«opensesame»;",
	"git clone https://«" + strings.Repeat("a1", 20) + "»@example.invalid/shop.git",
	"id = «AKIA" + strings.Repeat("Z7", 8) + "» // staging",
	"export GH=«ghp_" + strings.Repeat("aB3", 12) + "»",
	"stripe(«sk_live_" + strings.Repeat("x9", 12) + "»)",
	"use «sk-ant-api03-" + strings.Repeat("q1", 20) + "» for now",
	"«xoxb-" + strings.Repeat("12-ab", 6) + "»",
	"jwt «eyJ" + strings.Repeat("a", 12) + ".eyJ" + strings.Repeat("b", 12) + ".c_d-e»",
	`curl -H "Authorization: Bearer «` + strings.Repeat("t0", 10) + `»" x`,
	"https://example.invalid/v1?page=2&api_key=«abcdefgh»&x=1",
	`const apiKey = "«correct-horse»"`,
	`{"client_secret": "«abcdef»", "user": "demo"}`,
	`var password string = "«swordfish»"`,
	`SECRET_KEY_BASE = '«0a1b2c3d4e5f»'`,
	"  password: «hunter22»\n",
	"DB_PASSWORD=«swordfish» go test ./...",
	"aws_secret_access_key = «" + strings.Repeat("wJ/9", 10) + "»",
	"\t«" + strings.Repeat("MIIE9w", 10) + "abcd»\n",
	`"key": "-----BEGIN PRIVATE ` + `KEY-----«\nMIIEvQIBADANBgkq\nhkiG9w0B\n»-----END PRIVATE KEY-----\n"`,
}

var innocent = []string{
	"https://example.invalid:8080/a@b", "git@example.invalid:shop.git", "postgres://app:${DB_PASSWORD}@db", `"%s://%s:%s@%s"`,
	`password := os.Getenv("DB_PASSWORD")`, `token = lexer.Next()`, `token: string;`, `const tokenKey = "ACCESS_TOKEN"`, `secret = config.secret2`,
	`password: "{{ vault_password }}"`, "API_KEY=$API_KEY", `tokenType = "identifier"`, "The bearer responsibilities are listed.",
	"sk-loading-spinner-circle-wide", "basic internationalization", `password = "Enter your password"`, "connect(password=password)", "password: required",
	"postgres://app:$DB_PASS1@db", "https://example.invalid/pkg/@scope/x",
	"task-list-item-with-a-very-long-name", strings.Repeat("0a1b", 16), "The token: expired, so the password is asked again.",
}

func TestSecretsAreMaskedAndStillMatch(t *testing.T) {
	for _, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		got, n := Text(before + secret + after)
		if want := before + Placeholder + after; got != want || n != 1 {
			t.Errorf("got %q (%d), want %q", got, n, want)
		}
		if !Matches(got, before+secret+after) || before+after != "" && Matches(got, "?"+secret+"?") {
			t.Errorf("%q does not match just its original", got)
		}
	}
}

func TestCodeThatOnlyMentionsASecretIsLeftAlone(t *testing.T) {
	for _, line := range innocent {
		if got, n := Text(line); got != line || n != 0 {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestPrivateKeyIsMaskedLineByLine(t *testing.T) {
	const begin, end = "-----BEGIN RSA PRIVATE " + "KEY-----\r\n", "-----END RSA PRIVATE KEY-----\r\nnext\n"
	got, n := Text(begin + strings.Repeat("A", 64) + "\r\nQUJD==\r\n" + end)
	if want := begin + "[masked]\r\n[masked]\r\n" + end; got != want || n != 1 {
		t.Errorf("got %q (%d), want %q", got, n, want)
	}
}

func FuzzText(f *testing.F) {
	for _, line := range append(secrets, innocent...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(line))
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, _ := Text(text)
		if twice, n := Text(once); twice != once || n != 0 {
			t.Errorf("masking %q again gave %q", once, twice)
		}
		if strings.Count(once, "\n") != strings.Count(text, "\n") || !Matches(once, text) {
			t.Errorf("%q no longer matches %q", once, text)
		}
	})
}
