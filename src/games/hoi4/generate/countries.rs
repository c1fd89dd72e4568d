//! Writes the countries with their leaders, armies and flags, as well as the bookmark and every
//! name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::places::Details;
use super::{Files, Realm, file, word};
use crate::diagnostic::Result;
use crate::files::path;
use crate::games::hoi4::model::STOCK_CONTINENTS;
use crate::games::hoi4::rewrite::codes;
use crate::games::paradox::edit::names::quoted;
use crate::games::paradox::localisation::ENGLISH;
use crate::games::paradox::pictures::{flag, lit};
use crate::games::paradox::{Date, Documents, Layers};
use crate::order::Order;
use crate::raster::Color;
use crate::world::{Economy, Forces, Identity, Names};

pub(super) const TAGS: &str = "common/country_tags/world.txt";
pub(crate) const COLORS: &str = "common/countries/colors.txt";
/// It has a block for each of the world's countries, whoever declares the tag.
pub(crate) const PEOPLE: &str = "common/names/world.txt";
pub(crate) const BOOKMARK: &str = "common/bookmarks/world.txt";
pub(crate) const DATES: &str = "common/defines/world_dates.lua";
pub(crate) const USUAL_START: &str = "1936.1.1";
/// The year in which the game usually ends, and the length of a campaign in years.
const USUAL_END: i32 = 1949;
const CAMPAIGN: i32 = 13;
/// Keywords of the script language, and names that Windows reserves.
const BAD_TAGS: [&str; 11] =
    ["AND", "AUX", "CON", "LOG", "NOT", "NUL", "NUM", "OOB", "PRN", "RED", "TAG"];
const FLAGS: [(&str, [u8; 2]); 3] = [("", [82, 52]), ("medium/", [41, 26]), ("small/", [10, 7])];

/// The bookmark has room for this many countries beside "other countries".
const FEATURED: usize = 7;

/// Who rules a country.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ideology {
    Democratic,
    Communism,
    Fascism,
    #[default]
    Neutrality,
}

impl Ideology {
    const ALL: [Self; 4] = [Self::Democratic, Self::Communism, Self::Fascism, Self::Neutrality];

    /// The party's key, and its leader's.
    fn keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Democratic => ("democratic", "liberalism"),
            Self::Communism => ("communism", "marxism"),
            Self::Fascism => ("fascism", "fascism_ideology"),
            Self::Neutrality => ("neutrality", "despotism"),
        }
    }
}

/// The settings of the start that the world itself does not provide.
pub(crate) struct Start<'a> {
    /// The bookmark's name.
    pub title: &'a str,
    pub date: Date,
    /// Each country's ruling ideology, by tag.
    pub ideologies: &'a BTreeMap<String, Ideology>,
    /// The leaders' names, by tag. Other leaders get a name in their country's language.
    pub leaders: &'a BTreeMap<String, String>,
}

/// The tags that the files beside [`TAGS`] declare.
pub(super) fn declared(layers: &Layers) -> Result<BTreeSet<String>> {
    keys(layers, TAGS, false)
}

/// The countries of the world that was written last.
pub(crate) fn earlier(layers: &Layers) -> Result<BTreeSet<String>> {
    keys(layers, PEOPLE, true)
}

/// Returns the keys of a generated file if `is_generated` is true, or else those of the other files
/// in its folder.
fn keys(layers: &Layers, generated: &str, is_generated: bool) -> Result<BTreeSet<String>> {
    let (mut documents, mut tags) = (Documents::default(), BTreeSet::new());
    let files = documents.read_folder(layers, path::split(generated).0)?;
    for file in
        files.iter().filter(|file| file.path.eq_ignore_ascii_case(generated) == is_generated)
    {
        let script = file.script(&mut Vec::new());
        tags.extend(script.root().items().map(|item| item.key().to_owned()));
    }
    Ok(tags)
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

/// The paths of one country's files: its definition, history, army and flags.
pub(crate) fn paths(tag: &str) -> [String; 6] {
    let [large, medium, small] = FLAGS.map(|(folder, _)| format!("gfx/flags/{folder}{tag}.tga"));
    [
        format!("common/countries/{tag}.txt"),
        format!("history/countries/{tag} - {tag}.txt"),
        format!("history/units/{tag}_start.txt"),
        large,
        medium,
        small,
    ]
}

/// One country, with everything that its files need.
struct Nation<'a> {
    identity: &'a Identity,
    capital: usize,
    state_count: usize,
    forces: &'a Forces,
    ideology: Ideology,
    leader: String,
}

