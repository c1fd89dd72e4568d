//! Questions that take more than one record to answer.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{
    BuildingPosition, Entity, Group, Kind, Map, Membership, Paths, Point, Province, Region, State,
    UnitPosition,
};
use crate::games::paradox::ById;
use crate::games::paradox::geometry::{Geometry, Pixel, Shape};

/// The numbers that `check` reports.
#[derive(Clone, Copy, Debug, Serialize, schemars::JsonSchema)]
pub(crate) struct Counts {
    pub provinces: usize,
    pub states: usize,
    pub regions: usize,
}

impl Map {
    pub fn counts(&self) -> Counts {
        let provinces = self.provinces.iter().filter(|province| province.id != 0).count();
        Counts { provinces, states: self.states.len(), regions: self.regions.len() }
    }

    /// A real province: row 0 is only a placeholder.
    pub fn province(&self, id: u32) -> Option<&Province> {
        self.provinces.find(id).filter(|_| id != 0)
    }

    /// Every real province, once.
    pub fn real_provinces(&self) -> impl Iterator<Item = &Province> {
        self.provinces.distinct().filter(|province| province.id != 0)
    }

    pub fn kind(&self, id: u32) -> Option<Kind> {
        self.province(id).map(|province| province.kind)
    }

    pub fn group(&self, entity: Entity, id: u32) -> Option<&Group> {
        match entity {
            Entity::Province => None,
            Entity::State => self.states.find(id).map(|state| &state.group),
            Entity::StrategicRegion => self.regions.find(id).map(|region| &region.group),
        }
    }

    /// Every state, or every strategic region.
    pub fn groups(&self, entity: Entity) -> impl Iterator<Item = &Group> + Clone {
        let states: &[State] = if entity == Entity::State { &self.states } else { &[] };
        let regions: &[Region] =
            if entity == Entity::StrategicRegion { &self.regions } else { &[] };
        states.iter().map(|state| &state.group).chain(regions.iter().map(|region| &region.group))
    }

    /// The ends of every adjacency of one type, in both directions.
    pub fn linked(&self, kind: &str) -> BTreeSet<(u32, u32)> {
        let links = self.links.adjacencies.iter().filter(|link| link.kind == kind);
        links.flat_map(|link| [(link.from, link.to), (link.to, link.from)]).collect()
    }

    /// A group's name, or else the words in its file's name: mods often leave the names to the
    /// game.
    pub fn title_of(&self, group: &Group) -> Option<&str> {
        let file = crate::files::path::split(&self.documents[group.place.file].path).1;
        let words = file.rsplit_once('.')?.0.strip_prefix(&group.id.to_string());
        let words = words
            .map(|words| words.trim_start_matches([' ', '-', '_']))
            .filter(|words| words.starts_with(char::is_alphabetic));
        self.names.name(&group.key).or(words)
    }

    pub fn has(&self, entity: Entity, id: u32) -> bool {
        match entity {
            Entity::Province => self.province(id).is_some(),
            _ => self.group(entity, id).is_some(),
        }
    }

    /// Whether an ID is certainly undefined, even with the game's files.
    pub fn lacks(&self, entity: Entity, id: u32) -> bool {
        self.knows(entity) && !self.has(entity, id)
    }

    pub fn knows(&self, entity: Entity) -> bool {
        match entity {
            Entity::Province => self.known.provinces,
            Entity::State => self.known.states,
            Entity::StrategicRegion => self.known.regions,
        }
    }

    /// Whether the game's unseen files may fill the gaps in a set's IDs.
    pub fn may_inherit(&self, entity: Entity) -> bool {
        self.known.presumed.contains(&Some(entity))
            && match entity {
                Entity::State => self.states.gaps(1).next().is_some(),
                _ => self.regions.gaps(1).next().is_some(),
            }
    }

    pub fn membership(&self, province: u32) -> Membership {
        self.provinces.position(province).map(|at| self.memberships[at]).unwrap_or_default()
    }

    /// The ID of a province's state, or of its strategic region.
    pub fn holder(&self, entity: Entity, province: u32) -> Option<u32> {
        let membership = self.membership(province);
        if entity == Entity::State { membership.state } else { membership.region }
    }

    pub fn state_of(&self, province: u32) -> Option<&State> {
        self.states.find(self.membership(province).state?)
    }

    /// The shape of a province that has pixels.
    pub fn shape(&self, id: u32) -> Option<&Shape> {
        let shape = &self.geometry.as_ref()?.shapes[self.provinces.position(id)?];
        (shape.pixels > 0).then_some(shape)
    }

    /// The provinces that share a border with this one, in order of ID.
    pub fn neighbors(&self, id: u32) -> impl Iterator<Item = &Province> {
        let shapes = self.shape(id).into_iter().flat_map(|shape| &shape.neighbors);
        shapes.map(|&at| &self.provinces[at]).filter(|province| province.id != 0)
    }

