//! What a campaign needs beyond the map: scripts that fit the world, usable tags, institutions that
//! can start, and history that names what exists.

use super::Checker;
use super::trade::NODES;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::Source;
use crate::games::eu4::generate::conversion::peoples::Known;
use crate::games::eu4::{Kind, Level, Map, Part, codes, read, stock};
use crate::games::paradox::edit::NEW_WORLD;
use crate::games::paradox::first_day::{NewWorld, StockFolder, TAGS, Use, folder, is_blank};
use crate::games::paradox::mentions::Scanner;
use crate::games::paradox::{Document, Documents, Item, Layers};
use crate::parallel;

/// The folders in which the game's files name its own places. The game builds its map from those
/// that are errors. Published worlds keep some of the others.
const OF_THE_GAMES_MAP: [(StockFolder, Severity); 6] = [
    (NODES, Severity::Error),
    (folder("common/colonial_regions", "00_colonial_regions.txt"), Severity::Error),
    (folder("common/trade_companies", "00_trade_companies.txt"), Severity::Error),
    (folder(stock::HISTORY_FOLDER, "1-Uppland.txt"), Severity::Error),
    (folder("common/great_projects", "01_monuments.txt"), Severity::Warning),
    (folder("common/natives", "00_natives.txt"), Severity::Warning),
];
const INSTITUTIONS: StockFolder = folder("common/institutions", "00_Core.txt");
const RELIGIONS: StockFolder = folder("common/religions", "00_religion.txt");
const CULTURES: StockFolder = folder("common/cultures", "00_cultures.txt");
const GOODS: StockFolder = folder("common/tradegoods", "00_tradegoods.txt");
const ON_ACTIONS: StockFolder = folder("common/on_actions", "00_on_actions.txt");

/// Every version of the game since 2017 has more provinces than this.
const FEWEST_GAME_PROVINCES: usize = 3000;
/// The only place where the game's Renaissance can start.
const CRADLE: &str = "italy_region";

const SCRIPT_WORDS: &str = "ADD ADM AND ART CAV DIP HAS HRE INF MIL NOT RGB YES";
const DEVICE_NAMES: &str = "AUX CON NUL PRN";
/// Rebels, pirates and natives.
const REQUIRED_TAGS: [&str; 3] = ["REB", "PIR", "NAT"];

/// A map is a new world if it says so, or is too small to have the game's places.
pub(super) fn new_world(map: &Map, layers: &Layers) -> Option<NewWorld> {
    let layer = map.file(Part::Definitions)?.layer;
    let replacing = layers.replacing_layer(stock::HISTORY_FOLDER);
    let is_small = (1..FEWEST_GAME_PROVINCES).contains(&map.provinces.len());
    // Over a base, a mod that keeps the history of its provinces only changes that map.
    let stands_alone = replacing.is_some() || layers.bases().next().is_none();
    (layers.declares(NEW_WORLD) || is_small && stands_alone)
        .then_some(NewWorld { layer: replacing.unwrap_or(layer) })
}

pub(super) fn check(checker: &mut Checker, scanner: &Scanner) -> Result<()> {
    let world = new_world(checker.map, checker.layers);
    if let Some(world) = world {
        let map = checker.map;
        checker.inherited_scripts(world, scanner, &OF_THE_GAMES_MAP, &|_, id| map.lacks(id))?;
    }
    institutions(checker, world.is_some())?;
    events(checker)?;
    tags(checker)?;
    history(checker)
}

