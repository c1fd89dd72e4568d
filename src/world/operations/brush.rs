//! Moving a province's border with a brush. The coast stays where it is.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::WorldDraft;
use super::plan::refused;
use crate::diagnostic::Result;
use crate::order::Order;
use crate::raster::brush::Stroke;
use crate::raster::cluster::beside;
use crate::raster::{Mask, Surface};
use crate::world::land::LEAST_PIXELS;
use crate::world::provinces::surgery::{describe_like, flaw, spans_of};
use crate::world::{Cover, Province, Scene};

type Pixel = (u32, u32);

/// The connected parts of a mask, the largest first.
fn pieces(mask: &Mask) -> Vec<Vec<Pixel>> {
    let (labels, list) = mask.pieces(Surface::Flat);
    let mut pieces: Vec<Vec<Pixel>> = vec![Vec::new(); list.len()];
    for (y, from, to, label) in labels.all_spans().filter(|span| span.3 != 0) {
        pieces[label as usize - 1].extend((from..to).map(|x| (x, y)));
    }
    pieces.order_by_key(|piece| std::cmp::Reverse(piece.len()));
    pieces
}

/// A world, and the former province of each pixel that a stroke has changed.
struct Painter<'a> {
    draft: &'a mut WorldDraft,
    former: BTreeMap<Pixel, u32>,
}

impl Painter<'_> {
    fn serial(&self, (x, y): Pixel) -> u32 {
        self.draft.labels.get(x, y)
    }

    fn cover(&self, pixel: Pixel) -> Cover {
        self.draft.provinces[&self.serial(pixel)].cover
    }

    fn pixels_of(&self, serial: u32) -> Mask {
        self.draft.labels.mask(|label| label == serial)
    }

    fn give(&mut self, pixel @ (x, y): Pixel, serial: u32) {
        let old = self.serial(pixel);
        self.former.entry(pixel).or_insert(old);
        self.draft.labels.set_span((y, x, x + 1), serial);
    }

    /// Gives a province the pixels of a stroke that it can reach without leaving its cover.
    fn spread(&mut self, taker: u32, along: &[Pixel], width: u32) -> Result<()> {
        let (size, cover) = (self.draft.labels.size(), self.draft.provinces[&taker].cover);
        let middle = |&(x, y): &Pixel| [f64::from(x) + 0.5, f64::from(y) + 0.5];
        // With a little less than the width, no pixel lies exactly on the brush's rim.
        let (points, diameter) =
            (Vec::from_iter(along.iter().map(middle)), f64::from(width) - 0.01);
        let mask = Stroke::on_map(&points, diameter, size, false).mask(size);
        let held = self.pixels_of(taker);
        let (provinces, labels) = (&self.draft.provinces, &self.draft.labels);
        let has_cover = |serial: u32| provinces.get(&serial).is_some_and(|it| it.cover == cover);
        let all = mask.intersect(&labels.mask(has_cover))?.union(&held)?;
        let is_over_others = all != held;
        for piece in pieces(&all) {
            if piece.iter().any(|&(x, y)| held.get(x, y)) {
                for pixel in piece.into_iter().filter(|&(x, y)| !held.get(x, y)) {
                    self.give(pixel, taker);
                }
            }
        }
        if is_over_others && self.former.is_empty() {
            let remedy = "start the stroke inside the province, or take the operation out";
            return Err(refused(
                "the stroke does not lead from the province to a neighbour",
                remedy,
            ));
        }
        Ok(())
    }

    /// Gives a province the scraps that its stroke has cut off from its neighbours.
    fn take_scraps(&mut self, taker: u32) -> Result<()> {
        for donor in BTreeSet::from_iter(self.former.values().copied()) {
            let (x, y) = self.draft.provinces[&donor].center;
            let mut parts = pieces(&self.pixels_of(donor)).into_iter();
            if parts.next().is_none() {
                let message = format!("the stroke covers the whole province at {x},{y}");
                return Err(refused(message, "merge the two provinces instead"));
            }
            for part in parts {
                if part.len() >= LEAST_PIXELS as usize {
                    let message = format!("the stroke cuts the province at {x},{y} in two");
                    return Err(refused(message, "paint over one of the two parts as well"));
                }
                part.into_iter().for_each(|pixel| self.give(pixel, taker));
            }
        }
        Ok(())
    }

    /// The four pixels from this one to the south-east, clockwise, if they are in four provinces.
    fn corner(&self, (x, y): Pixel) -> Option<[Pixel; 4]> {
        let size = self.draft.labels.size();
        if x >= size.width || y >= size.height - 1 {
            return None;
        }
        let east = (x + 1) % size.width;
        let block = [(x, y), (east, y), (east, y + 1), (x, y + 1)];
        (BTreeSet::from(block.map(|pixel| self.serial(pixel))).len() == 4).then_some(block)
    }

    fn corners_at(&self, (x, y): Pixel) -> Vec<[Pixel; 4]> {
        let width = self.draft.labels.size().width;
        let (west, north) = ((x + width - 1) % width, y.wrapping_sub(1));
        let starts = [(west, north), (x, north), (west, y), (x, y)];
        starts.into_iter().filter_map(|start| self.corner(start)).collect()
    }

    /// Moves one pixel of a corner of four provinces, if one can be spared without making another.
    fn part_corner(&mut self, block: [Pixel; 4]) {
        for (from, to) in [(0, 1), (1, 0), (1, 2), (2, 1), (2, 3), (3, 2), (3, 0), (0, 3)] {
            let (pixel, next) = (block[from], block[to]);
            let (donor, taker) = (self.serial(pixel), self.serial(next));
            let is_city = self.draft.ledger.cities.get(&donor).is_some_and(|city| city.at == pixel);
            if is_city || self.cover(pixel) != self.cover(next) || !beside(pixel).contains(&next) {
                continue;
            }
            self.give(pixel, taker);
            let rest = pieces(&self.pixels_of(donor));
            let is_sound = rest.len() == 1 && rest[0].len() >= LEAST_PIXELS as usize;
            if is_sound && self.corners_at(pixel).is_empty() {
                return;
            }
            self.give(pixel, donor);
        }
    }

    /// The provinces whose shapes have changed.
    fn changed(&self) -> BTreeSet<u32> {
        let mut serials = BTreeSet::new();
        for (&pixel, &old) in &self.former {
            if self.serial(pixel) != old {
                serials.extend([old, self.serial(pixel)]);
            }
        }
        serials
    }
}

