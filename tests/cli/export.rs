use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use opentelemetry_proto::tonic::collector::logs::v1::{
    ExportLogsPartialSuccess, ExportLogsServiceRequest, ExportLogsServiceResponse,
};
use opentelemetry_proto::tonic::collector::metrics::v1::ExportMetricsServiceRequest;
use opentelemetry_proto::tonic::common::v1::{AnyValue, KeyValue, any_value};
use opentelemetry_proto::tonic::logs::v1::LogRecord;
use opentelemetry_proto::tonic::metrics::v1::{metric, number_data_point};
use prost::Message;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use crate::rig::{Home, Outcome, log, token};

#[path = "../proxy/certificates.rs"]
mod certificates;

/// A loopback receiver that keeps each request's head and body.
struct Collector {
    url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

type Request = (String, Vec<u8>);

impl Collector {
    fn answering(status: u16) -> Self {
        Self::start(None, move |_, _| (status, Vec::new()))
    }

    /// `answer` gets a request's head, and the number of requests with the same path before it.
    fn start(
        tls: Option<Arc<ServerConfig>>,
        answer: impl Fn(&str, usize) -> (u16, Vec<u8>) + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let kept = Arc::clone(&requests);
        let serve = move |stream: &mut dyn Stream| {
            let (request, mut kept) = (read_request(stream)?, kept.lock().unwrap());
            let earlier =
                kept.iter().filter(|(head, _)| head.lines().next() == request.0.lines().next());
            let (status, body) = answer(&request.0, earlier.count());
            kept.push(request);
            let head = format!("content-length: {}\r\nconnection: close", body.len());
            write!(stream, "HTTP/1.1 {status} Status\r\n{head}\r\n\r\n").ok()?;
            stream.write_all(&body).ok()
        };
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                match tls.clone().map(|config| ServerConnection::new(config).unwrap()) {
                    Some(connection) => serve(&mut StreamOwned::new(connection, stream)),
                    None => serve(&mut stream),
                };
            }
        });
        Self { url, requests }
    }

    fn received<M: Message + Default>(&self, path: &str) -> Vec<M> {
        let requests = self.requests.lock().unwrap();
        let matching =
            requests.iter().filter(|(head, _)| head.starts_with(&format!("post {path} ")));
        matching.map(|(_, body)| M::decode(&body[..]).unwrap()).collect()
    }

    fn logs(&self, channel: &str) -> Vec<LogRecord> {
        let requests = self.received::<ExportLogsServiceRequest>("/v1/logs");
        let resources = requests.into_iter().flat_map(|it| it.resource_logs).inspect(|it| {
            assert_eq!(
                attribute(&it.resource.as_ref().unwrap().attributes, "service.name"),
                "files"
            );
        });
        let records = resources.flat_map(|it| it.scope_logs).flat_map(|it| it.log_records);
        records.filter(|it| attribute(&it.attributes, "mcp_hush.channel") == channel).collect()
    }

    fn ever_got(&self, text: &str) -> bool {
        let requests = self.requests.lock().unwrap();
        requests
            .iter()
            .any(|(head, body)| head.contains(text) || String::from_utf8_lossy(body).contains(text))
    }
}

trait Stream: Read + Write {}
impl<S: Read + Write> Stream for S {}

fn read_request(stream: &mut dyn Stream) -> Option<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "))?;
    let mut body = vec![0; length.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    Some((head, body))
}

fn text(value: &Option<AnyValue>) -> &str {
    match value.as_ref().and_then(|it| it.value.as_ref()) {
        Some(any_value::Value::StringValue(text)) => text,
        other => panic!("not text: {other:?}"),
    }
}

fn attribute<'a>(attributes: &'a [KeyValue], key: &str) -> &'a str {
    text(&attributes.iter().find(|it| it.key == key).unwrap().value)
}

/// The server writes a line to standard error in two pieces, and then echoes the frames.
fn exported(url: &str, more_policy: &str, frames: &str) -> Outcome {
    exported_with(&Home::new(), url, more_policy, frames, &[]).exits(0)
}

/// `variables` are set with `OTEL_EXPORTER_OTLP_` before their names, unless they are about a proxy.
fn exported_with(
    home: &Home,
    url: &str,
    more_policy: &str,
    frames: &str,
    variables: &[(&str, &str)],
) -> Outcome {
    home.write("policy.yaml", format!("export: {{otlp: '{url}'}}\n{more_policy}"));
    let server = r#"printf 'started ' >&2; echo "with $API_TOKEN" >&2; cat"#;
    let mut command =
        home.command(&["--policy", "policy.yaml", "--name", "files", "--", "sh", "-c", server]);
    command.env("API_TOKEN", token()).env("OTEL_EXPORTER_OTLP_HEADERS", "x-team=ledger");
    for (name, value) in variables {
        let prefix = if name.ends_with("PROXY") { "" } else { "OTEL_EXPORTER_OTLP_" };
        command.env(format!("{prefix}{name}"), value);
    }
    Outcome::of(&mut command, frames)
}

