//! Defines the seas that extend a map, and keeps the seas of each strategic region in one piece.

use std::collections::BTreeSet;

use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Kind, Map};
use crate::games::hoi4::rewrite::Draft;
use crate::games::hoi4::rewrite::draft::geometry;
use crate::games::paradox::edit::brush::nearest_shape;
use crate::games::paradox::edit::resize::{Resized, some_of};

/// A new region is about this many seas wide.
const REGION_SIDE: u32 = 5;

/// Divides the painted seas among some provinces into connected parts, the largest last.
fn parts(map: &Map, provinces: impl IntoIterator<Item = u32>) -> Vec<BTreeSet<u32>> {
    let is_sea = |id: &u32| map.kind(*id) == Some(Kind::Sea) && map.shape(*id).is_some();
    let mut open: BTreeSet<_> = provinces.into_iter().filter(is_sea).collect();
    let mut parts = Vec::new();
    while let Some(first) = open.pop_first() {
        let (mut part, mut pending) = (BTreeSet::new(), vec![first]);
        while let Some(id) = pending.pop() {
            part.insert(id);
            pending.extend(map.neighbors(id).map(|next| next.id).filter(|next| open.remove(next)));
        }
        parts.push(part);
    }
    parts.sort_unstable_by_key(|part| (part.len(), part.first().copied()));
    parts
}

impl Draft<'_> {
    pub(super) fn define_seas(
        &mut self,
        map: &Map,
        resized: &Resized,
        is_pinned: bool,
    ) -> Result<()> {
        let like = map.real_provinces().filter(|province| province.kind == Kind::Sea).last();
        let (terrain, mut rows) = (like.map_or("ocean", |sea| sea.terrain.as_str()), Vec::new());
        for sea in &resized.seas {
            let [red, green, blue] = sea.color;
            rows.push(format!("{};{red};{green};{blue};sea;false;{terrain};0", sea.id));
            self.created(Entity::Province, sea.id, is_pinned);
        }
        self.replace_rows(&map.paths.definitions, [], &rows)
    }

    /// Gives the new seas regions. The seas that are cut off from the rest of their region join the
    /// region of a sea beside them, or else get a new one.
    pub(super) fn group_seas(&mut self, before: &Map, resized: &Resized) -> Result<()> {
        let (map, entity) = (self.map()?, Entity::StrategicRegion);
        let (mut fresh, mut parted) = (Vec::new(), Vec::new());
        for block in resized.sea_blocks(REGION_SIDE) {
            fresh.extend(parts(&map, block));
        }
        for group in map.groups(entity) {
            let mut pieces = parts(&map, group.members());
            let first = pieces.pop().and_then(|largest| largest.first().copied());
            let old = first.and_then(|id| before.group(entity, before.membership(id).region?));
            if !pieces.is_empty() && old.is_some_and(|old| parts(before, old.members()).len() == 1)
            {
                parted.extend(pieces);
            }
        }
        drop(map);
        let mut created = Vec::new();
        for (nth, seas) in fresh.iter().chain(&parted).enumerate() {
            let map = self.map()?;
            let shapes = geometry(&*map)?;
            let has_region = |at: usize| {
                map.provinces[at].kind == Kind::Sea && map.memberships[at].region.is_some()
            };
            let around = seas.iter().flat_map(|&id| map.neighbors(id));
            let mut around =
                around.filter(|next| next.kind == Kind::Sea && !seas.contains(&next.id));
            let is_settled = |id: u32| parted.iter().all(|other| !other.contains(&id));
            let beside = around.find(|next| is_settled(next.id) && nth >= fresh.len());
            if let Some(region) = beside.and_then(|next| map.membership(next.id).region) {
                self.move_to_region(&map, seas, region)?;
                continue;
            }
            let home = seas.first().and_then(|&id| map.shape(id)).map_or((0, 0), |at| at.anchor);
            let like = nearest_shape(shapes, home, &has_region);
            let like = like.and_then(|at| map.memberships[at].region);
            self.delist(&map, entity, seas, None)?;
            let told = self.log.meaning.len();
            created.push(self.create_region(None, like, seas, true)?);
            self.log.meaning.truncate(told);
        }
        if !created.is_empty() {
            let listed = some_of(&created.iter().copied().collect());
            self.tell(format!("These strategic regions are new: {listed}."));
        }
        // The seas' IDs decide these, so they need not be pinned by themselves.
        self.log.created.retain(|new| new.0 != entity || !created.contains(&new.1));
        created.into_iter().try_for_each(|id| {
            self.name_simply(&format!("STRATEGICREGION_{id}"), Some(&format!("Open Sea {id}")))
        })
    }
}
