//! The files that a total conversion needs outside `map/`: countries, history, a bookmark, colonial
//! regions, trade companies, names and the descriptor.

mod countries;
mod country_files;
mod history;
mod localisation;
pub(crate) mod peoples;
pub(crate) mod places;
mod tags;

pub(crate) use countries::{Country, invent_countries, owners};
pub(crate) use country_files::{countries, date};
pub(crate) use history::{DEVELOPMENT, Histories, Wealth, history, history_path, shares};
pub(crate) use localisation::{LANGUAGES, NAMES_FILE, Names, localisation, texts};
pub(crate) use tags::fault as tag_fault;

use super::{ModDraft, Provinces, trade};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Ids, TradeNode};
use crate::games::eu4::write::{self, block, quoted};
use crate::games::eu4::{Kind, stock};

const TAGS: &str = "common/country_tags";
const COLONIES: &str = "common/colonial_regions";
const COMPANIES: &str = "common/trade_companies";
/// The folders in which the game's files name the stock provinces and countries, or call the stock
/// events.
const REPLACED: [&str; 22] = [
    "common/bookmarks",
    COLONIES,
    "common/countries",
    TAGS,
    "common/disasters",
    "common/great_projects",
    "common/institutions",
    "common/mercenary_companies",
    "common/natives",
    "common/on_actions",
    "common/province_names",
    COMPANIES,
    stock::TRADE_FOLDER,
    "common/triggered_modifiers",
    "decisions",
    "events",
    "history/advisors",
    "history/countries",
    "history/diplomacy",
    stock::HISTORY_FOLDER,
    "history/wars",
    "missions",
];

fn charter(prefix: &str, node: &TradeNode, land: &Ids) -> Result<String> {
    let key = format!("{prefix}_{}", node.name);
    let lists = block("provinces", &write::id_lines(land))?
        + &block("names", &format!("name = {}", quoted(&key)?))?;
    block(&key, &(write::color(node.color) + &lists))
}

/// A colonial region for the land of each trade node that nobody owns, and a trade company for the
/// rest of the node.
pub(crate) fn charters(
    draft: &mut ModDraft,
    provinces: &Provinces,
    countries: &[Country],
) -> Result<()> {
    let (owners, nodes) = (owners(provinces, countries)?, trade::existing(draft)?);
    let is_land =
        |id: u32| provinces.position(id).is_some_and(|at| provinces.list[at].kind == Kind::Land);
    let is_wild = |id: u32| !owners.is_empty() && !owners.contains_key(&id);
    let mut lands: Vec<(Ids, Ids)> = Vec::new();
    for node in &nodes {
        let land = node.members.iter().filter(|id| is_land(id.value)).cloned();
        lands.push(land.partition(|id| is_wild(id.value)));
    }
    // Every published conversion has a colonial region. One province is too few for a colonial nation.
    if lands.iter().all(|land| land.0.is_empty()) {
        let is_capital = |id: u32| owners.get(&id).is_some_and(|owner| owner.seat() == Some(id));
        for (wild, settled) in &mut lands {
            if let Some(at) = settled.iter().rposition(|id| !is_capital(id.value)) {
                wild.push(settled.remove(at));
                break;
            }
        }
    }
    let (mut colonies, mut companies) = (String::new(), String::new());
    for (node, (wild, settled)) in nodes.iter().zip(&lands) {
        if !wild.is_empty() {
            colonies += &charter("colonial", node, wild)?;
        }
        if !settled.is_empty() {
            companies += &charter("trade_company", node, settled)?;
        }
    }
    for (folder, file, text) in
        [(COLONIES, "00_colonial_regions", colonies), (COMPANIES, "00_trade_companies", companies)]
    {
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
