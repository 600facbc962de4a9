//! What holds for any text.

use fastrand::Rng;
use mcp_hush_detect::{
    Batch, Echoes, Flow, KnownValues, Name, Origin, PayloadRules, Scalar, Search, Sequence,
    TextStream, ValueKind,
};

use crate::support::{SCANNER, expand, mark, masked, scan, scan_value};

const FRAGMENTS: &[&str] = &[
    "password",
    "token",
    "api_key",
    "Authorization",
    "Cookie",
    "Bearer ",
    "Basic ",
    "--secret",
    "last_name",
    "dob",
    "value",
    " is ",
    " for ",
    "curl -u ",
    "mysql -p",
    "=",
    "=",
    ": ",
    ":",
    " ",
    " ",
    "\n",
    "\n    ",
    "\r",
    "\"",
    "'",
    "\\\"",
    "\\",
    "\\n",
    "\\u00e9",
    "\\ud83d",
    "%3D",
    "%",
    "%C3",
    "&",
    "&quot;",
    ";",
    ",",
    ".",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "</",
    "/",
    "://",
    "@",
    "\x1b[0m",
    "\x1b",
    "é",
    "│",
    "ada",
    "tulip42",
    "4815",
    "$R",
    "$H",
    "$B",
    "<BEGIN>",
    "k3v9x0qa",
    "[OMITTED]",
    "login(",
    ") VALUES (",
    ";s:",
    "....",
    "$1$",
    " BY ",
    " -> ",
    "string(",
    "\x1b]8;",
    "sqlplus ",
    "a.py:1",
    "\"d\":",
    "cvv ",
    "postgres://",
    "ada@example.org",
    "10.1.2.3",
    "密码：",
    "   \n          ",
    "|",
    "**",
    "name=",
    "</name>",
    "<value>",
    "-",
    "phone",
    "key",
];

fn jumble(rng: &mut Rng) -> String {
    let case: String =
        (0..rng.usize(..14)).map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())]).collect();
    expand(&case, rng)
}

fn rounds(default: usize) -> usize {
    std::env::var("HUSH_ROUNDS").map_or(default, |rounds| rounds.parse().expect("a number"))
}

#[test]
fn findings_are_whole_characters_inside_the_text() {
    let (mut rng, mut known) = (Rng::with_seed(10), KnownValues::default());
    known.learn("k3v9x0qaé│é".as_bytes());
    for _ in 0..rounds(8_000) {
        let (text, name) = (jumble(&mut rng), SCANNER.name(jumble(&mut rng).as_bytes()));
        let mut findings = scan(&SCANNER, &text, &[&known]);
        findings.extend(scan_value(name, text.as_bytes(), ValueKind::String));
        for found in findings {
            assert!(
                text.get(found.start..found.end).is_some_and(|part| !part.is_empty()),
                "{text:?}"
            );
        }
    }
}

#[test]
fn a_stream_hands_on_every_byte_of_any_input() {
    let (mut rng, mut stream) = (Rng::with_seed(11), TextStream::default());
    let (mut input, mut output) = (Vec::new(), Vec::<u8>::new());
    let mut release = |stream: &mut TextStream, flow| {
        while let Some(piece) = stream.next(&SCANNER, &Search::default(), flow) {
            output.extend(piece.text);
        }
    };
    for _ in 0..rounds(2_000) {
        let mut chunk = jumble(&mut rng).into_bytes();
        chunk.truncate(rng.usize(..=chunk.len()));
        SCANNER.learn_value(&mut KnownValues::recent(9), Name::PLAIN, &chunk, Origin::Other);
        stream.push(&chunk);
        release(
            &mut stream,
            [Flow::Going, Flow::Going, Flow::Overdue, Flow::Paused][rng.usize(..4)],
        );
        input.extend(chunk);
    }
    release(&mut stream, Flow::Ended);
    assert!(input == output);
}

#[test]
fn a_secret_survives_no_cut_of_the_text() {
    let mut rng = Rng::with_seed(13);
    for (before, after) in [
        ("token=", " a"),
        ("{\\\"api_key\\\":\\\"", "\\\"}"),
        ("Authorization: Bearer ", "\n"),
        ("<BEGIN>\n", "\n"),
        ("<secret>", "</secret>"),
    ] {
        let (before, secret) = (expand(before, &mut rng), expand("$R", &mut rng));
        let text = format!("{before}{secret}{after}");
        for cut in before.len() + 12..=text.len() {
            assert!(!masked(&text[..cut]).contains(&secret[..6]), "{}", &text[..cut]);
        }
    }
}

