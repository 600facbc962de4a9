//! Secrets in headers.

use std::pin::pin;

use mcp_hush_tower::Hush;
use tokio::sync::oneshot;

use super::*;

fn opaque(seed: u64, length: usize) -> String {
    let mut dice = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| dice.digit(16)).collect()
}

async fn masks(layer: &HttpLayer, request: Request<Body>, secret: &str) -> bool {
    let leak = log("info", &format!("saw {secret} twice"));
    let sent = relayed(layer, request, &[&leak]).await;
    assert!(
        [secret, MASKED].iter().any(|shown| sent == events(&[&leak.replace(secret, shown)])),
        "{sent}"
    );
    sent.contains(MASKED)
}

#[tokio::test]
async fn a_credential_in_a_header_is_masked_for_its_client_alone() {
    let (layer, long, short) = (Hush::default().http(), opaque(1, 2000), opaque(2, 24));
    for (name, value, secret) in [
        ("authorization", format!("Bearer {SECRET}"), SECRET),
        ("authorization", format!("Bearer {long}"), &long[900..940]),
        ("authorization", ["Basic ", "YWRhOnBsdW0t", "b3JjaGFyZC03Nw=="].concat(), SECRET),
        ("x-api-key", SECRET.into(), SECRET),
        ("mcp-auth-token", short.clone(), &short),
        ("cookie", format!("theme=dark; sid={short}"), &short),
        ("x-database", format!("postgres://app:{SECRET}@db/orders"), SECRET),
    ] {
        // The third time its index is cached.
        for _ in 0..3 {
            assert!(masks(&layer, with(ping(None), name, &value), secret).await, "{name}");
        }
        assert!(!masks(&layer, ping(None), secret).await, "{name}");
    }
    assert!(!masks(&layer, with(ping(None), "x-request-id", &short), &short).await);
}

#[tokio::test]
async fn a_session_remembers_the_headers_of_earlier_requests_while_tokens_rotate() {
    let layer = Hush::default().http();
    initialize(&layer, "a", "info").await;
    let tokens: Vec<String> = (0..30).map(|seed| opaque(seed, 32)).collect();
    for token in &tokens {
        assert!(masks(&layer, with(ping(Some("a")), "x-api-key", token), token).await);
    }
    assert!(masks(&layer, ping(Some("a")), &tokens[22]).await);
    assert!(!masks(&layer, ping(Some("a")), &tokens[0]).await);
}

#[tokio::test]
async fn a_new_token_counts_on_other_streams_before_its_reply_and_not_after_a_refusal() {
    let (layer, (answer, reply)) = (Hush::default().http(), oneshot::channel());
    initialize(&layer, "a", "info").await;
    let mut stream = Listening::open(&layer, Some("a")).await;
    let request = with(ping(Some("a")), "x-api-key", SECRET);
    let mut pending = pin!(exchange_later(&layer, request, reply.map(Result::unwrap)));
    assert!(pending.as_mut().now_or_never().is_none());
    assert!(!stream.passes(&log("info", SECRET)));
    answer.send(json_reply(401, "{}")).unwrap();
    pending.await;
    assert!(stream.passes(&log("info", SECRET)));
}

#[tokio::test]
async fn mask_knows_every_request_whose_reply_has_not_ended() {
    let (hush, token) = (Hush::default(), opaque(3, 32));
    let (layer, (_feed, body)) = (hush.http(), Feed::new());
    let _streaming = exchange(&layer, with(ping(None), "x-api-key", &token), streaming(body)).await;
    let login = post(None, &request(2, "login", json!({"password": SECRET})));
    let mut pending = pin!(exchange_later(&layer, login, std::future::pending()));
    assert!(pending.as_mut().now_or_never().is_none());
    assert_eq!(hush.mask(format!("{token} and {SECRET}")), format!("{MASKED} and {MASKED}"));
}

#[tokio::test]
async fn a_key_in_the_query_is_masked_for_its_client_alone() {
    let (layer, key) = (Hush::default().http(), opaque(4, 24));
    for name in ["api_key", "searchApiKey", "token"] {
        let head = to("POST", None).uri(format!("/mcp?tools=all&{name}={key}"));
        assert!(masks(&layer, head.body(Body::empty()).unwrap(), &key).await, "{name}");
    }
    assert!(!masks(&layer, ping(None), &key).await);
}

#[tokio::test]
async fn requests_without_a_session_share_secrets_only_if_they_share_a_credential() {
    let login = |password: &str| post(None, &request(2, "login", json!({"password": password})));
    let (layer, own, other) = (Hush::default().http(), opaque(5, 32), opaque(6, 32));
    for password in [SECRET, "cedar-hollow-9031"] {
        relayed(&layer, with(login(password), "x-api-key", &own), &[&result(2)]).await;
    }
    for secret in [SECRET, "cedar-hollow-9031", &own] {
        assert!(masks(&layer, with(ping(None), "x-api-key", &own), secret).await);
    }
    assert!(!masks(&layer, with(ping(None), "x-api-key", &other), SECRET).await);
    let refusal = typed("text/plain").status(401).body(SECRET.into()).unwrap();
    let refused = exchange(&layer, with(ping(None), "x-api-key", &own), refusal).await;
    assert_eq!(text(refused).await, SECRET);

    let page = "https://example.org/?tab=1";
    relayed(&layer, with(login(SECRET), "referer", page), &[&result(2)]).await;
    assert!(!masks(&layer, with(ping(None), "referer", page), SECRET).await);
}
