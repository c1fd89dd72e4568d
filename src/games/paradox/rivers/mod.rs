//! `rivers.bmp`: palette indices, and the systems of river pixels that they draw.

mod draw;
mod resize;

pub(crate) use draw::{draw, flow_of_width};
pub(crate) use resize::{mend_cut, scaled};

use super::geometry::beside;
use crate::raster::Size;
use crate::raster::bmp::Bmp;

pub(crate) const SOURCE: u8 = 0;
/// The last pixel of a tributary.
pub(crate) const JOIN: u8 = 1;
/// The first pixel of a branch.
pub(crate) const BRANCH: u8 = 2;
pub(crate) const NARROWEST: u8 = 3;
/// The indices up to this one are river pixels: source, join, branch, then widths from narrow to
/// wide.
pub(crate) const WIDEST: u8 = 11;
/// The two background indices, for water and land.
pub(crate) const WATER: u8 = 254;

pub(crate) const LAND: u8 = 255;

/// The colour of each index that means something.
pub(crate) const PALETTE: &[(u8, [u8; 3])] = &[
    (0, [0, 255, 0]),
    (1, [255, 0, 0]),
    (2, [255, 252, 0]),
    (3, [0, 225, 255]),
    (4, [0, 200, 255]),
    (5, [0, 150, 255]),
    (6, [0, 100, 255]),
    (7, [0, 0, 255]),
    (8, [0, 0, 225]),
    (9, [0, 0, 200]),
    (10, [0, 0, 150]),
    (11, [0, 0, 100]),
    (WATER, [122, 122, 122]),
    (LAND, [255, 255, 255]),
];

/// What can be wrong with the shape of a [`System`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// A solid 2×2 block.
    Wide,
    NoSource,
    /// The system has no source, and touches another river only at a corner.
    CornerOnly,
    SecondSource,
    /// A source that does not touch exactly one river pixel.
    SourceAstray,
    /// A join or branch pixel that does not touch exactly two river pixels.
    MarkAstray,
    /// Three streams meet with no join or branch pixel.
    Unmarked,
    Loop,
}

/// River pixels that are joined by their edges.
pub(crate) struct System {
    /// Its pixels. The first is the topmost, leftmost one.
    pub pixels: Vec<(u32, u32)>,
    pub sources: Vec<(u32, u32)>,
    /// The top left pixel of each solid 2×2 block.
    pub blocks: Vec<(u32, u32)>,
}

/// The systems of an 8-bit bitmap, in reading order. Rivers do not cross the seam.
pub(crate) fn systems(bitmap: &Bmp) -> Vec<System> {
    let Size { width, height } = bitmap.size();
    let is_river = |x, y| is_river(bitmap, x, y);
    let mut seen = vec![0u64; (width as usize * height as usize).div_ceil(64)];
    let mut first_visit = |x: u32, y: u32| {
        let cell = y as usize * width as usize + x as usize;
        let before = seen[cell / 64];
        seen[cell / 64] |= 1 << (cell % 64);
        seen[cell / 64] != before
    };
    let mut systems = Vec::new();
    for y in 0..height {
        for (x, _) in bitmap.select(y, |index| index <= WIDEST) {
            if !first_visit(x, y) {
                continue;
            }
            let mut system = System { pixels: vec![(x, y)], sources: vec![], blocks: vec![] };
            let mut next = 0;
            while let Some(&(x, y)) = system.pixels.get(next) {
                next += 1;
                if bitmap.row(y)[x as usize] == SOURCE {
                    system.sources.push((x, y));
                }
                if is_river(x + 1, y) && is_river(x, y + 1) && is_river(x + 1, y + 1) {
                    system.blocks.push((x, y));
                }
                let around = beside((x, y));
                system.pixels.extend(
                    around.into_iter().filter(|&(x, y)| is_river(x, y) && first_visit(x, y)),
                );
            }
            systems.push(system);
        }
    }
    systems
}

impl System {
    /// Lists every fault, with the pixel that causes it.
    pub fn faults(&self, bitmap: &Bmp) -> Vec<((u32, u32), Fault)> {
        let index = |(x, y): (u32, u32)| bitmap.row(y)[x as usize];
        let mut faults: Vec<_> = self.blocks.iter().map(|&at| (at, Fault::Wide)).collect();
        faults.extend(
            match (&self.sources[..], self.sources.is_empty().then(|| self.corner_contact(bitmap)))
            {
                (_, Some(Some(corner))) => Some((corner, Fault::CornerOnly)),
                ([], _) => Some((self.pixels[0], Fault::NoSource)),
                (sources, _) => sources.get(1).map(|&second| (second, Fault::SecondSource)),
            },
        );
        let blocks: std::collections::BTreeSet<_> = self
            .blocks
            .iter()
            .flat_map(|&(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)])
            .collect();
        let mut ends = 0;
        for &(x, y) in &self.pixels {
            let around = beside((x, y));
            let touching = around.into_iter().filter(|&(x, y)| is_river(bitmap, x, y));
            let (all, plain) =
                (touching.clone().count(), touching.filter(|&at| index(at) >= NARROWEST).count());
            ends += all;
            let fault = match index((x, y)) {
                SOURCE => (all != 1).then_some(Fault::SourceAstray),
                JOIN..NARROWEST => (all != 2).then_some(Fault::MarkAstray),
                _ => (plain > 2).then_some(Fault::Unmarked),
            };
            faults.extend(fault.filter(|_| !blocks.contains(&(x, y))).map(|fault| ((x, y), fault)));
        }
        // Test for a loop. A tree has one edge fewer than it has pixels, and each 2×2 block adds
        // one edge.
        if ends / 2 >= self.pixels.len() + self.blocks.len() {
            faults.push((self.pixels[0], Fault::Loop));
        }
        faults
    }

    /// Finds a pixel of this system that touches another river pixel only at a corner.
    pub fn corner_contact(&self, bitmap: &Bmp) -> Option<(u32, u32)> {
        self.pixels.iter().copied().find(|&(x, y)| {
            [(-1, -1), (1, -1), (-1, 1), (1, 1)].into_iter().any(|(dx, dy)| {
                let (far_x, far_y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                let corner = [(far_x, far_y), (far_x, y), (x, far_y)];
                corner.map(|(x, y)| is_river(bitmap, x, y)) == [true, false, false]
            })
        })
    }
}

fn is_river(bitmap: &Bmp, x: u32, y: u32) -> bool {
    y < bitmap.size().height && bitmap.row(y).get(x as usize).is_some_and(|&index| index <= WIDEST)
}
