//! What a total conversion needs beside `map/`: countries, history, a bookmark, colonial regions,
//! trade companies, names and the descriptor.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::{Draft, Provinces, groups, terrain, trade};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Encoding, Source, Text};
use crate::games::eu4::data::{Group, Ids};
use crate::games::eu4::read::{self, Reader, tables};
use crate::games::eu4::write::{self, block, quoted, word};
use crate::games::eu4::{Kind, Part, stock};
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::edit::names;
use crate::games::paradox::localisation::{ENGLISH, Localisation};
use crate::games::paradox::pictures::flag;
use crate::games::paradox::{Date, Documents};
use crate::raster::noise::scatter;

const TAGS: &str = "common/country_tags";
const COLONIES: &str = "common/colonial_regions";
const COMPANIES: &str = "common/trade_companies";
/// The folders whose files in the game name its own provinces and countries.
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
/// The game needs these countries, which own nothing.
const SPECIAL: [(&str, &str); 3] = [("REB", "Rebels"), ("PIR", "Pirates"), ("NAT", "Natives")];
/// Words of the script language and names that Windows keeps.
const BAD_TAGS: [&str; 11] =
    ["ADD", "ADM", "AND", "AUX", "CON", "DIP", "MIL", "NOT", "NUL", "PRN", "YES"];
/// The first letters of made-up tags; the game numbers its own with others.
const TAG_LETTERS: &[u8] = b"ABGHJLMNPQ";
pub(crate) const DEVELOPMENT: [&str; 3] = ["base_tax", "base_production", "base_manpower"];
const FLAG_SIDE: u8 = 128;
pub(crate) const NAMES_FILE: &str = "localisation/replace/map_names_l_english.yml";

/// A country at the start. Cultures, religions and the like are keys of the game or the mod.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Country {
    pub tag: String,
    pub name: Option<String>,
    pub adjective: Option<String>,
    pub color: Option<[u8; 3]>,
    pub provinces: Vec<u32>,
    pub capital: Option<u32>,
    pub culture: String,
    pub religion: String,
    pub government: String,
    pub technology_group: String,
}

impl Default for Country {
    fn default() -> Self {
        let [culture, religion, government, technology_group] =
            ["english", "catholic", "monarchy", "western"].map(String::from);
        Self {
            tag: String::new(),
            name: None,
            adjective: None,
            color: None,
            provinces: Vec::new(),
            capital: None,
            culture,
            religion,
            government,
            technology_group,
        }
    }
}

impl Country {
    fn seat(&self) -> Option<u32> {
        self.capital.or(self.provinces.first().copied())
    }
}

/// About `count` countries of whole areas, that own all the land. None, if the mod has its own.
pub(crate) fn invent_countries(
    draft: &Draft,
    provinces: &Provinces,
    count: usize,
) -> Result<Vec<Country>> {
    if count == 0
        || !draft.folder(TAGS)?.is_empty()
        || !draft.folder("history/countries")?.is_empty()
    {
        return Ok(Vec::new());
    }
    let areas = groups::areas(draft, provinces, Kind::Land)?;
    let size = areas.len().div_ceil(count.min(TAG_LETTERS.len() * 50));
    let mut lands = BTreeMap::<_, Vec<_>>::new();
    for (area, country) in areas.iter().zip(groups::cluster(provinces, &areas, |_| None, 0, size)) {
        lands
            .entry(country)
            .or_default()
            .extend(area.provinces.iter().map(|&at| provinces.list[at].id));
    }
    let tags = TAG_LETTERS.iter().flat_map(|&letter| {
        (1..100).map(move |number| format!("{}{number:02}", char::from(letter)))
    });
    Ok(lands
        .into_values()
        .zip(tags)
        .map(|(provinces, tag)| Country { tag, provinces, ..Country::default() })
        .collect())
}

/// The owner of each province, once the countries are known to make sense.
fn owners<'a>(
    provinces: &Provinces,
    countries: &'a [Country],
) -> Result<BTreeMap<u32, &'a Country>> {
    let (mut owners, mut tags) =
        (BTreeMap::new(), HashSet::<&str>::from(SPECIAL.map(|special| special.0)));
    for country in countries {
        let tag = country.tag.as_str();
        let refuse = |cause: String, remedy| {
            Err(Diagnostic::error("EU4_COUNTRY_INVALID", format!("country `{tag}`: {cause}"))
                .remedy(remedy))
        };
        let is_plain = tag.len() == 3
            && tag.starts_with(|c: char| c.is_ascii_uppercase())
            && tag.bytes().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
        if !is_plain || BAD_TAGS.contains(&tag) || !tags.insert(tag) {
            return refuse(
                "the tag is malformed, reserved or taken".into(),
                "use three capital letters or digits, a letter first",
            );
        }
        for &id in &country.provinces {
            if provinces.position(id).is_none_or(|at| provinces.list[at].kind != Kind::Land) {
                return refuse(format!("{id} is no land province"), "list land provinces only");
            } else if let Some(other) = owners.insert(id, country) {
                return refuse(
                    format!("province {id} belongs to `{}` already", other.tag),
                    "give each province one owner",
                );
            }
        }
        if let Some(capital) =
            country.capital.filter(|capital| !country.provinces.contains(capital))
        {
            return refuse(
                format!("it does not own its capital, {capital}"),
                "add the capital to its provinces",
            );
        }
    }
    Ok(owners)
}

