use mcp_hush_core::Verdict;
use serde_json::json;

use crate::rig::*;

const MASK: &str = "[REDACTED:github_token]";

#[test]
fn every_response_that_some_client_accepts_is_forwarded_as_it_is() {
    let (deep, secret) = ("[".repeat(100_000) + &"]".repeat(100_000), format!("\"{}\"", token()));
    let values: [&[u8]; 7] = [
        b"NaN",
        b"-Infinity",
        br#""\ud83d""#,
        b"\"\xff\"",
        b"1e999",
        deep.as_bytes(),
        secret.as_bytes(),
    ];
    for value in values {
        let line = [br#"{"result":{"isError":false,"v":"#, value, br#"},"jsonrpc":"2.0","id":1}"#]
            .concat();
        assert_eq!(Link::new("").verdict(line), Verdict::Forward);
    }
}

#[test]
fn errors_lose_their_credentials_and_nothing_else() {
    let reply = |secret: &str| {
        let text = format!("no user ada@example.org with {secret} {}", prose(50_000));
        let image = json!({"type": "image", "mimeType": "image/png", "data": token()});
        [
            error(
                1,
                json!({"code": 1, "message": text, "data": {"arguments": {"list": vec![secret; 150]}}}),
            ),
            error(2, json!(text)),
            result(
                3,
                json!({"isError": true, "content": [{"type": "text", "text": text}, image], "requestState": token()}),
            ),
            result(
                4,
                json!({"taskId": "t", "status": "failed", "error": {"code": 1, "message": secret}}),
            ),
            result(
                5,
                json!({"isError": true, "_meta": {"acme/key": secret, "io.modelcontextprotocol/x": token()}}),
            ),
        ]
    };
    assert_eq!(Link::new("").emit(reply(&token())), reply(MASK));
}

#[test]
fn no_odd_error_hides_a_credential() {
    let deep =
        format!("{}\"{}\"{}", "[".repeat(500), token().replace('g', "\\u0067"), "]".repeat(500));
    for members in [
        format!(r#""error":{{"message":"\ud83d {}","data":NaN}}"#, token()),
        format!(r#""error":{{"message":"{}"}},"error":{{"message":"{0}","message":"x"}}"#, token()),
        format!(r#""error":{{"data":{deep}}}"#),
        format!(r#""resul\u0074":{{"isError":"true","content":[["{}"]]}}"#, token()),
        format!(
            r#""result":{{"taskId":"t","status":"failed","isError":true,"content":["{}"]}}"#,
            token()
        ),
        format!(r#""method":"x","error":"{}""#, token()),
        format!(r#""result":{{"isError":true,"resources":"{}"}}"#, token()),
    ] {
        let received = Link::new("").text(format!(r#"{{"jsonrpc":"2.0","id":1,{members}}}"#));
        assert_gone(&token()[4..], &received);
        assert!(received.starts_with(r#"{"jsonrpc":"2.0","id":1,"#));
    }
}

#[test]
fn data_that_the_client_acts_on_stays() {
    for code in [-32021, -32022, -32042] {
        let reply = |message: &str| {
            error(1, json!({"code": code, "message": message, "data": {"url": token()}}))
        };
        assert_eq!(Link::new("").emit([reply(&token())]), [reply(MASK)]);
    }
}

#[test]
fn results_are_masked_only_on_request_and_schemas_never() {
    let mut link = Link::new("channels: {results: all, errors: off}");
    let reply = |text: &str| {
        result(1, json!({"content": [{"type": "text", "text": text}], "nextCursor": token()}))
    };
    assert_eq!(link.emit([reply("ada@example.org")]), [reply("[REDACTED:email]")]);
    let tools = json!([{"inputSchema": {"properties": {"password": {"type": "string", "default": "tulip-42"}}}}]);
    let untouched =
        [result(2, json!({"tools": tools})), error(3, json!({"code": 1, "message": token()}))];
    assert_eq!(link.emit(untouched.clone()), untouched);
}

#[test]
fn a_result_that_only_looks_like_a_task_stays() {
    let reply = result(
        1,
        json!({"task": {"statusMessage": "ada@example.org"}, "structuredContent": {"taskId": "t", "statusMessage": "ada@example.org"}}),
    );
    assert_eq!(Link::new("").verdict(reply.to_string()), Verdict::Forward);
}

#[test]
fn only_the_base64_of_a_block_is_spared() {
    let reply = |secret: &str| {
        let response = json!({"mimeType": "application/json", "data": secret});
        let image = json!({"type": "image", "data": {"detail": secret}});
        let resource = json!({"uri": "file:///a", "blob": token(), "data": secret});
        [error(1, json!({"code": 1, "data": [response, image, resource]}))]
    };
    assert_eq!(Link::new("").emit(reply(&token())), reply(MASK));
}
