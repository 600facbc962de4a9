//! Records that reach over lines, and other forms than one name beside one value.

use fastrand::Rng;
use mcp_hush_detect::KnownValues;

use crate::support::{SCANNER, check, marked, masked, random};

#[test]
fn brackets() {
    check(&[
        "{\n  \"api_keys\": [\n    \"«$R»\",\n    \"«$H»\"\n  ],\n  \"ids\": [\"$H\"]\n}",
        "Config {\n    password: Some(\n        \"«tulip»\",\n    ),\n    user: \"ada\",\n}",
        r#"{"password":{"S":"«tulip»"},"id":{"S":"tulip"}}"#,
        "array(1) {\n  [\"password\"]=>\n  string(5) \"«tulip»\"\n}",
        "secret: <Buffer «72 be 0a 19 44 d1 7c 03»>",
        "[{password,\"«tulip»\"},{user,\"ada\"}]",
        "sent password=«Heron0537!(» and more",
        r#">> "X-Api-Key: «$R[»\r][\n]""#,
        "password=[] token={} secret=()",
    ]);
}

#[test]
fn records_that_name_their_value() {
    check(&[
        r#"{"value":"«Summer 2024!»","name":"DB_PASSWORD"}"#,
        r#"{"name":"REGION","value":"north 7"}"#,
        "{\n  instancePath: '/password',\n  keyword: 'minLength',\n  data: '«tulip»'\n}",
        "{ kty: 'oct', k: '«$R»' }",
        "on field 'password': rejected value [«tu]lip»]; codes [Size]",
        "Duplicate entry '«$H»' for key 'users.api_key', not 'ada' for key 'users.login'",
        "on field 'count': rejected value [tulip]; codes [Size]",
        "\"password\" with value \"«tulip42»\" fails to match",
    ]);
}

#[test]
fn indents_and_sections() {
    check(&[
        "api_keys:\n  - «$R»\n  - «$H»\nids:\n  - $H",
        "password: |\n  «maple otter»\n  «lantern»\nuser: ada",
        "env:\n- name: DB_PASSWORD\n  value: «tulip»\n- name: REGION\n  value: north",
        "kind: Secret\ndata:\n  feed: «$R»\ntype: Opaque",
        "password:\u{a0}\"«tulip»\"",
        "userPassword:: «$R»",
    ]);
}

#[test]
fn columns() {
    check(&[
        "id,password,role\n1,«tulip»,admin\n2,\"«ma,ple»\",guest\nall is well",
        "id,note,password\n1,\"two\nlines\",«tulip»",
        "note,login,password\n\"two\nlines\",ada,«tulip»",
        " id | api_key\n----+--------\n  1 | «$H»\n(1 row)",
        "┃ id ┃ API key ┃\n┡━━━━╇━━━━━━━━━┩\n│ 1  │ «$H» │",
        "│ id  ┆ api_key │\n│ --- ┆ ---     │\n│ i64 ┆ str     │\n│ 1   ┆ «$H» │",
        r#"{"columns":["id","password"],"rows":[[1,"«tulip»"],[2,"«otter»"]]}"#,
        "x.test\tFALSE\t/\tTRUE\t0\tsessionid\t«$R»",
    ]);
}

#[test]
fn sql_and_its_parameters() {
    let statement = "INSERT INTO users (login, password) VALUES";
    for rest in [
        "('ada', '«tulip»'), ('bo', '«o''tter»')",
        "(?, ?)\n[cached] ('ada', '«tulip»')",
        "($1, $2) -- PARAMETERS: [\"ada\",\"«tulip»\"]",
        "($1, $2); \"ada\", \"«tulip»\"",
        "($1, $2)\nDETAIL:  parameters: $1 = 'ada', $2 = '«tulip»'",
        "(?, ?)\n==> Parameters: ada(String), «tu(lip»(String)",
        "(?,?)\nbinding parameter (1:VARCHAR) <- [ada]\nbinding parameter (2:VARCHAR) <- [«tulip»]",
    ] {
        check(&[&format!("{statement} {rest}")]);
    }
    check(&["Key (id, api_key)=(7, «$H») already exists."]);
}