    /// Whether two provinces share a border; unknown if either has no pixels.
    pub fn touch(&self, a: u32, b: u32) -> Option<bool> {
        self.shape(b)?;
        Some(self.shape(a)?.neighbors.binary_search(&self.provinces.position(b)?).is_ok())
    }

    /// Whether a province is land beside sea, or sea beside land. The bitmap overrides the flag, as
    /// in the game.
    pub fn is_coastal(&self, province: &Province) -> bool {
        let other = match province.kind {
            Kind::Land => Kind::Sea,
            Kind::Sea => Kind::Land,
            Kind::Lake | Kind::Unknown => return false,
        };
        let mut around = self.neighbors(province.id).peekable();
        if around.peek().is_none() {
            return province.coastal;
        }
        around.any(|next| next.kind == other || next.kind == Kind::Unknown && province.coastal)
    }

    pub fn pixel_of(&self, point: Point) -> Option<Pixel> {
        self.geometry.as_ref()?.pixel_of(point.x, point.z)
    }

    pub fn province_at(&self, pixel: Pixel) -> Option<&Province> {
        let at = self.geometry.as_ref()?.shape_at(pixel)?;
        Some(&self.provinces[at]).filter(|province| province.id != 0)
    }

    /// A copy that has only the provinces, with their shapes and the IDs of their groups. It is
    /// much cheaper than a clone.
    pub fn only_provinces(&self) -> Self {
        Self {
            known: self.known,
            start: self.start,
            memberships: self.memberships.clone(),
            ..Self::of_provinces(self.paths.clone(), self.provinces.clone(), self.geometry.clone())
        }
    }

    /// A map with nothing but provinces.
    pub fn of_provinces(
        paths: Paths,
        provinces: ById<Province>,
        geometry: Option<Geometry>,
    ) -> Self {
        Self {
            title: None,
            documents: Default::default(),
            paths,
            files: Default::default(),
            known: Default::default(),
            catalog: Default::default(),
            names: Default::default(),
            start: None,
            memberships: vec![Membership::default(); provinces.len()],
            provinces,
            geometry,
            states: ById::new(Vec::new()),
            regions: ById::new(Vec::new()),
            links: Default::default(),
            positions: Default::default(),
            findings: Vec::new(),
        }
    }

    /// The kinds of row that `buildings.txt` has.
    pub fn building_kinds(&self) -> BTreeSet<&str> {
        let mut kinds = BTreeSet::new();
        for alike in self.positions.buildings.chunk_by(|a, b| a.building == b.building) {
            kinds.insert(alike[0].building.as_str());
        }
        kinds
    }

    /// The unit positions of some provinces.
    pub fn units_of(&self, provinces: &BTreeSet<u32>) -> Vec<&UnitPosition> {
        let (mut rows, mut last) = (Vec::new(), None);
        for row in self.positions.units.iter() {
            // The rows of a province mostly come together.
            let is_wanted = match last {
                Some((province, is_wanted)) if province == row.province => is_wanted,
                _ => provinces.contains(&row.province),
            };
            last = Some((row.province, is_wanted));
            if is_wanted {
                rows.push(row);
            }
        }
        rows
    }

    /// Returns a quick test that passes at least the rows of `buildings.txt` that are for these
    /// provinces.
    pub fn may_serve<'a>(
        &self,
        provinces: &'a BTreeSet<u32>,
    ) -> impl Fn(&BuildingPosition) -> bool + use<'a> {
        let height = self.geometry.as_ref().map_or(0.0, |all| f64::from(all.size().height));
        let (mut left, mut top, mut right, mut bottom) = (f64::MAX, f64::MAX, 0.0_f64, 0.0_f64);
        for Shape { min, max, .. } in provinces.iter().filter_map(|&id| self.shape(id)) {
            (left, top) = (left.min(min.0.into()), top.min(min.1.into()));
            (right, bottom) = (right.max(max.0.into()), bottom.max(max.1.into()));
        }
        move |row: &BuildingPosition| {
            let (x, y) = (row.at.x, height - row.at.z);
            x > left - 2.0 && x < right + 3.0 && y > top - 2.0 && y < bottom + 3.0
                || row.target != 0 && provinces.contains(&row.target)
        }
    }

    /// The province that a row of `buildings.txt` is for. A port may stand just off its shore.
    pub fn province_of(&self, row: &BuildingPosition) -> Option<&Province> {
        const SHORE: [(i32, i32); 8] =
            [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        if row.is_floating_harbor() {
            return self.province(row.target);
        }
        let (x, y) = self.pixel_of(row.at)?;
        let under = self.province_at((x, y));
        let mut shore = SHORE.into_iter().filter_map(|(dx, dy)| {
            self.province_at((x.checked_add_signed(dx)?, y.checked_add_signed(dy)?))
        });
        match under {
            Some(water) if row.is_port() && water.kind.is_water() => {
                shore.find(|land| self.membership(land.id).state == Some(row.state)).or(under)
            }
            _ => under,
        }
    }
}
