use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use mcp_hush_core::{Policy, Position};
use serde_json::json;

use crate::rig::*;

fn link(disk: &Disk) -> Link {
    Link::of(Position::Intercepting, Policy::load(Path::new("etc/p.yaml"), disk).unwrap())
}

#[test]
fn each_fault_names_its_file_line_and_mend() {
    for (text, line, mend) in [
        ("version: 1\nlimits:\n  data_byts: 100", 3, "expected one of `data_bytes`"),
        ("\nversion: 2\nnew_key: 1", 2, "this release reads 1"),
        ("mask:\n  actions:\n    ip: off\n    emial: off", 4, "did you mean email?"),
        ("mask:\n  actions:\n    email: hash", 3, "add `hash_key"),
        ("mask:\n  actions:\n    jwt: partial", 3, "use replace or hash"),
        ("mask:\n  actions:\n    ip: remove", 3, "one of replace, hash, partial, off"),
        ("mask:\n  actions: {ip: off,\n    ip: replace}", 2, "duplicate"),
        (
            "mask:\n  custom:\n    - {id: a, pattern: x}\n    - {id: broken, pattern: '(a'}",
            4,
            "broken",
        ),
        ("mask:\n  custom:\n    - {id: hollow, pattern: 'a*'}", 3, "empty"),
        ("mask:\n  except:\n    - \"\\d+\"", 3, "single quotes"),
        ("mask:\n  hash_key: {env: UNSET}", 2, "UNSET holds no key"),
        ("mask:\n\tsecret_names: [a]", 2, "not tabs"),
        ("mask:\n  secret_names: a", 2, "write a list"),
        ("limits: {data_bytes: 16KB}", 1, "a whole number in plain digits"),
        ("level: debug", 1, "as in {initial: info"),
        ("rate: off", 1, "as in {logs: off"),
        ("rate: {logs: 100}", 1, "as in {per_second: 100"),
        ("audit: audit.jsonl", 1, "as in {file: audit.jsonl}"),
        ("fields:\n  omit:\n    - **.sql", 3, "in quotes"),
        ("fields:\n  omit:\n    - a\n    - 'rows[0]'", 4, "rows[].id"),
        ("fields:\n  allow:\n    - logger: db", 3, "list the paths"),
        ("limits:\n  items: 5\n  depth: 0", 3, "from 1 to"),
        ("rate:\n  stderr: {burst: 5}", 2, "per_second"),
        ("rate:\n  logs:\n    burst: 0", 3, "1 or more"),
        ("rate:\n  logs: on", 2, "or off"),
        ("export:\n  otlp: localhost", 2, "give a URL"),
        ("mode: enforce\nextends: [default, stirct]", 2, "the presets are default"),
        ("audit:\n  file: ~/audit.jsonl", 2, "no home folder"),
        ("servers:\n  - name: a\n    until: 1 March\n    policy: {}", 3, "as in 2027-03-01"),
        ("servers:\n  - name: a\n    policy:\n      locked: false", 4, "move it to the top"),
        ("servers:\n  - name: a\n    policy:\n      maks: {}", 4, "unknown field `maks`"),
        ("servers:\n  - name: a", 2, "missing field `policy`"),
        ("extends: ../etc/p.yaml", 1, "extending itself"),
    ] {
        let fault =
            Policy::load(Path::new("etc/p.yaml"), &Disk::default().with("etc/p.yaml", text))
                .unwrap_err();
        let shown = fault.to_string();
        assert!(
            shown.starts_with(&format!("etc/p.yaml:{line}: ")) && shown.contains(mend),
            "{text}\n{shown}"
        );
    }
}

#[test]
fn a_key_written_into_the_policy_is_not_quoted() {
    let fault = Policy::from_yaml("mask: {hash_key: walnutlantern}", &()).unwrap_err();
    assert_gone("walnutlantern", fault);
}

#[test]
fn files_as_people_save_them() {
    let clean = "version: 1\nmask:\n  actions:\n    email: off\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        format!("# é\n---\n{clean}\n\nlimits:\nrate:\n  logs:\n"),
        clean.replace("off", "false"),
        clean.replace("off", "OFF"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let mut link = link(&Disk::default().with("etc/p.yaml", bytes));
        assert_eq!(link.cleaned("ada@example.org 203.0.113.9"), "ada@example.org [REDACTED:ip]");
    }
    for empty in ["", "\u{feff}", "# nothing yet\n", "---\n"] {
        assert_eq!(
            link(&Disk::default().with("etc/p.yaml", empty)).cleaned("ada@example.org"),
            "[REDACTED:email]"
        );
    }
    let latin = Disk::default().with("p.yaml", b"version: 1\n# caf\xe9");
    assert_eq!(Policy::load(Path::new("p.yaml"), &latin).unwrap_err().line, Some(2));
}

#[test]
fn later_layers_win_only_for_the_keys_that_they_set() {
    let disk = Disk::default()
        .with("base.yaml", "limits: {items: 1, string_bytes: 50}\nmask: {actions: {ip: off}, custom: [{id: one, pattern: ONE}]}")
        .with("etc/a.yaml", "extends: ../base.yaml\nlimits: {items: 2}\naudit: {file: a.jsonl}\ntests: [{name: t, data: 1}]")
        .with("etc/b.yaml", "extends: ../base.yaml\nmask: {actions: {internal: replace}}\nfields: {allow: [{keep: []}]}")
        .with("etc/p.yaml", "extends: [a.yaml, b.yaml, default]\nfields: {allow: [{keep: [items]}]}");
    let mut link = link(&disk);
    let expected = json!({"items": ["[REDACTED:one]", "203.0.113.9"], "payload_omitted": true});
    assert_eq!(link.cleaned(json!(["ONE", "203.0.113.9", 3])), expected);
    let policy = link.engine.policy();
    assert_eq!((policy.audit_file(), policy.tests().len()), (Some(Path::new("etc/a.jsonl")), 0));
    assert_eq!(policy.files().len(), 4);
}

