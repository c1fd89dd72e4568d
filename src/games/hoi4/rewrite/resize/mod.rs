//! Extends, crops and scales a map, and makes its records follow.

mod cut;
mod links;
mod seas;

use std::collections::BTreeSet;

use super::draft::geometry;
use super::positions::Scope;
use super::provinces::COLOR_MAPS;
use super::topics::{BUILDINGS, UNITS, WEATHER};
use super::{Draft, Operation, Topic};
use crate::diagnostic::Result;
use crate::games::hoi4::generate::pictures::{CAMERA, MINIMAPS, camera};
use crate::games::hoi4::model::{Entity, Kind, MAX_PIXELS, Map, SIDE_UNIT};
use crate::games::hoi4::read::GAME_SIZE;
use crate::games::paradox::edit::resize::{
    CropMap, ExtendMap, Mover, Resize, Resized, Role, Rules, ScaleMap, numbers,
};
use crate::games::paradox::edit::{Splices, fields};
use crate::games::paradox::{Place, Span};

/// Lower grey levels are under water.
const SEA_LEVEL: u8 = 95;

impl Operation for ExtendMap {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        draft.resize(&Resize::Extend(self))
    }
}

impl Operation for CropMap {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        draft.resize(&Resize::Crop(self))
    }
}

impl Operation for ScaleMap {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        draft.resize(&Resize::Scale(self))
    }
}

fn pictures(map: &Map) -> Vec<(String, Role)> {
    let paths = &map.paths;
    let mut pictures = vec![
        (paths.heightmap.clone(), Role::Heights),
        (paths.terrain.clone(), Role::Indices),
        (paths.rivers.clone(), Role::Rivers),
        (paths.trees.clone(), Role::Trees),
        ("map/cities.bmp".to_owned(), Role::Indices),
        ("map/world_normal.bmp".to_owned(), Role::Colors),
        ("map/terrain/fow_rgb_waterspec_a.dds".to_owned(), Role::Colors),
    ];
    pictures
        .extend(COLOR_MAPS.map(|name| (format!("map/terrain/colormap_{name}.dds"), Role::Colors)));
    pictures.extend(MINIMAPS.map(|(path, _)| (path.to_owned(), Role::Minimap)));
    pictures
}

/// Where a row has its `x`, which is the field `first`, and its `z`.
fn point_fields(splices: &Splices, row: Place, first: usize) -> [Span; 2] {
    let all = fields(splices.content(), row.span, ';');
    [all[first], all[first + 2]]
}