fn rgb(Color([red, green, blue, _]): Color) -> String {
    format!("rgb {{ {red} {green} {blue} }}")
}

impl Nation<'_> {
    fn history(&self, date: Date) -> Result<String> {
        let (tag, party) = (&self.identity.tag, self.ideology.keys().0);
        let elections = if self.ideology == Ideology::Democratic { "yes" } else { "no" };
        let popularities = Ideology::ALL.map(|other| {
            format!("\t{} = {}\n", other.keys().0, if other == self.ideology { 70 } else { 10 })
        });
        let technologies =
            self.forces.technologies.iter().map(|name| Ok(format!("\t{} = 1\n", word(name)?)));
        Ok(format!(
            "capital = {}\noob = \"{tag}_start\"\nrecruit_character = {tag}_leader\n\
             set_research_slots = {}\nset_convoys = {}\n\
             set_technology = {{\n{}}}\n\
             set_politics = {{\n\truling_party = {party}\n\tlast_election = \"{date}\"\n\
             \telection_frequency = 48\n\telections_allowed = {elections}\n}}\n\
             set_popularities = {{\n{}}}\n",
            self.capital + 1,
            self.forces.research_slots,
            self.forces.convoys,
            technologies.collect::<Result<String>>()?,
            popularities.concat(),
        ))
    }

    fn army(&self) -> Result<String> {
        let mut regiments = String::new();
        for (nth, name) in self.forces.battalions.iter().enumerate() {
            regiments += &format!("\t\t{} = {{ x = {} y = {} }}\n", word(name)?, nth / 3, nth % 3);
        }
        let divisions = (1..).zip(&self.forces.divisions).map(|(number, province): (u32, _)| {
            format!(
                "\tdivision = {{\n\t\tname = \"Division {number}\"\n\t\tlocation = {province}\n\
                 \t\tdivision_template = \"Infantry Division\"\n\t}}\n",
            )
        });
        Ok(format!(
            "division_template = {{\n\tname = \"Infantry Division\"\n\
             \tregiments = {{\n{regiments}\t}}\n}}\nunits = {{\n{}}}\n",
            divisions.collect::<String>()
        ))
    }

    fn files(&self, date: Date) -> Result<Files> {
        let Color([red, green, blue, _]) = self.identity.color;
        let definition = format!(
            "graphical_culture = western_european_gfx\ngraphical_culture_2d = western_european_2d\n\
             color = {{ {red} {green} {blue} }}\n"
        );
        let texts = [definition, self.history(date)?, self.army()?].map(String::into_bytes);
        let flags = FLAGS.map(|(_, size)| flag(size, [red, green, blue], true));
        Ok(paths(&self.identity.tag).into_iter().zip(texts.into_iter().chain(flags)).collect())
    }

    fn colors(&self) -> String {
        let Identity { tag, color, .. } = self.identity;
        format!(
            "{tag} = {{\n\tcolor = {}\n\tcolor_ui = {}\n}}\n",
            rgb(*color),
            rgb(lit(*color, 0.2))
        )
    }

    fn character(&self) -> String {
        format!(
            "\t{tag}_leader = {{\n\t\tname = {tag}_leader\n\t\tcountry_leader = {{\n\
             \t\t\tideology = {}\n\t\t}}\n\t}}\n",
            self.ideology.keys().1,
            tag = self.identity.tag,
        )
    }

    /// Its block of `common/names`, from which the game names aces and generals.
    fn people(&self, names: &Names) -> Result<String> {
        let culture = &names.cultures[self.identity.culture];
        let list = |words: &[String]| {
            words
                .iter()
                .map(|word| quoted(word))
                .collect::<Result<Vec<_>>>()
                .map(|all| all.join(" "))
        };
        Ok(format!(
            "{} = {{\n\tmale = {{ names = {{ {} }} }}\n\tfemale = {{ names = {{ {} }} }}\n\
             \tsurnames = {{ {} }}\n\tcallsigns = {{ }}\n}}\n",
            self.identity.tag,
            list(&culture.men)?,
            list(&culture.women)?,
            list(&culture.families)?,
        ))
    }
}

