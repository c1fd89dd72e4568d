//! Painting on the province bitmap, and the repairs that any Paradox map may need.

use std::collections::{BTreeMap, HashSet};

use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::order::Order;
use crate::raster::bmp::{Bmp, PLAIN_HEADER};
use crate::raster::{Image, Size, Surface};

/// A piece of this many pixels or fewer is taken to be a painting mistake.
pub(crate) const MAX_SPECK: u64 = 8;

/// Sets a pixel of a 24- or 32-bit bitmap.
pub(crate) fn paint(bitmap: &mut Bmp, (x, y): Pixel, [red, green, blue]: [u8; 3]) {
    let start = x as usize * usize::from(bitmap.header().bits / 8);
    bitmap.row_mut(y)[start..start + 3].copy_from_slice(&[blue, green, red]);
}

/// Every pixel of a shape.
pub(crate) fn pixels_of(geometry: &Geometry, shape: usize) -> impl Iterator<Item = Pixel> + use<> {
    geometry
        .row_runs(shape)
        .into_iter()
        .flat_map(|[y, start, end]| (start..end).map(move |x| (x, y)))
}

/// Chooses a colour that is not in `used`, and is neither very dark nor very light. The same seed
/// gives the same colour.
pub(crate) fn free_color(seed: u32, used: &HashSet<[u8; 3]>) -> [u8; 3] {
    // Multiplying by an odd number visits every colour.
    let color = |n: u32| {
        let [red, green, blue, _] = seed.wrapping_add(n).wrapping_mul(0x9E_3779).to_le_bytes();
        [red, green, blue]
    };
    let is_plain = |color: &[u8; 3]| color.iter().all(|channel| (24..232).contains(channel));
    (0..1 << 24).map(color).find(|color| is_plain(color) && !used.contains(color)).unwrap_or([1; 3])
}

/// Converts a picture to a BMP with the plain header that every game accepts. `bits` is 24 for
/// colours and 8 for indices. Returns `None` if it already has that header, or if the conversion
/// would lose data.
pub(crate) fn with_plain_header(bytes: &[u8], bits: u16) -> Option<Bmp> {
    let old = Bmp::parse(bytes.to_vec()).ok();
    if let Some(old) = old.as_ref().filter(|old| old.header().bits == bits) {
        let header = old.header();
        let mut new = Bmp::new(old.size(), (bits == 8).then(|| old.palette()).as_deref());
        (0..header.height).for_each(|y| new.row_mut(y).copy_from_slice(old.row(y)));
        return (header.kind != PLAIN_HEADER || header.top_down).then_some(new);
    }
    // A JPEG has lost the exact colours already.
    let is_exact = bits == 24 && (bytes.starts_with(b"BM") || bytes.starts_with(b"\x89PNG"));
    Bmp::parse(is_exact.then(|| Image::decode(bytes).ok())??.to_bmp().ok()?).ok()
}

/// Plans changes to single pixels. Each change takes the earlier ones into account.
pub(crate) struct Retouch<'a> {
    geometry: &'a Geometry,
    /// The shape that each repainted pixel now has.
    pub painted: BTreeMap<Pixel, usize>,
}

