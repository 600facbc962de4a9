//! Names and values in text.

use crate::support::{SCANNER, check, masked, scan};

#[test]
fn assignments() {
    check(&[
        "password=«tulip» user=ada",
        "DB_PASSWORD=«tulip-42»",
        "PGPASSWORD=«tulip» psql -h db",
        "dbpasswordOld=«tulip» PGPASSWORDNew=«crocus» APItokenV2=«$R»",
        "pass2=«tulip» smtpPassStaging=«crocus» pw1=«dahlia» pin2=«4821» passed=tulip pinned=4821",
        "export STRIPE_KEY=«$R»",
        "password: «tulip»",
        "password = «tulip_garden»",
        "sent passwd: «tu!ip42» retry",
        "password=«a&b;c,d)e» next",
        "password=«48151623»",
        "props.put(\"password\", \"«tulip»\");",
        "char password[16] = \"«tulip»\";",
        "Login: ada Pass: «tulip42»",
        "run /password:«tulip»",
        "mnemonic: «alder birch cedar damson elm fir gorse hazel ivy juniper larch maple».",
        "password=«Tulip(42)x» next",
        "password=«tulip{42» next",
        "smtp_pass=«tulip»",
        "pass=«tulip» host=a",
        "pw=«tulip7» host=a",
        "api_key = '«$H»'  # prod",
        "apikey:«$H»",
        "acmeSECRET=«$H»",
        "const apiKey: string = \"«$R»\";",
        "const API_KEY: &str = \"«$R»\";",
        "token := `«$R»`",
        "'client_secret' => '«$R»',",
        "config[\"auth_token\"] = \"«$R»\"",
        "if password == '«tulip»':",
        "client.setPassword(\"«tulip42»\")",
        "os.getenv('SERVICE_KEY', '«$R»')",
        "password = \"\"\"«two words»\"\"\"",
        "spring.datasource.password=«tulip»",
        "API_KEY_2=«$H»",
        "API_KEY_EUROPE=«$R»",
        "GITHUB_TOKEN_FOR_CI=«$H»",
        "aws_secret_access_key = «$B»",
        "secret: «$B==»",
        "token=«$R».",
        "token=«/$R+$R»",
        "otp=«481516» pin: «4815»",
        "password：«tulip42»",
        "password=«pässwörd» ok",
        "password:\n  «tulip42»\nuser: ada",
        "api_key: >-\n  «$R»\n",
    ]);
}

#[test]
fn json_and_reprs() {
    check(&[
        r#"{"password":"«two words»","user":"ada"}"#,
        r#"{"password": "«a\"b\\»", "user": "ada"}"#,
        r#"{\"password\":\"«a\\\"b»\",\"user\":\"ada\"}"#,
        r#"{\\\"token\\\": \\\"«$R»\\\"}"#,
        r#"{\u0022secret\u0022:\u0022«tulip»\u0022}"#,
        r#"{&quot;password&quot;:&quot;«tulip42»&quot;}"#,
        r#"{"password":«481516»}"#,
        r#"{"password":"«cut off he»"#,
        r#"{"api_keys":["«$R»","«$R»"],"n":2}"#,
        r#"{"credentials":{"user":"ada7","value":"«tulip»"}}"#,
        r#"[{"name":"SMTP_PASSWORD","value":"«tulip»"},{"name":"A","value":"b"}]"#,
        "- name: API_TOKEN\n  value: «$R»\n- name: MODE",
        "{'password': b'«tulip»', 'port': 5}",
        "Settings(api_key=SecretStr('«tulip»'), retries=3)",
        "Config { password: Some(\"«tulip»\"), port: 5 }",
        "[(b'x-api-key', b'«$R»'), (b'host', b'a')]",
        "{User:ada Password:«tulip» Port:5}",
        "map[Accept:[*/*] Authorization:[Bearer «$R»] X-Api-Key:[«$R»]]",
        "Map(1) { 'x-auth-token' => '«$R»' }",
        "Login[user=ada, password=«tulip»]",
        "Password: (string) (len=5) \"«tulip»\",",
        "s:8:\"password\";s:5:\"«tulip»\";",
        "password..........«tulip42»",
        "password\n  String is too short [type=string_too_short, input_value='«tulip»', input_type=str]",
        r#"{"Type":"SecureString","Value":"«tulip»"}"#,
        "~ password = \"«tulip»\" -> \"«maple»\"",
        r#"{"ParameterKey":"DBPassword","ParameterValue":"«tulip»"}"#,
        "OrderedDict([('user', 'ada'), ('password', '«tulip»')])",
        r#"{"kty":"RSA","n":"$R$R","e":"AQAB","d":"«$R$R»","qi":"«$R$R»"}"#,
        r#""{""password"":""«tulip»""}""#,
        "Login(user=ada, password=«tulip», port=5)",
        "cookies={'sid': '«$R»'}",
        "{'user': 'ada', ...ssword': '«tulip42»'}",
    ]);
}

