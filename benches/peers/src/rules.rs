//! The rules that every scanner gets.

/// Fifteen common rules. Classes are spelt out in ASCII, which is the fast path of each engine.
pub const RULES: [(&str, &str); 15] = [
    ("email", r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}"),
    ("card", r"\b[3-6][0-9]{3}(?:[ -]?[0-9]{4}){3}\b"),
    ("ssn", r"\b[0-9]{3}-[0-9]{2}-[0-9]{4}\b"),
    ("phone", r"\+[0-9]{1,3}(?:[ -][0-9]{2,4}){3}"),
    ("iban", r"\b[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}\b"),
    ("ip", r"\b(?:[0-9]{1,3}\.){3}[0-9]{1,3}\b"),
    ("aws", r"AKIA[A-Z2-7]{16}"),
    ("github", r"gh[opsu]_[A-Za-z0-9]{36}"),
    ("slack", r"xox[abp]-[A-Za-z0-9-]{20,}"),
    ("stripe", r"sk_live_[A-Za-z0-9]{24,}"),
    ("google", r"AIza[A-Za-z0-9_-]{35}"),
    ("jwt", r"eyJ[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+"),
    ("private_key", r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+"),
    ("bearer", r"Bearer [A-Za-z0-9._~+/=-]{16,}"),
    ("url_password", r"://[A-Za-z0-9._-]+:[A-Za-z0-9._~%!-]+@"),
];
