//! Writes the countries with their leaders, armies and flags, as well as the bookmark and every
//! name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::forces::Forces;
use super::nation::{Autonomy, Ideology, Nation};
use super::places::Details;
use super::tags::{self, Declared};
use super::{Economy, Files, Realm, file, scripts};
use crate::diagnostic::Result;
use crate::files::path;
use crate::games::hoi4::model::STOCK_CONTINENTS;
use crate::games::hoi4::rewrite::codes;
use crate::games::hoi4::stock_tags::is_stock;
use crate::games::paradox::edit::names::quoted;
use crate::games::paradox::{Date, Document, Layers};
use crate::order::Order;
use crate::parallel;
use crate::raster::Color;
use crate::world::{Identity, Names};

pub(crate) const COLORS: &str = "common/countries/colors.txt";
/// It has a block for each of the world's countries, whoever declares the tag.
pub(crate) const PEOPLE: &str = "common/names/world.txt";
/// The name of the country that stands in for nobody.
pub(crate) const UNCLAIMED: &str = "Unclaimed Land";
pub(crate) const BOOKMARK: &str = "common/bookmarks/world.txt";
pub(crate) const DATES: &str = "common/defines/world_dates.lua";
pub(crate) const USUAL_START: &str = "1936.1.1";
/// The year in which the game usually ends, and the length of a campaign in years.
const USUAL_END: i32 = 1949;
const CAMPAIGN: i32 = 13;
/// Keywords of the script language, and names that Windows reserves.
const BAD_TAGS: [&str; 11] =
    ["AND", "AUX", "CON", "LOG", "NOT", "NUL", "NUM", "OOB", "PRN", "RED", "TAG"];

/// The bookmark has room for this many countries beside "other countries".
const FEATURED: usize = 7;

/// The settings of the start that the world itself does not provide.
pub(crate) struct Start<'a> {
    /// The bookmark's name.
    pub title: &'a str,
    pub date: Date,
    /// Each country's ruling ideology, by tag.
    pub ideologies: &'a BTreeMap<String, Ideology>,
    /// The leaders' names, by tag. Other leaders get a name in their country's language.
    pub leaders: &'a BTreeMap<String, String>,
    /// The overlord of each subject, by tag.
    pub overlords: &'a BTreeMap<String, String>,
    pub autonomy: &'a BTreeMap<String, Autonomy>,
    /// Whether countries with a stock tag keep the game's flags and names of parties.
    pub stock_flags: bool,
    /// The folders that the descriptor hides beside the usual ones.
    pub replace_paths: &'a [String],
}

impl Start<'_> {
    pub(super) fn declared(&self, layers: &Layers) -> Result<Declared> {
        let hides = |folder: &String| path::fold(folder.trim_matches('/')) == tags::FOLDER;
        Declared::read(layers, self.replace_paths.iter().any(hides))
    }

    /// Refuses a tag that no country has, and subjects that the game cannot have.
    fn check(&self, names: &Names) -> Result<()> {
        let named = self.ideologies.keys().chain(self.leaders.keys()).chain(self.autonomy.keys());
        for tag in named.chain(self.overlords.keys()).chain(self.overlords.values()) {
            country(names, tag)?;
        }
        for (subject, overlord) in self.overlords {
            if self.overlords.contains_key(overlord) {
                let message = format!("{overlord} cannot rule {subject}, since it is a subject");
                let refusal = codes::WORLD_SETTING_INVALID.say(message).blaming(subject);
                return Err(refusal.remedy("in `overlords`, name a country that is free"));
            }
        }
        if let Some(tag) = self.autonomy.keys().find(|tag| !self.overlords.contains_key(*tag)) {
            let message = format!("{tag} has an `autonomy`, but no overlord");
            let refusal = codes::WORLD_SETTING_INVALID.say(message).blaming(tag);
            return Err(refusal.remedy("add it to `overlords`"));
        }
        Ok(())
    }
}