#[test]
fn headers() {
    check(&[
        "Authorization: Bearer «$R»\r\nHost: a",
        "authorization=Basic «YWRhOnR1bGlw» status=401",
        "Proxy-Authorization: SSWS «$R»",
        "Authorization: «$R»",
        "authorization=«1234abcd» sent",
        "authorization: «99887766» ok",
        "Authorization: «12345678» «$R»",
        r#"Authorization: Digest «username="ada", response="$H"» sent"#,
        "-H 'Authorization: Bearer «dev-token-one»' -v",
        "sent Bearer «$R» upstream",
        "sent Bearer+«$R» upstream",
        "sent Basic «YWRhOnR1bGlw» upstream",
        "Cookie: sid=«$R»; theme=«dark»\nHost: a",
        "Set-Cookie: sid=«$H»; Path=/; Expires=Wed, 21 Oct 2026 07:28:00 GMT; HttpOnly",
        r#"{"cookie":"a=«b1»; c=«d2»","n":1}"#,
        "Cookie: a=«b1»; version=«$R»",
        "Set-Cookie: a=«b1»; Version=1; Domain=x7k2m9q4z1.example.org; Path=/x7k2m9q4z1",
        "Mcp-Session-Id: «$H»",
        "X-Amz-Security-Token: «$B»",
    ]);
}

#[test]
fn urls_and_connection_strings() {
    check(&[
        "postgres://app:«tulip»@db.example.org:5432/shop",
        "amqp://app:«tu@l/i:p»@queue.example.org/ and more",
        "redis://:«tulip»@cache:6379",
        "mongodb://app:«tulip»@a:27017,b:27017/shop?tag=a@b",
        "postgres://app:«123/45x»@db/shop",
        "cut off at postgres://app:«tuli»",
        "//app:«tulip»@db/shop",
        "/reset/token/«$R»",
        "smtp://ada:«tu%40lip»@mail.example.org",
        "https://«$H»@errors.example.org/4",
        "https://«$H»:«x-oauth-basic»@git.example.org/a.git",
        "app:«tulip»@tcp(db:3306)/shop",
        "jdbc:oracle:thin:app/«tulip»@//db:1521/shop",
        "to=postgres%3A%2F%2Fapp%3A«tulip»%40db%2Fshop",
        r"postgres:\/\/app:«tulip»@db\/shop",
        "/v1/items?key=«$H»&page=2",
        "/blob?sv=2024&sig=«$R%3D»&sp=r",
        "/callback?code=«$R»&state=$R",
        "/login?next=%2Fa%3Ftoken%3D«$R»%26page%3D2",
        "Server=db;User Id=app;Password=«two words»;Encrypt=true",
        "Driver={SQL};UID=app;PWD=«{tu;lip}»;",
        "AccountName=shop;AccountKey=«$B==»;EndpointSuffix=example.org",
        "host=db password='«two words»' dbname=shop",
    ]);
}

