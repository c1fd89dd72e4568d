//! Countries: making them up, checking them, and their files and bookmark.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::TAGS;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::Kind;
use crate::games::eu4::generate::{ModDraft, Provinces, groups};
use crate::games::eu4::write::{self, block, word};
use crate::games::paradox::Date;
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::pictures::flag;
use crate::order::Order;
use crate::world::painted;

/// The game needs these countries, which own nothing.
const SPECIAL: [(&str, &str); 3] = [("REB", "Rebels"), ("PIR", "Pirates"), ("NAT", "Natives")];
/// Keywords of the script language, and names that Windows reserves.
const BAD_TAGS: [&str; 11] =
    ["ADD", "ADM", "AND", "AUX", "CON", "DIP", "MIL", "NOT", "NUL", "PRN", "YES"];
/// The first letters of made-up tags. The game uses other letters for its numbered tags.
const TAG_LETTERS: &[u8] = b"ABGHJLMNPQ";
const FLAG_SIDE: u8 = 128;

/// A country at the start. Cultures, religions and the like are keys of the game or the mod.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "eu4.Country", extend("required" = ["tag"]))]
pub(crate) struct Country {
    /// Three capital letters or digits.
    pub tag: String,
    pub name: Option<String>,
    pub adjective: Option<String>,
    /// Red, green and blue.
    pub color: Option<[u8; 3]>,
    /// The IDs of the provinces that it owns.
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
    pub(super) fn seat(&self) -> Option<u32> {
        self.capital.or(self.provinces.first().copied())
    }
}

/// The tag of the made-up country at an index, from A01 on.
fn numbered_tag(index: usize) -> Option<String> {
    Some(format!("{}{:02}", char::from(*TAG_LETTERS.get(index / 99)?), index % 99 + 1))
}

/// About `count` countries of whole areas, which share all the land. None if the mod has countries.
/// `earlier` has the provinces that each tag had on an earlier map.
pub(crate) fn invent_countries(
    draft: &ModDraft,
    provinces: &Provinces,
    count: usize,
    earlier: BTreeMap<String, Vec<u32>>,
) -> Result<Vec<Country>> {
    if count == 0
        || !draft.folder(TAGS)?.is_empty()
        || !draft.folder("history/countries")?.is_empty()
    {
        return Ok(Vec::new());
    }
    let areas = groups::areas(draft, provinces, Kind::Land)?;
    let areas: Vec<_> = areas.iter().map(|area| &area.provinces[..]).collect();
    let is_land = |at: &usize| provinces.list[*at].kind == Kind::Land;
    let surviving = |ids: &[u32]| -> Vec<usize> {
        ids.iter().filter_map(|&id| provinces.position(id)).filter(is_land).collect()
    };
    let (mut tags, mut lands): (Vec<String>, Vec<Vec<usize>>) =
        earlier.iter().map(|(tag, ids)| (tag.clone(), surviving(ids))).unzip();
    if lands.iter().all(Vec::is_empty) {
        lands = painted::countries(&provinces.network(), &areas, count.min(TAG_LETTERS.len() * 50));
        tags = (0..lands.len()).map_while(numbered_tag).collect();
    } else {
        painted::annex(&provinces.network(), &areas, &mut lands);
    }
    let mut countries = Vec::new();
    for (tag, land) in tags.into_iter().zip(lands).filter(|(_, land)| !land.is_empty()) {
        let ids = land.into_iter().map(|at| provinces.list[at].id).collect();
        countries.push(Country { tag, provinces: ids, ..Country::default() });
    }
    Ok(countries)
}

/// Validates the countries, and returns the owner of each province.
pub(super) fn owners<'a>(
    provinces: &Provinces,
    countries: &'a [Country],
) -> Result<BTreeMap<u32, &'a Country>> {
    let (mut owners, mut tags) =
        (BTreeMap::new(), HashSet::<&str>::from(SPECIAL.map(|special| special.0)));
    for country in countries {
        let tag = country.tag.as_str();
        let refuse = |cause: String, remedy| {
            Err(Diagnostic::error("EU4_COUNTRY_INVALID", format!("country `{tag}`: {cause}"))
                .remedy(remedy)
                .blaming("tag")
                .blaming_value(&tag))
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
    draft: &mut ModDraft,
    provinces: &Provinces,
    countries: &[Country],
    date: &str,
) -> Result<()> {
    owners(provinces, countries)?;
    let invalid = || {
        Diagnostic::error("EU4_DATE_INVALID", format!("`{date}` is no date"))
            .remedy("write it as 1444.11.11")
            .blaming_value(&date)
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
        largest.order_by_key(|country| std::cmp::Reverse(country.provinces.len()));
        let mut body = format!(
            "name = \"MAP_START\"\ndesc = \"MAP_START_DESC\"\ndate = {date}\ndefault = yes\n"
        );
        body.extend(largest[0].seat().map(|capital| format!("center = {capital}\n")));
        body.extend(largest.iter().take(8).map(|country| format!("country = {}\n", country.tag)));
        draft.append("common/bookmarks/start.txt", &block("bookmark", &body)?)?;
    }
    Ok(())
}
