//! Updates the shapes after a few pixels were painted, without scanning the bitmap again.

use std::collections::{BTreeMap, BTreeSet};

use super::{Geometry, Pixel, Shape, Sums};
use crate::raster::push_run;

/// With more painted pixels or colours than these, a new scan is quicker.
const MOST_PIXELS: usize = 100_000;
const MOST_COLORS: usize = 64;

/// A pixel and the colour that it was painted in.
pub(crate) type Dab = (Pixel, [u8; 3]);

impl Geometry {
    /// Makes this what [`Self::scan_claims`] would give for the colours `new`, if it is the scan for
    /// the colours `old` and the bitmap has since got these `dabs`. Returns false, and changes
    /// nothing, if the bitmap must be scanned instead.
    pub fn follow(
        &mut self,
        old: &[Option<[u8; 3]>],
        new: &[Option<[u8; 3]>],
        dabs: &[Dab],
    ) -> bool {
        let Some(added) = new.strip_prefix(old).filter(|_| dabs.len() <= MOST_PIXELS) else {
            return false;
        };
        let has_all_strays = self.strays.len() <= super::MAX_STRAY_COLORS;
        if !has_all_strays || added.iter().flatten().any(|color| self.strays.contains_key(color)) {
            return false;
        }
        let (mut labels, mut rows) = (BTreeMap::new(), BTreeMap::<u32, BTreeMap<u32, u32>>::new());
        let mut changed = BTreeSet::new();
        for &((x, y), color) in dabs {
            let find = || new.iter().position(|&claim| claim == Some(color));
            let taker: Option<usize> = *labels.entry(color).or_insert_with(find);
            let pair = taker.zip(self.shape_at((x, y))).filter(|_| labels.len() <= MOST_COLORS);
            let Some((taker, giver)) = pair else { return false };
            rows.entry(y).or_default().insert(x, taker as u32 + 1);
            changed.extend([taker, giver]);
        }
        self.shapes.resize(new.len(), Shape::default());
        for (&y, changes) in &rows {
            let (mut runs, mut pending) = (Vec::new(), changes.iter().peekable());
            for run in self.labels.row(y) {
                while let Some((&x, &label)) = pending.next_if(|change| *change.0 < run.end) {
                    push_run(&mut runs, x, run.label);
                    push_run(&mut runs, x + 1, label);
                    // The box must hold the new pixels, so that they are found below.
                    let shape = &mut self.shapes[label as usize - 1];
                    let (min, max) =
                        if shape.pixels == 0 { ((x, y), (x, y)) } else { (shape.min, shape.max) };
                    shape.min = (min.0.min(x), min.1.min(y));
                    shape.max = (max.0.max(x), max.1.max(y));
                    shape.pixels += 1;
                }
                push_run(&mut runs, run.end, run.label);
            }
            self.labels.set_row(y, runs);
        }
        changed.into_iter().for_each(|shape| self.measure_again(shape));
        self.recheck_corners(dabs);
        true
    }

    /// Measures one shape, and corrects the lists of its old and new neighbours.
    fn measure_again(&mut self, at: usize) {
        let (size, runs) = (self.size(), self.row_runs(at));
        let (mut shape, mut sums, mut around) =
            (Shape::default(), Sums::default(), BTreeSet::new());
        for &[y, start, end] in &runs {
            sums.add(&mut shape, [y, start, end], size.width);
            for x in [(start + size.width - 1) % size.width, end % size.width] {
                around.insert(self.labels.get(x, y));
            }
            for y in [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < size.height) {
                let row = self.labels.row(y);
                let first = row.partition_point(|run| run.end <= start);
                let last = row.partition_point(|run| run.end < end);
                around.extend(row[first..=last].iter().map(|run| run.label));
            }
        }
        sums.finish(&mut shape, at as u32 + 1, &self.labels);
        let others = around.into_iter().filter_map(|label| (label as usize).checked_sub(1));
        shape.neighbors = others.filter(|&other| other != at).collect();
        for other in std::mem::take(&mut self.shapes[at].neighbors) {
            self.shapes[other].neighbors.retain(|&next| next != at);
        }
        for &other in &shape.neighbors {
            let list = &mut self.shapes[other].neighbors;
            if let Err(place) = list.binary_search(&at) {
                list.insert(place, at);
            }
        }
        self.shapes[at] = shape;
    }

    /// Updates the crossings at the four corners of each painted pixel.
    fn recheck_corners(&mut self, dabs: &[Dab]) {
        let (size, mut corners) = (self.size(), BTreeSet::new());
        for &((x, y), _) in dabs {
            for row in [y.wrapping_sub(1), y].into_iter().filter(|&row| row < size.height - 1) {
                corners.extend([(x, row), ((x + size.width - 1) % size.width, row)]);
            }
        }
        self.crossings.retain(|corner| !corners.contains(corner));
        for (x, y) in corners {
            let right = (x + 1) % size.width;
            let block = [(x, y), (right, y), (x, y + 1), (right, y + 1)];
            let block = block.map(|(x, y)| self.labels.get(x, y));
            if (0..4).all(|n| block[n] != 0 && !block[..n].contains(&block[n])) {
                self.crossings.push((x, y));
            }
        }
        self.crossings.sort_unstable_by_key(|&(x, y)| (y, x));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Size;
    use crate::raster::bmp::Bmp;
    use crate::raster::noise::scatter;

    fn paint(bitmap: &mut Bmp, (x, y): Pixel, [red, green, blue]: [u8; 3]) {
        bitmap.row_mut(y)[x as usize * 3..][..3].copy_from_slice(&[blue, green, red]);
    }

    #[test]
    fn following_any_strokes_equals_a_new_scan() {
        let (size, color) = (Size { width: 16, height: 9 }, |n: u32| [n as u8 + 1, 0, 0]);
        for seed in 0..60 {
            let random = |a, b, count: u32| ((scatter(a, b, seed) + 1.0) * 1000.0) as u32 % count;
            let mut bitmap = Bmp::new(size, None);
            for (x, y) in (0..9).flat_map(|y| (0..16).map(move |x| (x, y))) {
                paint(&mut bitmap, (x, y), color((x + 2) % 16 / 4 + y / 3 * 4));
            }
            let mut claims: Vec<_> = (0..12).map(|n| Some(color(n))).collect();
            let mut geometry = Geometry::scan_claims(&bitmap, &claims);
            for step in 0..8 {
                let old = claims.clone();
                claims.push(Some(color(12 + step)));
                let dab = |n: u32| {
                    let pixel = (random(step, n, 16), random(step, n + 100, 9));
                    (pixel, color(random(step, n / 6 + 200, 13 + step)))
                };
                let dabs: Vec<_> = (0..random(step, 300, 30)).map(dab).collect();
                dabs.iter().for_each(|&(pixel, color)| paint(&mut bitmap, pixel, color));
                assert!(geometry.follow(&old, &claims, &dabs));
                let scanned = Geometry::scan_claims(&bitmap, &claims);
                assert_eq!(format!("{geometry:?}"), format!("{scanned:?}"), "seed {seed}");
            }
        }
    }
}
