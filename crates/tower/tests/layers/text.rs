//! `mask` and `writer`, for text that is no frame.

use mcp_hush_tower::Hush;
use serde_json::json;
use tower::{Layer, ServiceExt};

use crate::frames::echo;
use crate::support::*;

const MASKED: &str = "[REDACTED:known_value]";

#[test]
fn mask_cleans_whole_texts_and_reports_them() {
    let Watched { hush, events, .. } = watched("");
    assert_eq!(
        hush.mask("to ada@example.org\npassword=tulip-42"),
        "to [REDACTED:email]\npassword=[REDACTED:secret]"
    );
    assert_eq!(hush.mask("naïve, and unfinished"), "naïve, and unfinished");
    assert_eq!(events.take(), ["stderr: masked (email)", "stderr: masked (secret)"]);
}

#[tokio::test]
async fn mask_knows_a_request_in_flight_from_its_first_call_and_remembers_it() {
    let hush = Hush::default();
    let (layer, handle) = hush.connection();
    let _ = handle.client_frames(request(1, "login", json!({"password": SECRET})).as_bytes());
    assert_eq!(hush.mask(SECRET), MASKED);
    layer.layer(echo()).oneshot(result(1)).await.unwrap();
    assert_eq!(hush.mask(SECRET), MASKED);
    assert_eq!(Hush::default().mask(SECRET), SECRET);
}

#[tokio::test]
async fn a_listener_may_mask() {
    let (hush, said) = (Hush::default(), Record::default());
    let (its_hush, record) = (hush.clone(), said.clone());
    hush.on_event(move |event| record.add(its_hush.mask(event.channel.name())));
    hush.mask("ada@example.org");
    hush.connection().0.layer(echo()).oneshot(log("info", "ada@example.org")).await.unwrap();
    assert_eq!(said.take(), ["stderr", "log"]);
}

#[cfg(feature = "tracing")]
mod writer {
    use std::io::{self, Write};

    use tracing_subscriber::fmt::MakeWriter;

    use super::*;

    impl Write for Record {
        fn write(&mut self, text: &[u8]) -> io::Result<usize> {
            self.add(str::from_utf8(text).unwrap());
            Ok(text.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[tokio::test]
    async fn events_and_spans_are_cleaned_with_or_without_colour_also_after_their_request() {
        for has_colour in [false, true] {
            let (hush, written) = (Hush::default(), Record::default());
            let record = written.clone();
            let writer = hush.writer(move || record.clone());
            let subscriber = tracing_subscriber::fmt().with_ansi(has_colour).with_writer(writer);
            let _default = tracing::subscriber::set_default(subscriber.finish());

            let (layer, handle) = hush.connection();
            let _ =
                handle.client_frames(request(1, "login", json!({"password": SECRET})).as_bytes());
            layer.layer(echo()).oneshot(result(1)).await.unwrap();
            let _span = tracing::info_span!("call", user = "ada@example.org").entered();
            tracing::info!(password = "tulip-42", "tried {SECRET} twice");

            let [line] = &written.take()[..] else { panic!("an event is one write") };
            assert!(
                line.contains(&format!("tried {MASKED} twice")) && line.ends_with('\n'),
                "{line}"
            );
            assert!(!line.contains("tulip") && !line.contains("ada@"), "{line}");
        }
    }

    #[test]
    fn a_secret_is_found_across_writes_and_flushes() {
        let written = Record::default();
        let record = written.clone();
        let maker = Hush::default().writer(move || record.clone());
        let mut writer = maker.make_writer();
        writer.write_all(b"first\nto ada@exa").unwrap();
        writer.flush().unwrap();
        assert_eq!(written.take(), ["first\n"]);
        writer.write_all(b"mple.org").unwrap();
        drop(writer);
        assert_eq!(written.take(), ["to [REDACTED:email]"]);
    }
}
