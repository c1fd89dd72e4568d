//! Reassigns straits and capitals when province borders move.

use std::collections::BTreeSet;

use super::Editor;
use crate::diagnostic::Result;
use crate::files::path;
use crate::games::eu4::data::{Link, Spot};
use crate::games::eu4::{Kind, Map, Part, codes};
use crate::games::paradox::Item;
use crate::games::paradox::check::Checked;
use crate::games::paradox::edit::fields;
use crate::order::Order;
use crate::raster::cluster::squared_distance;

const COUNTRIES_FOLDER: &str = "history/countries";
/// The columns of `adjacencies.csv` with the two ends, and with what lies between them.
const END_COLUMNS: [usize; 2] = [0, 1];
const THROUGH_COLUMN: usize = 3;

fn holder(map: &Map, spot: Option<Spot>) -> Option<u32> {
    map.province_at(map.pixel_of(spot?)?)
}

/// The provinces in which the line of each adjacency starts and stops.
pub(super) fn landings(map: &Map) -> Vec<[Option<u32>; 2]> {
    map.links.iter().map(|link| [link.start, link.stop].map(|spot| holder(map, spot))).collect()
}

/// The column of an adjacency in which the new province should replace a province that gave it
/// pixels, if any.
fn taken_column(
    map: &Map,
    link: &Link,
    landed: [Option<u32>; 2],
    donors: &BTreeSet<u32>,
    new: u32,
) -> Option<usize> {
    let is_donor = |id: u32| donors.contains(&id) && map.kind(id) == map.kind(new);
    let touches = |id: u32, other: u32| map.neighbors(id).any(|near| near == other);
    let ends = [link.from, link.to];
    if ends.contains(&new) {
        return None;
    }
    let is_taken = |end: u32| {
        let mut spots = [link.start, link.stop].into_iter().zip(landed);
        spots.any(|(spot, old)| old == Some(end) && holder(map, spot) == Some(new))
            || link.through.is_some_and(|water| !touches(end, water) && touches(new, water))
    };
    if let Some(nth) = ends.iter().position(|&end| is_donor(end) && is_taken(end)) {
        return Some(END_COLUMNS[nth]);
    }
    let middle = link.start.zip(link.stop).map(|(a, b)| [0, 1].map(|n| a[n].midpoint(b[n])));
    let fitness = |id: u32| {
        (ends.iter().filter(|&&end| touches(id, end)).count(), holder(map, middle) == Some(id))
    };
    link.through.filter(|&old| is_donor(old) && fitness(new) > fitness(old)).map(|_| THROUGH_COLUMN)
}

fn capitals(root: Item<'_>) -> impl Iterator<Item = (Item<'_>, u32)> {
    let named = root.descendants().filter(|item| item.is("capital") || item.is("fixed_capital"));
    named.filter_map(|item| Some((item, item.id()?)))
}

impl Editor<'_> {
    /// Gives a new province the adjacencies whose shore or water it took. `landed` is the result of
    /// [`landings`] before it was painted.
    pub(super) fn relink(
        &mut self,
        new: u32,
        donors: &BTreeSet<u32>,
        landed: &[[Option<u32>; 2]],
    ) -> Result<()> {
        // The rows may have moved, if another province took some before.
        if self.files.dirty.contains(&self.map.path(Part::Adjacencies)) {
            self.reload()?;
        }
        let map = &self.map;
        let taken: Vec<_> = map
            .links
            .iter()
            .zip(landed)
            .filter_map(|(link, &landed)| {
                Some((link, taken_column(map, &link.value, landed, donors, new)?))
            })
            .collect();
        let Some(file) = map.file(Part::Adjacencies).filter(|_| !taken.is_empty()) else {
            return Ok(());
        };
        self.log.meaning.extend(taken.iter().map(|(link, _)| {
            format!("The adjacency from {} to {} now names province {new}.", link.from, link.to)
        }));
        self.files.splice(file, |splices| {
            for (link, column) in &taken {
                let field = fields(splices.content(), link.place.span, ';').get(*column).copied();
                splices.renumber_fields(field, |_| new);
            }
            Ok(())
        })
    }

    /// Whether a country owns a province before any dated entry.
    fn owns(&self, tag: &str, id: u32) -> Result<bool> {
        let owner =
            self.scripts_at(&self.history_paths(id))?.iter().rev().find_map(|script| {
                script.root().get("owner").and_then(Item::text).map(str::to_owned)
            });
        Ok(owner.is_some_and(|owner| owner.eq_ignore_ascii_case(tag)))
    }

    /// Chooses a new capital: the heir, or else the nearest remaining land. If the country owned
    /// the old capital, it must own the new one.
    fn next_capital(&self, tag: &str, old: u32, leaving: &BTreeSet<u32>, heir: u32) -> Result<u32> {
        let map = &self.map;
        let width = map.size().map_or(0.0, |size| f64::from(size.width));
        let mut land: Vec<_> = map
            .in_play()
            .filter(|(row, standing)| standing.kind == Kind::Land && !leaving.contains(&row.id))
            .map(|(row, _)| row.id)
            .collect();
        land.order_by_key(|&id| {
            let shapes = map.shape_of(old).zip(map.shape_of(id));
            (id != heir, shapes.map(|(a, b)| squared_distance(a.center, b.center, width)))
        });
        let was_owned = self.owns(tag, old)?;
        for id in land {
            if !was_owned || self.owns(tag, id)? {
                return Ok(id);
            }
        }
        Err(codes::EDIT_INVALID
            .say(format!("province {old} is the capital of {tag}, which has no other land"))
            .remedy("give the country another province first, or remove it"))
    }

    /// Moves the capitals out of provinces that are about to become part of `heir`.
    pub(super) fn move_capitals(&mut self, leaving: &BTreeSet<u32>, heir: u32) -> Result<()> {
        for file in self.draft()?.folder(COUNTRIES_FOLDER)? {
            let tag: String = path::split(&file.path).1.chars().take(3).collect();
            let script = file.script(&mut Vec::new());
            for old in leaving.iter().filter(|&&id| capitals(script.root()).any(|at| at.1 == id)) {
                let new = self.next_capital(&tag, *old, leaving, heir)?;
                self.files.edit(&file.path, |root, splices| {
                    capitals(root).filter(|at| at.1 == *old).for_each(|at| splices.set(at.0, new));
                    Ok(())
                })?;
                self.log.meaning.push(format!("The capital of {tag} is now province {new}."));
            }
        }
        Ok(())
    }
}
