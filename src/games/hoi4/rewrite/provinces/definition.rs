//! Edits a province's row of `definition.csv`, including changes of its type.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostic::Result;
use crate::games::hoi4::codes::PROVINCE_COLOR_DUPLICATE;
use crate::games::hoi4::inspect::Rgb;
use crate::games::hoi4::model::{Entity, Kind, Map, Paths, Province};
use crate::games::hoi4::rewrite::draft::{Block, geometry, holders, province, state};
use crate::games::hoi4::rewrite::policies::{
    Keep, KeepAdjacencies, KeepRailways, Retype, StateMembership,
};
use crate::games::hoi4::rewrite::{Draft, Operation, Topic, codes};
use crate::games::paradox::edit::codes::FIELD_TEXT_INVALID;
use crate::games::paradox::edit::ground::{Bitmaps, Turn};
use crate::games::paradox::edit::{fields, require_word};
use crate::games::paradox::geometry::Pixel;

/// The heightmap level at the edge of new land, and its index in the game's terrain map.
const NEW_LAND: (u8, u8) = (98, 0);
/// The same for new water. Lakes use it too, since the lake index has no texture.
const NEW_WATER: (u8, u8) = (92, 15);
pub(in super::super) const COLOR_MAPS: [&str; 4] =
    ["rgb_cityemissivemask_a", "water_0", "water_1", "water_2"];

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Type {
    Land,
    Sea,
    Lake,
}

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Fields {
    pub color: Option<Rgb>,
    pub r#type: Option<Type>,
    pub coastal: Option<bool>,
    pub terrain: Option<String>,
    pub continent: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "UpdateProvinceDefinition", rename_all = "camelCase")]
pub(in super::super) struct Update {
    /// The ID of the province to change.
    province_id: u32,
    /// A new colour also repaints the bitmap.
    changes: Fields,
    /// Required when the type changes, and not allowed otherwise.
    distribution: Option<Retype>,
    /// If land becomes water or water becomes land, also repaint the height, terrain, river and
    /// tree maps.
    repaint_ground: Option<bool>,
}

impl Fields {
    /// Returns `old` with these fields changed.
    pub fn over(&self, map: &Map, old: &Province) -> Result<Province> {
        let color = self.color.map(|Rgb { r, g, b }| [r, g, b]);
        let holder =
            map.provinces.iter().find(|other| Some(other.color) == color && other.id != old.id);
        if color == Some([0; 3]) {
            return Err(codes::PROVINCE_COLOR_INVALID.say("a province cannot be black"));
        } else if let Some(other) = holder {
            return Err(map.documents.at(
                other.place,
                PROVINCE_COLOR_DUPLICATE.say(format!("province {} has this colour", other.id)),
            ));
        } else if color
            .zip(map.geometry.as_ref())
            .is_some_and(|(color, geometry)| geometry.strays.contains_key(&color))
        {
            return Err(PROVINCE_COLOR_DUPLICATE.say("other pixels of the bitmap have this colour"));
        }
        self.terrain
            .iter()
            .try_for_each(|terrain| require_word(terrain, "a terrain", FIELD_TEXT_INVALID))?;
        let kind = self.r#type.map(|kind| match kind {
            Type::Land => Kind::Land,
            Type::Sea => Kind::Sea,
            Type::Lake => Kind::Lake,
        });
        Ok(Province {
            color: color.unwrap_or(old.color),
            kind: kind.unwrap_or(old.kind),
            coastal: self.coastal.unwrap_or(old.coastal),
            terrain: self.terrain.clone().unwrap_or_else(|| old.terrain.clone()),
            continent: self.continent.unwrap_or(old.continent),
            ..*old
        })
    }
}

/// The fields of a definition's row.
pub(super) fn row(province: &Province) -> [String; 8] {
    let Province { id, color: [r, g, b], kind, coastal, terrain, continent, .. } = province;
    [id as &dyn ToString, r, g, b, &kind.name(), coastal, terrain, continent]
        .map(ToString::to_string)
}

