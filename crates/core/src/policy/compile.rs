//! Merges the layers of a policy, and refuses what can't work.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use governor::Quota;
use sha2::{Digest, Sha256};
use wildmatch::WildMatch;

use super::compiled::{Allow, Channels, Common, Fields, Limits, Policy, Rates};
use super::error::PolicyError;
use super::file::{self, File};
use super::layers::{Layer, Layers, Sources};
use super::masking::Masking;
use super::paths::Paths;
use super::scalars::OrOff;
use super::servers::Exception;
use super::words::Words;
use crate::json::MAX_DEPTH;

/// Places in a frame are 32 bits wide.
const MOST_BYTES: usize = u32::MAX as usize;
/// The marker alone takes 24 bytes.
const DATA_BYTES: RangeInclusive<usize> = 32..=MOST_BYTES;
/// Shorter arguments, such as a file's name, are what logs are meant to mention.
const ECHO_BYTES: RangeInclusive<usize> = 8..=MOST_BYTES;
/// No frame is shorter than this.
const FRAME_BYTES: RangeInclusive<usize> = 64..=MOST_BYTES;
/// What the parser lists, less the frame around the data. Anything deeper is cut under any policy.
const DEEPEST: usize = MAX_DEPTH - 8;
/// From about one a day to what the limiter's nanoseconds can tell apart.
const PER_SECOND: RangeInclusive<f64> = 1e-5..=1e9;
/// The limiter counts a burst's length in 64 bits of nanoseconds; this is a century.
const LONGEST_BURST_SECONDS: f64 = 3e9;

pub(super) fn compile(layers: &Layers, sources: &dyn Sources) -> Result<Policy, PolicyError> {
    let exceptions = Exception::all(layers, sources)?;
    let common = common(layers, &exceptions)?;
    Ok(Policy { exceptions, ..rules(layers, common, sources)? })
}

/// The digest covers what the exceptions extend too, and so is the same for every server.
fn common(layers: &Layers, exceptions: &[Exception]) -> Result<Common, PolicyError> {
    let added = exceptions.iter().flat_map(|exception| &exception.layers.0[layers.0.len()..]);
    let (mut digest, mut files) = (Sha256::new(), Vec::new());
    for layer in added.filter(|layer| !layer.is_inner()).chain(&layers.0) {
        digest.update(layer.text.replace("\r\n", "\n"));
        digest.update([0]);
        files.extend(layer.path.clone());
    }
    Ok(Common {
        name: layers.top().name(),
        digest: format!("{:x}", digest.finalize()),
        files,
        is_locked: layers.last(|f| f.locked).is_some_and(|(locked, _)| locked.0),
        audit_file: audit_file(layers)?,
        otlp_endpoint: otlp_endpoint(layers)?,
        exports_logs: layers.last(|f| f.export.as_ref()?.logs).is_none_or(|(logs, _)| logs.0),
    })
}

/// A policy with no exceptions.
pub(super) fn rules(
    layers: &Layers,
    common: Common,
    sources: &dyn Sources,
) -> Result<Policy, PolicyError> {
    Ok(Policy {
        mode: layers.get(|f| f.mode).0.0,
        initial_level: layers.get(|f| f.level.as_ref()?.initial).0.0,
        floor: layers.get(|f| f.level.as_ref()?.floor).0.0,
        fields: fields(layers)?,
        words: Words::compile(layers)?,
        omit_payloads: layers.get(|f| f.payloads.as_ref()?.omit).0.0,
        echo_bytes: within(layers, &["payloads", "echo_bytes"], ECHO_BYTES, |f| {
            f.payloads.as_ref()?.echo_bytes
        })?,
        masking: Masking::compile(layers, sources)?,
        limits: limits(layers)?,
        rates: rates(layers)?,
        channels: Channels {
            stderr: layers.get(|f| f.channels.as_ref()?.stderr).0.0,
            errors: layers.get(|f| f.channels.as_ref()?.errors).0.0,
            results: layers.get(|f| f.channels.as_ref()?.results).0.0,
        },
        tests: layers.top().file.tests.clone().unwrap_or_default(),
        common,
        exceptions: Vec::new(),
        applied: None,
    })
}

fn within(
    layers: &Layers,
    path: &[&str],
    range: RangeInclusive<usize>,
    setting: impl Fn(&File) -> Option<usize>,
) -> Result<usize, PolicyError> {
    let (value, layer) = layers.get(setting);
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(layer.fault(path, format!("{value} can't work; choose from {least} to {most}")))
}

