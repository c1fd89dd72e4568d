//! What an imported map says of its places, as cells beneath those of the modder's table.

use super::columns::{Ground, description};
use super::model::{Cells, Given, Parts, Places};
use crate::diagnostic::Result;
use crate::files::sheet::Setting;
use crate::world::import::{Import, Parcel};
use crate::world::politics::realms::commonest;
use crate::world::{Biome, Cover, Landform, Province};

/// A map that has one word for all of these biomes leaves a province the one that it has.
const ALIKE: [&[Biome]; 2] = [
    &[Biome::Grassland, Biome::Steppe, Biome::Savanna, Biome::Tundra, Biome::Ice],
    &[Biome::Forest, Biome::Taiga],
];

fn fill(cells: &mut Cells, heading: &str, setting: Setting) {
    cells.entry(heading.to_owned()).or_insert(Given { setting, line: 1 });
}

/// The terrain of a parcel, unless its province has that already.
fn terrain(parcel: &Parcel, province: &Province) -> Option<Ground> {
    let (given, landform) = parcel.ground()?;
    let is_alike = |given: &Biome| {
        ALIKE.iter().any(|biomes| biomes[0] == *given && biomes.contains(&province.biome))
    };
    let biome = given.filter(|given| !is_alike(given)).unwrap_or(province.biome);
    let is_urban = landform == Landform::Flat && parcel.terrain.as_deref() == Some("urban");
    let word = if is_urban { "urban".to_owned() } else { description(biome, landform) };
    let differs = is_urban || (biome, landform) != (province.biome, province.landform);
    differs.then_some(Ground { biome, landform, word })
}

/// Adds to a table the map's unowned and impassable land, terrain, cultures and religions, wherever
/// the table has no value. Without a table, findings are placed at `source`. Without `keeps_unowned`,
/// unowned land stays with the nearest country, to which the politics have lent it.
pub(crate) fn with_imported(
    table: Option<&Places>,
    (source, keeps_unowned): (&str, bool),
    import: &Import,
    world: Parts,
) -> Result<Places> {
    let blank = || Places {
        file: source.to_owned(),
        state_of: world.states_by_province(),
        ..Places::default()
    };
    let (mut places, map) = (table.cloned().unwrap_or_else(blank), &import.map);
    places.expect_of(world)?;
    let parcels = import.parcels_of(world.provinces)?;
    let parcel = |id: u32| &map.parcels[parcels[id as usize - 1]];
    let seat = |state: usize| world.politics.seat(state);
    let capitals: Vec<_> = world.politics.countries.iter().map(|country| country.capital).collect();
    for (index, state) in world.politics.states.iter().enumerate() {
        if capitals.contains(&index) {
            continue;
        }
        let labels = state.provinces.iter().map(|&id| world.provinces.get(id).given_country);
        if keeps_unowned && commonest(labels).unwrap_or(0) as usize > map.countries.len() {
            fill(places.states.entry(index).or_default(), "owner", Setting::Words(Vec::new()));
        }
        if state.provinces.iter().all(|&id| parcel(id).is_impassable) {
            fill(places.states.entry(index).or_default(), "impassable", Setting::Flag(true));
        }
    }
    for (id, province) in world.provinces.iter().filter(|entry| entry.1.cover == Cover::Land) {
        let (parcel, mut cells) = (parcel(id), Vec::new());
        let is_closed = parcel.is_impassable && capitals.iter().all(|&state| seat(state) != id);
        // Without this cell barren land would become impassable in some games.
        let stays_open = province.barren && (map.has_provinces() || parcel.owner.is_some());
        if is_closed || stays_open {
            cells.push(("impassable", Setting::Flag(is_closed)));
        }
        if !is_closed && (stays_open || !province.barren) {
            let culture = parcel.culture.map(|index| ("culture", &map.cultures[index].key));
            let religion = parcel.religion.map(|index| ("religion", &map.religions[index].key));
            for (heading, key) in culture.into_iter().chain(religion) {
                cells.push((heading, Setting::Words(vec![key.clone()])));
            }
        }
        for (heading, setting) in cells {
            if places.inherited(id, heading).is_none() {
                fill(places.provinces.entry(id).or_default(), heading, setting);
            }
        }
        if places.inherited(id, "terrain").is_none() {
            places.terrains.extend(terrain(parcel, province).map(|ground| (id, ground)));
        }
    }
    Ok(places)
}
