//! Keeps existing positions correct when provinces change their state or their shape.

use std::collections::{BTreeSet, HashSet};

use super::place::{Placer, STANDING};
use super::{Model, Scope};
use crate::diagnostic::Result;
use crate::games::hoi4::model::{BuildingPosition, Entity, Kind, Map};
use crate::games::hoi4::rewrite::draft::{Handovers, geometry};
use crate::games::hoi4::rewrite::renumber::SITE_FILES;
use crate::games::hoi4::rewrite::{Draft, Topic};
use crate::games::paradox::edit::{Splices, fields};
use crate::games::paradox::{Item, Span, table};

/// Whether a building's position is valid for province `id`.
fn serves(map: &Map, row: &BuildingPosition, model: &Model, id: u32) -> bool {
    let Some(province) = map
        .province_of(row)
        .filter(|at| at.id == id && at.kind == Kind::Land && map.shape(id).is_some())
    else {
        return false;
    };
    let is_afloat = || {
        map.pixel_of(row.at)
            .and_then(|pixel| map.province_at(pixel))
            .is_some_and(|under| under.kind == Kind::Sea)
    };
    (!model.is_coastal || map.is_coastal(province))
        && (!row.is_port()
            || map.kind(row.target) == Some(Kind::Sea) && map.touch(id, row.target) == Some(true))
        && (!row.is_floating_harbor() || is_afloat())
}

fn set_state(splices: &mut Splices, row: &BuildingPosition, state: u32) {
    splices.replace(fields(splices.content(), row.place.span, ';')[0], state);
}

fn replace(splices: &mut Splices, row: Span, new: Option<String>) {
    match new {
        Some(new) => splices.replace(row, new),
        None => splices.remove(row),
    }
}