fn limits(layers: &Layers) -> Result<Limits, PolicyError> {
    let limit =
        |key: &str, range: RangeInclusive<usize>, get: fn(&file::Limits) -> Option<usize>| {
            within(layers, &["limits", key], range, |f| get(f.limits.as_ref()?))
        };
    Ok(Limits {
        data_bytes: limit("data_bytes", DATA_BYTES, |limits| limits.data_bytes)?,
        string_bytes: limit("string_bytes", 1..=MOST_BYTES, |limits| limits.string_bytes)?,
        items: limit("items", 1..=MOST_BYTES, |limits| limits.items)?,
        depth: limit("depth", 1..=MOST_BYTES, |limits| limits.depth)?.min(DEEPEST),
        frame_bytes: limit("frame_bytes", FRAME_BYTES, |limits| limits.frame_bytes)?,
    })
}

fn rates(layers: &Layers) -> Result<Rates, PolicyError> {
    let (OrOff(per_request), layer) = layers.get(|f| f.rate.as_ref()?.per_request);
    if per_request == Some(0) {
        return Err(layer.fault(&["rate", "per_request"], "choose 1 or more, or off"));
    }
    Ok(Rates {
        logs: quota(layers, "logs", |rates| rates.logs.as_ref())?,
        progress: quota(layers, "progress", |rates| rates.progress.as_ref())?,
        stderr: quota(layers, "stderr", |rates| rates.stderr.as_ref())?,
        per_request,
    })
}

fn quota(
    layers: &Layers,
    key: &str,
    get: fn(&file::Rates) -> Option<&OrOff<file::Rate>>,
) -> Result<Option<Quota>, PolicyError> {
    let (OrOff(Some(_)), layer) = layers.get(|f| get(f.rate.as_ref()?)) else { return Ok(None) };
    let per_second = layers.last(|f| get(f.rate.as_ref()?)?.0.as_ref()?.per_second);
    let Some((per_second, _)) = per_second.filter(|(rate, _)| PER_SECOND.contains(rate)) else {
        let message = "give a rate above 0, as in {per_second: 100, burst: 1000}, or write off";
        return Err(layer.fault(&["rate", key, "per_second"], message));
    };
    let burst = layers.last(|f| get(f.rate.as_ref()?)?.0.as_ref()?.burst);
    NonZeroU32::new(burst.map_or(per_second.ceil() as u32, |(burst, _)| burst))
        .filter(|burst| f64::from(burst.get()) / per_second <= LONGEST_BURST_SECONDS)
        .zip(Quota::with_period(Duration::from_secs_f64(1.0 / per_second)))
        .map(|(burst, quota)| Some(quota.allow_burst(burst)))
        .ok_or_else(|| {
            let message =
                "choose 1 or more, and less than a century's worth; or turn the limit off";
            layer.fault(&["rate", key, "burst"], message)
        })
}

fn fields(layers: &Layers) -> Result<Fields, PolicyError> {
    let mut omit = Paths::default();
    for (path, index, layer) in layers.entries(|f| f.fields.as_ref()?.omit.as_ref()) {
        omit.add(path).map_err(|why| layer.fault(&["fields", "omit", &index], why))?;
    }
    let entries = layers.entries(|f| f.fields.as_ref()?.allow.as_ref());
    Ok(Fields {
        allow: entries
            .map(|(entry, index, layer)| allow(entry, &index, layer))
            .collect::<Result<_, _>>()?,
        otherwise: layers.get(|f| f.fields.as_ref()?.otherwise).0.0,
        omit,
    })
}

fn allow(entry: &file::Allow, index: &str, layer: &Layer) -> Result<Allow, PolicyError> {
    let fault = |why: &str| layer.fault(&["fields", "allow", index, "keep"], why);
    let mut keep = Paths::default();
    for path in entry.keep.as_ref().ok_or_else(|| fault("list the paths to keep, or write []"))? {
        keep.add(path).map_err(|why| fault(&why))?;
    }
    let glob = |glob: &Option<String>| glob.as_deref().map(WildMatch::new);
    let name = |path: &String| Some(path.rsplit('.').next()?.trim_end_matches("[]").to_owned());
    let names = entry.keep.iter().flatten().filter_map(name).collect();
    Ok(Allow { logger: glob(&entry.logger), event: glob(&entry.event), keep, names })
}

fn audit_file(layers: &Layers) -> Result<Option<PathBuf>, PolicyError> {
    let Some((path, layer)) = layers.last(|f| f.audit.as_ref()?.file.as_ref()) else {
        return Ok(None);
    };
    let path = layer.resolve(path);
    if path.starts_with("~") {
        return Err(layer.fault(&["audit", "file"], "there is no home folder for `~`; set HOME"));
    }
    Ok(Some(path))
}

fn otlp_endpoint(layers: &Layers) -> Result<Option<String>, PolicyError> {
    match layers.last(|f| f.export.as_ref()?.otlp.as_ref()) {
        Some((url, layer)) if !url.starts_with("http://") && !url.starts_with("https://") => {
            Err(layer.fault(&["export", "otlp"], "give a URL, such as http://127.0.0.1:4318"))
        }
        found => Ok(found.map(|(url, _)| url.clone())),
    }
}