/// The index of the country with a tag.
pub(crate) fn country(names: &Names, tag: &str) -> Result<usize> {
    let tags = || names.countries.iter().map(|identity| identity.tag.as_str());
    tags().position(|known| known == tag).ok_or_else(|| {
        let refusal = codes::WORLD_SETTING_INVALID.say(format!("no country has the tag `{tag}`"));
        let known = tags().take(30).collect::<Vec<_>>().join(", ");
        refusal.remedy(format!("use one of: {known}")).suggest(tag, tags()).blaming(tag)
    })
}

/// The countries of the world that was written last.
pub(crate) fn earlier(layers: &Layers) -> Result<BTreeSet<String>> {
    let Some(file) = Document::read(layers, PEOPLE)? else { return Ok(BTreeSet::new()) };
    Ok(file.script(&mut Vec::new()).root().items().map(|item| item.key().to_owned()).collect())
}

pub(crate) fn date(text: &str) -> Result<Date> {
    let refusal = codes::WORLD_SETTING_INVALID
        .say(format!("the start date `{text}` is no date"))
        .blaming_value(&text);
    let date = Date::parse(text).filter(|date| date.is_on_calendar());
    date.ok_or_else(|| refusal.remedy("write it as 1936.1.1; years start at 1 and never leap"))
}

/// The defines for the game's first and last days, and the day from which tension grows. Returns
/// `None` for the usual start date.
fn dates(start: Date) -> Option<String> {
    let (start, end) = (start.or_at_noon(), start.year().saturating_add(CAMPAIGN).max(USUAL_END));
    (Some(start) != Date::parse(USUAL_START).map(Date::or_at_noon)).then(|| {
        format!(
            "NDefines.NGame.START_DATE = \"{start}\"\nNDefines.NGame.END_DATE = \"{end}.1.1.1\"\n\
             NDefines.NDiplomacy.TENSION_TIME_SCALE_START_DATE = \"{start}\"\n"
        )
    })
}

fn is_dynamic(tag: &str) -> bool {
    tag.strip_prefix('D').is_some_and(|number| matches!(number.parse::<u8>(), Ok(1..=75)))
}

/// Refuses a tag that is malformed, reserved or repeated.
pub(crate) fn check_tags<'a>(tags: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for tag in tags {
        let is_plain = matches!(
            tag.as_bytes(),
            [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9', b'A'..=b'Z' | b'0'..=b'9']
        );
        let fault = match () {
            _ if !is_plain => "is not a capital letter followed by two capitals or digits",
            _ if BAD_TAGS.contains(&tag) => "is a word that the game or Windows reserves",
            _ if is_dynamic(tag) => "is one of D01 to D75, which the game keeps for civil wars",
            _ if !seen.insert(tag) => "is given twice",
            _ => continue,
        };
        let error = codes::WORLD_COUNTRY_TAG_INVALID.say(format!("the tag `{tag}` {fault}"));
        return Err(error.blaming("tag").blaming_value(&tag));
    }
    Ok(())
}

fn nations<'a>(
    realm: Realm<'a>,
    names: &'a Names,
    economy: &'a Economy,
    start: &Start<'a>,
) -> Result<Vec<Nation<'a>>> {
    check_tags(names.countries.iter().map(|identity| identity.tag.as_str()))?;
    start.check(names)?;
    let mut nations = Vec::new();
    for (index, identity) in names.countries.iter().enumerate() {
        let (tag, means) = (&identity.tag, economy.means(realm.politics, index));
        let mut subjects = Vec::new();
        for (subject, _) in start.overlords.iter().filter(|entry| entry.1 == tag) {
            let autonomy = start.autonomy.get(subject).copied().unwrap_or_default();
            subjects.push((subject.as_str(), autonomy));
        }
        nations.push(Nation {
            identity: identity.clone(),
            culture: &names.cultures[identity.culture],
            capital: realm.politics.countries[index].capital,
            state_count: means.states as usize,
            forces: Some(Forces::new(&economy.forces, means)),
            ideology: start.ideologies.get(tag).copied().unwrap_or_default(),
            leader: start.leaders.get(tag).cloned().unwrap_or_else(|| names.ruler(index)),
            subjects,
            has_stock_flags: start.stock_flags && is_stock(tag),
        });
    }
    if let Some(capital) = realm.politics.states.iter().position(|state| state.owner().is_none()) {
        nations.push(Nation {
            identity: Identity {
                tag: tags::unclaimed(names),
                name: UNCLAIMED.into(),
                adjective: "Unclaimed".into(),
                color: Color::rgb(120, 120, 112),
                culture: 0,
                ruler: 0,
            },
            culture: &names.cultures[0],
            capital,
            state_count: 0,
            forces: None,
            ideology: Ideology::Neutrality,
            leader: "Local Councils".into(),
            subjects: Vec::new(),
            has_stock_flags: false,
        });
    }
    Ok(nations)
}