fn institutions(checker: &mut Checker, is_new_world: bool) -> Result<()> {
    let Checker { map, layers, .. } = *checker;
    if map.provinces.is_empty() {
        return Ok(());
    }
    let severity = if is_new_world { Severity::Error } else { Severity::Warning };
    let land = map.in_play().filter(|row| row.1.kind == Kind::Land);
    let land: Vec<_> = land.map(|row| row.0.id).collect();
    let mut report = |file: &str, line: Option<u32>, name: &str, message: String| {
        let finding = codes::INSTITUTION_CANNOT_START.say_as(severity, message);
        let finding = finding.about("institution", name).in_file(file);
        checker.findings.push(Diagnostic { line, ..finding });
    };
    let has_cradle = land.iter().any(|&id| map.group_of(Level::Region, id) == Some(CRADLE));
    let is_inherited = INSTITUTIONS.is_inherited_unseen(layers)?;
    if is_new_world && is_inherited && map.has(Part::Regions) && !has_cradle {
        let message =
            format!("the game's Renaissance starts only in `{CRADLE}`, which has no land");
        report(&layers.label(&map.path(Part::Regions)), None, "renaissance", message);
    }
    for file in Documents::default().read_folder(layers, INSTITUTIONS.path)? {
        let script = file.script(&mut Vec::new());
        for institution in script.root().items() {
            let Some(trigger) = institution.get("can_start") else { continue };
            if !land.is_empty() && land.iter().all(|&id| all(map, trigger, id) == Some(false)) {
                let name = institution.key();
                let message =
                    format!("no land of this map is in the places where `{name}` can start");
                report(&file.label, Some(trigger.line()), name, message);
            }
        }
    }
    Ok(())
}

/// Whether a province meets all the conditions in a block. It is `None` if that depends on more
/// than where the province lies.
fn all(map: &Map, block: Item, id: u32) -> Option<bool> {
    any_is(map, block, id, false, 0).map(|fails| !fails)
}

/// Whether some condition in a block has the `wanted` answer.
fn any_is(map: &Map, block: Item, id: u32, wanted: bool, depth: u32) -> Option<bool> {
    const MAX_DEPTH: u32 = 32;
    let mut answer = Some(false);
    for item in block.items() {
        let inner =
            |wanted| (depth < MAX_DEPTH).then(|| any_is(map, item, id, wanted, depth + 1))?;
        let holds = match item.key().to_ascii_lowercase().as_str() {
            "and" => inner(false).map(|fails| !fails),
            "or" => inner(true),
            "not" => inner(true).map(|holds| !holds),
            "province_id" => item.id().map(|named| named == id),
            "area" | "region" | "superregion" | "continent" => lies_in(map, item, id),
            _ => None,
        };
        match holds {
            Some(holds) if holds == wanted => return Some(true),
            Some(_) => {}
            None => answer = None,
        }
    }
    answer
}

fn lies_in(map: &Map, item: Item, id: u32) -> Option<bool> {
    let levels = Level::EXCLUSIVE;
    // A scope such as ROOT stands for a place that only the game knows.
    let name = item.text().filter(|name| name.starts_with(char::is_lowercase))?;
    let is_known = levels.iter().all(|level| map.has(level.part())) && !name.contains(':');
    is_known.then(|| levels.iter().any(|&level| map.group_of(level, id) == Some(name)))
}

fn events(checker: &mut Checker) -> Result<()> {
    let layers = checker.layers;
    let is_hidden = layers.replacing_layer("events") == Some(0) && is_blank(layers, "events")?;
    if is_hidden && !(ON_ACTIONS.is_in_view(layers)? && is_blank(layers, ON_ACTIONS.path)?) {
        let finding = codes::EVENTS_EMPTY.say("`events` is replaced, and has no event");
        checker.in_file("descriptor.mod", finding.about("folder", "events"));
    }
    Ok(())
}

