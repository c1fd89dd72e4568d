//! The files that a total conversion needs outside `map/`: countries, history, a bookmark, colonial
//! regions, trade companies, names and the descriptor.

mod countries;
mod history;
mod localisation;
pub(crate) mod peoples;
pub(crate) mod places;

use countries::owners;
pub(crate) use countries::{Country, countries, invent_countries};
pub(crate) use history::{DEVELOPMENT, Histories, Wealth, history, history_path};
pub(crate) use localisation::{NAMES_FILE, Names, localisation};

use super::{ModDraft, Provinces, trade};
use crate::diagnostic::Result;
use crate::games::eu4::data::Ids;
use crate::games::eu4::write::{self, block, quoted};
use crate::games::eu4::{Kind, stock};

const TAGS: &str = "common/country_tags";
const COLONIES: &str = "common/colonial_regions";
const COMPANIES: &str = "common/trade_companies";
/// The folders in which the game's files name the stock provinces and countries.
const REPLACED: [&str; 15] = [
    "common/bookmarks",
    COLONIES,
    "common/countries",
    TAGS,
    "common/province_names",
    COMPANIES,
    stock::TRADE_FOLDER,
    "decisions",
    "events",
    "history/advisors",
    "history/countries",
    "history/diplomacy",
    stock::HISTORY_FOLDER,
    "history/wars",
    "missions",
];

/// A colonial region for each trade node whose land nobody owns, and a trade company for each
/// other.
pub(crate) fn charters(
    draft: &mut ModDraft,
    provinces: &Provinces,
    countries: &[Country],
) -> Result<()> {
    let (owners, nodes) = (owners(provinces, countries)?, trade::existing(draft)?);
    for (folder, file, prefix, is_owned) in [
        (COLONIES, "00_colonial_regions", "colonial", false),
        (COMPANIES, "00_trade_companies", "trade_company", true),
    ] {
        let mut text = String::new();
        for node in &nodes {
            let is_land = |id: u32| {
                provinces.position(id).is_some_and(|at| provinces.list[at].kind == Kind::Land)
            };
            let land: Ids = node.members.iter().filter(|id| is_land(id.value)).cloned().collect();
            if !land.is_empty()
                && (owners.is_empty() || land.iter().any(|id| owners.contains_key(&id.value)))
                    == is_owned
            {
                let key = format!("{prefix}_{}", node.name);
                let lists = block("provinces", &write::id_lines(&land))?
                    + &block("names", &format!("name = {}", quoted(&key)?))?;
                text += &block(&key, &(write::color(node.color) + &lists))?;
            }
        }
        if draft.folder(folder)?.is_empty() {
            draft.append(&format!("{folder}/{file}.txt"), &text)?;
        }
    }
    Ok(())
}

/// The folders of the game that a total conversion hides, since they refer to the stock world.
pub(crate) fn replaced_folders(draft: &ModDraft) -> Result<Vec<&'static str>> {
    // A mod that declares no countries uses those of the game.
    let has_countries = !draft.folder(TAGS)?.is_empty();
    let is_hidden = |folder: &&str| {
        has_countries || !folder.contains("countr") && !folder.ends_with("bookmarks")
    };
    Ok(REPLACED.into_iter().filter(is_hidden).collect())
}
