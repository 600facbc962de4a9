//! Replies with a 4xx or 5xx status that aren't JSON-RPC.

use mcp_hush_tower::Hush;

use super::*;

fn page(status: u16, content_type: &str, text: &str) -> Response<Body> {
    typed(content_type).status(status).body(text.to_owned().into()).unwrap()
}

#[tokio::test]
async fn an_error_of_any_type_loses_credentials_and_keeps_the_rest() {
    for (status, content_type, template) in [
        (401, "text/plain", "we don't know KEY, says ada@example.org"),
        (500, "text/html", "<pre>Error: refused KEY<br>at query</pre>"),
        (403, "application/json", r#"{"detail": "refused KEY"}"#),
        (502, "application/problem+json", r#"{"detail": "refused KEY"}"#),
        (400, "text/event-stream", ": refused KEY\n\n"),
    ] {
        let sent = page(status, content_type, &template.replace("KEY", SECRET));
        let reply =
            exchange(&Hush::default().http(), with(ping(None), "x-api-key", SECRET), sent).await;
        let expected = template.replace("KEY", MASKED);
        assert_eq!(reply.status(), status);
        assert_eq!(reply.headers()["content-length"], expected.len().to_string());
        assert_eq!(text(reply).await, expected);
    }
}

#[tokio::test]
async fn only_an_mcp_request_counts_and_only_when_the_policy_masks_errors() {
    let leak = "password=tulip-42";
    let get = || to("GET", None).body(Body::empty()).unwrap();
    for (policy, request, is_masked) in [
        ("", with(get(), "accept", "text/event-stream"), true),
        ("", with(get(), "accept", "text/html"), false),
        ("", post(None, "grant_type=refresh_token"), false),
        ("channels: {errors: off}", ping(None), false),
        ("mode: monitor", ping(None), false),
    ] {
        let reply =
            exchange(&watched(policy).hush.http(), request, page(500, "text/plain", leak)).await;
        assert_eq!(text(reply).await != leak, is_masked, "{policy}");
    }
}

#[tokio::test]
async fn a_failure_loses_the_secrets_of_its_session_and_a_refusal_tells_nothing_of_them() {
    let layer = Hush::default().http();
    initialize(&layer, "a", "info").await;
    relayed(
        &layer,
        post(Some("a"), &request(2, "login", json!({"password": SECRET}))),
        &[&result(2)],
    )
    .await;
    for (status, expected) in [(500, MASKED), (401, SECRET)] {
        let reply = exchange(&layer, ping(Some("a")), page(status, "text/plain", SECRET)).await;
        assert_eq!(text(reply).await, expected);
    }
}

#[tokio::test]
async fn a_challenge_keeps_its_status_and_all_but_a_credential_in_its_description() {
    let challenge = r#"Bearer error_description="KEY expired", resource_metadata="http://10.1.2.3/.well-known/a""#;
    for coding in ["identity", "gzip"] {
        let head = Response::builder().status(401).header("content-encoding", coding);
        let sent =
            head.header("www-authenticate", challenge.replace("KEY", SECRET)).body(SECRET.into());
        let request = with(ping(None), "authorization", &format!("Bearer {SECRET}"));
        let reply = exchange(&watched("").hush.http(), request, sent.unwrap()).await;
        assert_eq!(reply.status(), 401);
        assert_eq!(reply.headers()["www-authenticate"], challenge.replace("KEY", MASKED));
        assert!(!text(reply).await.contains(SECRET));
    }
}