/// Finds a province, and fails if its row is malformed.
pub(super) fn sound(map: &Map, id: u32, rule: crate::diagnostic::Rule) -> Result<&Province> {
    let found = province(map, id, rule)?;
    if found.kind == Kind::Unknown {
        return Err(map.documents.at(
            found.place,
            codes::PROVINCE_SOURCE_INVALID.say(format!("the row of province {id} is damaged")),
        ));
    }
    Ok(found)
}

impl Draft<'_> {
    /// Rewrites those fields of a province's row that `change` changes.
    pub(super) fn redefine(
        &mut self,
        id: u32,
        change: impl FnOnce(&Province) -> Province,
    ) -> Result<()> {
        let map = self.map()?;
        let old = sound(&map, id, codes::PROVINCE_NOT_FOUND)?;
        self.rows(&map, map.files.definitions, |file, splices| {
            let all = fields(&file.text.content, old.place.span, ';')
                .into_iter()
                .zip(row(old))
                .zip(row(&change(old)));
            all.filter(|((_, old), new)| old != new)
                .for_each(|((field, _), new)| splices.replace(field, new));
        })
    }

    /// Raises or floods the ground under some pixels, which get the terrain of the province `like`.
    pub(super) fn turn_pixels(
        &mut self,
        map: &Map,
        pixels: &[Pixel],
        is_water: bool,
        like: Option<u32>,
    ) -> Result<()> {
        let (geometry, paths) = (geometry(map)?, &map.paths);
        let like = like.and_then(|id| map.provinces.position(id));
        let (level, terrain) = if is_water { NEW_WATER } else { NEW_LAND };
        let Paths { heightmap: heights, terrain: ground, rivers, trees, .. } = paths;
        let turn = Turn { pixels, is_water, level, like, terrain };
        let colors = &COLOR_MAPS.map(|name| format!("map/terrain/colormap_{name}.dds"));
        let normals = "map/world_normal.bmp";
        let bitmaps = Bitmaps { heights, terrain: ground, rivers, trees, normals, colors };
        self.turn(&bitmaps, geometry, &turn)
    }

    /// Removes the data that the policy asks to remove. Fails if the policy keeps something that
    /// water cannot have.
    fn retype(&mut self, map: &Map, new: &Province, policy: &Retype) -> Result<()> {
        let (id, is_water) = (new.id, new.kind.is_water());
        let inconsistent =
            |cause: String| codes::PROVINCE_TYPE_DISTRIBUTION_INCONSISTENT.say(cause);
        let removes = |what: &str, is_removed: bool, has_any: bool| match has_any
            && is_water
            && !is_removed
        {
            true => Err(inconsistent(format!(
                "`{what}` is kept, but province {id} becomes {}",
                new.kind.name()
            ))),
            false => Ok(is_removed && has_any),
        };
        use Topic::{
            Adjacencies, Buildings, Railways, Regions, Shapes, States, SupplyNodes, Units,
        };
        self.require(&[
            Shapes,
            States,
            Regions,
            Buildings,
            Units,
            Adjacencies,
            Railways,
            SupplyNodes,
        ])?;
        let states = holders(map, Entity::State, id);
        for &state in &states {
            self.require_undated(map, state, |province| province == id)?;
            let mut values = self.values(state)?;
            if removes(
                "victoryPoints",
                policy.victory_points == Keep::Remove,
                values.victory_points.contains_key(&id),
            )? {
                values.victory_points.remove(&id);
            }
            let levels = values.province_buildings.entry(id).or_default();
            for name in levels.keys().cloned().collect::<Vec<_>>() {
                let (what, keep) = if name == "naval_base" {
                    ("ports", policy.ports)
                } else {
                    ("provinceBuildings", policy.province_buildings)
                };
                if removes(what, keep == Keep::Remove, true)? {
                    levels.remove(&name);
                }
            }
            self.set_values(state, values)?;
        }
        let (links, positions, files) = (&map.links, &map.positions, &map.files);
        let buildings = positions
            .buildings
            .iter()
            .filter(|row| map.province_of(row).is_some_and(|at| at.id == id));
        let ends = links.adjacencies.iter().filter(|link| {
            link.from == id
                || link.to == id
                || link.through == Some(id)
                    && policy.adjacencies == KeepAdjacencies::RemoveReferencing
        });
        let units = positions
            .units
            .iter()
            .filter(|row| row.province == id && policy.unit_positions == Keep::Remove);
        let tables: [(_, _, _, Vec<_>); 5] = [
            (
                "supplyNodes",
                policy.supply_nodes == Keep::Remove,
                files.supply_nodes,
                links
                    .supply_nodes
                    .iter()
                    .filter(|node| node.province == id)
                    .map(|node| node.place)
                    .collect(),
            ),
            (
                "railways",
                policy.railways == KeepRailways::RemoveContaining,
                files.railways,
                links
                    .railways
                    .iter()
                    .filter(|line| line.provinces.contains(&id))
                    .map(|line| line.place)
                    .collect(),
            ),
            (
                "adjacencies",
                policy.adjacencies == KeepAdjacencies::RemoveReferencing,
                files.adjacencies,
                ends.map(|link| link.place).collect(),
            ),
            (
                "buildingPositions",
                policy.building_positions == Keep::Remove,
                files.buildings,
                buildings.map(|row| row.place).collect(),
            ),
            ("unitPositions", true, files.units, units.map(|row| row.place).collect()),
        ];
        for (what, is_removed, file, rows) in tables {
            if removes(what, is_removed, !rows.is_empty())? {
                self.remove_rows(map, file, rows.into_iter().map(|place| place.span))?;
            }
        }
        let retyped = BTreeSet::from([id]);
        match policy.state_membership {
            StateMembership::Retain if new.kind == Kind::Sea && !states.is_empty() => {
                Err(inconsistent(format!("sea {id} cannot stay in state {}", states[0])))
            }
            StateMembership::Retain if !is_water && states.is_empty() => {
                Err(inconsistent(format!("land province {id} needs a state")))
            }
            StateMembership::Retain => Ok(()),
            StateMembership::Remove { state_id } if !is_water || !states.contains(&state_id) => {
                Err(inconsistent(format!(
                    "province {id} is not in state {state_id}, or would be land without a state"
                )))
            }
            StateMembership::Remove { .. } => self.delist(map, Entity::State, &retyped, None),
            StateMembership::Assign { state_id }
                if new.kind == Kind::Sea || states.iter().any(|&other| other != state_id) =>
            {
                Err(inconsistent(format!("province {id} would be sea, or is in another state")))
            }
            StateMembership::Assign { state_id } => {
                state(map, state_id, codes::STATE_NOT_FOUND)?;
                self.enlist(&Block::of(map, Entity::State, state_id)?, &retyped)
            }
        }
    }
}