fn nations<'a>(
    realm: Realm<'a>,
    names: &'a Names,
    economy: &'a Economy,
    start: &Start,
) -> Result<Vec<Nation<'a>>> {
    let tags = || names.countries.iter().map(|identity| identity.tag.as_str());
    check_tags(tags())?;
    let mut named = start.ideologies.keys().chain(start.leaders.keys());
    if let Some(tag) = named.find(|tag| tags().all(|known| known != *tag)) {
        let refusal = codes::WORLD_SETTING_INVALID.say(format!("no country has the tag `{tag}`"));
        let known = tags().take(30).collect::<Vec<_>>().join(", ");
        return Err(refusal
            .remedy(format!("use one of: {known}"))
            .suggest(tag, tags())
            .blaming(tag));
    }
    let nation = |(index, identity): (usize, &'a Identity)| Nation {
        identity,
        capital: realm.politics.countries[index].capital,
        state_count: realm.politics.states.iter().filter(|state| state.country == index).count(),
        forces: &economy.countries[index],
        ideology: start.ideologies.get(&identity.tag).copied().unwrap_or_default(),
        leader: start.leaders.get(&identity.tag).cloned().unwrap_or_else(|| names.ruler(index)),
    };
    Ok(names.countries.iter().enumerate().map(nation).collect())
}

fn bookmark(nations: &[Nation], date: Date) -> String {
    let mut largest: Vec<_> = nations.iter().collect();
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
    let mut text = format!("\u{feff}{ENGLISH}:\n");
    let mut add = |key: &str, name: &str| -> Result<()> {
        text += &format!(" {key}:0 {}\n", quoted(name)?);
        Ok(())
    };
    // A mod's name may be something like "[WIP] Aster", which the game would read as markup here.
    add("WORLD_START", &title.replace(['[', ']', '$', '§', '£'], ""))?;
    add("WORLD_START_DESC", &format!("A world of {} countries.", nations.len()))?;
    add("WORLD_START_OTHERS", "Choose any country on the map.")?;
    for Nation { identity: Identity { tag, name, adjective, .. }, capital, leader, .. } in nations {
        // Define the names for each ideology too, since the game's would override the plain ones.
        let rulers = Ideology::ALL.map(|ideology| format!("{tag}_{}", ideology.keys().0));
        for key in [tag].into_iter().chain(&rulers) {
            add(key, name)?;
            add(&format!("{key}_DEF"), name)?;
            add(&format!("{key}_ADJ"), adjective)?;
        }
        add(&format!("{tag}_leader"), leader)?;
        let seat = &names.cities[realm.politics.states[*capital].capital];
        add(&format!("{tag}_START_DESC"), &format!("{name} is ruled from {seat} by {leader}."))?;
    }
    for (key, name) in continent_keys(names).iter().zip(&names.continents) {
        add(key, name)?;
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

/// Writes every file that holds a name, except the state files. Tags that other files have
/// `declared` are not declared again.
pub(super) fn files(
    realm: Realm,
    names: &Names,
    economy: &Economy,
    start: &Start,
    declared: &BTreeSet<String>,
    details: &Details,
) -> Result<Files> {
    realm.check(names)?;
    realm.check_economy(economy)?;
    let nations = nations(realm, names, economy, start)?;
    let each = |text: fn(&Nation) -> String| nations.iter().map(text).collect::<String>();
    let new = names.countries.iter().filter(|identity| !declared.contains(&identity.tag));
    let tags: String =
        new.map(|identity| format!("{0} = \"countries/{0}.txt\"\n", identity.tag)).collect();
    let characters = each(|nation| nation.character());
    let people = nations.iter().map(|nation| nation.people(names)).collect::<Result<String>>()?;
    let keys = continent_keys(names);
    // The game's scripts name the stock continents, so list them after the world's.
    let stock = STOCK_CONTINENTS.into_iter().filter(|key| keys.iter().all(|other| other != key));
    let continents: String =
        keys.iter().map(String::as_str).chain(stock).map(|key| format!("\t{key}\n")).collect();
    let points = economy.states.iter().flat_map(|assets| &assets.victory_points);
    let named = points.map(|points| points.0).chain(details.named.iter().copied()).collect();
    let mut files = vec![
        file(TAGS, tags),
        file(COLORS, each(|nation| nation.colors())),
        file("common/characters/world.txt", format!("characters = {{\n{characters}}}\n")),
        file(PEOPLE, people),
        file(BOOKMARK, bookmark(&nations, start.date)),
        file("map/continent.txt", format!("continents = {{\n{continents}}}\n")),
        file(
            "localisation/english/replace/world_l_english.yml",
            localisation(realm, names, &nations, start.title, named)?,
        ),
        // The game's tutorial names a stock state, and only a file that contains a block hides it.
        file("tutorial/tutorial.txt", "tutorial = { }\n"),
    ];
    files.extend(dates(start.date).map(|text| file(DATES, text)));
    for nation in &nations {
        files.extend(nation.files(start.date)?);
    }
    Ok(files)
}
