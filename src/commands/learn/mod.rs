//! `mcp-hush learn`

mod draft;
mod words;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use mcp_hush_core::Policy;
use mcp_hush_detect::Group;

use crate::capture::Capture;
use crate::table::counted;
use crate::{input, terminal};
use draft::Draft;
use words::UnknownWords;

const METHOD: &str = "notifications/message";
/// The draft must cover every field, so nothing is cut. Depth stays as the sidecar has it.
const UNCUT: &str = "limits: {data_bytes: 268435456, items: 1000000}";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcp-hush learn capture.jsonl > allowlist.yaml

A capture is a server's standard output, or a client's log that has one frame on each line.")]
pub(crate) struct Args {
    /// Captures [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let policy = Policy::from_yaml(UNCUT, &())?;
    let detectors = policy.scanner().detectors().iter();
    let credentials = detectors.filter(|detector| detector.group == Group::Credentials);
    let mut draft = Draft::new(credentials.map(|detector| detector.id.to_string()));
    let mut words = UnknownWords::default();
    let max_bytes = policy.frame_bytes() as u64;
    let mut capture = Capture::new(policy);

    let (mut unread, mut first_unread) = (0, None);
    input::for_each_line(&args.files, max_bytes, |line, place| {
        let mut logs = capture.logs(line);
        if logs.is_empty() && line.contains(METHOD) {
            let mut rest = line;
            while let Some(frame) = take_object(&mut rest) {
                logs.extend(capture.logs(frame));
            }
            if rest.contains(METHOD) {
                unread += 1;
                first_unread.get_or_insert_with(|| place.to_string());
            }
        }
        for log in logs {
            let data = serde_json::from_str(&log.data).unwrap_or_default();
            draft.add(log.logger.as_deref(), &data);
            words.add(&data);
        }
        Ok(())
    })?;

    if let Some(first) = first_unread {
        let lines = counted(unread, "line");
        terminal::say(format_args!(
            "skipped {lines} with a log frame that isn't whole, first {first}"
        ));
    }
    ensure!(
        !draft.is_empty(),
        "found no `{METHOD}` frames; a capture has one frame on each line, as \
         `jq -c` writes it"
    );
    if draft.skipped_logs > 0 {
        terminal::say(format_args!(
            "the draft has no entry for {}, and so omits them: their logger or event looks like \
             data or holds * or ?, or there are too many kinds",
            counted(draft.skipped_logs, "log")
        ));
    }
    if draft.is_incomplete {
        terminal::say(
            "some fields were left out: their names look like data, or there are too many",
        );
    }
    write!(io::stdout(), "{draft}{words}")?;
    Ok(ExitCode::SUCCESS)
}

/// The next frame in a line that has more around it: a client's time stamp, or an event's `data:`.
fn take_object<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = &rest[rest.find('{')?..];
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    values.next()?.ok()?;
    let object;
    (object, *rest) = text.split_at(values.byte_offset());
    Some(object)
}