impl Draft<'_> {
    /// Fails if the map has building positions, but no province bitmap to locate them in.
    pub(in super::super) fn require_placeable(&self, map: &Map) -> Result<()> {
        if map.positions.buildings.is_empty() { Ok(()) } else { geometry(map).map(drop) }
    }

    /// Notes that the buildings in some provinces of one state go to another.
    pub(in super::super) fn hand_over_positions(
        &mut self,
        map: &Map,
        from: u32,
        to: u32,
        provinces: &BTreeSet<u32>,
    ) {
        let is_moved = |row: &BuildingPosition| {
            row.state == from && map.province_of(row).is_some_and(|at| provinces.contains(&at.id))
        };
        let moved = map.positions.buildings.iter().enumerate().filter(|(_, row)| is_moved(row));
        self.scratch.handovers.rows.extend(moved.map(|(at, _)| (at, to)));
        self.scratch.handovers.states.extend([from, to]);
    }

    /// Finishes an operation that moved land between states. Updates positions, launch sites and
    /// mentions of merged states.
    pub(in super::super) fn follow_handovers(&mut self) -> Result<()> {
        let (Handovers { rows, merged, states }, map) =
            (std::mem::take(&mut self.scratch.handovers), self.map()?);
        self.rows(&map, map.files.buildings, |_, splices| {
            for (at, row) in map.positions.buildings.iter().enumerate() {
                if let Some(&state) = rows.get(&at).or(merged.get(&row.state)) {
                    set_state(splices, row, state);
                }
            }
        })?;
        drop(map);
        if !merged.is_empty() {
            self.edit_scripts(SITE_FILES.map(str::to_owned), |script, splices| {
                let is_merged =
                    |row: &Item| table::id(row.key()).is_some_and(|id| merged.contains_key(&id));
                script.root().items().filter(is_merged).for_each(|row| splices.remove(row.span()));
            })?;
            self.remap_merged(&merged)?;
        }
        self.complete_states(&Vec::from_iter(states))
    }

    /// Gives these states the building positions that lie in them, and completes each state that
    /// loses one. The table may be older than the states.
    pub(in super::super) fn settle_buildings(&mut self, states: &[u32]) -> Result<()> {
        let map = self.map()?;
        let members = |id: u32| map.states.find(id).into_iter().flat_map(|at| at.group.members());
        for &to in states {
            let provinces: BTreeSet<u32> = members(to).collect();
            let mut former = BTreeSet::new();
            for row in map.positions.buildings.iter().filter(|row| row.state != to) {
                let Some(under) = map.province_of(row).map(|at| at.id) else { continue };
                if provinces.contains(&under) && !members(row.state).any(|id| id == under) {
                    former.insert(row.state);
                }
            }
            for from in former {
                self.hand_over_positions(&map, from, to, &provinces);
            }
        }
        self.scratch.handovers.states.extend(states);
        drop(map);
        self.follow_handovers()
    }

    /// Adds the positions that these states lack, unless the map has no positions at all.
    fn complete_states(&mut self, states: &[u32]) -> Result<()> {
        let can_place =
            self.map().map(|map| map.geometry.is_some() && !map.positions.buildings.is_empty())?;
        if can_place {
            self.add_buildings(
                &Scope { states: states.iter().copied().collect(), ..Scope::default() },
                |_| true,
            )?;
        }
        self.complete_sites(states)
    }

    /// Makes `airports.txt` and `rocketsites.txt` give each of these states a province inside it.
    pub(in super::super) fn complete_sites(&mut self, states: &[u32]) -> Result<()> {
        let map = self.map()?;
        for (path, building) in SITE_FILES.into_iter().zip(["air_base", "rocket_site"]) {
            self.edit_scripts([path.to_owned()], |script, splices| {
                let has_rows = script.root().items().next().is_some();
                for state in
                    states.iter().filter_map(|&id| map.states.find(id)).filter(|_| has_rows)
                {
                    let is_member = |id: &u32| {
                        state.group.members().any(|member| member == *id)
                            && !map.kind(*id).is_some_and(Kind::is_water)
                    };
                    let rows = map.positions.buildings.iter().filter(|row| {
                        row.state == state.group.id && row.building.starts_with(building)
                    });
                    let best = || {
                        rows.clone()
                            .filter_map(|row| Some(map.province_of(row)?.id))
                            .chain(state.group.members())
                            .find(is_member)
                    };
                    match script.root().get(&state.group.id.to_string()) {
                        Some(row) => {
                            splices.change_ids(row, |id| Some(id).filter(is_member).or_else(best))
                        }
                        None => best().into_iter().for_each(|id| {
                            splices.append_line(&format!("{}={{{id} }}", state.group.id))
                        }),
                    }
                }
            })?;
        }
        Ok(())
    }

    /// Moves each position that was valid on the map `before` and is now invalid. `scope` holds the
    /// changed provinces and their neighbours.
    pub(in super::super) fn follow_shapes(
        &mut self,
        before: &Map,
        scope: &BTreeSet<u32>,
    ) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let mut placer = Placer::new(self, &map)?;
        let may_serve = before.may_serve(scope);
        let concerned =
            map.positions.buildings.iter().filter(|row| may_serve(row)).filter_map(|row| {
                let was =
                    before.province_of(row).map(|at| at.id).filter(|id| scope.contains(id))?;
                Some((row, was, buildings.model(&row.building)))
            });
        let (settled, stale): (Vec<_>, Vec<_>) = concerned.partition(|(row, was, model)| {
            let now = map.province_of(row).map_or(0, |at| at.id);
            let is_right = serves(&map, row, model, if model.is_provincial { *was } else { now });
            is_right && map.membership(now).state == before.membership(*was).state
                || !serves(before, row, model, *was) && map.shape(*was).is_some()
        });
        self.require_listed(Entity::State, stale.iter().map(|&(_, was, _)| was))?;
        let mut have: HashSet<_> =
            settled.into_iter().map(|(row, was, _)| (was, &row.building)).collect();
        self.rows(&map, map.files.buildings, |_, splices| {
            for (row, was, model) in stale {
                // A merged province passes on only the buildings that its heir lacks.
                let heir = before
                    .shape(was)
                    .filter(|_| map.shape(was).is_none())
                    .and_then(|shape| map.province_at(shape.anchor));
                let home = heir.map_or(was, |heir| heir.id);
                let new = if !model.is_provincial {
                    map.states.find(row.state).and_then(|state| placer.in_state(&model, state))
                } else if !have.insert((home, &row.building)) && heir.is_some() {
                    None
                } else if serves(&map, row, &model, home)
                    && map.membership(home).state == Some(row.state)
                {
                    continue;
                } else {
                    map.membership(home)
                        .state
                        .and_then(|state| placer.in_province(&model, state, home))
                };
                replace(splices, row.place.span, new);
            }
        })?;
        self.rows(&map, map.files.units, |file, splices| {
            for row in map.units_of(scope) {
                let Some(pixel) = map.pixel_of(row.at) else { continue };
                let [was_home, is_home] = [before, &map]
                    .map(|side| side.province_at(pixel).is_some_and(|at| at.id == row.province));
                if map.shape(row.province).is_none() && before.shape(row.province).is_some() {
                    splices.remove(row.place.span);
                } else if was_home
                    && !is_home
                    && let Some(interior) = placer.interior(row.province)
                {
                    let new = if row.kind == STANDING {
                        interior.center()
                    } else {
                        interior.nearest(pixel)
                    };
                    let all = fields(&file.text.content, row.place.span, ';');
                    splices.replace(
                        Span::new(all[2].range().start, all[4].range().end),
                        placer.point(new),
                    );
                }
            }
        })
    }

    /// Corrects each building that is outside its state, and each port that does not touch its sea.
    /// Returns how many were corrected.
    pub(in super::super) fn rescue_buildings(&mut self) -> Result<usize> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let sees_all_states = self.require(&[Topic::States]).is_ok();
        let (mut placer, mut count) = (Placer::new(self, &map)?, 0);
        self.rows(&map, map.files.buildings, |_, splices| {
            for row in map.positions.buildings.iter() {
                let under = map.province_of(row);
                let land = under.filter(|at| at.kind == Kind::Land);
                let (holder, named_state) =
                    (land.and_then(|at| map.membership(at.id).state), map.states.find(row.state));
                let is_listed = under.zip(named_state).is_some_and(|(at, named_state)| {
                    named_state.group.members().any(|id| id == at.id)
                });
                let is_unsure =
                    land.is_some() && holder.is_none() || named_state.is_none() && !sees_all_states;
                let is_home = is_listed && (land.is_some() || !row.is_floating_harbor());
                let port = land.filter(|_| row.is_port());
                if is_unsure
                    || is_home && port.is_none()
                    || under.is_none()
                        && !row.is_floating_harbor()
                        && map.pixel_of(row.at).is_some()
                {
                    continue;
                }
                let model = buildings.model(&row.building);
                match (port, holder) {
                    (Some(port), Some(state)) if !serves(&map, row, &model, port.id) => {
                        replace(
                            splices,
                            row.place.span,
                            placer.in_province(&model, state, port.id),
                        );
                    }
                    _ if is_home => continue,
                    (_, Some(state)) if model.is_provincial => set_state(splices, row, state),
                    _ if !model.is_provincial && named_state.is_some() => {
                        let Some(new) = named_state
                            .and_then(|named_state| placer.in_state(&model, named_state))
                        else {
                            continue;
                        };
                        splices.replace(row.place.span, new);
                    }
                    _ if model.is_vital() || named_state.is_none() => {
                        splices.remove(row.place.span)
                    }
                    _ => continue,
                }
                count += 1;
            }
        })?;
        Ok(count)
    }
}