#[test]
fn a_key_gives_the_same_pseudonyms_however_it_was_saved() {
    let policy = |place| format!("mask: {{actions: {{email: hash}}, hash_key: {place}}}");
    let disk = Disk::default()
        .with("etc/p.yaml", policy("{file: key}"))
        .with("etc/key", "\u{feff}Jefe\r\n");
    assert_eq!(
        link(&disk).cleaned("ada@example.org"),
        Link::new(&policy("{env: KEY}")).cleaned("ada@example.org")
    );
}

#[test]
fn a_tilde_is_the_home_folder() {
    let disk = Disk::default()
        .with("$HOME", "home/ada")
        .with("home/ada/base.yaml", "mask: {hash_key: {file: ~/key}}")
        .with("home/ada/key", "k")
        .with("etc/p.yaml", "extends: ~/base.yaml\naudit: {file: ~/state/audit.jsonl}");
    let link = link(&disk);
    let policy = link.engine.policy();
    assert_eq!(policy.audit_file(), Some(Path::new("home/ada/state/audit.jsonl")));
    assert_eq!(policy.hash_key(), Some(&b"k"[..]));
}

#[test]
fn a_name_is_not_inherited_and_a_lock_is() {
    let disk = Disk::default()
        .with("etc/base.yaml", "name: Acme\nlocked: true")
        .with("etc/p.yaml", "extends: base.yaml");
    let found = ["etc/base.yaml", "etc/p.yaml", "pci"].map(|name| {
        let policy = Policy::load(Path::new(name), &disk).unwrap();
        format!("{} {}", policy.name(), policy.is_locked())
    });
    assert_eq!(found, ["Acme true", "p.yaml true", "pci false"]);
}

#[test]
fn an_exception_adds_to_the_policy_and_keeps_its_digest() {
    let text = "servers:\n  - {name: 'jira*', policy: {extends: lax.yaml, limits: {items: 1}}}\n  \
                - name: bad\n    policy:\n      limits:\n        items: 0";
    let load = |lax: &str| {
        let disk = Disk::default().with("etc/p.yaml", text).with("etc/lax.yaml", lax);
        Policy::load(Path::new("etc/p.yaml"), &disk).unwrap()
    };
    let policy = load("mask: {actions: {ip: off}}");
    let [jira, bad] = policy.exceptions() else { panic!("{:?}", policy.exceptions()) };
    assert!(jira.matches("jira-eu") && !jira.matches("my-jira"));
    let fault = policy.with(bad, &()).unwrap_err().to_string();
    assert!(fault.starts_with("etc/p.yaml:6: servers.policy.limits.items: 0 can't"), "{fault}");

    let excepted = policy.with(jira, &()).unwrap();
    assert_eq!((excepted.digest(), excepted.files().len()), (policy.digest(), 2));
    assert_ne!(load("mode: monitor").digest(), policy.digest());
    let data = json!(["203.0.113.9 ada@example.org", 2]);
    let expected = json!({"items": ["203.0.113.9 [REDACTED:email]"], "payload_omitted": true});
    assert_eq!(Link::of(Position::Intercepting, excepted).cleaned(data), expected);
    assert_eq!(Link::of(Position::Intercepting, policy).cleaned("203.0.113.9"), "[REDACTED:ip]");
}

#[test]
fn an_exception_lapses_at_one_moment_everywhere() {
    for (text, seconds) in [
        ("1970-01-02", 86_400),
        ("1970-01-01 01:00", 3600),
        ("'1970-01-01T01:00:00Z'", 3600),
        ("1970-01-01T03:00:00+02:00", 3600),
    ] {
        let yaml = format!("servers:\n- name: a\n  until: {text}\n  policy: {{}}");
        let policy = Policy::from_yaml(&yaml, &()).unwrap();
        let (exception, end) = (&policy.exceptions()[0], UNIX_EPOCH + Duration::from_secs(seconds));
        assert!(exception.has_lapsed(end) && !exception.has_lapsed(end - Duration::from_secs(1)));
    }
}

#[test]
fn yaml_that_explodes_is_refused_and_ordinary_aliases_work() {
    let wide = format!("a: &a [{}]\nb: [{}]", "word, ".repeat(5000), "*a, ".repeat(5000));
    let levels = (1..30).map(|n| format!("k{n}: &k{n} [*k{m}, *k{m}]\n", m = n - 1));
    let doubling = format!("k0: &k0 x\n{}", levels.collect::<String>());
    let long = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(100));
    for bomb in [&wide, &doubling, &long] {
        let fault = Policy::from_yaml(bomb, &()).unwrap_err();
        assert!(fault.message.contains("aliases"), "{fault}");
    }
    for opening in ["[", "{a: ", "\n- - "] {
        let deep = format!("tests: {opening}{}", opening.trim_start().repeat(100_000));
        let fault = Policy::from_yaml(&deep, &()).unwrap_err();
        assert!(fault.message.contains("nest") || fault.message.contains("limit"), "{fault}");
    }
    let shared = "servers: [{name: a, policy: &lax {mode: monitor}}, {name: b, policy: *lax}]";
    assert_eq!(Policy::from_yaml(shared, &()).unwrap().exceptions().len(), 2);
}
