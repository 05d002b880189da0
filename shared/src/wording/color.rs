//! The shop's accent colour.

use std::{fmt, str::FromStr};

use firstcome_core::domain::Invalid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color([u8; 3]);

impl Default for Color {
    fn default() -> Self {
        Self([0x2f, 0x54, 0xd0])
    }
}

impl Color {
    /// Returns black or white, whichever is easier to read on this colour by WCAG's measure of contrast.
    pub fn for_text(self) -> Self {
        let linear = |channel: u8| match f64::from(channel) / 255.0 {
            share @ ..=0.04045 => share / 12.92,
            share => ((share + 0.055) / 1.055).powf(2.4),
        };
        let [red, green, blue] = self.0.map(linear);
        let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
        Self([if 1.05 / luminance >= luminance / 0.05 { 255 } else { 0 }; 3])
    }
}

impl FromStr for Color {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let digits = text.trim().trim_start_matches('#');
        let digits =
            if digits.len() == 3 { digits.chars().flat_map(|it| [it, it]).collect() } else { digits.to_owned() };
        hex::FromHex::from_hex(digits).map(Self).map_err(|_| Invalid("must be a colour such as #d9480f"))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", hex::encode(self.0))
    }
}
