//! `rivers.bmp`: palette indices, and the systems of river pixels that they draw.

use crate::raster::Size;
use crate::raster::bmp::Bmp;

pub(crate) const SOURCE: u8 = 0;
/// The indices up to this one are river: source, join, branch, then widths from narrow to wide.
pub(crate) const WIDEST: u8 = 11;
/// This index and the next are the background, water and land.
pub(crate) const WATER: u8 = 254;

/// River pixels that are joined by their edges.
pub(crate) struct System {
    /// The first is the system's topmost, leftmost pixel.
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
        for (x, _) in (0..).zip(bitmap.row(y)).filter(|(_, index)| **index <= WIDEST) {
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
                let around =
                    [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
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
    /// A pixel of this system that meets a river pixel at a corner, with no edge to join them.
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
