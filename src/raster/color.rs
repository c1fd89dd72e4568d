//! Colours.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Color(pub [u8; 4]);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// An opaque colour.
    #[inline]
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// Reads `RRGGBB` or `RRGGBBAA`, with or without a `#`.
    pub fn parse(text: &str) -> Result<Self> {
        let digits = text.trim().trim_start_matches('#');
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
        match (value, digits.len()) {
            (Some(value), 6) => Ok(Self((value << 8 | 0xFF).to_be_bytes())),
            (Some(value), 8) => Ok(Self(value.to_be_bytes())),
            _ => Err(Diagnostic::error("COLOR", format!("`{text}` is not a colour"))
                .blaming_value(&text)
                .remedy("write six hexadecimal digits, as in `#1188FF`")),
        }
    }

    /// `RRGGBB`, or `RRGGBBAA` when it is not opaque.
    pub fn hex(self) -> String {
        let value = u32::from_be_bytes(self.0);
        if self.0[3] == 255 { format!("{:06X}", value >> 8) } else { format!("{value:08X}") }
    }

    /// The largest difference in any one channel. Fully transparent colours are all equal.
    #[inline]
    pub fn difference(self, other: Self) -> u8 {
        if self.0[3] == 0 && other.0[3] == 0 {
            return 0;
        }
        (0..4).map(|channel| self.0[channel].abs_diff(other.0[channel])).max().unwrap_or(0)
    }

    /// The colour `share` of the way to `other`.
    #[must_use]
    #[inline]
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }

    /// The colour for `value` on a scale of stops in rising order.
    #[inline]
    pub(crate) fn on_scale(stops: &[(f32, Self)], value: f32) -> Self {
        let above = stops.partition_point(|stop| stop.0 <= value);
        match (above.checked_sub(1).map(|below| stops[below]), stops.get(above)) {
            (Some(low), Some(high)) => low.1.mix(high.1, (value - low.0) / (high.0 - low.0)),
            (Some(only), None) | (None, Some(&only)) => only.1,
            (None, None) => Self::BLACK,
        }
    }

    /// The colour of a grey, grey and alpha, RGB or RGBA pixel.
    #[inline]
    pub(crate) fn of_pixel(pixel: &[u8]) -> Self {
        match *pixel {
            [grey] => Self::rgb(grey, grey, grey),
            [grey, alpha] => Self([grey, grey, grey, alpha]),
            [red, green, blue] => Self::rgb(red, green, blue),
            [red, green, blue, alpha] => Self([red, green, blue, alpha]),
            _ => unreachable!("a pixel has one to four channels"),
        }
    }

    /// Whether the mean of red, green and blue, shown over black, is above `level`.
    #[inline]
    pub(crate) fn is_brighter(self, level: u8) -> bool {
        let [red, green, blue, alpha] = self.0.map(u32::from);
        (red + green + blue) * alpha > u32::from(level) * 3 * 255
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.hex())
    }
}

impl From<[u8; 3]> for Color {
    fn from([red, green, blue]: [u8; 3]) -> Self {
        Self::rgb(red, green, blue)
    }
}