#[test]
fn command_lines() {
    check(&[
        "serve --password «tulip» --port 5",
        "serve --api-key=«$R» --verbose",
        "serve --token '«$R»'",
        "serve --token «$R» password=«a» --password «gannet» token=«$R»",
        "sent token «$R» password=«a»",
        "['serve', '--password', '«tulip»']",
        "curl -s -u ada:«tulip» https://example.org",
        "curl --user '«$R»:' https://example.org",
        "mysql -u root -p«tulip» shop",
        "sshpass -p «tulip» ssh host",
        "mysql -p'«two words»' shop",
        "curl -s \\\n  -u ada:«tulip» example.org",
        "Command '['mysqldump', '-u', 'root', '-p«tulip»', 'shop']' failed",
        "args: -y,server,--api-key,«$R»,--verbose",
        "htpasswd -b users ada «tulip42»",
        "sqlplus ada/«tulip»@shop",
        "smtp.login('ada', '«tulip42»')",
        "new NetworkCredential(\"ada\", \"«tulip42»\")",
        "getByLabel('Password').fill('«tulip»')",
        "CREATE USER ada IDENTIFIED BY «tulip42»;",
        "INSERT INTO users (name, password, role) VALUES ('a, b', '«tulip»', 'admin')",
        "INSERT INTO users (id, password) VALUES (?, ?)]\n[parameters: (7, '«tulip»')]",
        "docker login -u ada -p «tulip» registry.example.org",
        "redis-cli -h cache -a «tulip» ping",
        "CREATE USER ada IDENTIFIED BY '«tulip»';",
        "ALTER ROLE ada PASSWORD '«tulip»';",
    ]);
}

#[test]
fn xml_colour_and_prose() {
    check(&[
        "<password>«two words»</password>",
        "<wsse:Password Type=\"text\">«tulip»</wsse:Password>",
        "<apiKey>\n  «$R»\n</apiKey>",
        "<secret><![CDATA[«a<b1»]]></secret>",
        "<add key=\"ApiKey\" value=\"«$R»\"/>",
        "\x1b[1mpassword\x1b[0m=\x1b[32m«tulip»\x1b[0m n=1",
        "\x1b[34m\"token\"\x1b[0m: \x1b[32m\"«$R»\"\x1b[0m",
        r"first\npassword=«tulip»\nlast",
        "the password is «tulip42», keep it",
        "password was set to '«tulip»'",
        "Password for user ada: «tulip42»",
        "Incorrect API key provided: «$R».",
        "using API key «$R» for search",
        "invalid token '«$R»'",
        "machine a login ada password «tulip42»",
        "API Key: «$R»",
        "<name>db.password</name> <value>«tulip»</value>",
        "<entry key=\"password\">«tulip»</entry>",
        "form-data; name=\"password\"\r\n\r\n«tulip»\r\n--a",
        "| API key | «$R» |",
        "**Password:** «tulip42»",
        "token(len=28): «$R»",
        "api key («$R») rejected",
    ]);
}

#[test]
fn personal_fields() {
    check(&[
        "first_name=«Ada» last_name='«de la Cruz»' plan=free",
        "Last name: «Van Dyke», age 40",
        "date of birth: «12 March 1980» checked",
        r#"{"dob":"«1980-03-12»","cvv":«123»}"#,
        "phone=«2025550143» tries=2",
        "card_number: «1234 5678 9012 3456» declined",
        "passport_no=«X1234567»",
        "billing_address=\"«1 Elm Row, Leith»\"",
    ]);
}

