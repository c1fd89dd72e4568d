//! Adds the positions that states, provinces and regions lack.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Model;
use super::place::{Placer, STANDING};
use crate::diagnostic::Result;
use crate::games::hoi4::model::{BuildingPosition, Entity, Kind, Map, State, WEATHER_SIZES};
use crate::games::hoi4::rewrite::draft::{geometry, unknown};
use crate::games::hoi4::rewrite::renumber::ids_of;
use crate::games::hoi4::rewrite::topics::{BUILDINGS, UNITS, WEATHER};
use crate::games::hoi4::rewrite::{Draft, Operation, Topic, codes};
use crate::order::Order;
use crate::parallel;

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RegenerateMapPositions", rename_all = "camelCase")]
pub(in super::super) struct Regenerate {
    /// The tables to fill. Default: all three.
    #[schemars(length(min = 1, max = 3))]
    positions: Option<Vec<Table>>,
    /// The states to place positions in. If none of the three lists is given, the whole map is
    /// used.
    state_ids: Option<Vec<u32>>,
    /// The provinces to place positions in.
    province_ids: Option<Vec<u32>>,
    /// The strategic regions to place positions in.
    region_ids: Option<Vec<u32>>,
    /// Whether to add only the missing positions, or to place the others again too.
    /// Default: `missing`.
    mode: Option<Mode>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Table {
    Buildings,
    Units,
    Weather,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Missing,
    Replace,
}

/// The states, provinces and regions whose positions are to be generated.
#[derive(Default)]
pub(in super::super) struct Scope {
    pub states: BTreeSet<u32>,
    pub provinces: BTreeSet<u32>,
    pub regions: BTreeSet<u32>,
}

impl Scope {
    pub fn whole(map: &Map) -> Self {
        let [states, provinces, regions] =
            [Entity::State, Entity::Province, Entity::StrategicRegion]
                .map(|entity| ids_of(map, entity));
        Self { states, provinces, regions }
    }
}

impl Regenerate {
    /// Returns the named records and all that lie inside them, or `None` for the whole map.
    fn scope(&self, map: &Map) -> Result<Option<Scope>> {
        let named = |entity, ids: &Option<Vec<u32>>| -> Result<BTreeSet<u32>> {
            let known = |&id: &u32| {
                map.has(entity, id)
                    .then_some(id)
                    .ok_or_else(|| unknown(map, entity, id, codes::ENTITY_ID_NOT_FOUND))
            };
            ids.iter().flatten().map(known).collect()
        };
        let (regions, mut states) = (
            named(Entity::StrategicRegion, &self.region_ids)?,
            named(Entity::State, &self.state_ids)?,
        );
        let mut provinces = named(Entity::Province, &self.province_ids)?;
        let members = |entity, ids: &BTreeSet<u32>| -> Vec<u32> {
            ids.iter()
                .filter_map(|&id| map.group(entity, id))
                .flat_map(|group| group.members())
                .collect()
        };
        let in_regions = members(Entity::StrategicRegion, &regions);
        states.extend(in_regions.iter().filter_map(|&id| map.membership(id).state));
        provinces.extend(in_regions.into_iter().chain(members(Entity::State, &states)));
        Ok((!provinces.is_empty() || !states.is_empty() || !regions.is_empty()).then_some(Scope {
            states,
            provinces,
            regions,
        }))
    }
}

impl Operation for Regenerate {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (buildings, map) = (draft.buildings()?, draft.map()?);
        geometry(&*map)?;
        let scope = self.scope(&map)?;
        let is_whole = scope.is_none();
        let scope = scope.unwrap_or_else(|| Scope::whole(&map));
        let mut tables = Vec::new();
        for (table, path, file, entity) in [
            (Table::Buildings, BUILDINGS, map.files.buildings, Entity::State),
            (Table::Units, UNITS, map.files.units, Entity::Province),
            (Table::Weather, WEATHER, map.files.weather, Entity::StrategicRegion),
        ] {
            if self.positions.as_ref().is_none_or(|named| named.contains(&table)) {
                draft.require(&[Topic::Remade(path)])?;
                if file.is_none() {
                    draft.require(&[Topic::all(entity)])?;
                }
                tables.push((table, path));
            }
        }
        draft.require_listed(Entity::State, self.province_ids.iter().flatten().copied())?;
        let is_meant = |row: &&BuildingPosition| match buildings
            .models
            .iter()
            .find(|model| model.name == row.building)
        {
            Some(model) if model.is_provincial => {
                match map.province_of(row).filter(|at| at.kind == Kind::Land) {
                    // Keep the row if the province has no known state, since it could not be
                    // replaced.
                    Some(at) => scope.provinces.contains(&at.id) && map.state_of(at.id).is_some(),
                    None => scope.states.contains(&row.state),
                }
            }
            Some(_) => scope.states.contains(&row.state),
            None => false,
        };
        for &(table, path) in tables.iter().filter(|_| self.mode == Some(Mode::Replace)) {
            let all = &map.positions;
            let old: Vec<_> = match table {
                Table::Buildings => {
                    all.buildings.iter().filter(is_meant).map(|row| row.place).collect()
                }
                Table::Units => all
                    .units
                    .iter()
                    .filter(|row| scope.provinces.contains(&row.province))
                    .map(|row| row.place)
                    .collect(),
                Table::Weather => all
                    .weather
                    .iter()
                    .filter(|row| scope.regions.contains(&row.region))
                    .map(|row| row.place)
                    .collect(),
            };
            draft.replace_rows(path, old.into_iter().map(|place| place.span), &[])?;
        }
        drop(map);
        tables.into_iter().try_for_each(|(table, _)| match table {
            Table::Buildings => {
                draft.add_buildings(&scope, |_| true)?;
                if is_whole { draft.add_absent_kinds() } else { Ok(()) }
            }
            Table::Units => draft.add_units(&scope.provinces),
            Table::Weather => draft.add_weather(&scope.regions),
        })
    }
}

