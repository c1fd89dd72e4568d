//! Reshapes a map. Operations edit a [`Draft`] in memory, which is checked as a whole at the end.

mod bulk;
pub(crate) mod codes;
mod contested;
mod draft;
mod gather;
mod links;
mod names;
mod policies;
mod positions;
mod provinces;
mod removal;
mod renumber;
mod repair;
mod report;
mod resize;
mod scripts;
mod states;
mod supply;
mod topics;
pub(crate) mod world;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub(super) use bulk::templates;
use draft::{Draft, Scratch};
pub(super) use positions::{facing, point_text};
use topics::Topic::{self, *};

use super::Map;
use super::model::Entity;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Layers;
use crate::games::paradox::edit::brush::PaintProvince;
use crate::games::paradox::edit::catalogue::operations;
use crate::games::paradox::edit::resize::{CropMap, ExtendMap, ScaleMap};
use crate::games::paradox::edit::{Catalogue, Editable, PaintedProvince, request};
use crate::games::paradox::geometry::Dab;

/// One kind of edit. The same type defines its JSON form, its schema and the argument of its Lua
/// method.
pub(crate) trait Operation: DeserializeOwned + JsonSchema + 'static {
    /// Applies the edit. After an error, the draft must be discarded.
    fn apply(self, draft: &mut Draft) -> Result<()>;
}

/// Dispatches an operation to its type's [`Operation::apply`].
macro_rules! by_type {
    ($kind:ident, $draft:ident, $operation:ident) => {
        Operation::apply($operation, $draft)
    };
}

operations! { Map, by_type;
    create_world world::Create []: "Makes a whole new map, with its states and countries, in place of any that the mod has.";
    create_state states::Create [States, Shapes, Buildings]: "Makes a new state of some provinces of another, with their share of its values.";
    split_state states::Split [States, Shapes, Buildings]: "Like `create_state`, with every policy written out.";
    merge_states states::Merge [Definitions, Ids(Entity::State)]: "Folds states into another.";
    move_state_provinces states::Move [Shapes, Buildings]: "Hands provinces to another state, with their share of the values.";
    update_state states::Update []: "Sets values of a state.";
    update_states states::UpdateMany []: "Makes the same changes to several states.";
    move_provinces gather::MoveProvinces [Definitions]: "Moves any provinces to one state or strategic region, which may be new.";
    rename_province names::RenameProvince [Definitions]: "Sets a province's English name.";
    rename_state names::RenameState []: "Sets a state's English name.";
    rename_region names::RenameRegion []: "Sets a strategic region's English name.";
    paint_province PaintProvince [Shapes, Buildings, Units]: "Gives a province more pixels.";
    add_island provinces::AddIsland [Shapes, Buildings, Units]: "Raises a new province from the water.";
    create_province provinces::Create [Shapes, Buildings, Units]: "Cuts a new province out of another.";
    split_province provinces::Split [Shapes, Buildings, Units]: "Like `create_province`, with every policy written out.";
    merge_provinces provinces::Merge [Shapes, Ids(Entity::Province)]: "Folds provinces into another. The last provinces take the freed IDs.";
    remove_province provinces::Remove [Shapes, Ids(Entity::Province)]: "Folds one province into another. The last province takes the freed ID.";
    update_province_definition provinces::Update [Definitions]: "Sets the colour, type, coastal flag, terrain or continent of a province.";
    move_region_provinces provinces::MoveToRegion [Definitions]: "Hands provinces to another strategic region.";
    renumber_map_entity renumber::Renumber []: "Changes or swaps an ID, wherever it is written.";
    remap_map_references scripts::Remap []: "Points the scripts that name some IDs at their successors.";
    regenerate_map_positions positions::Regenerate [Shapes]: "Places buildings, units and weather from the shapes of the provinces.";
    rebuild_supply supply::Rebuild [Shapes, States, Adjacencies, Remade(topics::RAILWAYS), Remade(topics::NODES)]: "Gives states a supply node, and a railway to their country's hub.";
    add_normal_adjacency provinces::Join [Shapes, Buildings, Units]: "Repaints pixels so that two provinces touch.";
    remove_normal_adjacency provinces::Part [Shapes, Buildings, Units]: "Repaints pixels so that two provinces no longer touch.";
    add_adjacency links::AddAdjacency [Definitions, Adjacencies]: "Adds a strait, a canal or a closed border.";
    add_strait links::AddStrait [Shapes, Adjacencies]: "Joins two provinces across the sea between them.";
    remove_adjacency links::RemoveAdjacency [Adjacencies, Railways]: "Removes the adjacency rows between two provinces.";
    add_supply_node links::AddSupplyNode [Definitions, SupplyNodes]: "Adds a supply node.";
    remove_supply_node links::RemoveSupplyNode [SupplyNodes]: "Removes a supply node.";
    add_railway links::AddRailway [Shapes, Railways]: "Adds a railway.";
    update_railway links::UpdateRailway [Railways]: "Sets the level of a railway.";
    remove_railway links::RemoveRailway [Railways]: "Removes a railway.";
    move_position positions::MovePosition [Shapes]: "Moves a building, a unit or a weather position to a pixel.";
    upsert_building_position positions::UpsertBuilding [Shapes, Buildings]: "Replaces or adds a row of buildings.txt.";
    remove_building_position positions::RemoveBuilding [Shapes, Buildings]: "Removes a row of buildings.txt.";
    upsert_unit_position positions::UpsertUnit [Definitions, Units]: "Replaces or adds a row of unitstacks.txt.";
    remove_unit_position positions::RemoveUnit [Units]: "Removes a row of unitstacks.txt.";
    upsert_weather_position positions::UpsertWeather [Weather]: "Replaces or adds a row of weatherpositions.txt.";
    remove_weather_position positions::RemoveWeather [Weather]: "Removes a row of weatherpositions.txt.";
    update_entity_locator positions::UpdateLocator []: "Moves a locator of an entity, or an ambient object.";
    import_states bulk::ImportStates []: "Sets owners, cores and values of many states from a spreadsheet.";
    repaint_states bulk::RepaintStates [Shapes, Buildings]: "Takes new state borders from a picture.";
    repaint_provinces bulk::RepaintProvinces [Shapes, Buildings, Units]: "Takes new province borders from a picture.";
    extend_map ExtendMap [Shapes, States, Regions]: "Adds sea around the map.";
    crop_map CropMap [Shapes, States, Regions]: "Cuts the map down to a rectangle.";
    scale_map ScaleMap [Shapes, States, Regions]: "Stretches or shrinks the map to another size.";
    fix repair::Fix []: "Repairs the faults that have one safe repair.";
}

