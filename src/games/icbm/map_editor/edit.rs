//! One edit of an ICBM map.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::files::lua_string;
use crate::games::icbm::map::{Faction, Map};
use crate::games::icbm::text::cities::{City, place};
use crate::games::map_editor::refusal;
use crate::raster::brush::Stroke;

/// Regions, factions and cities are named as the map's files name them, so an edit still means the
/// same after those files have changed. This type is stored with the pending changes.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Edit {
    GiveRegion { region: String, faction: String, variant: Option<String> },
    AddCity { name: String, population: u32, lon: f64, lat: f64 },
    MoveCity { name: String, lon: f64, lat: f64 },
    RenameCity { name: String, shown: String },
    RemoveCity { name: String },
    SetPopulation { name: String, population: u32 },
    Paint { stroke: Stroke, is_land: bool },
}

impl Edit {
    pub fn apply(&self, map: &mut Map) -> Result<()> {
        match self {
            Self::GiveRegion { region, faction, variant } => {
                map.give_region(region, &Faction::Name(faction.clone()), variant.as_deref())
            }
            Self::AddCity { name, population, lon, lat } => map.add_city(&City {
                name: name.clone(),
                population: f64::from(*population),
                lon: *lon,
                lat: *lat,
                initial: None,
                images: None,
            }),
            Self::MoveCity { name, lon, lat } => map.move_city(name, place(*lon, *lat)?),
            Self::RenameCity { name, shown } => map.rename_city(name, shown),
            Self::RemoveCity { name } => map.remove_city(name),
            Self::SetPopulation { .. } | Self::Paint { .. } => {
                Err(refusal("this change can only be made in the tables and pictures of a recipe"))
            }
        }
    }

    /// Whether the factions' shares must be scaled after it.
    pub fn changes_shares(&self) -> bool {
        matches!(self, Self::GiveRegion { variant: None, .. })
    }

    /// The same edit as a line of the function that `icbm.edit` takes.
    pub fn lua(&self) -> Option<String> {
        Some(match self {
            Self::GiveRegion { region, faction, variant } => {
                let names = [region, faction].into_iter().chain(variant);
                let names = Vec::from_iter(names.map(|name| lua_string(name)));
                format!("map:give_region({})", names.join(", "))
            }
            Self::AddCity { name, population, lon, lat } => format!(
                "map:add_city {{ name = {}, population = {population}, lon = {lon}, lat = {lat} }}",
                lua_string(name)
            ),
            Self::MoveCity { name, lon, lat } => {
                format!("map:move_city({}, {{ lon = {lon}, lat = {lat} }})", lua_string(name))
            }
            Self::RenameCity { name, shown } => {
                format!("map:rename_city({}, {})", lua_string(name), lua_string(shown))
            }
            Self::RemoveCity { name } => format!("map:remove_city({})", lua_string(name)),
            Self::SetPopulation { .. } | Self::Paint { .. } => return None,
        })
    }
}