impl Operation for Update {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (id, map) = (self.province_id, draft.buildings().and_then(|_| draft.map())?);
        let old = sound(&map, id, codes::PROVINCE_NOT_FOUND)?;
        let new = self.changes.over(&map, old)?;
        let pixels = draft.pixels_of(&[id].into());
        match (&self.distribution, new.kind != old.kind) {
            (None, true) => {
                return Err(codes::PROVINCE_TYPE_DISTRIBUTION_REQUIRED
                    .say(format!("province {id} changes its type")));
            }
            (Some(_), false) => {
                return Err(codes::PROVINCE_TYPE_DISTRIBUTION_UNEXPECTED
                    .say(format!("province {id} keeps its type")));
            }
            (Some(policy), true) => draft.retype(&map, &new, policy)?,
            (None, false) => {}
        }
        if self.repaint_ground == Some(true) && new.kind.is_water() != old.kind.is_water() {
            let like = map.neighbors(id).find(|other| other.kind == new.kind).map(|like| like.id);
            let turned = draft.pixels_of(&[id].into())?;
            draft.turn_pixels(&map, &turned, new.kind.is_water(), like)?;
        }
        if new.color != old.color {
            draft.require(&[Topic::Shapes])?;
            draft.fill(&pixels?, new.color)?;
        }
        draft.tell(format!("Province {id} is now defined as {}.", row(&new).join(";")));
        draft.redefine(id, |_| new.clone())?;
        if new.kind != old.kind && map.geometry.is_some() {
            draft.settle(&map, &BTreeSet::from([id]))?;
            draft.redefine(id, |now| Province {
                coastal: self.changes.coastal.unwrap_or(now.coastal),
                ..now.clone()
            })?;
        }
        Ok(())
    }
}
