//! A secret to plant, and the check that it is gone.

/// No piece of it is in the dictionary or the seeds, so it is only where it was planted.
pub const SECRET: &str = "Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3";

/// `input` with the secret in the place of each `~`. Nothing if the fuzzer, which learns from the
/// comparisons that it sees, has written a piece of the secret by itself.
pub fn plant(input: &[u8]) -> Option<Vec<u8>> {
    let parts: Vec<&[u8]> = input.split(|byte| *byte == b'~').collect();
    (!has_piece(input, 4)).then(|| parts.join(SECRET.as_bytes()))
}

/// Panics if eight bytes of the secret are left.
#[track_caller]
pub fn assert_gone(output: &[u8]) {
    assert!(!has_piece(output, 8), "the secret is in {}", output.escape_ascii());
}

fn has_piece(text: &[u8], length: usize) -> bool {
    SECRET.as_bytes().windows(length).any(|piece| memchr::memmem::find(text, piece).is_some())
}