#[test]
fn protocols_and_sentences() {
    check(&[
        "*cmd* 'PASS «tulip42»'",
        "AUTH ada «Tulip42!x»",
        "AUTH ada «rLm#cy!V6D~A<x»",
        "PASS src/login.test.ts",
        "API key was rejected: «$R»",
        "logging in with password «gingerbread»",
        "invalid password supplied",
        r"Invalid header value b'«$R\n»'",
        "token issued to $R",
    ]);
}

#[test]
fn people() {
    check(&[
        "Sent the invoice to «Priyanka Lindqvist» today",
        "From: «Wren Okonjo» <«wren@example.org»>",
        "ask Dr. «Okonjo» first",
        "{'name': '«Xiulan Vantablack»', 'phone': '«4155550132»'}",
        "{'name': 'Nightly Backup', 'id': 7}",
        "Internal Server Error in Visual Studio",
    ]);
}

#[test]
fn what_a_user_needs_stays() {
    check(&[
        "open https://id.example.org/authorize?client_id=$H&state=$R&client_secret=«$R»",
        "  --password FILE   read the password from this file",
        "GET / (200) 512.305µs",
        "Package_for_KB123~amd64~~6.1.1.0",
        "pod=web-7d9_team-grafana(4ff695a8-33b7-403b-be58-9462a82141c0)",
        "\"node_modules/cookie\": {\n  \"integrity\": \"sha512-$B==\"\n}",
        "Unpacking dbus-user-session (1.14.10-1~deb12u1) ...",
        "ii  passwd  1:4.13+dfsg1-1+deb12u1  amd64",
        "revoked the access token jti=7c1e",
        "  --proxy-user  user and password\n  --proxy1.0 <host>",
        "/home/runner/work/app",
    ]);
}

#[test]
fn a_long_list_of_names_stays_within_the_budget() {
    let names = ["id", "email", "phone", "password", "token", "api_key", "last_name"].repeat(40);
    check(&[&format!("SELECT {} FROM users", names.join(", ")), &names.join(",")]);
}

#[test]
fn punctuation_outside_json_is_masked_like_any_password() {
    check(&["invalid port: '«,»@[::1]'", "[INFO] password: «null,true»"]);
}

#[test]
fn a_name_stands_apart_from_any_quotation_mark() {
    check(&["to “«Ada Fenn»” now", "—«Ada Fenn»…", "\u{feff}«Ada Fenn» wrote", "¿«Zoë Müller»°"]);
}

#[test]
fn a_name_reaches_into_maps_operators_and_calls() {
    check(&[
        "{'id': {0: 1, 1: 2}, 'password': {0: '«tulip»', 1: '«otter»'}}",
        "{'last_name': {'$in': ['«Fennimore»']}, 'role': {'$in': ['Admin']}}",
        "cfg.get('password')='«tulip»' cfg.get('role')='admin'",
        r#"[{user,<<"ada">>},{password,<<"«tulip»">>}]"#,
        "ParseResult(scheme='postgres', netloc='ada:«tulip»@db', path='/shop')",
        "password: |\n  «-----tulip42»",
    ]);
}

#[test]
fn tables_of_data_frames_and_of_html() {
    check(&[
        "   id login  password   last_name\n0   1   ada  «Tulip-42»    «Van Dyke»\n1   2   zoë     «otter»  «Fennimørei»\ndone",
        "   id login  password\nand then it was over",
        r#"{"columns":["id","password"],"index":[0],"data":[[1,"«tulip»"]]}"#,
        r#"{"columns":["id","password"],"values":[[1,"«tulip»"],[2,"«otter»"]]}"#,
        "<tr><th>user</th><th>password</th></tr><tr><td>ada</td><td>«tulip»</td></tr></table><td>a</td><td>b</td>",
        "<tr><th>user</th><th><b>password</b></th></tr><tr><td>ada</td><td><code>«tulip»</code></td></tr>",
        "<tr><th>password</th><td>«tulip»</td></tr><tr><th>state</th><td>open</td></tr><tr><th>pin</th><td>«4821»</td></tr>",
        "<th>\n password\n</th>\n<tr>\n<td>\n «tulip»\n</td>\n<tr><td>«otter»\nall is well",
        "<tr>\n<th></th>\n<th scope=\"col\">password</th>\n</tr>\n<tr>\n<th>0</th>\n<td>«tulip»</td>\n</tr>",
    ]);
}

