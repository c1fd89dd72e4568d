//! Where the files of an EU4 mod have IDs, beside those that [`super::references`] finds in scripts.

use super::references::FACTS;
use super::stock;
use crate::games::paradox::kept_ids::IdPlaces;
use crate::games::paradox::{Item, Span};
use crate::world::lock::ids::PlaceKind::{self, GroupKey, Province, RegionKey, StateKey};

pub(super) static ID_PLACES: IdPlaces = IdPlaces {
    scripts: &FACTS,
    keys: &[("PROV", Province), ("PROV_ADJ", Province)],
    group_keys: &[
        ("state_", "_area", StateKey),
        ("land_", "_region", RegionKey),
        ("p", "_trade", Province),
        ("p", "_area", GroupKey),
        ("p", "_region", GroupKey),
        ("p", "_superregion", GroupKey),
    ],
    folders: &[(stock::HISTORY_FOLDER, Province)],
    columns: &[
        ("map/adjacencies.csv", ';', 0..2, Province),
        ("map/adjacencies.csv", ';', 3..4, Province),
        ("map/definition.csv", ';', 0..1, Province),
    ],
    structure,
};

fn structure(path: &str, item: Item) -> Option<(Span, PlaceKind)> {
    let block = item.parent()?;
    let is_in_top_block = block.parent().is_some_and(|outer| outer.parent().is_none());
    let is_list = match path.strip_prefix("map/")? {
        "positions.txt" | "trade_winds.txt" => {
            return block.parent().is_none().then(|| (item.key_span(), Province));
        }
        "area.txt" | "climate.txt" | "continent.txt" | "provincegroup.txt" => is_in_top_block,
        "default.map" => stock::KIND_LISTS.iter().any(|key| block.is(key)),
        "terrain.txt" => block.is("terrain_override"),
        _ => false,
    };
    (is_list && item.key().is_empty() && !item.is_block()).then(|| (item.value_span(), Province))
}
