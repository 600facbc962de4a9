//! Tells one run of the sidecar from another, in an audit file or at a collector.

/// Random, so that sidecars need no coordination.
pub(crate) type RunId = [u8; 8];

pub(crate) fn random() -> anyhow::Result<RunId> {
    let number = getrandom::u64().map_err(|error| anyhow::anyhow!("no random numbers: {error}"))?;
    Ok(number.to_be_bytes())
}
