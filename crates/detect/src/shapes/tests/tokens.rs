use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{assert_none, check, fault, random_text};
use crate::shapes::layouts::{LAYOUTS, Part};
use crate::text::alphabet::{ALNUM, DIGITS, HEX};

fn any(length: usize) -> String {
    random_text(ALNUM, length, length as u64)
}

fn hex(length: usize) -> String {
    random_text(HEX, length, 3).to_lowercase()
}

#[test]
fn every_layout_catches_its_token_and_spares_a_third_of_it() {
    let written = |parts: &[Part], share: usize| -> String {
        let part = |part: &Part| match *part {
            Part::Text(text) => text.to_owned(),
            Part::Run(alphabet, least, _) => random_text(alphabet, least / share, 5),
        };
        parts.iter().map(part).collect()
    };
    assert_none(LAYOUTS.iter().flat_map(|layout| {
        let lead = written(layout.lead, 1);
        [
            fault(layout.id, &format!("saw «{lead}{}» twice", written(layout.rest, 1))),
            fault("", &format!("saw {lead}{} twice", written(layout.rest, 3))),
        ]
    }));
}

#[test]
fn a_token_ends_where_its_last_piece_does() {
    let (long, short) = (any(36), any(9));
    check(
        "github_token",
        &[
            format!("«ghp_{long}». Next"),
            format!("https://«ghp_{long}»@localhost/a"),
            format!("«ghp_{}»...", any(14)),
            format!("«ghp_{short}...{short}» «ghp_{short}-{long}»"),
        ],
    );
    check(
        "gitlab_token",
        &[format!("«glpat-{long}.01.{short}» ok"), format!("«glpat-{long}».json")],
    );
    check(
        "telegram_bot_token",
        &[format!("/bot«{}:{}»/getMe", random_text(DIGITS, 10, 1), any(35))],
    );
    check("azure_client_secret", &[format!("«Xy.8Q~{}.{}»", any(12), any(21))]);
}

#[test]
fn json_web_tokens() {
    let header = ["eyJ", "hbGciOiJub25lIn0"].concat();
    let (claims, signature) = (format!("eyJ{}", any(40)), any(43));
    check(
        "jwt",
        &[
            format!("got «{header}.{claims}.{signature}»."),
            format!("«{header}..{}.{}.{}» ok", any(16), any(30), any(22)),
            format!("«{header}.{}»…", &claims[..9]),
            format!("«{header}»"),
            format!("the page after {claims} is empty"),
        ],
    );
}

#[test]
fn tokens_of_unknown_vendors() {
    check(
        "token",
        &[
            format!("sent «acme_{}» twice", any(32)),
            format!("«zq-v2-{}»", any(44)),
            format!("«wombat_sk_{}»", any(22)),
            format!("«acme_pat_{}»", hex(40)),
            format!("id,«{}/{}+{}»", any(20), any(7), any(11)),
        ],
    );
}

#[test]
fn ids_digests_and_names_stay() {
    check(
        "",
        &[
            format!("chatcmpl-{} msg_{} req_{} cus_{}", any(29), any(24), hex(32), any(14)),
            format!("resp_{} toolu_{} sha512-{}", hex(48), any(24), any(86)),
            format!(r#"{{"id":"widget_{}","next_cursor":"cur_{}"}}"#, any(32), any(40)),
            format!("commit {} sha256:{} cache key {}", hex(40), hex(64), hex(32)),
            format!("etag: {0} /d/{0}/edit {0}{0}", any(40)),
            STANDARD.encode("thirty bytes of ordinary words"),
            format!("AC{0} EAA{0} ACCA{0} Tn_{1}-{2}", hex(60).to_uppercase(), any(20), any(19)),
            format!("/assets/vendor-{}.js", any(32)),
            format!("{}/EAA{}+sk{}", any(50), any(60), any(90)),
            "sk-learn-compatible-estimators hf_hub_download_with_retries".into(),
            "test_HandlesConcurrentRequestsWithoutDeadlock2 api-gateway-7d9c6b5f4-x2x9q".into(),
        ],
    );
}

#[test]
fn json_with_credentials_in_base64() {
    let key_set = STANDARD.encode(format!(r#"[{{"kty":"oct","k":"{}"}}]"#, any(22)));
    let login = STANDARD.encode(format!("{{\n  \"password\": \"{}\"\n}}", any(12)));
    let cursor = STANDARD.encode(r#"{"offset":200,"order":"created"}"#);
    check("encoded_credentials", &[format!("«{key_set}» «{login}» {cursor}")]);
}

#[test]
fn wallet_keys() {
    // The key whose value is 1, and the same with a wrong checksum.
    let key = ["5HpHagT65TZzG1PH3CSu63k8Dbpv", "D8s5ip4nEB3kEsreAnchuD"].concat();
    check("wallet_key", &[format!("«{key}f» {key}g")]);
}