/// The files of the countries, and a bookmark that starts on `date`.
pub(crate) fn countries(
    draft: &mut Draft,
    provinces: &Provinces,
    countries: &[Country],
    date: &str,
) -> Result<()> {
    owners(provinces, countries)?;
    let invalid = || {
        Diagnostic::error("EU4_DATE_INVALID", format!("`{date}` is no date"))
            .remedy("write it as 1444.11.11")
    };
    let date = Date::parse(date).ok_or_else(invalid)?;
    if countries.is_empty() {
        return Ok(());
    }
    let declared: HashSet<_> = draft
        .folder(TAGS)?
        .iter()
        .flat_map(|file| {
            file.script(&mut Vec::new())
                .root()
                .items()
                .map(|tag| tag.key().to_owned())
                .collect::<Vec<_>>()
        })
        .collect();
    let (special, mut tags) = (
        SPECIAL.map(|(tag, _)| Country {
            tag: tag.into(),
            color: Some([60; 3]),
            ..Country::default()
        }),
        String::new(),
    );
    for country in
        special.iter().chain(countries).filter(|country| !declared.contains(&country.tag))
    {
        let tag = &country.tag;
        let color = country.color.unwrap_or_else(|| {
            free_color(
                tag.bytes().fold(0, |seed, byte| seed * 131 + u32::from(byte)) * 89,
                &HashSet::new(),
            )
        });
        tags += &format!("{tag} = \"countries/{tag}.txt\"\n");
        let names = "monarch_names = { \"Alder #0\" = 10 \"Corin #0\" = 10 \"Mira #0\" = -10 }\nleader_names = { Ashford Marlow Thorne }\nship_names = { Endeavour Fortune Swift }\n";
        draft.create_text(&format!("common/countries/{tag}.txt"), |_| {
            Ok(format!("graphical_culture = westerngfx\n{}{names}", write::color(Some(color))))
        })?;
        let facts = [
            ("government", &country.government),
            ("technology_group", &country.technology_group),
            ("religion", &country.religion),
            ("primary_culture", &country.culture),
        ];
        let mut history = facts
            .into_iter()
            .map(|(key, value)| Ok(format!("{key} = {}\n", word(value)?)))
            .collect::<Result<String>>()?;
        history.extend(
            country.seat().map(|capital| format!("government_rank = 1\ncapital = {capital}\n")),
        );
        draft.create_text(&format!("history/countries/{tag} - {tag}.txt"), |_| Ok(history))?;
        if country.seat().is_some() {
            draft.create(&format!("gfx/flags/{tag}.tga"), |_| {
                Ok(flag([FLAG_SIDE; 2], color, false))
            })?;
        }
    }
    draft.append(&format!("{TAGS}/00_countries.txt"), &tags)?;
    if draft.folder("common/bookmarks")?.is_empty() {
        let mut largest: Vec<_> = countries.iter().collect();
        largest.sort_by_key(|country| std::cmp::Reverse(country.provinces.len()));
        let mut body = format!(
            "name = \"MAP_START\"\ndesc = \"MAP_START_DESC\"\ndate = {date}\ndefault = yes\n"
        );
        body.extend(largest[0].seat().map(|capital| format!("center = {capital}\n")));
        body.extend(largest.iter().take(8).map(|country| format!("country = {}\n", country.tag)));
        draft.append("common/bookmarks/start.txt", &block("bookmark", &body)?)?;
    }
    Ok(())
}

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

/// A colonial region for each trade node whose land nobody owns, and a trade company for each other.
pub(crate) fn charters(
    draft: &mut Draft,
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

/// What players read.
pub(crate) struct Names<'a> {
    pub title: &'a str,
    pub provinces: &'a BTreeMap<u32, String>,
    /// By localisation key.
    pub others: &'a BTreeMap<String, String>,
    pub countries: &'a [Country],
}