fn bookmark(nations: &[Nation], date: Date) -> String {
    let mut largest: Vec<_> = nations.iter().filter(|nation| nation.state_count > 0).collect();
    largest.order_by_key(|nation| Reverse(nation.state_count));
    let entries = largest.iter().take(FEATURED).map(|Nation { identity, ideology, .. }| {
        format!(
            "\t\t{tag} = {{\n\t\t\thistory = \"{tag}_START_DESC\"\n\t\t\tideology = {}\n\t\t}}\n",
            ideology.keys().0,
            tag = identity.tag,
        )
    });
    let first = largest.first().map_or("---", |nation| &nation.identity.tag);
    format!(
        "bookmarks = {{\n\tbookmark = {{\n\t\tname = \"WORLD_START\"\n\t\tdesc = \"WORLD_START_DESC\"\n\
         \t\tdate = {}\n\t\tpicture = \"GFX_select_date_1936\"\n\t\tdefault_country = \"{first}\"\n\
         \t\tdefault = yes\n{}\t\t\"---\" = {{\n\t\t\thistory = \"WORLD_START_OTHERS\"\n\t\t}}\n\
         \t\teffect = {{\n\t\t\trandomize_weather = 12345\n\t\t}}\n\t}}\n}}\n",
        date.or_at_noon(),
        entries.collect::<String>(),
    )
}

/// The key of each continent: its name in plain letters, or else its number.
fn continent_keys(names: &Names) -> Vec<String> {
    let mut keys = Vec::new();
    for (number, name) in (1..).zip(&names.continents) {
        let key = name.to_ascii_lowercase().replace([' ', '-'], "_");
        let is_plain = key.len() > 3 && key.bytes().all(|c| c.is_ascii_lowercase() || c == b'_');
        keys.push(if is_plain && !keys.contains(&key) {
            key
        } else {
            format!("continent_{number}")
        });
    }
    keys
}

/// `named` has the provinces that need a name even if they have no city.
fn localisation(
    realm: Realm,
    names: &Names,
    nations: &[Nation],
    title: &str,
    mut named: BTreeSet<u32>,
) -> Result<String> {
    let mut text = String::new();
    let mut add = |key: &str, name: &str| -> Result<()> {
        text += &format!(" {key}:0 {}\n", quoted(name)?);
        Ok(())
    };
    // A mod's name may be something like "[WIP] Aster", which the game would read as markup here.
    add("WORLD_START", &title.replace(['[', ']', '$', '§', '£'], ""))?;
    add("WORLD_START_DESC", &format!("A world of {} countries.", names.countries.len()))?;
    add("WORLD_START_OTHERS", "Choose any country on the map.")?;
    for nation in nations {
        let Nation { identity: Identity { tag, name, adjective, .. }, capital, leader, .. } =
            nation;
        // Define the names for each ideology too, since the game's would override the plain ones.
        let rulers = Ideology::ALL.map(|ideology| format!("{tag}_{}", ideology.keys().0));
        for key in [tag].into_iter().chain(&rulers) {
            add(key, name)?;
            add(&format!("{key}_DEF"), name)?;
            add(&format!("{key}_ADJ"), adjective)?;
        }
        if is_stock(tag) && !nation.has_stock_flags {
            for (key, ideology) in rulers.iter().zip(Ideology::ALL) {
                add(&format!("{key}_party"), ideology.party())?;
                add(&format!("{key}_party_long"), ideology.party())?;
            }
        }
        for character in nation.characters() {
            add(&character.key, &character.name)?;
        }
        let seat = &names.cities[realm.politics.states[*capital].capital];
        add(&format!("{tag}_START_DESC"), &format!("{name} is ruled from {seat} by {leader}."))?;
    }
    for (key, name) in continent_keys(names).iter().zip(&names.continents) {
        add(key, name)?;
        if !STOCK_CONTINENTS.contains(&key.as_str()) {
            add(&format!("{key}_adj"), name)?;
        }
    }
    for (prefix, all) in [("STATE", &names.states), ("STRATEGICREGION", &names.regions)] {
        (1..).zip(all).try_for_each(|(id, name): (u32, _)| add(&format!("{prefix}_{id}"), name))?;
    }
    for (city, name) in realm.politics.cities.iter().zip(&names.cities) {
        add(&format!("VICTORY_POINTS_{}", city.province), name)?;
        named.remove(&city.province);
    }
    for (id, name) in (1..).zip(&names.provinces).filter(|(id, _)| named.contains(id)) {
        add(&format!("VICTORY_POINTS_{id}"), name)?;
    }
    Ok(text)
}

