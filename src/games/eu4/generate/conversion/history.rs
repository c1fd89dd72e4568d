//! The history of each province: its owner, its people, its development and its goods.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Deserialize;

use super::countries::{Country, owners};
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::eu4::generate::{Draft, Provinces};
use crate::games::eu4::write::{self, word};
use crate::games::eu4::{Kind, read, stock};

pub(crate) const DEVELOPMENT: [&str; 3] = ["base_tax", "base_production", "base_manpower"];

/// What a land province is worth.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wealth {
    /// Tax, production and manpower.
    development: [u32; 3],
    trade_goods: String,
}

/// A history file for each province that has none. A total in `development` takes the place of
/// the three values in `wealth`. Land that is in neither is as poor as can be.
pub(crate) fn history(
    draft: &mut Draft,
    provinces: &Provinces,
    countries: &[Country],
    development: &BTreeMap<u32, u32>,
    wealth: &BTreeMap<u32, Wealth>,
) -> Result<()> {
    provinces.require_all("development", development)?;
    let owners = owners(provinces, countries)?;
    let poor = Wealth { development: [1; 3], trade_goods: "grain".into() };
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
    for province in provinces.list.iter().filter(|province| !written.contains(&province.id)) {
        let (id, mut text) = (province.id, String::new());
        if province.kind == Kind::Land {
            let (owner, wealth) = (owners.get(&id), wealth.get(&id).unwrap_or(&poor));
            let people = owner.copied().unwrap_or(&native);
            text.extend(owner.map(|Country { tag, .. }| {
                format!("owner = {tag}\ncontroller = {tag}\nadd_core = {tag}\nis_city = yes\n")
            }));
            text += &format!(
                "culture = {}\nreligion = {}\nhre = no\n",
                word(&people.culture)?,
                word(&people.religion)?
            );
            for (nth, key) in (0..).zip(DEVELOPMENT) {
                let amount =
                    development.get(&id).map_or(wealth.development[nth as usize], |total| {
                        total.saturating_add(2 - nth) / 3
                    });
                text += &format!("{key} = {}\n", amount.max(1));
            }
            let made = word(&wealth.trade_goods)?;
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