/// English for every key of the map that has none. A group is named after its first province.
pub(crate) fn localisation(draft: &mut Draft, provinces: &Provinces, names: &Names) -> Result<()> {
    let old = draft.files.with_layers(|layers| {
        Localisation::load(layers, |_| true, &mut Documents::default(), &mut Vec::new())
    })?;
    let rows = tables::definitions(draft.document(Part::Definitions)?.as_ref(), &mut Vec::new());
    let defined: BTreeMap<_, _> = rows
        .iter()
        .filter(|row| row.name.len() > 1)
        .map(|row| (row.id, row.name.as_str()))
        .collect();
    let of_province = |id: u32| {
        let given = old
            .name(&format!("PROV{id}"))
            .or(names.provinces.get(&id).map(String::as_str))
            .or(defined.get(&id).copied());
        let noun = provinces.position(id).map_or("Province", |at| {
            ["Province", "Wasteland", "Sea", "Lake"][provinces.list[at].kind as usize]
        });
        given.map_or_else(|| format!("{noun} {id}"), str::to_owned)
    };
    let mut texts = Vec::new();
    for id in provinces.list.iter().map(|province| province.id) {
        texts.extend(
            [format!("PROV{id}"), format!("PROV_ADJ{id}")].map(|key| (key, of_province(id))),
        );
    }
    let (mut shown, areas) =
        (BTreeMap::<String, String>::new(), draft.read(Part::Areas, Reader::province_lists)?);
    let chosen = |key: &str, made: String| {
        old.name(key).or(names.others.get(key).map(String::as_str)).map_or(made, str::to_owned)
    };
    let first = |group: &Group<u32>| {
        Some((group.name.clone(), chosen(&group.name, of_province(group.members.first()?.value))))
    };
    shown.extend(areas.iter().filter_map(|area| first(area)));
    for upper in [
        draft.read(Part::Regions, Reader::regions)?,
        draft.read(Part::Superregions, Reader::superregions)?,
    ] {
        for group in upper {
            let name = group.members.first().and_then(|member| shown.get(&member.value)).cloned();
            shown.extend(name.map(|name| (group.name.clone(), chosen(&group.name, name))));
        }
    }
    texts.extend(shown.iter().flat_map(|(key, name)| {
        ["", "_name", "_adj"].map(|ending| (format!("{key}{ending}"), name.clone()))
    }));
    texts.extend(
        draft
            .read(Part::Continents, Reader::province_lists)?
            .iter()
            .filter(|group| group.name != stock::ISLAND_CHECK)
            .filter_map(|group| first(group)),
    );
    for node in trade::existing(draft)? {
        let name = chosen(
            &node.name,
            node.location.as_ref().map_or(node.name.clone(), |id| of_province(id.value)),
        );
        texts.extend([
            (format!("colonial_{}", node.name), format!("Colonial {name}")),
            (format!("trade_company_{}", node.name), format!("{name} Company")),
            (node.name.clone(), name),
        ]);
    }
    for country in names.countries {
        let name =
            country.name.clone().or(country.seat().map(of_province)).unwrap_or(country.tag.clone());
        texts.extend([
            (format!("{}_ADJ", country.tag), country.adjective.clone().unwrap_or(name.clone())),
            (country.tag.clone(), name),
        ]);
    }
    texts.extend(["MAP_START", "MAP_START_DESC"].map(|key| (key.into(), names.title.into())));
    texts.extend(names.others.clone());
    let (mut seen, mut lines) = (HashSet::new(), String::new());
    for (key, text) in &texts {
        if seen.insert(key) && old.all(key).iter().all(|phrase| phrase.language != ENGLISH) {
            lines += &format!(
                " {}:0 {}\n",
                word(key)?,
                names::quoted(names.others.get(key).unwrap_or(text))?
            );
        }
    }
    draft.create(NAMES_FILE, |_| {
        Text::new(format!("{ENGLISH}:\n"), Encoding::Utf8, true).encode()
    })?;
    draft.append(NAMES_FILE, &lines)
}

/// `descriptor.mod`. A total conversion hides the game's files that name its own world.
pub(crate) fn descriptor(
    draft: &mut Draft,
    facts: [(&str, &str); 3],
    is_total: bool,
) -> Result<()> {
    draft.create("descriptor.mod", |draft| {
        // A mod that declares no country plays with those of the game.
        let has_countries = !draft.folder(TAGS)?.is_empty();
        let is_hidden = |folder: &&str| {
            is_total
                && (has_countries || !folder.contains("countr") && !folder.ends_with("bookmarks"))
        };
        let replaced =
            REPLACED.into_iter().filter(is_hidden).map(|folder| ("replace_path", folder));
        let lines = facts
            .into_iter()
            .chain(replaced)
            .map(|(key, value)| Ok(format!("{key}={}\n", quoted(value)?)));
        Ok((lines.collect::<Result<String>>()? + "tags={\n\t\"Map\"\n}\n").into_bytes())
    })
}