const AROUND: [(i64, i64); 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

impl<'a> Retouch<'a> {
    pub fn new(geometry: &'a Geometry) -> Self {
        Self { geometry, painted: BTreeMap::new() }
    }

    pub(super) fn step(&self, (x, y): Pixel, (dx, dy): (i64, i64)) -> Pixel {
        let Size { width, .. } = self.geometry.size();
        ((i64::from(x) + dx).rem_euclid(width.into()) as u32, (i64::from(y) + dy) as u32)
    }

    pub(super) fn shape(&self, pixel: Pixel) -> Option<usize> {
        self.painted.get(&pixel).copied().or_else(|| self.geometry.shape_at(pixel))
    }

    fn block(&self, corner: Pixel) -> [Pixel; 4] {
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|step| self.step(corner, step))
    }

    fn is_crossing(&self, corner: Pixel) -> bool {
        let shapes = self.block(corner).map(|pixel| self.shape(pixel));
        corner.1 != u32::MAX
            && (0..4).all(|n| shapes[n].is_some() && !shapes[..n].contains(&shapes[n]))
    }

    /// Whether a pixel can be removed from its shape without splitting the shape there.
    pub(super) fn is_spare(&self, pixel: Pixel) -> bool {
        let is_same = AROUND.map(|step| self.shape(self.step(pixel, step)) == self.shape(pixel));
        let sides = (0..8).step_by(2).filter(|&n| is_same[n]);
        let joints = sides.clone().filter(|&n| is_same[n + 1] && is_same[(n + 2) % 8]).count();
        sides.count() == joints + 1
    }

    /// Repaints one pixel at each corner where four provinces meet, unless that makes a new such
    /// corner. It prefers not to split a province, to paint with a shape of the same `class`, not
    /// to paint across the seam, and to take from the larger shape.
    pub fn corners(&mut self, class: impl Fn(usize) -> u8) {
        self.corners_where(class, |_| true);
    }

    /// Like [`Self::corners`], but only for corners whose top left pixel passes `is_chosen`.
    pub fn corners_where(
        &mut self,
        class: impl Fn(usize) -> u8,
        is_chosen: impl Fn(Pixel) -> bool,
    ) {
        for &corner in &self.geometry.crossings {
            if !is_chosen(corner) || !self.is_crossing(corner) {
                continue;
            }
            let block = self.block(corner);
            let pairs = (0..4)
                .flat_map(|n| [(block[n], block[(n + 1) % 4]), (block[n], block[(n + 3) % 4])]);
            let choice = |(pixel, beside): (Pixel, Pixel)| {
                let (old, new) = (self.shape(pixel)?, self.shape(beside)?);
                let size = self.geometry.shapes[old].pixels;
                let rank = (
                    size <= MAX_SPECK + 1,
                    !self.is_spare(pixel),
                    class(old) != class(new),
                    pixel.0.abs_diff(beside.0) > 1,
                    std::cmp::Reverse(size),
                );
                (size > 1 && !self.painted.contains_key(&pixel)).then_some((rank, pixel, new))
            };
            let mut choices: Vec<_> = pairs.filter_map(choice).collect();
            choices.order_by(Ord::cmp);
            for (_, pixel, new) in choices {
                self.painted.insert(pixel, new);
                if !self
                    .block(self.step(pixel, (-1, -1)))
                    .into_iter()
                    .any(|corner| self.is_crossing(corner))
                {
                    break;
                }
                self.painted.remove(&pixel);
            }
        }
    }

    /// Repaints each speck of undefined colour with the shapes around it, from its edge inwards. A
    /// larger patch may be a new province, so it is kept.
    pub fn strays(&mut self) {
        let unknown = self.geometry.labels.map(|label| u32::from(label == 0));
        let (numbers, pieces) = unknown.pieces(Surface::Flat);
        let specks = numbers
            .all_spans()
            .filter(|span| span.3 != 0 && pieces[span.3 as usize - 1].pixels <= MAX_SPECK);
        let mut pending: Vec<_> =
            specks.flat_map(|(y, start, end, _)| (start..end).map(move |x| (x, y))).collect();
        for _ in 0..MAX_SPECK {
            pending.retain(|&pixel| {
                let around = AROUND.map(|step| self.shape(self.step(pixel, step)));
                let count =
                    |shape: &usize| around.iter().filter(|other| **other == Some(*shape)).count();
                let best = around.iter().step_by(2).flatten().copied().max_by_key(count);
                self.painted.extend(best.map(|shape| (pixel, shape)));
                best.is_none()
            });
        }
    }

    /// Repaints each single detached pixel that is surrounded by another shape of the same `class`.
    /// An islet is kept, because its class differs from the sea's.
    pub fn specks(&mut self, class: impl Fn(usize) -> u8) {
        for piece in self
            .geometry
            .labels
            .list_pieces(Surface::Cylinder)
            .iter()
            .filter(|piece| piece.pixels == 1)
        {
            let (pixel, shape) = ((piece.x, piece.y), piece.label as usize - 1);
            let around = AROUND.map(|step| self.shape(self.step(pixel, step)));
            if let Some(host) =
                around[0].filter(|&host| class(host) == class(shape) && around == [Some(host); 8])
                && self.geometry.shapes[shape].pixels > MAX_SPECK
            {
                self.painted.insert(pixel, host);
            }
        }
    }
}