#[test]
fn what_stays() {
    check(&[
        "Invalid token: expired",
        "Unexpected token '<' in JSON",
        "token = getToken(user)",
        "let semi_token: Token![;] = input.parse()?;",
        "pub auth_token: Option<String>, password: secrecy::SecretString,",
        "const WRONG_PASSWORD: error_code = Code::Denied;",
        "password = password.encode(\"latin1\")",
        "send(token_data=self.REPLY, password=get(user))",
        "if current_token == 'colon':",
        "changed the license to GPLv3+/LGPLv2+",
        "result_key: \"BulkDeployments\"",
        "--password is required",
        "accept --password for archives, or --passwd. Pass v4l2_fmts to it",
        "/etc/pam.d/passwd $H",
        "$R/80kEy+$R",
        "set API_KEY=<your key> and retry",
        "credentials=<google.oauth2.Credentials object at 0x7f3a2c1d5e40>",
        "usage: serve --token TOKEN --password PASSWORD --password-stdin",
        "Culture=neutral, PublicKeyToken=$H",
        "secrets: ['DB_PASSWORD', 'API_KEY'], pass='inline-calls'",
        "login('ada1815') then login failed for -p",
        "10:22:31 +0100 200 512",
        "auth: user42 logged in with auth=oauth2",
        "token: v1.2.3, \"csrf-token\": \"1.0.0-beta.3\"",
        "required: ['password', 'address_line1']",
        "OPENAI_API_KEY=sk-...",
        "listening on redis://cache:6379",
        "password = self.password",
        "{ auth: [Function: beforeRedirectAuth], password: [Getter/Setter] }",
        "connect(user=user, password=password)",
        "client = Client(api_key=api_key, token=args.token)",
        "api_key = os.environ[\"OPENAI_API_KEY\"]",
        "const token = process.env.GITHUB_TOKEN;",
        "password = input(\"Password: \")",
        "def login(password: str, token: Optional[str] = None):",
        "password: must be at least 8 characters",
        "password: required",
        "Enter password: ",
        r#"{"msg":"bad password:","user":"ada"}"#,
        "password=*** token=<token> secret=${SECRET} key={{ key }} pwd=$DB_PWD api_key=%s",
        "password=null token=undefined secret=None auth=true",
        "api_key=YOUR_API_KEY",
        "password= user=ada",
        "password=[REDACTED:secret] token: [OMITTED] [REDACTED:url_password:0123456789abcdef]",
        "max_tokens=4096 total_tokens: 1234567 token_count=1234567 token_type=Bearer",
        "next_page_token=$R nextToken: $R progressToken=$R",
        "public_key=$R cache key: $R idempotency_key=$H",
        "client_id=$R state=$R code_challenge=$R request_id=$H",
        "token_url=https://example.org/oauth2/token password_file=/run/secrets/db1",
        "PWD=/srv/app2 OLDPWD=/srv",
        "author=ada7 authority: example.org keyboard=us104 monkey=banana",
        "key=user:$H key: 3f2c1a9e-5b7d-4c8e-9a1b-2d3e4f5a6b7c",
        "--- PASS: TestLogin2 (0.01s)",
        "pass=12 fail=0 first_pass=done",
        "open /etc/passwd: permission denied",
        "POST /oauth/token: 401",
        "at auth.js:120:7 in token.py:88",
        "auth::token::refresh2 failed",
        "token refreshed commit=$H",
        "Basic authentication failed; Bearer token missing",
        "WWW-Authenticate: Bearer realm=\"api\"",
        "Authorization: Bearer <token>",
        "Authorization: failed for user",
        "usage: login --password <password> --token TOKEN",
        "docker login --password-stdin registry",
        "mysql -u root -p shop",
        "fields: ['password', 'email']",
        "ssh://git@example.org:22/a.git http://localhost:4873/@scope/pkg",
        "postgres://app:***@db/shop postgres://app:${PASSWORD}@db/shop",
        "full_name: acme/widgets pin=13 mobile=true address=0x7ffd1234",
        "session: default, exit code=137, status code: 500",
    ]);
}

#[test]
fn each_form_names_its_detector() {
    for (text, detector) in [
        ("password=tulip", "secret"),
        ("Authorization: Bearer tulip42x", "authorization"),
        ("Cookie: a=tulip", "cookie"),
        ("sid=9fK2mQ7xZ1pL0vB4", "session_id"),
        ("/a?sig=9fK2mQ7xZ1pL0vB4", "url_secret"),
        ("ftp://a:tulip@example.org", "url_password"),
        ("surname=Fenn", "personal_field"),
        ("tel=5550143", "phone"),
    ] {
        assert!(masked(text).contains(&format!("[REDACTED:{detector}]")), "{}", masked(text));
    }
}