impl Draft<'_> {
    fn add_positions(&mut self, path: &str, rows: &[String]) -> Result<()> {
        self.log.meaning.extend(
            (!rows.is_empty()).then(|| format!("New positions in {path}: {}.", rows.len())),
        );
        self.replace_rows(path, [], rows)
    }

    pub(in super::super) fn add_buildings(
        &mut self,
        scope: &Scope,
        is_wanted: impl Fn(&Model) -> bool,
    ) -> Result<()> {
        let buildings = self.buildings()?;
        let models: Vec<_> = buildings.models.iter().filter(|model| is_wanted(model)).collect();
        self.add_models(scope, &models)
    }

    /// Adds the kinds of row that the game uses and the table lacks altogether.
    pub(in super::super) fn add_absent_kinds(&mut self) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let (absent, whole) = (buildings.absent(&map), Scope::whole(&map));
        drop(map);
        self.add_models(&whole, &absent)
    }

    fn add_models(&mut self, scope: &Scope, models: &[&Model]) -> Result<()> {
        let map = self.map()?;
        let wants = missing_buildings(&map, scope, models);
        if wants.is_empty() {
            return Ok(());
        }
        let rows = building_rows(Placer::new(self, &map)?, wants);
        self.add_positions(BUILDINGS, &rows)
    }

    /// Adds every missing position. It is quicker than adding each table's in turn.
    pub(in super::super) fn add_all_positions(&mut self) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let (models, whole) = (Vec::from_iter(&buildings.models), Scope::whole(&map));
        let placer = Placer::new(self, &map)?;
        let (of_buildings, of_units) = parallel::join(
            || building_rows(placer.clone(), missing_buildings(&map, &whole, &models)),
            || unit_rows(&map, &placer, &whole.provinces, &|_| true),
        );
        let of_weather = weather_rows(&map, &placer, &whole.regions);
        self.add_positions(BUILDINGS, &of_buildings)?;
        self.add_positions(UNITS, &of_units)?;
        self.add_positions(WEATHER, &of_weather)
    }

    /// Adds unit positions to each province that has no standing position. Types that the province
    /// already has are kept.
    pub(in super::super) fn add_units(&mut self, provinces: &BTreeSet<u32>) -> Result<()> {
        self.add_units_of_types(provinces, &|_| true)
    }

    /// The same, but a table with only standing positions gets no other type. With some of the
    /// others it would count as a full table that lacks the rest.
    pub(in super::super) fn add_units_like_the_others(
        &mut self,
        provinces: &BTreeSet<u32>,
    ) -> Result<()> {
        let is_plain = self.map()?.positions.units.iter().all(|row| row.kind == STANDING);
        self.add_units_of_types(provinces, &|kind| !is_plain || kind == STANDING)
    }

    fn add_units_of_types(
        &mut self,
        provinces: &BTreeSet<u32>,
        is_wanted: &dyn Fn(u32) -> bool,
    ) -> Result<()> {
        let map = self.map()?;
        let rows = unit_rows(&map, &Placer::new(self, &map)?, provinces, is_wanted);
        self.add_positions(UNITS, &rows)
    }

    /// Adds both weather sizes to each region that has none. A size that the whole file lacks is
    /// added to every region.
    pub(in super::super) fn add_weather(&mut self, regions: &BTreeSet<u32>) -> Result<()> {
        let map = self.map()?;
        let rows = weather_rows(&map, &Placer::new(self, &map)?, regions);
        self.add_positions(WEATHER, &rows)
    }
}

