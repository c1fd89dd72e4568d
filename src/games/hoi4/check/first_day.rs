//! What a game needs beyond the map to reach its second day: scripts that fit the world, usable
//! tags, and resources that exist.

use std::collections::BTreeSet;

use super::Checker;
use crate::diagnostic::{Result, Severity};
use crate::games::hoi4::codes;
use crate::games::hoi4::generate::places::RESOURCES;
use crate::games::hoi4::model::{Entity, Map};
use crate::games::hoi4::read::{FEWEST_GAME_PROVINCES, REGIONS, STATES};
use crate::games::hoi4::stock_tags::ALIASES as STOCK_ALIASES;
use crate::games::paradox::edit::NEW_WORLD;
use crate::games::paradox::first_day::{NewWorld, StockFolder, TAGS, Use, folder};
use crate::games::paradox::mentions::Scanner;
use crate::games::paradox::vocabulary::Definitions;
use crate::games::paradox::{Documents, Item, Layers};

/// The folders in which the game's files name its own places. With those that are errors, a new
/// world is reported to crash. Published worlds keep some of the others, which fill the log.
const OF_THE_GAMES_MAP: [(StockFolder, Severity); 9] = [
    (folder(STATES, "1-France.txt"), Severity::Error),
    (folder(REGIONS, "1-Southern England.txt"), Severity::Error),
    (folder("events", "Germany.txt"), Severity::Error),
    (folder("common/on_actions", "04_mtg_on_actions.txt"), Severity::Error),
    (folder("common/ai_areas", "default.txt"), Severity::Warning),
    (folder("common/ai_strategy", "GER.txt"), Severity::Warning),
    (folder("common/ai_strategy_plans", "GER_historical_strategy_plan.txt"), Severity::Warning),
    (folder("common/decisions", "GER.txt"), Severity::Warning),
    (folder("history/units", "GER_1936.txt"), Severity::Warning),
];

const ALIASES: StockFolder = folder("common/country_tag_aliases", "tag_aliases.txt");
const SCRIPT_WORDS: [&str; 7] = ["AND", "LOG", "NOT", "NUM", "OOB", "RED", "TAG"];
const DEVICE_NAMES: [&str; 4] = ["AUX", "CON", "NUL", "PRN"];

/// The game has 439 tags, and a played world added 13. With many more, that world crashed.
const MOST_TAGS_KNOWN_SAFE: usize = 452;
/// The game crashes with many countries, from between 40 and 80, unless it has more dynamic tags.
const FEW_DYNAMIC_TAGS: usize = 15;
const MANY_COUNTRIES: usize = 80;

/// A map is a new world if it says so, or is too small to have the game's places.
pub(super) fn new_world(map: &Map, layers: &Layers) -> Option<NewWorld> {
    let replacing = layers.replacing_layer(STATES);
    let is_small = (1..FEWEST_GAME_PROVINCES).contains(&map.provinces.len());
    // With the game in view, its states show whether the mod means to keep them.
    let has_its_states = replacing.is_some() || !map.known.game && !map.states.is_empty();
    let layer = replacing.or(map.files.definitions.map(|file| map.documents[file].layer))?;
    (layers.declares(NEW_WORLD) || is_small && has_its_states).then_some(NewWorld { layer })
}

pub(super) fn check(checker: &mut Checker, scanner: &Scanner) -> Result<()> {
    if let Some(world) = new_world(checker.map, checker.layers) {
        let map = checker.map;
        let lacks = |kind, id| {
            Entity::ALL
                .into_iter()
                .any(|entity| entity.place_kind() == kind && map.lacks(entity, id))
        };
        checker.inherited_scripts(world, scanner, &OF_THE_GAMES_MAP, &lacks)?;
    }
    tags(checker)?;
    resources(checker)
}

fn tags(checker: &mut Checker) -> Result<()> {
    let layers = checker.layers;
    let mut aliases = BTreeSet::new();
    for file in Documents::default().read_folder(layers, ALIASES.path)? {
        let script = file.script(&mut Vec::new());
        aliases.extend(script.root().items().map(|alias| alias.key().to_owned()));
    }
    if ALIASES.is_inherited_unseen(layers)? {
        aliases.extend(STOCK_ALIASES.split(' ').map(str::to_owned));
    }
    let tags = checker.declared_tags(&|tag| match tag {
        _ if SCRIPT_WORDS.contains(&tag) => Some((Severity::Error, "is a word of the scripts")),
        _ if DEVICE_NAMES.contains(&tag) => {
            Some((Severity::Error, "cannot be the name of a file on Windows"))
        }
        _ if aliases.contains(tag) => Some((Severity::Error, "is an alias for another country")),
        _ => None,
    })?;
    let Some(last) = tags.values().rfind(|tag| tag.layer == 0) else { return Ok(()) };
    let dynamic = tags.values().filter(|tag| tag.is_dynamic).count();
    if tags.len() > MOST_TAGS_KNOWN_SAFE {
        let finding = codes::TAGS_TOO_MANY.say(format!("{} tags are declared", tags.len()));
        checker.findings.push(finding.in_file(&last.file));
    }
    let countries = tags.len() - dynamic;
    if layers.replaces(TAGS.path) && dynamic <= FEW_DYNAMIC_TAGS && countries > MANY_COUNTRIES {
        let message = format!("there are {countries} countries and {dynamic} dynamic tags");
        checker.findings.push(codes::DYNAMIC_TAGS_TOO_FEW.say(message).in_file(&last.file));
    }
    Ok(())
}

fn resources(checker: &mut Checker) -> Result<()> {
    let Checker { map, layers, .. } = *checker;
    let is_whole = folder(RESOURCES.path, "00_resources.txt").is_whole(layers)?;
    let known = Definitions::read(RESOURCES, layers)?;
    let mut uses = Vec::new();
    for state in map.states.iter() {
        if state.resources.keys().all(|name| known.defines(name, !is_whole)) {
            continue;
        }
        let file = &map.documents[state.group.place.file];
        let script = file.script(&mut Vec::new());
        let blocks = script.root().descendants().filter(|item| item.is("resources"));
        let lines = state.group.place.span.range();
        for item in blocks.flat_map(Item::items) {
            if lines.contains(&item.span().range().start) && !item.key().is_empty() {
                let (name, file) = (item.key().to_owned(), file.label.clone());
                uses.push(Use { name, file, line: item.line(), is_at_start: true });
            }
        }
    }
    checker.undefined_names(&known, is_whole, &uses);
    Ok(())
}