/// Replaces the error for a missing or incomplete `distribution` with one that has a specific code.
fn incomplete_policy(kind: &str, error: Diagnostic) -> Diagnostic {
    let lacks_policy = error.blame().is_some_and(|blame| {
        blame.is_missing && blame.path.first().is_some_and(|field| field == "distribution")
    });
    let rule = match kind {
        _ if !lacks_policy => return error,
        "update_province_definition" => codes::PROVINCE_TYPE_DISTRIBUTION_REQUIRED,
        _ if kind.contains("region") => codes::REGION_DISTRIBUTION_REQUIRED,
        _ if kind.contains("state") => codes::STATE_DISTRIBUTION_REQUIRED,
        _ => codes::PROVINCE_DISTRIBUTION_REQUIRED,
    };
    rule.say(error.message)
}

impl Editable for Map {
    type Scratch = Scratch;

    fn catalogue<C: Catalogue<Self>>(empty: C) -> C {
        catalogue(empty)
    }

    fn restate(kind: &str, error: Diagnostic) -> Diagnostic {
        incomplete_policy(kind, error)
    }

    fn fix(draft: &mut Draft, only: &[String]) -> Result<()> {
        request::repairs::<repair::Fix>(only)?.apply(draft)
    }

    fn conclude(draft: &mut Draft, before: &Self) -> Result<()> {
        draft.close_vacated(before)
    }

    fn update(
        &mut self,
        layers: &Layers,
        edited: &BTreeSet<String>,
        dabs: Option<&[Dab]>,
    ) -> Result<()> {
        self.refresh(layers, edited, dabs)
    }

    fn bitmap_path(&self) -> String {
        self.paths.provinces.clone()
    }

    fn painted(&self, shape: usize) -> PaintedProvince {
        let province = &self.provinces[shape];
        PaintedProvince { id: province.id, color: province.color, class: province.kind as u8 }
    }

    fn shape_position(&self, province: u32) -> Option<usize> {
        self.provinces.position(province)
    }
}
