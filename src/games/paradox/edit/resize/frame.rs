//! Where each pixel and each point of a map goes when the map changes its size.

use crate::games::paradox::geometry::Pixel;
use crate::raster::{Labels, Size, push_run};

/// The old map is stretched to `scaled`, and laid on the new one with its top left at `shift`.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub old: Size,
    pub scaled: Size,
    pub new: Size,
    pub shift: (i64, i64),
}

/// The pixel under the middle of pixel `at`, when a side of `from` pixels is divided into `to`.
fn stretch(at: u32, from: u32, to: u32) -> u32 {
    ((2 * u64::from(at) + 1) * u64::from(to) / (2 * u64::from(from))) as u32
}

fn within(at: i64, side: u32) -> Option<u32> {
    u32::try_from(at).ok().filter(|&at| at < side)
}

impl Frame {
    pub fn is_scaled(self) -> bool {
        self.old != self.scaled
    }

    /// How many new pixels an old one is wide, and how many it is high.
    pub fn factors(self) -> [f64; 2] {
        let Self { old, scaled, .. } = self;
        [(scaled.width, old.width), (scaled.height, old.height)]
            .map(|(to, from)| f64::from(to) / f64::from(from))
    }

    /// The new pixel under the middle of an old one, unless that is cut off.
    pub fn pixel(self, (x, y): Pixel) -> Option<Pixel> {
        let x = i64::from(stretch(x, self.old.width, self.scaled.width)) + self.shift.0;
        let y = i64::from(stretch(y, self.old.height, self.scaled.height)) + self.shift.1;
        within(x, self.new.width).zip(within(y, self.new.height))
    }

    pub fn source_column(self, x: u32) -> Option<u32> {
        let x = within(i64::from(x) - self.shift.0, self.scaled.width)?;
        Some(stretch(x, self.scaled.width, self.old.width))
    }

    pub fn source_row(self, y: u32) -> Option<u32> {
        let y = within(i64::from(y) - self.shift.1, self.scaled.height)?;
        Some(stretch(y, self.scaled.height, self.old.height))
    }

    /// The old pixel under the middle of a new one, unless that lies beyond the old map.
    pub fn source(self, (x, y): Pixel) -> Option<Pixel> {
        self.source_column(x).zip(self.source_row(y))
    }

    /// The pixel of the stretched map that is nearest to a new one, and its distance from that.
    pub fn nearest(self, (x, y): Pixel) -> (Pixel, u32) {
        let (x, y) = (i64::from(x) - self.shift.0, i64::from(y) - self.shift.1);
        let column = x.clamp(0, i64::from(self.scaled.width) - 1);
        let row = y.clamp(0, i64::from(self.scaled.height) - 1);
        ((column as u32, row as u32), x.abs_diff(column).max(y.abs_diff(row)) as u32)
    }

    /// Moves map coordinates, which count from the bottom left.
    pub fn spot(self, [x, z]: [f64; 2]) -> [f64; 2] {
        let [across, down] = self.factors();
        let below = i64::from(self.new.height) - i64::from(self.scaled.height) - self.shift.1;
        [x * across + self.shift.0 as f64, z * down + below as f64]
    }

    /// The same change for a picture of another size, which the game stretches over the map. With
    /// `keeps_size`, the picture keeps its size. Otherwise it keeps its proportion to the map.
    pub fn of_picture(self, old: Size, keeps_size: bool) -> Self {
        let part = |value: i64, to: u32, from: u32| {
            (value as f64 * f64::from(to) / f64::from(from)).round() as i64
        };
        let sized = |size: Size, to: Size, from: Size| Size {
            width: part(size.width.into(), to.width, from.width).max(1) as u32,
            height: part(size.height.into(), to.height, from.height).max(1) as u32,
        };
        let new = if keeps_size { old } else { sized(self.new, old, self.old) };
        let scaled =
            if keeps_size || self.is_scaled() { sized(self.scaled, new, self.new) } else { old };
        let shift = (
            part(self.shift.0, new.width, self.new.width),
            part(self.shift.1, new.height, self.new.height),
        );
        Self { old, scaled, new, shift }
    }

    /// Gives each new pixel the label of its [`Self::source`], or 0.
    pub fn labels(self, old: &Labels) -> Labels {
        let (from, to) = (i64::from(self.old.width), i64::from(self.scaled.width));
        let column = |x: i64| (x + self.shift.0).clamp(0, self.new.width.into()) as u32;
        Labels::from_rows(self.new, |y, runs| {
            push_run(runs, column(0), 0);
            for run in self.source_row(y).map_or(&[][..], |row| old.row(row)) {
                let end = (2 * i64::from(run.end) * to + from - 1) / (2 * from);
                push_run(runs, column(end), run.label);
            }
        })
    }
}