#[test]
fn tables_with_their_names_down_the_side() {
    check(&[
        "│ password  │ «$R» │\n├───────────┼───┤\n│ last_name │ «Fennimore» │",
        "│ password  │ '«tulip42»' │",
        "last_name | «Fennimore»",
        "last_name       «Fennimore»",
        "[ 'last_name', '«Fennimore»' ] ['last_name', 'Email']",
    ]);
}

#[test]
fn sql_of_other_dialects() {
    check(&[
        "INSERT INTO users (tags, password) VALUES (ARRAY['a','b'], '«tulip»')",
        "INSERT INTO [users] ([login], [password]) VALUES (N'ada', N'«tulip»')",
        r#"INSERT INTO "users" ("login", "password") VALUES ("ada", "«tulip»")"#,
        "INSERT INTO users (login, password) VALUES (@p0, @p1)\nparams: ['ada', '«tulip»']",
        "INSERT INTO users (login, password) VALUES (?, ?) ['ada', '«tulip»']",
        "insert into users (login, password) values ($1, $2)\nparams: ada,«tulip»",
        "INSERT INTO users (note, password) VALUES ('a\nb\nc', '«tulip»')",
        "SELECT 1 WHERE last_name LIKE '«Fenn»%' AND password IN ('«tulip»', '«otter»') AND role IN ('admin')",
        "SELECT 1 WHERE lower(last_name) = lower('«Fenn»')",
    ]);
}

#[test]
fn what_clients_and_validators_print() {
    check(&[
        "write command[db]: 0 -> auth([ '«tulip42»' ]) +0ms",
        "command: { name: 'auth', args: [ 'default', '«tulip42»' ] }",
        r#"[{"name":"li_at","value":"«$R»","domain":".example.org","httpOnly":true}]"#,
        r#"{"element":"the Password input field","ref":"e12","text":"«tulip»"}"#,
        r#"{"element":"Search field","ref":"e12","text":"tulip"}"#,
        r#"db.password: must be one of the possible values: ["a"]: value was "«tulip»""#,
        r#"password must be a `number` type (cast from the value `"«tulip»"`)."#,
        r#"port: must be an integer: value was "tulip""#,
        "GET https://example.org/login?code=«$R»&state=$R",
        "Cookie: theme=«dark»; koa:sess=«tulip»; s=«\"a tulip\"»",
        "db.example.org:25060:shop:admin:«tulip»",
    ]);
}

#[test]
fn a_long_credential_is_masked_to_its_end() {
    let long = "$R".repeat(100);
    check(&[&format!("POST https://hooks.slack.com/services/«{long}» failed")]);
    let (value, mut known) = (random(&mut Rng::with_seed(1), 12_000), KnownValues::default());
    known.learn(value.as_bytes());
    assert_eq!(marked(&SCANNER, &format!("got {value}."), &[&known]), format!("got «{value}»."));
}

#[test]
fn a_list_of_rows_with_a_heading() {
    check(&[
        "[['user', 'password'], ['ada', '«tulip»'], ['bob', '«maple otter»']]",
        r#"{"range":"A1:B2","values":[["Last name","Team"],["«Fenn»","Core"]]}"#,
        "[\n  [\n    \"id\",\n    \"api_key\"\n  ],\n  [\n    7,\n    \"«tulip»\"\n  ]\n]",
        r#"[["authorization","«$R»"],["accept","json"]]"#,
        r#"[["password","required"],["login","taken"]]"#,
        r#"got {"passwords":[["«email»","«host»"],["«tulip42»","«maple77»"]]}"#,
        r#"[["user","password","2024 score"],["ada","«tulip»","1"]]"#,
        r#"[["grant_type","password"],["username","ada"]] [["lastName","asc"],["createdAt","desc"]]"#,
        r#"[["login","ada"],["token","type"],["port","http"]]"#,
    ]);
}

