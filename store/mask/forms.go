package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A form is a secret that is known by its own shape or by the syntax around it,
// whatever it is called. The secret is the first group of the pattern that matched.
type form struct {
	// hints are lower-case, and three bytes or more; a line with none of them is not searched.
	hints   []string
	pattern func() *regexp.Regexp
	// accept, if set, tells a secret from code that only mentions one.
	accept func(value string) bool
}

// shellWord matches one argument of a command, quoted or not.
const shellWord = `(?:"([^"]+)"|'([^']+)'|([^\s"'\\` + "`" + `-][^\s"'\\` + "`" + `]*))`

// command is the form of a password that one of some programs takes after a flag.
func command(programs []string, flag string) form {
	return form{hints: programs, pattern: lazy(`\b(?:` + strings.Join(programs, "|") + `)(?: [^|;&]*?)? ` + flag + shellWord), accept: isCommandPassword}
}

// prefixed is the form of the keys that start with one of some prefixes.
func prefixed(body string, prefixes ...string) form {
	var hints, quoted []string
	for _, prefix := range prefixes {
		hints, quoted = append(hints, strings.ToLower(prefix)), append(quoted, regexp.QuoteMeta(prefix))
	}
	return form{hints: hints, pattern: lazy(`\b((?:` + strings.Join(quoted, "|") + `)` + body + `)`)}
}

func (f form) accepting(accept func(value string) bool) form {
	f.accept = accept
	return f
}

// forms is in the order in which they are tried.
var forms = sync.OnceValue(func() []form { return slices.Concat(keyForms(), webForms(), commandForms()) })