impl WorldDraft {
    /// Keeps a reshaped province's city on the map. A made-up city moves to the province's middle.
    /// A given one stays where it is, and so goes to the province that has its pixel now.
    fn follow_city(&mut self, serial: u32) -> Result<()> {
        let Some(city) = self.ledger.cities.get(&serial) else { return Ok(()) };
        let ((x, y), is_given) = (city.at, city.given.is_some());
        let heir = self.labels.get(x, y);
        if heir == serial {
            return Ok(());
        } else if !is_given {
            let center = self.provinces[&serial].center;
            self.ledger.cities.entry(serial).and_modify(|city| city.at = center);
            return Ok(());
        }
        let is_taken = self.ledger.cities.get(&heir).is_some_and(|city| city.given.is_some());
        if is_taken || self.is_capital(serial) {
            let message = format!("the stroke covers your city at {x},{y}");
            return Err(refused(message, "paint around the city, or move it first"));
        }
        if let Some(city) = self.ledger.cities.remove(&serial) {
            self.ledger.cities.insert(heir, city);
        }
        self.choose_seat(self.state_of(serial));
        Ok(())
    }

    /// A province takes the pixels under a stroke from provinces of its cover. All keep their people.
    pub fn paint_province(
        &mut self,
        scene: &Scene,
        taker: u32,
        along: &[Pixel],
        width: u32,
    ) -> Result<()> {
        let mut painter = Painter { draft: self, former: BTreeMap::new() };
        painter.spread(taker, along, width)?;
        painter.take_scraps(taker)?;
        for pixel in Vec::from_iter(painter.former.keys().copied()) {
            for block in painter.corners_at(pixel) {
                if painter.corner(block[0]).is_some() {
                    painter.part_corner(block);
                }
            }
        }
        let (changed, mut states) = (painter.changed(), Vec::new());
        for state in self.ledger.states.values() {
            if state.provinces.iter().any(|serial| changed.contains(serial)) {
                states.push((state.provinces.clone(), self.count_parts(&state.provinces)));
            }
        }
        for &serial in &changed {
            let (old, spans) = (&self.provinces[&serial], spans_of(&self.labels, serial));
            if let Some(flaw) = flaw(&self.labels, &spans) {
                let (x, y) = old.center;
                let message = format!("the province at {x},{y} would become one that {flaw}");
                return Err(refused(message, "paint a shorter or a thinner stroke"));
            }
            let (population, barren) = (old.population, old.barren);
            let new = Province { serial, population, barren, ..describe_like(scene, old, &spans) };
            self.provinces.insert(serial, new);
        }
        self.find_neighbors();
        if states.iter().any(|(members, parts)| self.count_parts(members) > (*parts).max(1)) {
            let remedy = "first move the provinces that would be cut off";
            return Err(refused("a state would be cut in two", remedy));
        }
        changed.into_iter().try_for_each(|serial| self.follow_city(serial))
    }
}