/// A building that needs a position: its state, its province if it belongs to one, and its kind.
type Want<'a> = (&'a State, Option<u32>, &'a Model);

fn missing_buildings<'a>(map: &'a Map, scope: &Scope, models: &[&'a Model]) -> Vec<Want<'a>> {
    let mut have = HashMap::<_, u32>::new();
    let may_serve = map.may_serve(&scope.provinces);
    let rows = map.positions.buildings.iter();
    for row in rows.filter(|row| may_serve(row) || scope.states.contains(&row.state)) {
        if let Some(at) = models.iter().position(|model| model.name == row.building) {
            let holder = if models[at].is_provincial {
                map.province_of(row).map_or(0, |province| province.id)
            } else {
                row.state
            };
            *have.entry((at, holder)).or_default() += 1;
        }
    }
    let lacking = |holder: u32, is_provincial: bool, has_coast: bool| {
        let wanted = models.iter().enumerate().filter(move |(_, model)| {
            model.is_provincial == is_provincial && (has_coast || !model.is_coastal)
        });
        wanted
            .flat_map(|(at, &model)| {
                (have.get(&(at, holder)).copied().unwrap_or(0)..model.count).map(move |_| model)
            })
            .collect::<Vec<_>>()
    };
    let land =
        |id: u32| map.province(id).filter(|at| at.kind == Kind::Land && map.shape(id).is_some());
    let mut wants = Vec::new();
    for province in scope.provinces.iter().filter_map(|&id| land(id)) {
        let Some(state) = map.state_of(province.id) else { continue };
        wants.extend(
            lacking(province.id, true, map.is_coastal(province))
                .into_iter()
                .map(|model| (state, Some(province.id), model)),
        );
    }
    for state in scope.states.iter().filter_map(|&id| map.states.find(id)) {
        let has_coast =
            state.group.members().filter_map(land).any(|province| map.is_coastal(province));
        wants.extend(
            lacking(state.group.id, false, has_coast).into_iter().map(|model| (state, None, model)),
        );
    }
    wants.order_by_key(|want| want.0.group.id);
    wants
}

fn building_rows(mut placer: Placer, wants: Vec<Want>) -> Vec<String> {
    placer.prepare(wants.iter().filter_map(|want| want.1).collect());
    let place = |(state, province, model): Want| match province {
        Some(province) => placer.in_province(model, state.group.id, province),
        None => placer.in_state(model, state),
    };
    wants.into_iter().filter_map(place).collect()
}

fn unit_rows(
    map: &Map,
    placer: &Placer,
    provinces: &BTreeSet<u32>,
    is_wanted: &dyn Fn(u32) -> bool,
) -> Vec<String> {
    let existing = map.units_of(provinces);
    let have: HashSet<_> = existing.iter().map(|row| (row.province, row.kind)).collect();
    let is_needy = |id: &u32| {
        matches!(map.kind(*id), Some(Kind::Land | Kind::Sea)) && !have.contains(&(*id, STANDING))
    };
    let (needy, mut rows) =
        (Vec::from_iter(provinces.iter().copied().filter(is_needy)), Vec::new());
    for (&id, made) in needy.iter().zip(parallel::map(&needy, |&id| placer.units(id))) {
        let is_missing = |row: &(u32, String)| is_wanted(row.0) && !have.contains(&(id, row.0));
        rows.extend(made.into_iter().filter(is_missing).map(|row| row.1));
    }
    rows
}

fn weather_rows(map: &Map, placer: &Placer, regions: &BTreeSet<u32>) -> Vec<String> {
    let (all, mut rows) = (&map.positions.weather, Vec::new());
    for group in regions.iter().filter_map(|&id| map.group(Entity::StrategicRegion, id)) {
        let mut largest: Vec<_> =
            group.members().filter_map(|id| Some((map.shape(id)?.pixels, id))).collect();
        largest.sort_unstable();
        for (size, &(_, id)) in WEATHER_SIZES.iter().zip(largest.iter().rev().cycle()) {
            if all.iter().all(|row| row.region != group.id)
                || all.iter().all(|row| row.size != *size)
            {
                let center = placer.interior(id).map(|interior| interior.center());
                rows.extend(
                    center.map(|pixel| format!("{};{};{size}", group.id, placer.point(pixel))),
                );
            }
        }
    }
    rows
}
