//! The history of each province: its owner, its people, its development and its goods.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::countries::{Country, owners};
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::eu4::generate::{Draft, Provinces, terrain};
use crate::games::eu4::write::{self, word};
use crate::games::eu4::{Kind, read, stock};
use crate::raster::noise::scatter;

pub(crate) const DEVELOPMENT: [&str; 3] = ["base_tax", "base_production", "base_manpower"];

/// The development and the trade goods of a terrain.
fn economy(terrain: &str) -> (f32, [&'static str; 3]) {
    match terrain {
        "farmlands" => (5.0, ["grain", "cloth", "wine"]),
        "grasslands" | "drylands" => (3.5, ["grain", "livestock", "cloth"]),
        "woods" | "forest" => (2.5, ["naval_supplies", "fur", "iron"]),
        "hills" | "highlands" | "mountain" => (2.0, ["wool", "iron", "copper"]),
        "jungle" | "savannah" => (2.0, ["tropical_wood", "spices", "ivory"]),
        "glacier" => (1.0, ["fur", "fur", "fish"]),
        _ => (1.5, ["livestock", "wool", "salt"]),
    }
}

/// A history file for each province that has none. `development` is the sum of its three kinds.
pub(crate) fn history(
    draft: &mut Draft,
    provinces: &Provinces,
    countries: &[Country],
    development: &BTreeMap<u32, u32>,
) -> Result<()> {
    provinces.require_all("development", development)?;
    let (owners, terrains) =
        (owners(provinces, countries)?, terrain::by_province(draft, provinces)?);
    let written: HashSet<_> = draft
        .files
        .with_layers(|layers| layers.list(stock::HISTORY_FOLDER))?
        .iter()
        .filter_map(|file| read::province_of_file(&file.path))
        .collect();
    let (native, groups) = (
        Country::default(),
        countries.iter().map(|country| &country.technology_group).collect::<BTreeSet<_>>(),
    );
    let discovered = groups
        .into_iter()
        .map(|group| Ok(format!("discovered_by = {}\n", word(group)?)))
        .collect::<Result<String>>()?;
    for (at, province) in
        provinces.list.iter().enumerate().filter(|province| !written.contains(&province.1.id))
    {
        let (id, mut text) = (province.id, String::new());
        if province.kind == Kind::Land {
            let (owner, (wealth, goods)) =
                (owners.get(&id), economy(terrains.get(&id).map_or("", String::as_str)));
            let (people, chance) = (owner.copied().unwrap_or(&native), |nth| scatter(id, nth, 0));
            text.extend(owner.map(|Country { tag, .. }| {
                format!("owner = {tag}\ncontroller = {tag}\nadd_core = {tag}\nis_city = yes\n")
            }));
            text += &format!(
                "culture = {}\nreligion = {}\nhre = no\n",
                word(&people.culture)?,
                word(&people.religion)?
            );
            for (nth, key) in (0..).zip(DEVELOPMENT) {
                let amount = development
                    .get(&id)
                    .map_or((wealth + 1.2 * chance(nth)).round() as u32, |total| {
                        total.saturating_add(2 - nth) / 3
                    });
                text += &format!("{key} = {}\n", amount.max(1));
            }
            let made = if provinces.is_coastal(at) && chance(3) > 0.4 {
                "fish"
            } else {
                goods[(chance(4).abs() * 2.99) as usize]
            };
            text += &owner.map_or("trade_goods = unknown\nnative_size = 10\nnative_ferocity = 1\nnative_hostileness = 2\n".into(), |_| format!("trade_goods = {made}\n"));
        }
        draft.files.write(&history_path(id), write::bytes(text + &discovered)?);
    }
    Ok(())
}

/// The path of a new history file. It holds no name, so that renaming a province moves no file.
pub(crate) fn history_path(id: u32) -> String {
    format!("{}/{id} - Province.txt", stock::HISTORY_FOLDER)
}
