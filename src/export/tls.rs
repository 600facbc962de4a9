//! Whom the export trusts, and how it proves who it is.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig, parse_pem};

use super::settings::{Setting, Settings};
use crate::origin;

pub(super) fn config(settings: &Settings<'_>) -> Result<TlsConfig> {
    // The variables may be left over from an address that needed them.
    let get = |option| settings.get(option).filter(|_| settings.collector.is_tls);
    let roots = match get("CERTIFICATE") {
        Some(file) => RootCerts::new_with_certs(&certificates(&file)?),
        // Collectors are often behind a company's own authority, which only the system knows.
        None => RootCerts::PlatformVerifier,
    };
    let client = match (get("CLIENT_CERTIFICATE"), get("CLIENT_KEY")) {
        (Some(chain), Some(key)) => {
            let pem = read(&key)?;
            let key = PrivateKey::from_pem(&pem)
                .ok()
                .with_context(|| format!("{} names no PEM key", key.variable))?;
            Some(ClientCert::new_with_certs(&certificates(&chain)?, key))
        }
        (Some(half), None) | (None, Some(half)) => {
            bail!("{} is set, but a client needs both a certificate and a key", half.variable)
        }
        (None, None) => None,
    };
    let builder = TlsConfig::builder().root_certs(roots).client_cert(client);
    Ok(builder.unversioned_rustls_crypto_provider(origin::crypto()).build())
}

fn read(file: &Setting) -> Result<Vec<u8>> {
    // The value isn't shown, since someone may have put the key itself there.
    fs::read(&file.value).with_context(|| format!("can't read the file in {}", file.variable))
}

fn certificates(file: &Setting) -> Result<Vec<Certificate<'static>>> {
    let pem = read(file)?;
    let found = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    let certificates: Vec<_> = found.collect();
    ensure!(!certificates.is_empty(), "{} names no PEM certificate", file.variable);
    Ok(certificates)
}
