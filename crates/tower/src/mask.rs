//! Cleans text that is no frame.

use mcp_hush_core::TextFilter;

use crate::{Hush, now};

impl Hush {
    /// Cleans any text as the `mcp-hush` command cleans a server's stderr, so the policy's `mode` and
    /// `channels.stderr` apply. It knows the secrets of every client's requests in flight, so what
    /// it returns is for logs, and not for a client.
    ///
    /// ```
    /// let hush = mcp_hush_tower::Hush::default();
    /// assert_eq!(hush.mask("mail to ada@example.org"), "mail to [REDACTED:email]");
    ///
    /// // A panic's message often quotes the value that was wrong.
    /// std::panic::set_hook(Box::new(move |panic| eprintln!("{}", hush.mask(panic.to_string()))));
    /// ```
    pub fn mask(&self, text: impl AsRef<str>) -> String {
        String::from_utf8_lossy(&self.mask_bytes(text.as_ref().as_bytes())).into_owned()
    }

    pub(crate) fn mask_bytes(&self, text: &[u8]) -> Vec<u8> {
        let (mut filter, mut cleaned) = (TextFilter::default(), Vec::with_capacity(text.len()));
        let now = now();
        self.with_shared_connection(|engine, connection| {
            filter.push(engine, connection, text, now, &mut cleaned);
            filter.finish(engine, connection, now, &mut cleaned);
        });
        cleaned
    }
}
