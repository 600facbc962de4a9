//! Who and where this process is, for audit records and `status`.

use std::env;

pub(crate) fn host() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}

/// The MCP SDKs pass these variables on. A client that doesn't still leaves the home folder's name.
pub(crate) fn user() -> String {
    let named = ["USER", "USERNAME", "LOGNAME"].into_iter().find_map(env::var_os);
    let user = named.or_else(|| Some(env::home_dir()?.file_name()?.into()));
    user.unwrap_or_default().to_string_lossy().into_owned()
}