#[test]
fn a_long_value_is_found_to_its_end() {
    for (before, after) in
        [("token=", " next"), (r#"\"token\":\""#, r#"\" next"#), ("https://a:", "@host")]
    {
        for length in (140..180).chain([5000]) {
            let value = &"9fK2mQ7xZ1".repeat(500)[..length];
            let findings = scan(&SCANNER, &format!("{before}{value}{after}"), &[]);
            assert!(
                findings
                    .iter()
                    .any(|found| (found.start, found.end) == (before.len(), before.len() + length)),
                "{before} {length}"
            );
        }
    }
}

#[test]
fn a_value_next_to_another_mask_is_found_at_once() {
    check(&["last_name: «Fenn» «Ada@example.org»"]);
}

#[test]
fn a_name_counts_even_where_it_is_taken_for_a_value() {
    check(&[
        r#"Password: \"«api_key»\": \"«$R»\""#,
        "sent password: «--token» «$R»",
        "\x1b]8 password=«$R» \x1b\\",
        "tokens=[ password=«tulip» '«$R»' ]",
    ]);
}

#[test]
fn defaults_sentences_and_pipes() {
    check(&[
        r#"const key = process.env.API_KEY || "«$R»";"#,
        r#"const name = token ?? "anonymous";"#,
        "Set SIGNING_SECRET to «$H»",
        "API_KEY has value «$R»",
        "Temporary password generated for root@localhost: «tulip42»",
        "Passwort für admin: «tulip42»",
        "SET PASSWORD FOR 'app'@'%' = '«tulip»';",
        "password changed for user 48213",
        "echo «tulip» | docker login -u ci --password-stdin",
        "echo '«root:tulip»' | chpasswd",
        r#"echo "${TOKEN}" | docker login --password-stdin"#,
        "echo tulip42 | wc -c",
        "7z x -p«tulip» a.7z",
        "net user backup «tulip42» /add",
        "HTTPDigestAuth('ada', '«tulip42»')",
        "Your one-time code is «482913»",
        "secret: projects/shop/secrets/db-password/versions/3",
        "password: !vault |",
        "key: Linux-node-20-$H$H",
        r#"<label for="password">Password</label>"#,
    ]);
}

#[test]
fn half_a_letter_does_not_join_two_words() {
    let mut findings = Vec::new();
    crate::support::SCANNER.scan(b"a/\xc3 --token tulip42", &[], &mut findings);
    assert_eq!(findings.iter().map(|found| found.start).collect::<Vec<_>>(), [12]);
}

#[test]
fn stars_or_a_complaint_beside_a_secret_do_not_spare_it() {
    check(&[
        r#""api_key": "«$R ***»""#,
        r#""api_key": "«$R""4 ***»"#,
        r#"password="«$R not accepted»""#,
        r#""api_key": "sk-live-****************wxyz", "password": "must not be empty""#,
    ]);
}

#[test]
fn a_pair_inside_an_unclosed_list_of_cookies_is_read() {
    let filler = "-".repeat(70);
    let text = format!(r#"Cookie":[a password=tulip-42 {filler} "AP9AYfBh7Qx2LmZ4"]"#);
    let out = masked(&text);
    assert!(!out.contains("tulip") && !out.contains("AP9AYfBh"), "{out}");
}

#[test]
fn a_cookie_header_ends_at_the_next_one_but_not_at_a_cookie_of_that_name() {
    check(&[
        "Cookie: a=«b1c2»; cookie_consent=«yes1»; sid=«$R»",
        "Set-Cookie: a=«b1c2,» cookie_consent=yes1; theme=«$R»",
        "Cookie:a=«b1c2»; Cookie:sid=«$R», set-cookie: b=«$R»",
    ]);
}

#[test]
fn a_value_is_found_inside_a_key_after_blank_lines_and_beside_a_mask() {
    check(&[
        r#"k":{"run --token «$R» k":{"n"#,
        r#"{"token count (max)": 4096, "old password (db)": "«tulip»", "Password (min length)": "eight"}"#,
        "{\"password\":\n\n\"«tulip»\"}",
        "<password>\n\n«$R»\n</password>",
        r#""api_key": "«$R"a => b»[REDACTED:email]"#,
        r#""api_key": "as [REDACTED:email:0a1b2c3d4e5f6071] has it""#,
    ]);
}