func keyForms() []form {
	return []form{
		{hints: []string{"private key"}, pattern: lazy(`PRIVATE KEY(?: BLOCK)?-----((?:\\[rn]|[A-Za-z0-9+/= ]){16,})`)},
		prefixed(`[A-Z0-9]{16}`, "AKIA", "ASIA"),
		prefixed(`\w{20,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
		prefixed(`[\w-]{20,}(?:\.[\w-]+)*`, "glpat-", "glptt-", "glrt-", "gldt-", "ya29.", "GOCSPX-"),
		prefixed(`[a-z]-[A-Za-z0-9-]{10,}`, "xox"),
		prefixed(`[A-Za-z0-9-]{10,}`, "xapp-"),
		prefixed(`[A-Za-z0-9]{10,}`, "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"),
		prefixed(`[\w-]{30,}`, "AIza", "AGE-SECRET-KEY-1"),
		prefixed(`[A-Za-z0-9]{30,}`, "npm_", "hf_"),
		prefixed(`[\w-]{50,}`, "pypi-"),
		prefixed(`[\w-]{16,}\.[\w-]{16,}`, "SG."),
		prefixed(`[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, "eyJ"),
		prefixed(`[0-9a-f]{32,}\b`, "dapi", "shpat_", "shpca_", "shppa_", "shpss_", "dop_v1_", "doo_v1_", "dor_v1_", "rubygems_", "pul-", "sbp_", "sntryu_", "bkua_"),
		// These prefixes also start ordinary names.
		prefixed(`[\w-]{20,}`, "sk-", "sk_", "xai-", "gsk_", "pplx-", "nvapi-", "r8_", "tskey-", "hvs.", "hvb.", "dp.pt.", "dp.st.", "PMAK-", "NRAK-", "sq0atp-", "sq0csp-",
			"dckr_pat_", "glsa_", "lin_api_", "ntn_", "figd_", "nfp_", "xkeysib-", "pscale_", "lsv2_", "CFPAT-", "LTAI").accepting(isGenerated),
		prefixed(`[\w+/=-]{40,}`, "ATATT3", "glc_", "sntrys_", "ops_eyJ", "fm2_", "atlasv1.", "ABSKQ", "bedrock-api-key-").accepting(isGenerated),
		prefixed(`[A-Za-z0-9]{60,}`, "AKCp"),
		// Telegram's bot tokens, and the client secrets of Microsoft Entra.
		{hints: []string{":aa"}, pattern: lazy(`(\d{8,10}:AA[\w-]{33})`)},
		{hints: []string{"7q~", "8q~"}, pattern: lazy(`([\w~.-]{3}[78]Q~[\w~.-]{31,34})`)},
	}
}

func webForms() []form {
	return []form{
		{hints: []string{"://"}, pattern: lazy(`://[^\s/:@"'<>]*:([^\s/"'<>]+)@`), accept: isLiteral},
		// A password may hold a slash, but digits before one are a port.
		{hints: []string{"://"}, pattern: lazy(`://[\w.%+-]*:(\d*[^\d\s/"'<>@][^\s"'<>@]*)@`), accept: isLiteral},
		{hints: []string{"://"}, pattern: lazy(`://([A-Za-z0-9_-]{20,})@`)},
		// Go's MySQL driver writes its addresses without a scheme.
		{hints: []string{"@tcp(", "@unix("}, pattern: lazy(`\w:([^\s:"'` + "`" + `]+)@(?:tcp|unix)\(`), accept: isLiteral},
		{hints: []string{"hooks.slack.com"}, pattern: lazy(`hooks\.slack\.com/(?:services|workflows|triggers)/([A-Za-z0-9/]{20,})`)},
		{hints: []string{"/api/webhooks/"}, pattern: lazy(`discord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,})`)},
		{hints: []string{"bearer ", "basic "}, pattern: lazy(`(?i)\b(?:bearer|basic) +([\w.~+/-]{16,}=*)`), accept: isGenerated},
		{hints: []string{"authorization"}, pattern: lazy(`(?i)authorization["']?\]? *[:=,] *["']?(?:bearer|basic|token|bot|api-?key) +([\w.~+/-]{8,}=*)`)},
		{hints: []string{"authorization"}, pattern: lazy(`(?i)authorization["']?\]? *[:=,] *["']?[\w-]+ +([\w.~+/:-]{16,}=*)`), accept: isGenerated},
		{hints: []string{"auth(", "auth=", "credential(", ".login("}, pattern: lazy(`(?:(?i:basic_?auth)|NetworkCredential|\bauth=|\.login)\(["'][^"']*["'], *["']([^"']{4,})["']\)`), accept: isCommandPassword},
		{
			hints:   []string{"key=", "token=", "secret=", "password=", "passwd=", "pass=", "pwd=", "auth=", "sig=", "signature="},
			pattern: lazy(`(?i)[?&](?:[\w-]*(?:(?:api|access|secret|auth)[_-]?key|token|secret|passw(?:or)?d|pwd|signature)|key|pass|auth|sig)=([^\s&#"'<>)\]]{6,})`),
			accept:  isLiteral,
		},
	}
}

func commandForms() []form {
	return []form{
		// The user's name is not masked. The program is not required, since a line that continues a command has none.
		{
			hints:   []string{"-u ", "--user", "--proxy-user", "curl"},
			pattern: lazy(`(?:\bcurl(?: [^|;]*?)? |^\s*)(?:-[a-zA-Z]*u *|--(?:proxy-)?user[ =])(?:"[^\s:"]*:([^"]+)"|'[^\s:']*:([^']+)'|[^\s:"']*:([^\s"'` + "`" + `]+))`),
			accept:  func(value string) bool { return isCommandPassword(value) && !onlyOf(value, digits) },
		},
		command([]string{"mysql", "mysqldump", "mysqladmin", "mariadb"}, `-p`),
		command([]string{"docker login", "podman login", "az login", "mongosh", "mongodump", "mongorestore"}, `-p +`),
		command([]string{"redis-cli"}, `-a +`),
		command([]string{"sqlcmd"}, `-P *`),
		{hints: []string{"sshpass"}, pattern: lazy(`\bsshpass +-p *` + shellWord), accept: isCommandPassword},
		{hints: []string{"chpasswd"}, pattern: lazy(`\becho +["']?[\w.-]+:([^\s"']+)["']? *\| *(?:sudo +)?chpasswd`), accept: isCommandPassword},
		{hints: []string{"convertto-securestring"}, pattern: lazy(`(?i)ConvertTo-SecureString +(?:-String +)?` + shellWord), accept: isCommandPassword},
		{hints: []string{"pass:"}, pattern: lazy(` -pass(?:in|out|word)? +pass:` + shellWord), accept: isCommandPassword},
		{hints: []string{"identified "}, pattern: lazy(`(?:IDENTIFIED (?:WITH \w+ )?BY|(?:user|grant) .* identified (?:with \w+ )?by) +(?:'([^']+)'|"([^"]+)")`), accept: isCommandPassword},
	}
}

// isCommandPassword accepts anything in a password's place on a command line, except a reference or the word "password"
// itself.
func isCommandPassword(value string) bool {
	return isLiteral(value) && !slices.Contains([]string{"password", "passwd", "pass"}, strings.ToLower(value))
}

func (f form) find(line string) []span {
	var secrets []span
	for _, match := range f.pattern().FindAllStringSubmatchIndex(line, -1) {
		group := 2
		for match[group] < 0 {
			group += 2
		}
		s := span{match[group], match[group+1]}
		if value := line[s.start:s.end]; !isMasked(value) && (f.accept == nil || f.accept(value)) {
			secrets = append(secrets, s)
		}
	}
	return secrets
}