#[test]
fn escaped_records_over_several_lines() {
    check(&[
        "{\n  &quot;password&quot;: {\n    &quot;S&quot;: &quot;«tulip»&quot;\n  }\n}",
        "{\n  &quot;value&quot;: &quot;«tulip»&quot;,\n  &quot;name&quot;: &quot;password&quot;\n}",
        "%7Bpassword:\na=1\n)=x",
        "password:«%22tulip»\n  «maple»%22\nnext",
    ]);
}

#[test]
fn a_quote_in_a_string_of_json_ends_with_that_string() {
    check(&[
        r#"{"note":"secret='«tulip»","user":"ada"}"#,
        r#"got {"note":"apikey:«[$R[x»","n":[1]}"#,
        "got {\"note\":\"enter password:\"}\ntulip42",
        r#"got {"note":"Authorization:&quot; N ","n":1}"#,
        &format!(r#"  "note": "{} or b&quot;@b.io""#, "a".repeat(90)),
        r#"got {"label":"Password *","value":"«tulip»"}"#,
        r#"password='«a","b»' user=ada"#,
        r#"{"msg": "got\n {"api_key": "«tulip»"}"}"#,
        r#"{"old\tpassword": "«tulip»"}"#,
    ]);
}

#[test]
fn people_in_cards_calendars_assertions_and_hl7() {
    check(&[
        "BEGIN:VCARD\nVERSION:4.0\nN:«Fenn;Ottoline;;;»\nitem1.ADR;TYPE=home:«;;Kiln Yard»\n «Leeds»\nEND:VCARD\nN:7",
        "ATTENDEE;CN=«Ottoline Fenn»;RSVP=TRUE",
        r#"<saml:Attribute Name="lastName"><saml:AttributeValue>«Fenn»</saml:AttributeValue>"#,
        "<Attribute Name=\"http://a.test/claims/surname\" Format=\"uri\">\n<AttributeValue type=\"s\">«Fenn»</AttributeValue>",
        "PID|1||«448213^^^WARD^MR»||«FENN^OTTOLINE»||«19610409»|F\rOBX|1|NM|7",
        r#"PID|1||«448213»|""|«FENN^OTTOLINE»"#,
        "INFO|PID|4312|worker started|ok",
        "O=Acme;CN=Acme Root CA",
        r#"<Attribute Name="password">«tulip»</Attribute>"#,
        "<Attribute Name=\"password\">\n«tulip42»\n</Attribute>",
        "PID|USER|COMMAND",
        "sn: «Fenn»\nsn: 4X7-221",
    ]);
}

#[test]
fn sentences_in_other_scripts() {
    check(&[
        "数据库密码是«tulip42»，请勿泄露",
        "パスワードは «tulip42» です",
        "неверный пароль «Vq7mTz4K» для входа",
        "电话«13800138000»已验证",
        "密码已重置为“«tulip42»”",
        "密码是base64编码的",
        "пароль required для входа",
        "密码是config.yaml",
    ]);
}

#[test]
fn names_and_values_in_binary_formats() {
    check(&[
        r"b'\x8c\x08password\x94\x8c\x07«tulip42»\x94u.'",
        r"b'\x08password\x94\x8c\n«tulip42abc»\x94'",
        r"b'\xa8password\xa7«tulip42»\xa2id\x01'",
    ]);
}

#[test]
fn what_database_and_browser_tools_print() {
    check(&[
        "Executed [Parameters=[@p0='ada' (Size = 40), @p1='«tulip»'], CommandType='Text']\n  \
         INSERT INTO [Users] ([Login], [Password])\n  VALUES (@p0, @p1);",
        "[Parameters=[@p1='7', @p0='«tulip»']]\n  UPDATE \"Users\" SET \"Password\" = @p0\n  WHERE \"Id\" = @p1;",
        "UPDATE users SET password = crypt('«tulip»', gen_salt('bf'))",
        "SELECT 1 FROM users WHERE login = 'ada' AND password = md5('«tulip»')",
        "db.test:25060:shop:ada:«tulip»",
        "1) \"requirepass\"\n2) \"«tulip42»\"",
        "  - waiting for locator('#password')\n    - locator resolved to <input/>\n    - fill(\"«tulip»\")",
        "  - waiting for locator('#search')\n    - fill(\"tulip\")",
        "webhook_secret=«https://hooks.acme.test/in/$H»",
        "password: «ottoline.fenn»",
        "password: opts.pwd",
        "password: process.env.PGPW",
        "token = sha256(data).hexdigest()",
        "SET password = digest('«tulip»', 'sha256')",
    ]);
}

#[test]
fn text_that_is_encoded_too_deeply_is_masked_inside_its_strings() {
    let text = format!("  \"&#x27;a\": \"b{}\"", "\\".repeat(128));
    let once = masked(&text);
    assert!(once.ends_with("\"[REDACTED:secret]\""), "{once}");
    assert_eq!(once.matches('"').count(), 4, "{once}");
}

#[test]
fn a_name_that_ends_a_string_reaches_no_further_for_a_blank_after_it() {
    for margin in ["", " ", "  │"] {
        let text = format!(
            "got {{\n  \"s\": [\n    \"Cookie:{margin}\"\n  ],\n  \"r\": [\n    [\n      \"t?u*lip\"\n"
        );
        assert_eq!(masked(&text), text);
    }
}

#[test]
fn an_item_that_ends_in_a_name_and_its_operator_names_the_next() {
    check(&[
        r#"got ["using the password:","«Vq7mTz4Kx»"]"#,
        r#"got ["API key = ", "«Vq7mTz4KxVq7mTz4Kx»"]"#,
        r#"got ["--password=","«tulip»"]"#,
        "Arguments: ('password:', '«Vq7mTz4Kx»')",
        "got [\n  \"password: \",\n  \"«Vq7mTz4Kx»\"\n]",
        r#"got ["password_staging","«89323402»"]"#,
        r#"got ["password","«AdminPassword=»"]"#,
        r#"got ["password:","username:"]"#,
        r#"got ["password=","token=","secret="]"#,
        r#"got {"prompt":"password: ","id":"Vq7mTz4Kx"}"#,
    ]);
}

#[test]
fn a_record_goes_on_after_a_carriage_return() {
    check(&["passwords: [\r  \"«tulip42»\"\r]"]);
}

#[test]
fn a_value_is_judged_with_its_web_escapes_undone() {
    check(&[r#"got {"last_name":"«O&#x27;Brien»"}"#, r#"got {"last_name":"«de%20la%20Cruz»"}"#]);
}

#[test]
fn a_url_that_is_cut_off_with_its_string_loses_its_password() {
    check(&[
        r#"got {"url":"redis://ada:«Vq7mTz4K»","n":1}"#,
        "connect('redis://ada:«Vq7mTz4K»')",
        r#"got {"url":"redis://cache:6379"}"#,
        r#"got ["postgres://db:5432?sslmode=disable","mysql://db:undefined","redis://db:DB_PORT"]"#,
    ]);
}

#[test]
fn a_value_ends_with_its_string_however_long_that_is() {
    let words = "and so on ".repeat(100);
    check(&[&format!(r#"got {{"note":"{words}Cookie:«(://Vq7mTz4Kx9Rt4Kd8»"}}"#)]);
}

#[test]
fn a_sign_after_a_token_with_a_short_mark_does_not_hide_it() {
    let token = ["s.", "Zq7Lm2Xv9Rt4", "Kd8Wz1Bn6Hs3"].concat();
    for indent in 0..48 {
        check(&[&format!("{:indent$}«{token}» in C++", "")]);
    }
}

#[test]
fn the_value_of_a_quoted_key_may_start_like_the_end_of_a_call() {
    check(&[r#"got {"password":"«);tu\"lip42»"}"#, r#"got {"password": "« + tulip42»"}"#]);
}
