//! Which kinds of byte a text holds, found out quickly.

/// The bytes in one vector.
const LANES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Mix(u8);

impl Mix {
    const DIGIT: u8 = 1;
    const LOWER: u8 = 2;
    const UPPER: u8 = 4;
    const PAST_F: u8 = 8;

    pub(crate) fn of(bytes: &[u8]) -> Self {
        let merged = |mix, kind| mix | kind;
        let Some(last) = bytes.last_chunk::<LANES>() else {
            return Self(bytes.iter().copied().map(Self::kind).fold(0, merged));
        };
        // Whole pieces compile to a few vector instructions each. The last overlaps the others.
        let mut lanes = std::array::from_fn::<_, LANES, _>(|lane| Self::kind(last[lane]));
        for piece in bytes[..bytes.len() - 1].as_chunks::<LANES>().0 {
            lanes = std::array::from_fn(|lane| lanes[lane] | Self::kind(piece[lane]));
        }
        Self(lanes.into_iter().fold(0, merged))
    }

    #[inline(always)]
    fn kind(byte: u8) -> u8 {
        let flag = |byte: u8, first: u8, last: u8, kind: u8| {
            if byte.wrapping_sub(first) <= last - first { kind } else { 0 }
        };
        flag(byte, b'0', b'9', Self::DIGIT)
            | flag(byte, b'a', b'z', Self::LOWER)
            | flag(byte, b'A', b'Z', Self::UPPER)
            | flag(byte | 0x20, b'g', b'z', Self::PAST_F)
    }

    pub(crate) fn has_digit(self) -> bool {
        self.0 & Self::DIGIT != 0
    }

    pub(crate) fn has_letter(self) -> bool {
        self.0 & (Self::LOWER | Self::UPPER) != 0
    }

    pub(crate) fn has_both_cases(self) -> bool {
        !self.0 & (Self::LOWER | Self::UPPER) == 0
    }

    /// Whether it is hex in one letter case, as digests and UUIDs are.
    pub(crate) fn is_digest(self) -> bool {
        self.is_hex() && !self.has_both_cases()
    }

    /// Whether its letters, if any, are all hex digits.
    pub(crate) fn is_hex(self) -> bool {
        self.0 & Self::PAST_F == 0
    }
}