#[test]
fn the_work_grows_no_faster_than_the_text() {
    let mut rng = Rng::with_seed(12);
    let key = format!("SK{:032x}.", rng.u128(..));
    let escapes = r#""?token=a%20b","c\td","#;
    let awkward =
        [escapes, "password=[]", "password=[", "password:\n ", "token=(", "\\\"", "a@", &key];
    let jumbles: Vec<_> = (0..rounds(150)).map(|_| jumble(&mut rng)).collect();
    for piece in awkward.into_iter().chain(jumbles.iter().map(String::as_str)) {
        let work = |bytes: usize| SCANNER.work(piece.repeat(bytes / piece.len().max(1)).as_bytes());
        let (short, long) = (work(8_000), work(32_000));
        assert!(long <= (5 * short).max(32_000 * 20), "{piece:?}: {short}, then {long}");
    }
    assert!(SCANNER.work(b"password=[tulip]") > 0);
}

#[test]
fn text_that_is_encoded_too_often_is_masked_after_a_stray_quote() {
    let text = format!(r#"%22\d"\%22%3A{}"#, "\\".repeat(33));
    assert!(masked(&text).contains("[REDACTED:secret]"));
}

#[test]
fn a_list_may_be_open_when_the_budget_of_its_line_is_spent() {
    let payloads = PayloadRules { large: 64, echoes: &Echoes::default() };
    let search = Search { known: &[], payloads: Some(payloads) };
    let lead = r#"{"jsonrpc":"2.0","id":1,"error":{"code":1,"data":Q":key":"#;
    let text = format!("{lead}{}}}}}\n", "[".repeat(50));
    let (mut stream, mut found) = (TextStream::default(), Vec::new());
    stream.push(text.as_bytes());
    found.append(stream.next(&SCANNER, &search, Flow::Ended).unwrap().findings);
    assert!(found.iter().all(|it| it.start < it.end && it.end <= text.len()) && !found.is_empty());
}

#[test]
fn a_text_gets_the_same_findings_in_a_batch_as_alone() {
    let (mut rng, mut batch, mut known) =
        (Rng::with_seed(15), Batch::default(), KnownValues::default());
    known.learn(b"k3v9x0qa");
    let payloads = PayloadRules { large: 64, echoes: &Echoes::default() };
    let search = Search { known: &[&known], payloads: Some(payloads) };
    // Together these would be one payload, and their escapes are found in the wrong order.
    let mut texts = vec![r#"arguments={"a":"%20","#.to_owned(), r#""b":"&amp; more"}"#.to_owned()];
    for _ in 0..rounds(1_000) {
        texts.retain(|text| Batch::takes(text.as_bytes()));
        batch.restart(texts.len());
        texts.iter().enumerate().for_each(|(key, text)| batch.push(key, text.as_bytes()));
        SCANNER.scan_batch(&mut batch, &search);
        for (key, text) in texts.iter().enumerate() {
            let [batched, alone] = [batch.scanned(key), None].map(|scanned| {
                let (text, mut found) = (text.as_bytes(), Vec::new());
                let value = Scalar { name: Name::PLAIN, text, kind: ValueKind::String, scanned };
                SCANNER.scan_next(Sequence::None, value, &search, &mut found);
                String::from_utf8_lossy(&mark(text, &mut found)).into_owned()
            });
            assert_eq!(batched, alone, "among {texts:?}");
        }
        texts = (0..12).map(|_| jumble(&mut rng)).collect();
    }
}

#[test]
fn dense_lists_stay_within_the_budget_of_their_line() {
    for item in ["1,", "[],", "[1],", "[1,2],", r#""a","#, r#"["a"],"#, r#"{"a":1},"#] {
        let text = format!(r#"got {{"rows":[{}1]}}"#, item.repeat(20_000));
        assert!(masked(&text) == text, "{item}");
    }
}

#[test]
fn a_rule_that_reads_only_so_far_cuts_no_character() {
    for padding in 0..3 {
        let (lead, rest) = ("z".repeat(76 + padding), "为".repeat(100));
        let text = format!(r#"passwd zzzzzzz[zzz["{lead}为\{}{rest}"#, "z".repeat(150));
        let mut found = Vec::new();
        SCANNER.scan(text.as_bytes(), &[], &mut found);
        assert!(!found.is_empty() && found.iter().all(|it| text.get(it.range()).is_some()));
    }
}
