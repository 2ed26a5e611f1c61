package mask

import (
	"fmt"
	"math/rand/v2"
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
	"«acme_live_" + strings.Repeat("x9Kq2mVt", 4) + "»",
	"«dop_v1_" + strings.Repeat("0a1b", 16) + "»",
	"«gsk_" + strings.Repeat("x9Kq2mVt", 3) + "»",
	"token: «" + strings.Repeat("x9Kq2mVt", 100) + "» # long",
	"- name: DB_PASSWORD\n  value: «swordfish»\n- name: DB_USER\n  value: shopkeeper\n",
	"<Password>\n  «x9Kq2mVt»\n</Password>\n",
	"<key>Password</key>\n<string>«x9Kq2mVt»</string>\n",
	"api_token: >-\n  «x9Kq2mVt»\nother: a1b2c3d4\n",
	"const signingKey =\n  '«x9Kq2mVt»';\n",
	`$apiToken .= "«x9Kq2mVt»";`,
	`Authorization: acme «x9Kq2mVtB7zR4wLp0cYd»`,
	`token = "«x1enjgribdzfb5a9pog0»"`,
	`define( 'DB_PASSWORD', '«swordfish»' );`,
	`  :password => '«swordfish»',`,
	`<string name="maps_api_key">«x9Kq2mVt»</string>`,
	`const password = process.env.DB_PASSWORD || '«swordfish»';`,
	`key = os.getenv("API_KEY") or "«swordfish»"`,
	`server.login("name", "«swordfish»")`,
	`echo 'name:«swordfish»' | chpasswd`,
	`ConvertTo-SecureString "«swordfish»" -AsPlainText`,
	`token = "«correct-horse»"`,
	`DB_PASS=«x9Kq2mVt»`,
	`SMTP_PASS=«swordfish»`,
	`PGPASSWORD=«swordfish» psql`,
	`GITHUB_TOKEN=«abcdefgh»`,
	`export API_KEY_PROD="«swordfish»"`,
	`STRIPE_KEY=«x9Kq2mVtB7zR4wLp0cYd»`,
	`DB_PASSWORD=${DB_PASSWORD:-«swordfish»}`,
	`db_pass: «x9Kq2mVt»`,
	`  password: «Xy$7&kQ!2z»`,
	`  password: «$x9&Kq2mVt» # staging`,
	`  password: "«p@$$w0rd&more»"`,
	`  password: «a&b$c;d,e(f9»`,
	`  password: «12345678»`,
	`  POSTGRES_PASSWORD: «my_db_pass»`,
	`spring.datasource.password=«x9Kq2mVt»`,
	`password = «x9Kq2mVt»`,
	`Server=db;Pwd=«x9Kq2mVt»;Database=shop`,
	`<password>«swordfish»</password>`,
	`<db:Password type="text"><![CDATA[«swordfish»]]></db:Password>`,
	`<add key="ApiKey" value="«swordfish»" />`,
	`<key>ClientSecret</key><string>«swordfish»</string>`,
	`{"name": "DB_PASSWORD", "value": "«swordfish»"}`,
	`"{\"password\":\"«swordfish»\"}"`,
	`tool --password «x9Kq2mVt» --verbose`,
	`tool --db-password «swordfish»`,
	`tool --password=«swordfish» run`,
	`tool --api-key '«swordfish»'`,
	`run("tool", "--token", "«x9Kq2mVt»")`,
	`curl -u name:«x9Kq2mVt» https://example.invalid`,
	`curl -sS --user 'name:«two words»' https://example.invalid`,
	`  -u name:«swordfish» \`,
	`curl -H "X-Api-Key: «x9Kq2mVt»" https://example.invalid`,
	`mysql -u root -p«swordfish» shop`,
	`sshpass -p '«swordfish»' ssh -p 22 host`,
	`docker login -u name -p «swordfish»`,
	`redis-cli -a «swordfish» ping`,
	`openssl rsa -passin pass:«swordfish»`,
	`CREATE ROLE app WITH PASSWORD '«swordfish»';`,
	`alter user app with encrypted password '«swordfish»';`,
	`CREATE USER app IDENTIFIED BY '«swordfish»';`,
	`define('DB_PASSWORD', '«swordfish»');`,
	`os.Setenv("API_TOKEN", "«swordfish»")`,
	`props.put("password", "«x9Kq2mVt»");`,
	`source.setPassword("«swordfish»");`,
	`req.SetBasicAuth("name", "«swordfish»")`,
	`$config['db_pass'] = '«swordfish»';`,
	`jwtSecret := []byte("«swordfish»")`,
	`if password == "«swordfish»" {`,
	`#define WIFI_PASS "«swordfish»"`,
	`ENV API_TOKEN «x9Kq2mVt»`,
	`ENV DB_PASSWORD «swordfish»`,
	`machine example.invalid login name password «swordfish»`,
	`requirepass «x9Kq2mVt»`,
	`The password is «x9Kq2mVt».`,
	`app:«swordfish»@tcp(db:3306)/shop`,
}

