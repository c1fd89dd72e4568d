//! Describes a recipe's map to the editor in the preview.

use std::collections::BTreeMap;

use crate::bind::{Bytes, Job, Module, Ref, record};
use crate::diagnostic::Result;
use crate::games::icbm::borders::Territory;
use crate::games::icbm::described::{Described, TableFile};
use crate::games::icbm::map::Map;
use crate::games::icbm::mask::Outlines;
use crate::games::icbm::text::regions::Owners;

record!(input struct Given as "icbm.Described" {
    /// The finished map.
    map: Ref<Map>,
    /// The folder of the mod, if the recipe edits an existing map.
    source: Option<String>,
    /// The land.
    land: Option<Ref<Outlines>>,
    /// The regions.
    territory: Option<Ref<Territory>>,
    /// The slot that owns each region.
    owners: BTreeMap<String, u32> = BTreeMap::new(),
    /// The table of regions.
    regions: Option<String>,
    /// Its encoding.
    regions_encoding: Option<String>,
    /// The table of cities.
    cities: Option<String>,
    /// Its encoding.
    cities_encoding: Option<String>,
    /// The files of the masks.
    pictures: Vec<String> = Vec::new(),
    /// Whether water is black in those.
    water_black: bool = false,
});

fn describe(_: &Job, given: Given) -> Result<Bytes> {
    let table = |path: Option<String>, encoding| Some(TableFile { path: path?, encoding });
    let described = Described {
        map: Map::clone(&given.map),
        source: given.source,
        land: given.land.as_deref().cloned(),
        territory: given.territory.as_deref().cloned().zip(Some(Owners(given.owners))),
        regions: table(given.regions, given.regions_encoding),
        cities: table(given.cities, given.cities_encoding),
        pictures: given.pictures,
        water_black: given.water_black,
    };
    Ok(Bytes(postcard::to_stdvec(&described).expect("a map is plain data")))
}

pub(super) fn add(module: Module) -> Module {
    module.function(
        "describe_for_editor(parts)",
        "A map and its source files, for the editor in the preview.",
        describe,
    )
}
