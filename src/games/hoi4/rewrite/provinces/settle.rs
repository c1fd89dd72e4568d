//! Updates everything that depends on the shapes of provinces after they were repainted.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::relink::MovedCrossings;
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Kind, Map, Province};
use crate::games::hoi4::rewrite::links::reroute;
use crate::games::hoi4::rewrite::positions::Scope;
use crate::games::hoi4::rewrite::{Draft, Topic};
use crate::games::paradox::edit::fields;

/// The index of the coastal flag in a definition's row.
const FLAG: usize = 5;

/// Finds the shortest land route between two provinces, using only provinces in `scope`.
pub(in super::super) fn detour(
    map: &Map,
    from: u32,
    to: u32,
    scope: &BTreeSet<u32>,
) -> Option<Vec<u32>> {
    let (mut towards, mut queue) = (BTreeMap::from([(to, to)]), VecDeque::from([to]));
    let walls = map.linked("impassable");
    while let Some(id) = queue.pop_front().filter(|_| !towards.contains_key(&from)) {
        let is_open = |next: &&Province| {
            next.kind == Kind::Land
                && scope.contains(&next.id)
                && !walls.contains(&(id, next.id))
                && map.membership(next.id).state.is_some()
        };
        for next in map.neighbors(id).filter(is_open) {
            towards.entry(next.id).or_insert_with(|| {
                queue.push_back(next.id);
                id
            });
        }
    }
    let step = |id: &u32| towards.get(id).copied().filter(|_| *id != to);
    Some(std::iter::successors(Some(*towards.get(&from)?), step).collect())
}

impl Draft<'_> {
    /// Sets the coastal flags of the chosen provinces from the bitmap. Returns how many were wrong.
    pub(in super::super) fn correct_coasts(
        &mut self,
        is_chosen: impl Fn(&Map, &Province) -> bool,
    ) -> Result<usize> {
        let map = self.map()?;
        let is_wrong = |at: &&Province| {
            at.kind != Kind::Unknown
                && map.shape(at.id).is_some()
                && at.coastal != map.is_coastal(at)
        };
        let wrong: Vec<_> =
            map.real_provinces().filter(|at| is_chosen(&map, at)).filter(is_wrong).collect();
        self.rows(&map, map.files.definitions, |file, splices| {
            wrong.iter().for_each(|at| {
                splices.replace(fields(&file.text.content, at.place.span, ';')[FLAG], !at.coastal)
            });
        })?;
        Ok(wrong.len())
    }

    /// Updates dependent data after the shapes or types of some provinces changed. `before` is the
    /// map before the change.
    pub(in super::super) fn settle(&mut self, before: &Map, changed: &BTreeSet<u32>) -> Result<()> {
        let map = self.map()?;
        let around = changed.iter().flat_map(|&id| before.neighbors(id).chain(map.neighbors(id)));
        let scope: BTreeSet<_> =
            around.map(|next| next.id).chain(changed.iter().copied()).collect();
        let traits = |map: &Map, id: u32| {
            map.province(id).map(|province| (province.kind, map.is_coastal(province)))
        };
        let is_other = |id: &u32| {
            map.shape(*id).is_some()
                && (before.shape(*id).is_none() || traits(before, *id) != traits(&map, *id))
        };
        let others: BTreeSet<_> = scope.iter().copied().filter(is_other).collect();
        self.require(&[Topic::Buildings])?;
        self.require_listed(Entity::State, changed.union(&others).copied())?;
        let seas = changed.iter().copied().filter(|&id| map.kind(id) == Some(Kind::Sea));
        self.require_listed(Entity::StrategicRegion, seas)?;
        let is_cut_off = |id: u32| {
            let mut land = before.neighbors(id).filter(|next| next.kind == Kind::Land);
            before.kind(id) == Some(Kind::Land)
                && land.any(|next| map.touch(id, next.id) == Some(false))
        };
        let crossings = self.relink(before, &map, changed)?;
        if !crossings.is_empty() || changed.iter().copied().any(is_cut_off) {
            self.require(&[Topic::Railways])?;
        }
        let states: BTreeSet<_> = others
            .iter()
            .flat_map(|&id| [before, &map].map(|side| side.membership(id).state))
            .flatten()
            .collect();
        let (has_buildings, has_units) =
            (!map.positions.buildings.is_empty(), !map.positions.units.is_empty());
        self.mend_railways(before, &map, &scope, &crossings)?;
        drop(map);
        self.move_harbours(before, &others, changed)?;
        self.follow_shapes(before, &scope)?;
        if has_buildings {
            self.add_buildings(
                &Scope { provinces: others.clone(), states: states.clone(), ..Scope::default() },
                |_| true,
            )?;
        }
        if has_units {
            self.add_units(&others)?;
        }
        self.complete_sites(&Vec::from_iter(states))?;
        self.correct_coasts(|_, province| others.contains(&province.id)).map(drop)
    }

    /// Leads each railway whose provinces no longer touch through those that came between, and
    /// each that crosses a strait to its new ends.
    fn mend_railways(
        &mut self,
        before: &Map,
        map: &Map,
        scope: &BTreeSet<u32>,
        crossings: &MovedCrossings,
    ) -> Result<()> {
        self.rows(map, map.files.railways, |_, splices| {
            for railway in &map.links.railways {
                let mut stops = vec![railway.provinces[0]];
                for &[from, to] in railway.provinces.array_windows() {
                    let is_apart = map.touch(from, to) == Some(false);
                    if let Some(&[start, end]) = crossings.get(&[from, to]).filter(|_| is_apart) {
                        let way =
                            |a: u32, b: u32| detour(map, a, b, scope).unwrap_or_else(|| vec![b]);
                        stops.extend([way(from, start), vec![end], way(end, to)].concat());
                        stops.dedup();
                        continue;
                    }
                    let is_cut =
                        before.touch(from, to) == Some(true) && map.touch(from, to) == Some(false);
                    stops.extend(
                        is_cut
                            .then(|| detour(map, from, to, scope))
                            .flatten()
                            .unwrap_or_else(|| vec![to]),
                    );
                }
                if stops != railway.provinces {
                    reroute(splices, railway, &stops);
                }
            }
        })
    }

    /// If a province has lost its whole coast to another of the same state, moves its coastal
    /// buildings there.
    pub(in super::super) fn move_harbours(
        &mut self,
        before: &Map,
        others: &BTreeSet<u32>,
        changed: &BTreeSet<u32>,
    ) -> Result<()> {
        let buildings = self.buildings()?;
        for &id in others {
            let map = self.map()?;
            let is_coast = |map: &Map, id: u32| {
                map.province(id).is_some_and(|at| at.kind == Kind::Land && map.is_coastal(at))
            };
            let has_lost =
                is_coast(before, id) && map.kind(id) == Some(Kind::Land) && !is_coast(&map, id);
            let Some(state) = map.membership(id).state.filter(|_| has_lost) else { continue };
            let is_heir = |next: &u32| {
                changed.contains(next)
                    && is_coast(&map, *next)
                    && map.membership(*next).state == Some(state)
            };
            let Some(heir) = map.neighbors(id).map(|next| next.id).find(is_heir) else { continue };
            drop(map);
            let mut values = self.values(state)?;
            let levels = values.province_buildings.entry(id).or_default();
            for (name, level) in
                levels.extract_if(.., |name, _| buildings.needs_coast(name)).collect::<Vec<_>>()
            {
                *values.province_buildings.entry(heir).or_default().entry(name).or_default() +=
                    level;
            }
            self.set_values(state, values)?;
        }
        Ok(())
    }
}