var innocent = []string{
	"https://example.invalid:8080/a@b", "git@example.invalid:shop.git", "postgres://app:${DB_PASSWORD}@db", `"%s://%s:%s@%s"`,
	`password := os.Getenv("DB_PASSWORD")`, `token = lexer.Next()`, `token: string;`, `const tokenKey = "ACCESS_TOKEN"`, `secret = config.secret2`,
	`password: "{{ vault_password }}"`, "API_KEY=$API_KEY", `tokenType = "identifier"`, "The bearer responsibilities are listed.",
	"sk-loading-spinner-circle-wide", "basic internationalization", `password = "Enter your password"`, "connect(password=password)", "password: required",
	"postgres://app:$DB_PASS1@db", "https://example.invalid/pkg/@scope/x",
	"task-list-item-with-a-very-long-name", strings.Repeat("0a1b", 16), "The token: expired, so the password is asked again.",
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: shop-database\n      key: password\n",
	"password:\n  type: string\n", "if password:\n    login(user2)\n", "secret:\n  env2:\n",
	`arn:aws:secretsmanager:*:*:secret:shop-*`, `Token: "#d8dee9",`, `rawToken("-1e1000")`, `formatKey = "repositoryformatversion"`,
	`{MetaKeyVersion: protocolVersion20251125}`, `secretKey := uint64(0xD63636E2B96AE423)`,
	"DB_PASSWORD=\nDB_PORT=5432\n", "  DB_PASSWORD=\n  S3_BUCKET=shop2\n", "DB_PASSWORD= DB_PORT=5432 make",
	`func sign(privateKey *x25519lib.Key) {`,
	`<string name="password">Password</string>`, `<string name="wrong_password">Wrong password</string>`, `password = input.password || fallback2`,
	`MAX_TOKEN=100000`,
	`SORT_KEY=created_at`,
	`csrfToken = "X-CSRF-Token"`,
	`apiKey = "X-Api-Key"`,
	`accessToken = "access_token"`,
	`PARTITION_KEY=user_id`,
	`CACHE_KEY=x9Kq2mVtB7zR4wLp0cYd`,
	`PAD_TOKEN="padding"`,
	`MAX_TOKENS=4096`,
	`PASSWORD_MIN_LENGTH=12`,
	`PASSWORD_FILE=/run/secrets/db`,
	`DB_PASSWORD=/run/secrets/db`,
	`PWD=/home/name/shop`,
	`SECOND_PASS=enabled`,
	`pass = "typecheck"`,
	`bypass = "x9Kq2mVt"`,
	`token = "identifier"`,
	`key: "000102030405060708090a0b0c0d0e0f"`,
	`?sort_key=created_at&page=2`,
	`Password: cfg.Password,`,
	`password = newPassword2`,
	`password = form["password"]`,
	`$password = $_POST['password'];`,
	`password: SecretStr`,
	`password []byte`,
	`secret *[32]byte`,
	`token uint32`,
	`token = p.buf[0:2]`,
	`log("password: " + password + "\n")`,
	`url := "x?password="+password+"&user=name"`,
	`fmt.Printf("password: %s\n", p)`,
	`fields = ("password", "username")`,
	`getPassword("prompt")`,
	`<password>${env.PASSWORD}</password>`,
	`<label for="password">Your password</label>`,
	`API_KEY=your-api-key`,
	`API_KEY=<paste it here>`,
	`API_KEY=xxxxxxxx`,
	`  --password PASSWORD  the password to use`,
	`Use the --password option instead.`,
	`tool --password --verbose`,
	`tool --password-stdin < file`,
	`curl -u "$NAME:$PASS" https://example.invalid`,
	`docker run -u 1000:1000 -p 8080:80 mysql`,
	`mysql -u root -p shop`,
	`CREATE ROLE app WITH PASSWORD $1`,
	`ENV API_TOKEN $API_TOKEN`,
	`ARG API_TOKEN`,
	`the node identified by "name"`,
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

func TestOldAndNewValuesUnderOneNameAreBothMasked(t *testing.T) {
	got, n := Lines([]string{"- name: API_TOKEN", "  value: swordfish", "  value: hunter22"})
	if want := "- name: API_TOKEN|  value: [masked]|  value: [masked]"; strings.Join(got, "|") != want || n != 2 {
		t.Errorf("got %q (%d), want %q", got, n, want)
	}
}

// Some random values read as words by chance, so this bounds how many get through.
func TestRandomValuesAreMaskedWhateverTheirAlphabet(t *testing.T) {
	const tries, mostMissed = 500, 5
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{digits + "abcdef", lowers + digits, uppers + digits, lowers + uppers + digits, lowers + uppers + digits + "+/"} {
		for _, format := range []string{"SHOP_KEY=%s", `token = "%s"`, "password: %s"} {
			missed := 0
			for range tries {
				value := make([]byte, 32)
				for i := range value {
					value[i] = alphabet[random.IntN(len(alphabet))]
				}
				if got, _ := Text(fmt.Sprintf(format, value)); got != fmt.Sprintf(format, Placeholder) {
					missed++
				}
			}
			if missed > mostMissed {
				t.Errorf("%s: missed %d of %d values drawn from %s", format, missed, tries, alphabet)
			}
		}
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