#[test]
fn cleaned_logs_stderr_and_counters_arrive() {
    let collector = Collector::answering(200);
    let params = json!({"level": "warning", "logger": "db", "data": {"to": "ada@example.org"}});
    let warning = json!({"jsonrpc": "2.0", "method": "notifications/message", "params": params});
    let result = json!({"jsonrpc": "2.0", "id": 1, "result": {"text": "a tool's answer"}});
    let frames = format!("{warning}\n{result}\n{}", log(json!("mail bo@example.org")));
    let home = Home::new();
    exported_with(&home, &collector.url, "", &frames, &[]).exits(0).never_says("mcp-hush:");

    let logs = collector.logs("log");
    let seen: Vec<_> = logs.iter().map(|it| (it.severity_number, text(&it.body))).collect();
    assert_eq!(seen, [(13, r#"{"to":"[REDACTED:email]"}"#), (9, "mail [REDACTED:email]")]);
    assert_eq!(attribute(&logs[0].attributes, "mcp.logger"), "db");
    let stderr = collector.logs("stderr");
    assert!(stderr.len() == 1 && text(&stderr[0].body).starts_with("started with [REDACTED:"));
    assert!(collector.ever_got("x-team: ledger") && !collector.ever_got("answer"));

    let request = collector.received::<ExportMetricsServiceRequest>("/v1/metrics").pop().unwrap();
    let counter = &request.resource_metrics[0].scope_metrics[0].metrics[0];
    let Some(metric::Data::Sum(sum)) = &counter.data else { panic!("{counter:?}") };
    let email = sum.data_points.iter().find(|it| attribute(&it.attributes, "cause") == "email");
    assert_eq!(counter.name, "mcp_hush.changes");
    assert_eq!(email.unwrap().value, Some(number_data_point::Value::AsInt(2)));
    let digest = attribute(&email.unwrap().attributes, "mcp_hush.policy");
    home.run(&["check", "policy.yaml"]).says(digest.get(..12).unwrap());
    let resource = &request.resource_metrics[0].resource.as_ref().unwrap().attributes;
    assert_eq!(attribute(resource, "host.name"), gethostname::gethostname());
}

#[test]
fn what_the_client_gets_unmasked_is_not_exported_unmasked() {
    for policy in ["mode: monitor", "channels: {stderr: off}"] {
        let collector = Collector::answering(200);
        exported(&collector.url, policy, &log(json!("ada@example.org"))).says(&token());
        assert!(collector.ever_got("email"), "{policy}");
        assert!(!collector.ever_got(&token()) && !collector.ever_got("example.org"), "{policy}");
    }
}

#[test]
fn a_collector_that_fails_costs_no_frame_and_is_reported() {
    let refusing = Collector::answering(401);
    // Connections to this one wait in its backlog, and are never answered.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let silent_url = format!("http://{}", silent.local_addr().unwrap());
    // A connected socket holds its port, and takes no connections on it.
    let holder = TcpStream::connect(silent.local_addr().unwrap()).unwrap();
    let down_url = format!("http://{}", holder.local_addr().unwrap());

    for (url, complaints) in [(&refusing.url, 1), (&down_url, 1), (&silent_url, 0)] {
        let outcome =
            exported(url, "rate: {logs: off}", &log(json!("ada@example.org")).repeat(5000));
        assert_eq!(outcome.stdout.matches("[REDACTED:email]").count(), 5000);
        assert_eq!(
            outcome.stderr.matches("can't export").count(),
            complaints,
            "{}",
            outcome.stderr
        );
        assert!(outcome.stderr.contains("5,001 log records did not reach"), "{}", outcome.stderr);
    }
}

#[test]
fn it_goes_to_the_collector_alone_under_any_spelling_of_its_address() {
    let other = Collector::answering(200);
    let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map(|name| (name, &*other.url));
    for path in ["", "/", "/v1/logs", "/v1/metrics/"] {
        let collector = Collector::answering(200);
        exported_with(&Home::new(), &format!("{}{path}", collector.url), "", "", &proxies).exits(0);
        assert!(
            collector.ever_got("post /v1/logs ") && collector.ever_got("post /v1/metrics "),
            "{path}"
        );
    }
    assert!(!other.ever_got(""));
}

#[test]
fn headers_that_are_meant_for_another_collector_stay_with_the_server() {
    let other = Collector::answering(200);
    let (theirs, key) = (Some(&*other.url), Some("x-key=abc123"));
    // `None` stands for the policy's collector.
    for (variables, expected) in [
        (&[("ENDPOINT", theirs)][..], [false, false]),
        (&[("TRACES_ENDPOINT", theirs)], [false, false]),
        (&[("ENDPOINT", Some("collector:4317"))], [false, false]),
        (&[("ENDPOINT", None), ("TRACES_ENDPOINT", theirs)], [true, false]),
        (&[("ENDPOINT", Some(""))], [true, false]),
        (&[("ENDPOINT", theirs), ("LOGS_HEADERS", key)], [false, false]),
        (&[("ENDPOINT", theirs), ("LOGS_ENDPOINT", None), ("LOGS_HEADERS", key)], [false, true]),
    ] {
        let collector = Collector::answering(200);
        let set: Vec<_> = variables
            .iter()
            .map(|(name, value)| (*name, value.unwrap_or(&collector.url)))
            .collect();
        exported_with(&Home::new(), &collector.url, "", "", &set).exits(0);
        assert_eq!(collector.logs("stderr").len(), 1);
        assert_eq!(
            ["x-team", "x-key"].map(|name| collector.ever_got(name)),
            expected,
            "{variables:?}"
        );
    }
    assert!(!other.ever_got(""));
}

#[test]
fn the_certificate_variables_name_an_authority_and_a_client() {
    let (home, authority) = (Home::new(), certificates::Authority::new());
    let (certificate, key) = authority.issue("sidecar");
    home.write("roots.pem", authority.pem());
    home.write("client.pem", certificate.pem());
    home.write("key.pem", key.serialize_pem());
    let collector =
        Collector::start(Some(authority.server("127.0.0.1", true)), |_, _| (200, Vec::new()));
    let run = |variables: &[_]| exported_with(&home, &collector.url, "", "", variables);
    let all = [
        ("CERTIFICATE", "roots.pem"),
        ("CLIENT_CERTIFICATE", "client.pem"),
        ("CLIENT_KEY", "key.pem"),
    ];

    run(&all[..1]).exits(0).says("did not reach");
    run(&all[1..]).exits(0).says("did not reach");
    run(&all[..2]).exits(2).says("both a certificate and a key");
    run(&[("LOGS_CERTIFICATE", "key.pem")]).exits(2).says("OTLP_LOGS_CERTIFICATE names no PEM");
    assert!(!collector.ever_got(""));
    run(&all).exits(0).never_says("mcp-hush:");
    assert_eq!(collector.logs("stderr").len(), 1);
}

#[test]
fn a_retry_that_succeeds_is_no_failure() {
    let collector =
        Collector::start(None, |_, earlier| (if earlier == 0 { 503 } else { 200 }, Vec::new()));
    exported(&collector.url, "", "").never_says("mcp-hush:");
    assert_eq!(collector.logs("stderr").len(), 2);
}

#[test]
fn records_that_the_collector_rejects_are_counted_and_not_sent_again() {
    let collector = Collector::start(None, |head, earlier| {
        let partial = ExportLogsPartialSuccess {
            rejected_log_records: 1,
            error_message: "over quota".into(),
        };
        let partial_success = (head.contains("/v1/logs") && earlier == 0).then_some(partial);
        (200, ExportLogsServiceResponse { partial_success }.encode_to_vec())
    });
    exported(&collector.url, "", &log(json!("a")))
        .says("over quota")
        .says("1 log record did not reach");
    assert_eq!(collector.logs("log").len(), 1);
}

#[test]
fn a_valid_traceparent_ties_its_record_to_the_trace() {
    let (collector, trace, span) = (Collector::answering(200), "4b".repeat(16), "0f".repeat(8));
    let frames = [
        format!("00-{trace}-{span}-01"),
        format!("00-{}-{span}-01", "0".repeat(32)),
        "00-4b".into(),
    ]
    .map(|it| {
        log(json!("a"))
            .replace(r#""level""#, &format!(r#""_meta":{{"traceparent":"{it}"}},"level""#))
    });
    exported(&collector.url, "", &frames.concat());
    let seen = collector
        .logs("log")
        .into_iter()
        .map(|it| (hex::encode(it.trace_id), hex::encode(it.span_id), it.flags));
    assert_eq!(Vec::from_iter(seen), [(trace, span, 1), Default::default(), Default::default()]);
}

#[test]
fn without_logs_only_counters_are_sent() {
    let (home, collector) = (Home::new(), Collector::answering(200));
    home.write("policy.yaml", format!("export: {{otlp: '{}', logs: false}}", collector.url));
    let mut command =
        home.command(&["--policy", "policy.yaml", "--", "sh", "-c", "echo up >&2; cat"]);
    Outcome::of(&mut command, log(json!("ada@example.org"))).exits(0).never_says("mcp-hush:");
    assert!(collector.ever_got("email") && !collector.ever_got("/v1/logs"));
}
