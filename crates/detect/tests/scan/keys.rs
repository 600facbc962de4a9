//! Private keys, and tokens that are folded over lines.

use mcp_hush_detect::{Context, Name, Scalar, Search, Sequence, ValueKind};

use crate::support::{SCANNER, check, expand, mark, unmarked};

#[test]
fn private_keys() {
    check(&[
        "<BEGIN>\n«$B»\n«$B»\n«ab1=»\n-----END PRIVATE KEY-----\nafter",
        "<BEGIN>\r\n«$B»\r\n«work»\r\n-----END PRIVATE KEY-----",
        r"pem=<BEGIN>\n«$B»\n«$B»\n-----END PRIVATE KEY-----\n done",
        r"<BEGIN>\\n«$B»\\n«$B»\\n-----END PRIVATE KEY-----",
        "<BEGIN> «$B $B» -----END PRIVATE KEY-----",
        "<BEGIN>\n12:00 [app] «$B»\n12:00 [app] «$B»\n12:00 [app] -----END PRIVATE KEY-----\n$B",
        "\"<BEGIN>\\n\" +\n  \"«$B»\\n\" +\n  \"«$B»\\n\"",
        "<BEGIN>\n«$B»\nthe key was cut short\nafter\n",
        "<BEGIN>\nProc-Type: 4,ENCRYPTED\n\n«$B»\n",
        "Public-Lines: 1\n$B\nPrivate-Lines: 2\n«$B»\n«$B»\nPrivate-MAC: 00",
        "loaded «MIIEvQIBADAN$B» from disk",
        "-----BEGIN CERTIFICATE-----\n$B\n-----END CERTIFICATE-----",
        "-----BEGIN PUBLIC KEY-----\n$B\n-----END PUBLIC KEY-----",
        "expected <BEGIN> at the start of the file",
    ]);
}

#[test]
fn a_key_behind_a_loggers_long_prefix() {
    let lead = "2027-01-02 14:50:04,764 - app.keys - DEBUG - [pid 12] [req a1-b2-c3] ".repeat(4);
    check(&[&format!("{lead}<BEGIN>\n{lead}«$B»\n{lead}«$B»\n{lead}-----END PRIVATE KEY-----")]);
}

#[test]
fn folded_tokens() {
    check(&[
        "ERROR    token=«$R»\n         «$R»\n         «x7Qz» rejected",
        "ERROR    token=«$R»   server.py:88\n         «$R» rejected",
        "ERROR    sent {'api_key':   server.py:88\n         '«$H»'} upstream",
        "ERROR    Authorization: Bearer server.py:88\n         «$R» upstream",
        "ERROR    postgresql://reader:«tulip42»\n         @db.example.org/shop",
        "ERROR    /api/people/search?mail=«ada.fen»\n         «n@example.org» failed",
        "\x1b[33mtoken\x1b[0m=«$R» \x1b]8;;file:///a.py\x1b\\a.py\x1b]8;;\x1b\\:7\n\x1b[2m    \x1b[0m     «$R» failed",
        "            password: «tulip-42-of-the-garden»\n            user: ada",
        "│ token=«$R» │\n│ «$R»       │",
        "ERROR    sent Bearer\n         «$R» upstream",
        "ERROR    failed:{'retries':3,'token':'«9fK»\n         «$R»'}",
        "  API_TOKEN=«$R»\n  BUILD_ID=$H\n",
        "token=«$R»\n    at main (index.js:1:2)",
        "token=«$R»\n$H",
    ]);
}

#[test]
fn context_spans_a_list_of_strings() {
    let mut rng = fastrand::Rng::with_seed(2);
    for items in [
        &["<BEGIN>", "«$B»", "«$B»", "«Zm9vYg==»", "-----END PRIVATE KEY-----", "$B"][..],
        &["/usr/bin/curl", "-u", "ada:«tulip»", "a:b"],
        &["mysql", "-uroot", "-p«tulip»"],
        &["token=«$R»", "    «$R»", "    «x7Qz» refused", "    $R"],
    ] {
        let mut context = Context::default();
        for item in items {
            let (expected, mut findings) = (expand(item, &mut rng), Vec::new());
            let text = unmarked(&expected).into_bytes();
            let item =
                Scalar { name: Name::PLAIN, text: &text, kind: ValueKind::String, scanned: None };
            SCANNER.scan_next(
                Sequence::Items(&mut context),
                item,
                &Search::default(),
                &mut findings,
            );
            assert_eq!(String::from_utf8_lossy(&mark(&text, &mut findings)), expected);
        }
    }
}
