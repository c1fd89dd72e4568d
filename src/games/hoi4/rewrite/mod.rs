//! Reshapes a map. Operations edit a [`Draft`] in memory, which is checked as a whole at the end.

mod bulk;
pub(crate) mod codes;
mod draft;
mod finish;
mod links;
mod picture;
mod policies;
mod positions;
mod provinces;
mod renumber;
mod repair;
mod scripts;
mod states;
mod supply;
pub(crate) mod world;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub(crate) use draft::{Draft, Log};

use super::Map;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Layers;
use crate::games::paradox::edit::catalogue::{Step, operations, schema_file};
use crate::games::paradox::edit::request::{self, Request};
use crate::games::paradox::edit::{Plan, Workspace};

/// One kind of edit. Its type is its JSON form, its schema and the argument of its Lua method.
pub(crate) trait Operation: DeserializeOwned + JsonSchema + 'static {
    /// After an error the draft is of no further use.
    fn apply(self, draft: &mut Draft) -> Result<()>;
}

/// Each kind of operation is applied by its own type.
macro_rules! by_type {
    ($kind:ident) => {
        |draft, operation| Operation::apply(operation, draft)
    };
}

operations! { Map, by_type;
    create_world world::Create: "Makes a whole new map, with its states and countries, in place of any that the mod has.";
    create_state states::Create: "Makes a new state of some provinces of another, with their share of its values.";
    split_state states::Split: "Like `create_state`, with every policy written out.";
    merge_states states::Merge: "Folds states into another.";
    move_state_provinces states::Move: "Hands provinces to another state, with their share of the values.";
    update_state states::Update: "Sets values of a state.";
    create_province provinces::Create: "Cuts a new province out of another.";
    split_province provinces::Split: "Like `create_province`, with every policy written out.";
    merge_provinces provinces::Merge: "Folds provinces into another. Higher IDs shift down to close the gap.";
    remove_province provinces::Remove: "Folds one province into another. Higher IDs shift down to close the gap.";
    update_province_definition provinces::Update: "Sets the colour, type, coastal flag, terrain or continent of a province.";
    move_region_provinces provinces::MoveToRegion: "Hands provinces to another strategic region.";
    renumber_map_entity renumber::Renumber: "Changes or swaps an ID, wherever it is written.";
    remap_map_references scripts::Remap: "Points the scripts that name some IDs at their successors.";
    regenerate_map_positions positions::Regenerate: "Places buildings, units and weather from the shapes of the provinces.";
    rebuild_supply supply::Rebuild: "Gives states a supply node, and a railway to their country's hub.";
    add_normal_adjacency provinces::Join: "Repaints pixels so that two provinces touch.";
    remove_normal_adjacency provinces::Part: "Repaints pixels so that two provinces no longer touch.";
    add_adjacency links::AddAdjacency: "Adds a strait, a canal or a closed border.";
    remove_adjacency links::RemoveAdjacency: "Removes the adjacency rows between two provinces.";
    add_supply_node links::AddSupplyNode: "Adds a supply node.";
    remove_supply_node links::RemoveSupplyNode: "Removes a supply node.";
    add_railway links::AddRailway: "Adds a railway.";
    remove_railway links::RemoveRailway: "Removes a railway.";
    upsert_building_position positions::UpsertBuilding: "Replaces or adds a row of buildings.txt.";
    remove_building_position positions::RemoveBuilding: "Removes a row of buildings.txt.";
    upsert_unit_position positions::UpsertUnit: "Replaces or adds a row of unitstacks.txt.";
    remove_unit_position positions::RemoveUnit: "Removes a row of unitstacks.txt.";
    upsert_weather_position positions::UpsertWeather: "Replaces or adds a row of weatherpositions.txt.";
    remove_weather_position positions::RemoveWeather: "Removes a row of weatherpositions.txt.";
    update_entity_locator positions::UpdateLocator: "Moves a locator of an entity, or an ambient object.";
    import_states bulk::ImportStates: "Sets owners, cores and values of many states from a spreadsheet.";
    repaint_states bulk::RepaintStates: "Takes new state borders from a picture.";
    repaint_provinces bulk::RepaintProvinces: "Takes new province borders from a picture.";
    fix repair::Fix: "Repairs the faults that have one safe repair.";
}

/// A policy that is left out, in whole or in part, has a code of its own.
fn incomplete_policy(kind: &str, error: Diagnostic) -> Diagnostic {
    let rule = match kind {
        _ if !error.message.contains(" lacks ") || !error.message.contains("`distribution") => {
            return error;
        }
        "update_province_definition" => codes::PROVINCE_TYPE_DISTRIBUTION_REQUIRED,
        _ if kind.contains("region") => codes::REGION_DISTRIBUTION_REQUIRED,
        _ if kind.contains("state") => codes::STATE_DISTRIBUTION_REQUIRED,
        _ => codes::PROVINCE_DISTRIBUTION_REQUIRED,
    };
    rule.say(error.message)
}

fn run(files: Workspace, scale: u32, edit: impl FnOnce(&mut Draft) -> Result<()>) -> Result<Plan> {
    let before = Arc::new(Map::load(&files.original()?)?);
    let mut draft = Draft::new(files, before.clone(), Log::default());
    edit(&mut draft)?;
    draft.finish(&before, Some(scale))
}

/// Applies a request in memory, and checks the result.
pub(crate) fn plan(files: Workspace, request: &Request) -> Result<Plan> {
    let steps = Step::<Map>::all(request, incomplete_policy)?;
    run(files, request.diff_scale.unwrap_or(1), |draft| {
        draft.log.tolerates_gap = true;
        steps.into_iter().try_for_each(|step| {
            draft.log.meaning.extend(step.head.summary.clone());
            step.apply(draft)
        })
    })
}

/// Plans the named repairs, or all.
pub(crate) fn fix(files: Workspace, only: &[String]) -> Result<Plan> {
    let fix: repair::Fix = request::repairs(only)?;
    run(files, 1, |draft| fix.apply(draft))
}

/// The files to start a request or a bulk edit from.
pub(crate) fn templates(layers: &Layers) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let mut files = bulk::templates(&Map::load(layers)?);
    files.push(schema_file::<Map>());
    Ok(files)
}
