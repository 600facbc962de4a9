use serde_json::json;

use crate::rig::*;

#[test]
fn copies_go_as_values_and_at_any_level_of_escaping() {
    for copy in [
        call(1, json!({"q": "merger } plan"})),
        result(1, json!({"text": "a \"merger\" plan"})),
        json!({"content": [{"type": "text", "text": "merger ] plan"}], "structuredContent": {"a": "merger"}}),
        json!({"contents": [{"uri": "file:///a", "text": "merger"}]}),
        json!({"name": "send", "arguments": {"q": "merger"}}),
        json!([{"type": "image", "data": "merger", "mimeType": "image/png"}]),
        json!({"response_body": {"text": format!("merger {}", prose(100))}}),
    ] {
        let (once, twice) = (copy.to_string(), json!({"sent": copy.to_string()}).to_string());
        for got in [
            copy.clone(),
            format!("saw {once}").into(),
            format!("saw {twice}").into(),
            format!("{copy:#}").into(),
        ] {
            let out = Link::new("").cleaned(json!({"got": got, "step": "reply"}));
            assert_gone("merger", &out);
            assert_eq!((&out["step"], &out["payload_omitted"]), (&json!("reply"), &json!(true)));
        }
    }
}

#[test]
fn text_around_a_copy_stays() {
    for (sent, expected) in [
        (
            "(retry) sent {'id': 1, 'params': {'q': \"it's }\"}, 'jsonrpc': '2.0'} in 3 ms",
            "(retry) sent {'id': 1, 'params': {'q': \"[OMITTED]\"}, 'jsonrpc': '2.0'} in 3 ms",
        ),
        (
            "got JSONRPCRequest(params={'q': 'a'}, jsonrpc='2.0', id=1) ok",
            "got JSONRPCRequest(params={'q': '[OMITTED]'}, jsonrpc='2.0', id=1) ok",
        ),
        (
            "meta=None content=[TextContent(type='text', text='x')] isError=False",
            "meta=None content=[TextContent(type='text', text='[OMITTED]')] isError=False",
        ),
        (
            "{ content: [ { type: 'text', text: 'x' } ] } sent",
            "{ content: [ { type: 'text', text: '[OMITTED]' } ] } sent",
        ),
        ("calling send with arguments: {\"q\": 1}.", "calling send with arguments: [OMITTED]."),
    ] {
        assert_eq!(Link::new("").cleaned(sent)["message"], expected);
    }
}

#[test]
fn lookalikes_stay() {
    for data in [
        json!({"body": "ok", "result": {"rows": 3}, "arguments": "none", "content": ["a"], "type": "text"}),
        json!({"jsonrpc": "2.0", "transport": "stdio"}),
        json!({"content": {"type": "text"}, "fields": [{"type": "text", "name": "title"}]}),
        json!("[INFO] unrecognized arguments: ['-x'] in {config}; speaking jsonrpc: 2.0"),
        json!("result: [1, 2, 3] and arguments={}"),
    ] {
        assert_eq!(Link::new("").cleaned(data.clone()), data);
    }
    let named = json!({"arguments": {"q": 1}});
    assert_eq!(Link::new("payloads: {omit: false}").cleaned(named.clone()), named);
}

#[test]
fn an_echo_goes_until_later_requests_have_taken_its_place() {
    let mut link = Link::new("");
    let letter = format!("Dear \"board\",\n{} signed", prose(300));
    let similar = format!("{} unsigned", &letter[..200]);
    link.ask(call(1, json!({"path": "/srv/out.txt", "pages": [letter, similar]})));
    let escaped = json!(letter).to_string();
    for (sent, expected) in [
        (format!("wrote {letter} to /srv/out.txt"), "wrote [OMITTED] to /srv/out.txt"),
        (format!("{similar}; {letter}."), "[OMITTED]; [OMITTED]."),
        (format!("{}...", &letter[..100]), "[OMITTED]..."),
        (format!("text={escaped}"), "text=\"[OMITTED]\""),
    ] {
        assert_eq!(link.cleaned(sent), json!({"message": expected, "payload_omitted": true}));
    }
    assert_eq!(link.cleaned(&letter[..99]), letter[..99]);
    link.emit([done(1)]);
    assert_eq!(link.cleaned(letter.clone())["message"], "[OMITTED]");
    for id in 2..9 {
        link.ask(call(id, json!({"text": id.to_string().repeat(10_000)})));
        link.emit([done(id)]);
    }
    assert_eq!(link.cleaned(letter.clone()), letter);
}

#[test]
fn an_echo_of_a_huge_argument_goes_to_its_end() {
    let mut link = Link::new("limits: {string_bytes: 100000, data_bytes: 200000}");
    let book = prose(50_000);
    link.ask(call(1, json!({"text": book})));
    assert_eq!(link.cleaned(format!("<{book}> saved"))["message"], "<[OMITTED]> saved");
}

#[test]
fn an_echo_that_starts_in_quotes_goes_past_its_first_line() {
    let mut link = Link::new("");
    let table = format!("\"title\",\"text\"\n\"minutes\",\"{}\"\nend", prose(200));
    link.ask(call(1, json!({"content": table})));
    assert_eq!(link.cleaned(format!("wrote {table}."))["message"], "wrote \"[OMITTED].");
}

#[test]
fn an_echo_that_ends_inside_a_secret_leaves_none_of_it() {
    let mut link = Link::new("");
    link.ask(call(1, json!({"text": format!("{} {}", prose(120), &token()[..10])})));
    assert_eq!(link.cleaned(format!("{} {} end", prose(120), token()))["message"], "[OMITTED] end");
}

#[test]
fn an_image_whose_data_stands_before_its_type_goes() {
    let out =
        Link::new("").cleaned(r#"saw [{"data":"merger","mimeType":"image/png","type":"image"}]"#);
    assert_gone("merger", out);
}
