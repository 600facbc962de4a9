//! Whole values under the names of JSON members.

use mcp_hush_detect::{Additions, Name, Scanner, ValueKind};

use crate::support::{SCANNER, expand, mark, marked, scan_value, unmarked};

fn name(key: &str) -> Name {
    SCANNER.name(key.as_bytes())
}

/// The name of a path such as `credentials/value`.
fn path(keys: &str) -> Name {
    keys.split('/').fold(Name::PLAIN, |parent, key| parent.member(name(key)))
}

#[track_caller]
fn check(name_of: impl Fn(&str) -> Name, cases: &[(&str, &str)]) {
    let mut rng = fastrand::Rng::with_seed(3);
    for (key, case) in cases {
        let expected = expand(case, &mut rng);
        let value = unmarked(&expected).into_bytes();
        let kind = if value.iter().all(u8::is_ascii_digit) {
            ValueKind::Number
        } else {
            ValueKind::String
        };
        let mut findings = scan_value(name_of(key), &value, kind);
        assert_eq!(String::from_utf8_lossy(&mark(&value, &mut findings)), expected, "under {key}");
    }
}

#[test]
fn values_under_secret_names() {
    check(
        path,
        &[
            ("password", "«tulip»"),
            ("newPassword", "«maple otter lantern»"),
            ("DB-PASSWD", "«1234»"),
            ("password", "«/tulip42»"),
            ("pass", "«tulip»"),
            ("APIKey", "«tulip»"),
            ("clientsecret", "«tulip»"),
            ("token", "«tulip42»"),
            ("deploy_token", "«tulip»"),
            ("stripeKey", "«$H»"),
            ("key", "«$R»"),
            ("authorization", "Bearer «$R»"),
            ("cookie", "a=«1b»; c=«2d»"),
            ("sessionId", "«$H»"),
            ("pin", "«4815»"),
            ("lastName", "«Fenn»"),
            ("date_of_birth", "«1980-03-12»"),
            ("cvv", "«123»"),
            ("ssn", "«123456789»"),
        ],
    );
}

#[test]
fn an_address_of_any_length() {
    check(path, &[("home_address", &format!("«1 Elm Row{}»", ", then ring twice".repeat(30)))]);
}

#[test]
fn values_that_stay() {
    check(
        path,
        &[
            ("password", ""),
            ("password", "********"),
            ("password", "false"),
            ("password", "[REDACTED:secret]"),
            ("password", "[REDAC…"),
            ("password", "must not be empty"),
            ("authorization", "Bearer [REDACTED:authorization]"),
            ("token", "Hello"),
            ("max_tokens", "1000000"),
            ("password_length", "128"),
            ("secret_name", "prod-db-1"),
            ("credentials", "same-origin"),
            ("key", "user.settings.v2"),
            ("nextPageToken", "$R"),
            ("access_key_id", "$H"),
            ("name", "Ada"),
            ("saw [REDACTED:github_token] ", "100000"),
            ("next_cursor", "cur_$R$R"),
            ("version", "10.2.3.4"),
            ("trace_id", "4111111111111111"),
        ],
    );
}

#[test]
fn members_inherit_the_name_of_their_object() {
    check(
        path,
        &[
            ("credentials/value", "«tulip»"),
            ("credentials/type", "oauth2-v1"),
            ("credentials/user", "ada1815"),
            ("secrets/db", "«tulip42»"),
            ("cookies/prefs", "«$R»"),
            ("auth/mode", "oauth2-pkce"),
            ("session/id", "$H"),
            ("card/number", "«1234567890123456»"),
            ("billing_address/city", "«Leith»"),
            ("options/value", "$R"),
        ],
    );
}

#[test]
fn an_item_after_a_name_must_look_like_a_secret() {
    check(
        |key| name(key).neighbour().unwrap(),
        &[
            ("password", "email"),
            ("password", "«tulip42»"),
            ("--password", "«tulip»"),
            ("--token", "--verbose"),
            ("api_key", "oauth2_client_id"),
            ("X-Api-Key", "«$R»"),
            ("first_name", "last_name"),
            ("Authorization", "Bearer «$R»"),
        ],
    );
}

#[test]
fn the_users_names_match_in_any_spelling() {
    let names = ["door_word", "tenantid", "p1", "密码"].map(String::from);
    let scanner =
        Scanner::new(&Additions { secret_names: names.into(), ..Additions::default() }).unwrap();
    for case in [
        "doorWord=«mellon»",
        "--DOOR-WORD «mellon»",
        "back_door_word: «mellon»",
        "doorword='«mellon»'",
        "tenant_id=«mellon»",
        "p1=«mellon»",
        "{\"密码\": \"«mellon»\"}",
        "door=mellon word=mellon",
    ] {
        assert_eq!(marked(&scanner, &unmarked(case), &[]), case);
    }
}

#[test]
fn names_in_other_languages() {
    for name in [
        "密码",
        "数据库密码",
        "パスワード",
        "비밀번호",
        "пароль",
        "Новый ПАРОЛЬ",
        "كلمة المرور",
        "पासवर्ड",
        "mật khẩu",
        "contraseña",
        "CONTRASENA",
        "nuevaContraseña",
        "Passwort",
        "Datenbankpasswort",
        "mot de passe",
        "motDePasse",
        "senha",
        "senha_usuario",
        "şifre",
        "hasło",
        "API密钥",
        "токен доступа",
        "clé secrète",
    ] {
        let findings = scan_value(SCANNER.name(name.as_bytes()), b"tulip42", ValueKind::String);
        assert_eq!(findings.len(), 1, "{name}");
        for form in [
            "x @: «tulip42»",
            "@=«tulip42» x",
            "@：«tulip42»，好",
            "@ : «tulip42»",
            r#"{\"@\":\"«tulip42»\"}"#,
        ] {
            crate::support::check(&[&form.replace('@', name)]);
        }
    }
    crate::support::check(&[
        "姓名：«张三» 手机号：«13812345678»，身份证号：«11010519491231002X»",
        "Фамилия: «Иванова» дата рождения: «12.03.1988»",
        "prénom=«Camille» fecha de nacimiento: «12/03/1988»",
        "密码：«tulip42» token=«$R»",
        "验证码：«482913»。",
        "la contraseña es «tulip42»",
        "密码：不能为空",
        "Пароль: неверный",
        "Passwort: falsch",
        "密码长度：12345678",
        "公开密钥：$R",
        "令牌：512",
    ]);
}