/// Writes every file that holds a name, except the state files. `replaces` says that the
/// descriptor hides the game's world.
pub(super) fn files<'a>(
    realm: Realm<'a>,
    names: &'a Names,
    economy: &'a Economy,
    start: &Start<'a>,
    (declared, replaces): (&Declared, bool),
    details: &Details,
) -> Result<Files> {
    realm.check(names)?;
    realm.check_economy(economy)?;
    let nations = nations(realm, names, economy, start)?;
    let each = |text: fn(&Nation) -> String| nations.iter().map(text).collect::<String>();
    let characters = each(|nation| nation.character_blocks());
    let people = nations.iter().map(Nation::people).collect::<Result<String>>()?;
    let keys = continent_keys(names);
    // The game's scripts name the stock continents, so list them after the world's.
    let stock = STOCK_CONTINENTS.into_iter().filter(|key| keys.iter().all(|other| other != key));
    let continents: String =
        keys.iter().map(String::as_str).chain(stock).map(|key| format!("\t{key}\n")).collect();
    let points = economy.states.iter().flat_map(|assets| &assets.victory_points);
    let named = points.map(|points| points.0).chain(details.named.iter().copied()).collect();
    let mut files = vec![
        file(COLORS, each(|nation| nation.colors())),
        file("common/characters/world.txt", format!("characters = {{\n{characters}}}\n")),
        file(PEOPLE, people),
        file(BOOKMARK, bookmark(&nations, start.date)),
        file("map/continent.txt", format!("continents = {{\n{continents}}}\n")),
        // The game's tutorial names a stock state, and only a file that contains a block hides it.
        file("tutorial/tutorial.txt", "tutorial = { }\n"),
    ];
    let text = localisation(realm, names, &nations, start.title, named)?;
    files.extend(scripts::in_every_language("replace/world", &text));
    if replaces {
        let area = |key: &String| format!("\t{key} = {{ continents = {{ {key} }} }}\n");
        let areas: String = keys.iter().map(area).collect();
        files.push(file("common/ai_areas/world.txt", format!("areas = {{\n{areas}}}\n")));
    }
    let mut in_states = BTreeSet::new();
    for standing in economy.states.iter().map(|assets| &assets.standing) {
        let all =
            standing.cores.iter().flatten().chain(&standing.claims).chain(&standing.controller);
        in_states.extend(all.map(String::as_str));
    }
    let tags: Vec<_> = nations.iter().map(|nation| nation.identity.tag.as_str()).collect();
    files.extend(declared.files(&tags, &in_states, replaces));
    files.extend(dates(start.date).map(|text| file(DATES, text)));
    for of_nation in parallel::map(&nations, |nation| nation.files(start.date)) {
        files.extend(of_nation?);
    }
    Ok(files)
}
