//! Keeps straits and closed borders in their place on the map when provinces change shape.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Result;
use crate::games::hoi4::model::Map;
use crate::games::hoi4::rewrite::{Draft, Topic};
use crate::games::paradox::adjacencies::Adjacency;
use crate::games::paradox::edit::fields;

/// The columns of `adjacencies.csv` with the two ends, and with what lies between them.
const COLUMNS: [usize; 3] = [0, 1, 3];

/// The new ends of each crossing by its old ones, in both directions.
pub(super) type MovedCrossings = BTreeMap<[u32; 2], [u32; 2]>;

/// A map before and after some of its provinces were repainted.
struct Repainting<'a> {
    before: &'a Map,
    after: &'a Map,
    changed: &'a BTreeSet<u32>,
}

impl Repainting<'_> {
    /// The changed provinces that could stand in for one: those of its kind that took some of its
    /// pixels.
    fn heirs(&self, old: u32) -> Vec<u32> {
        let (Some(before), Some(after)) = (&self.before.geometry, &self.after.geometry) else {
            return Vec::new();
        };
        let Some(shape) = self.before.shape(old).filter(|_| self.changed.contains(&old)) else {
            return Vec::new();
        };
        let (position, mut takers) = (self.before.provinces.position(old), BTreeSet::new());
        for y in shape.min.1..=shape.max.1 {
            let row = (shape.min.0..=shape.max.0).filter(|&x| before.shape_at((x, y)) == position);
            takers.extend(row.filter_map(|x| after.shape_at((x, y))));
        }
        let takers = takers.into_iter().map(|at| self.after.provinces[at].id);
        takers.filter(|&id| id != old && self.after.kind(id) == self.after.kind(old)).collect()
    }

    fn touch(&self, a: u32, b: u32) -> bool {
        self.after.touch(a, b) == Some(true)
    }

    fn are_parted(&self, a: u32, b: u32) -> bool {
        self.before.touch(a, b) == Some(true) && self.after.touch(a, b) == Some(false)
    }

    /// The province that has an end of a crossing now: the point of its line, or else its shore.
    fn end(&self, link: &Adjacency, old: u32) -> u32 {
        let heirs = self.heirs(old);
        let holder = |map: &Map, at: usize| {
            let (x, z) = (link.coordinates[at], link.coordinates[at + 1]);
            let pixel = map.geometry.as_ref()?.pixel_of(x, z).filter(|_| x >= 0.0 && z >= 0.0)?;
            Some(map.province_at(pixel)?.id)
        };
        let point = [0, 2].into_iter().find(|&at| holder(self.before, at) == Some(old));
        let landing = point.and_then(|at| holder(self.after, at)).filter(|id| heirs.contains(id));
        let across = link.through.unwrap_or(if old == link.from { link.to } else { link.from });
        let shore = || {
            let is_lost = self.are_parted(old, across);
            heirs.iter().copied().find(|&id| is_lost && self.touch(id, across))
        };
        landing.or_else(shore).unwrap_or(old)
    }

    /// The water between the ends of a crossing now.
    fn through(&self, old: u32, ends: [u32; 2]) -> u32 {
        let shores = |id: u32| ends.iter().filter(|&&end| self.touch(id, end)).count();
        let better = |best: u32, id: u32| if shores(id) > shores(best) { id } else { best };
        self.heirs(old).into_iter().fold(old, better)
    }

    /// The pairs of provinces that now meet along a closed border, other than the link's two ends.
    fn walls(&self, link: &Adjacency) -> Vec<[u32; 2]> {
        let side = |id: u32| [vec![id], self.heirs(id)].concat();
        let (near, far, mut walls) = (side(link.from), side(link.to), Vec::new());
        for &a in near.iter().filter(|&&a| a != link.to) {
            for &b in far.iter().filter(|&&b| b != link.from) {
                // The border of provinces that already met stays as it was.
                if a != b && self.touch(a, b) && self.before.touch(a, b) != Some(true) {
                    walls.push([a, b]);
                }
            }
        }
        walls
    }
}

impl Draft<'_> {
    /// Hands each adjacency to the provinces that took its shore, its water or its border.
    pub(super) fn relink(
        &mut self,
        before: &Map,
        after: &Map,
        changed: &BTreeSet<u32>,
    ) -> Result<MovedCrossings> {
        self.require(&[Topic::Adjacencies])?;
        let mut crossings = MovedCrossings::new();
        let Some(file) = after.files.adjacencies.map(|id| &after.documents[id]) else {
            return Ok(crossings);
        };
        let (repainting, mut closed) =
            (Repainting { before, after, changed }, after.linked("impassable"));
        let (mut edits, mut added) = (Vec::new(), Vec::new());
        for link in &after.links.adjacencies {
            let old = [link.from, link.to];
            let (mut ends, mut through) = (old, link.through);
            if link.kind != "impassable" {
                ends = old.map(|id| repainting.end(link, id));
                through = through.map(|id| repainting.through(id, ends));
            } else if before.touch(link.from, link.to) == Some(true) {
                let mut walls = repainting.walls(link);
                walls.retain(|&[a, b]| closed.insert((a, b)) && closed.insert((b, a)));
                if repainting.are_parted(link.from, link.to) {
                    ends = walls.pop().unwrap_or(old);
                }
                added.extend(walls);
            }
            if ends[0] == ends[1] || (ends, through) == (old, link.through) {
                continue;
            }
            if link.kind != "impassable" && ends != old {
                crossings.extend([(old, ends), ([old[1], old[0]], [ends[1], ends[0]])]);
            }
            let water = through.map_or(String::new(), |id| format!(", through {id}"));
            self.tell(format!(
                "The adjacency from {} to {} now runs from {} to {}{water}.",
                old[0], old[1], ends[0], ends[1]
            ));
            edits.push((link.place.span, [Some(ends[0]), Some(ends[1]), through]));
        }
        for [a, b] in &added {
            self.tell(format!("The closed border goes on between provinces {a} and {b}."));
        }
        self.files.splice(file, |splices| {
            for (row, ids) in edits {
                let all = fields(splices.content(), row, ';');
                for (column, id) in COLUMNS.into_iter().zip(ids) {
                    splices.renumber_fields(all.get(column).copied(), |old| id.unwrap_or(old));
                }
            }
            for [a, b] in added {
                let row = format!("{a};{b};impassable;-1;-1;-1;-1;-1;;");
                splices.add_adjacency(file, &Vec::from_iter(row.split(';').map(String::from)))?;
            }
            Ok(())
        })?;
        Ok(crossings)
    }
}