fn tags(checker: &mut Checker) -> Result<()> {
    let layers = checker.layers;
    let tags = checker.declared_tags(&|tag| {
        let is_in = |words: &str| words.split(' ').any(|word| word == tag);
        match tag.as_bytes() {
            _ if is_in(SCRIPT_WORDS) => Some((Severity::Error, "is a word of the scripts")),
            _ if is_in(DEVICE_NAMES) => {
                Some((Severity::Error, "cannot be the name of a file on Windows"))
            }
            [b'C' | b'D', b'0'..=b'9', b'0'..=b'9'] => Some((
                Severity::Warning,
                "is one that the game gives to colonies or custom nations",
            )),
            _ => None,
        }
    })?;
    let Some(first) = tags.values().find(|tag| tag.layer == 0) else { return Ok(()) };
    if !TAGS.is_whole(layers)? {
        return Ok(());
    }
    let has_papacy = !layers.replaces(RELIGIONS.path)
        && layers.source(0).find(&format!("{}/{}", RELIGIONS.path, RELIGIONS.file))?.is_none();
    for tag in REQUIRED_TAGS.into_iter().chain(has_papacy.then_some("PAP")) {
        if !tags.contains_key(tag) {
            let finding = codes::TAG_MISSING.say(format!("the tag {tag} is not declared"));
            checker.findings.push(finding.about("country", tag).in_file(&first.file));
        }
    }
    Ok(())
}

/// The keys of history files that name a religion, a culture and a trade good.
const NAMING_KEYS: [&[&str]; 3] =
    [&["religion"], &["culture", "primary_culture", "add_accepted_culture"], &["trade_goods"]];

/// The names that one history file uses, as in [`NAMING_KEYS`], and its other findings.
fn read_history(map: &Map, file: &Document) -> ([Vec<Use>; 3], Option<Diagnostic>) {
    let (script, mut uses) = (file.script(&mut Vec::new()), <[Vec<Use>; 3]>::default());
    let root = script.root();
    let is_province = file.path.to_ascii_lowercase().starts_with(stock::HISTORY_FOLDER);
    if let Some(id) = read::province_of_file(&file.path).filter(|_| is_province) {
        if let Some(kind) = map.kind(id).filter(|kind| kind.is_water()) {
            let owned = root.get("owner").filter(|owner| owner.text() != Some("---"));
            let finding = codes::WATER_OWNED.say(format!("the {} {id} has an owner", kind.name()));
            return (uses, owned.map(|owner| file.at(owner.line(), finding.about("province", id))));
        }
        // A row that is in no area is not played, so its history does not matter.
        if map.has(Part::Areas) && map.group_of(Level::Area, id).is_none() {
            return (uses, None);
        }
    }
    let dated = root.items().filter(|item| item.key().starts_with(|c: char| c.is_ascii_digit()));
    let later = dated.flat_map(Item::items).map(|item| (item, false));
    for (item, is_at_start) in root.items().map(|item| (item, true)).chain(later) {
        let kind = NAMING_KEYS.iter().position(|keys| keys.iter().any(|key| item.is(key)));
        // A tag or a number stands for what that country or province has.
        let name = item.text().filter(|name| name.contains(char::is_lowercase));
        if let Some((kind, name)) = kind.zip(name).filter(|used| !used.1.starts_with("no_")) {
            let (name, file) = (name.to_owned(), file.label.clone());
            uses[kind].push(Use { name, file, line: item.line(), is_at_start });
        }
    }
    (uses, None)
}

fn history(checker: &mut Checker) -> Result<()> {
    let Checker { map, layers, .. } = *checker;
    let mut documents = Documents::default();
    documents.read_folder(layers, stock::HISTORY_FOLDER)?;
    documents.read_folder(layers, "history/countries")?;
    let (files, mut uses) = (Vec::from_iter(documents.iter()), <[Vec<Use>; 3]>::default());
    for (used, finding) in parallel::map(&files, |file| read_history(map, file)) {
        checker.findings.extend(finding);
        uses.iter_mut().zip(used).for_each(|(all, more)| all.extend(more));
    }
    let known = Known::read(layers)?;
    let kinds = [(&known.religions, RELIGIONS), (&known.cultures, CULTURES), (&known.goods, GOODS)];
    for ((vocabulary, folder), uses) in kinds.into_iter().zip(&uses) {
        checker.undefined_names(vocabulary, folder.is_whole(layers)?, uses);
    }
    Ok(())
}