impl Draft<'_> {
    fn resize(&mut self, request: &Resize) -> Result<()> {
        let before = self.buildings().and_then(|_| self.map())?;
        let paths = &before.paths;
        let first_id = match request {
            Resize::Extend(_) => self.next_province(&before, request.first_id())?,
            _ => 0,
        };
        let texts = [BUILDINGS, UNITS, WEATHER, &paths.adjacencies, &paths.ambient_objects];
        let rules = Rules {
            limits: (SIDE_UNIT, MAX_PIXELS),
            stock_size: GAME_SIZE,
            forbids_crossings: true,
            sea_level: SEA_LEVEL,
            waters: [Kind::Sea as u8, Kind::Lake as u8],
            pictures: &pictures(&before),
            texts: &texts.map(str::to_owned),
            first_id,
        };
        let Some(resized) = self.resize_pictures(request, &rules)? else { return Ok(()) };
        let (mover, lost) = (resized.mover(geometry(&*before)?), &resized.lost);
        if !lost.is_empty() {
            self.require(&[Topic::Ids(Entity::Province)])?;
        }
        let is_generated = self.files.read(CAMERA)? == Some(camera(mover.frame.old).into_bytes());
        self.move_shared_points(&mover, lost, [&paths.adjacencies, &paths.ambient_objects], None)?;
        if is_generated {
            self.files.write(CAMERA, camera(mover.frame.new).into_bytes());
        }
        let mut scope = self.move_rows(&before, &mover, lost)?;
        self.define_seas(&before, &resized, request.first_id().is_some())?;
        let distance = |lost: u32, other: u32| {
            let [from, to] = [lost, other].map(|id| before.membership(id).state);
            let owner = |state: Option<u32>| before.states.find(state?)?.owner();
            if from == to { 0 } else { 1 + u8::from(owner(from) != owner(to)) }
        };
        let heirs = resized.heirs(&*before, &distance)?;
        self.close_seam(&before)?;
        self.mend_supply(&before, lost)?;
        self.follow_coasts(&before, &resized, &mut scope)?;
        self.cut_groups(&before, &heirs, request.read_only())?;
        self.group_seas(&before, &resized)?;
        self.complete_positions(scope, lost)?;
        self.restore_weather_sizes(&before)?;
        if heirs.is_empty() { Ok(()) } else { self.retire(&heirs, false, request.read_only()) }
    }

    /// Moves the buildings, units and weather. Returns the places that lose a row.
    fn move_rows(&mut self, map: &Map, mover: &Mover, lost: &BTreeSet<u32>) -> Result<Scope> {
        let mut scope = Scope::default();
        self.rows(map, map.files.buildings, |_, splices| {
            for row in map.positions.buildings.iter() {
                let province = map.province_of(row).map(|province| province.id);
                // A port may stand just off its shore, which is a gap on a larger map.
                let shore = province.filter(|_| row.is_port() && mover.frame.is_scaled());
                let home = shore.and_then(|id| map.provinces.position(id));
                let spot = [row.at.x, row.at.z];
                let is_cut =
                    mover.is_cut_off(spot) || province.is_some_and(|id| lost.contains(&id));
                match mover.follow(spot, home).filter(|_| !is_cut) {
                    Some(moved) => splices.set_point(point_fields(splices, row.place, 2), moved),
                    None => {
                        splices.remove(row.place.span);
                        scope.provinces.extend(province);
                        scope.states.insert(row.state);
                    }
                }
            }
        })?;
        self.rows(map, map.files.units, |_, splices| {
            for row in map.positions.units.iter() {
                let (spot, home) = ([row.at.x, row.at.z], map.provinces.position(row.province));
                let moved = mover.follow(spot, None).filter(|_| !mover.is_cut_off(spot));
                let moved = moved.or_else(|| mover.follow(spot, home));
                match moved.filter(|_| !lost.contains(&row.province)) {
                    Some(moved) => splices.set_point(point_fields(splices, row.place, 2), moved),
                    None => splices.remove(row.place.span),
                }
            }
        })?;
        self.rows(map, map.files.weather, |_, splices| {
            for row in &map.positions.weather {
                let spans = point_fields(splices, row.place, 1);
                mover.shift(splices, spans);
            }
        })?;
        // The icon of a rule is placed relative to a province.
        let [across, down] = mover.frame.factors();
        self.edit_scripts([map.paths.adjacency_rules.clone()], |script, splices| {
            for offset in script.root().all("adjacency_rule").filter_map(|rule| rule.get("offset"))
            {
                if let [x, _, z] = numbers(offset)[..]
                    && let Some([east, north]) = splices.point([x, z])
                {
                    splices.set_point([x, z], [east * across, north * down]);
                }
            }
        })?;
        Ok(scope)
    }

    /// Updates the coastal flags and buildings of the provinces that gain or lose a coast, and adds
    /// those provinces to `scope`.
    fn follow_coasts(&mut self, before: &Map, resized: &Resized, scope: &mut Scope) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let is_coastal = |map: &Map, id: u32| map.province(id).map(|at| map.is_coastal(at));
        let all: BTreeSet<_> = map.real_provinces().map(|province| province.id).collect();
        let mut changed = &all - &resized.lost;
        changed.retain(|&id| is_coastal(before, id) != is_coastal(&map, id));
        self.move_harbours(before, &changed, &all)?;
        for &id in changed.iter().filter(|&&id| map.kind(id) == Some(Kind::Land)) {
            let Some(state) = map.membership(id).state else { continue };
            scope.states.insert(state);
            if is_coastal(&map, id) == Some(false) {
                let mut values = self.values(state)?;
                let levels = values.province_buildings.entry(id).or_default();
                levels.retain(|name, _| !buildings.needs_coast(name));
                self.set_start_values(state, values)?;
            }
        }
        for group in before.groups(Entity::State) {
            let has_coast = |map: &Map| {
                let land = group.members().filter(|&id| map.kind(id) == Some(Kind::Land));
                let mut painted = land.filter(|&id| map.shape(id).is_some()).peekable();
                painted
                    .peek()
                    .is_some()
                    .then(|| painted.any(|id| is_coastal(map, id) == Some(true)))
            };
            if has_coast(before) == Some(true) && has_coast(&map) == Some(false) {
                let mut values = self.values(group.id)?;
                values.buildings.retain(|name, _| !buildings.needs_coast(name));
                self.set_start_values(group.id, values)?;
            }
        }
        scope.provinces.extend(&changed);
        self.correct_coasts(|_, province| changed.contains(&province.id)).map(drop)
    }

    /// Places weather again if the last position of some size was cut off.
    fn restore_weather_sizes(&mut self, before: &Map) -> Result<()> {
        let map = self.map()?;
        let is_kept = |size: &str| map.positions.weather.iter().any(|row| row.size == size);
        if before.positions.weather.iter().all(|row| is_kept(&row.size)) {
            return Ok(());
        }
        let regions = Scope::whole(&map).regions;
        drop(map);
        self.add_weather(&regions)
    }

    /// Places what is missing in `scope`, and brings back what has lost its place.
    fn complete_positions(&mut self, mut scope: Scope, lost: &BTreeSet<u32>) -> Result<()> {
        scope.provinces.retain(|id| !lost.contains(id));
        let (has_buildings, has_units) = self
            .map()
            .map(|map| (!map.positions.buildings.is_empty(), !map.positions.units.is_empty()))?;
        if has_buildings {
            let rescued = self.rescue_buildings()?;
            self.add_buildings(&scope, |_| true)?;
            if rescued > 0 {
                let whole = Scope::whole(&*self.map()?);
                self.add_buildings(&whole, |model| model.is_vital())?;
            }
        }
        self.rescue_strays()?;
        if has_units {
            self.add_units_like_the_others(&scope.provinces)?;
        }
        self.complete_sites(&Vec::from_iter(scope.states))
    }
}
