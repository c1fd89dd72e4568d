//! A country as a recipe gives it, and what it must satisfy.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{TAGS, tags};
use crate::diagnostic::Result;
use crate::games::eu4::Kind;
use crate::games::eu4::generate::{ModDraft, Provinces};
use crate::world::divisions::Divisions;
use crate::world::painted_politics;

const SUBJECTS: [&str; 4] = ["vassal", "march", "personal_union", "tributary_state"];

/// The ruler at the start. What is left out is made up.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "eu4.Ruler")]
pub(crate) struct Ruler {
    /// The ruler's first name.
    pub name: Option<String>,
    /// The name of the ruler's family.
    pub dynasty: Option<String>,
    /// Administrative skill, from 0 to 6.
    pub adm: Option<u8>,
    /// Diplomatic skill, from 0 to 6.
    pub dip: Option<u8>,
    /// Military skill, from 0 to 6.
    pub mil: Option<u8>,
    /// The ruler's age at the start, in years.
    pub age: Option<u8>,
    /// Whether the ruler is a woman.
    pub female: Option<bool>,
}

/// The names that the game draws from for a country's later rulers, its leaders and its ships.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "eu4.PersonalNames")]
pub(crate) struct PersonalNames {
    /// First names for men.
    pub men: Vec<String>,
    /// First names for women.
    pub women: Vec<String>,
    /// Family names.
    pub families: Vec<String>,
}

/// A country at the start. Cultures, religions and the like are keys of the game or the mod.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "eu4.Country", extend("required" = ["tag"]))]
pub(crate) struct Country {
    /// Three capital letters or digits.
    pub tag: String,
    /// The name that players see.
    pub name: Option<String>,
    /// Its adjective, such as `Swedish`.
    pub adjective: Option<String>,
    /// Red, green and blue.
    pub color: Option<[u8; 3]>,
    /// The IDs of the provinces that it owns.
    pub provinces: Vec<u32>,
    /// The ID of its capital province.
    pub capital: Option<u32>,
    /// The key of its primary culture.
    pub culture: String,
    /// The key of its state religion.
    pub religion: String,
    /// The key of its government, such as `monarchy`.
    pub government: String,
    /// The key of its technology group, such as `western`.
    pub technology_group: String,
    /// The government's rank, from 1 to 3.
    pub rank: Option<u8>,
    /// The first government reform.
    pub reform: Option<String>,
    /// The school of a Muslim country.
    pub religious_school: Option<String>,
    /// The look of its units and cities, such as `westerngfx`.
    pub graphical_culture: Option<String>,
    pub ruler: Option<Ruler>,
    /// The tag of the country whose subject it is.
    pub overlord: Option<String>,
    /// With `overlord`: vassal, march, personal_union or tributary_state.
    pub subject: Option<String>,
    pub names: PersonalNames,
    /// Its `historical_units`.
    pub units: Vec<String>,
    /// Its `historical_idea_groups`.
    pub idea_groups: Vec<String>,
    /// Whether it keeps the game's flag, if its tag is one of the game's.
    pub stock_flag: bool,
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
            rank: None,
            reform: None,
            religious_school: None,
            graphical_culture: None,
            ruler: None,
            overlord: None,
            subject: None,
            names: PersonalNames {
                men: vec!["Alder".into(), "Corin".into()],
                women: vec!["Mira".into()],
                families: vec!["Ashford".into(), "Marlow".into(), "Thorne".into()],
            },
            units: Vec::new(),
            idea_groups: Vec::new(),
            stock_flag: false,
        }
    }
}

impl Country {
    pub(crate) fn seat(&self) -> Option<u32> {
        self.capital.or(self.provinces.first().copied())
    }
}

/// Asks the world for about `count` countries and gives them tags, unless the mod has countries.
/// `earlier` has the provinces that each tag had on an earlier map.
pub(crate) fn invent_countries(
    draft: &ModDraft,
    provinces: &Provinces,
    divisions: &Divisions,
    (count, seed): (usize, u32),
    earlier: BTreeMap<String, Vec<u32>>,
) -> Result<Vec<Country>> {
    if count == 0
        || !draft.folder(TAGS)?.is_empty()
        || !draft.folder("history/countries")?.is_empty()
    {
        return Ok(Vec::new());
    }
    let (mut keys, earlier): (Vec<String>, Vec<Vec<u32>>) = earlier.into_iter().unzip();
    let count = count.min(tags::FREE_LETTERS.len() * 50);
    let lands = painted_politics::lands(&provinces.as_world()?, divisions, count, &earlier, seed);
    if lands.len() != keys.len() {
        keys = (0..lands.len()).map_while(tags::numbered).collect();
    }
    let mut countries = Vec::new();
    for (tag, land) in keys.into_iter().zip(lands).filter(|(_, land)| !land.is_empty()) {
        countries.push(Country { tag, provinces: land, ..Country::default() });
    }
    Ok(countries)
}

/// Refuses a rank, a skill or an overlord that a country cannot have.
fn check_government(country: &Country, countries: &[Country]) -> Result<()> {
    let refuse = |cause: &str, remedy: &str| tags::refusal(&country.tag, cause, remedy);
    let skills = country.ruler.iter().flat_map(|ruler| [ruler.adm, ruler.dip, ruler.mil]);
    if country.rank.is_some_and(|rank| !(1..=3).contains(&rank)) {
        return Err(refuse("there is no such `rank`", "use 1, 2 or 3"));
    } else if skills.flatten().any(|skill| skill > 6) {
        return Err(refuse("a skill of its ruler is too high", "use 0 to 6"));
    } else if country.subject.is_some() && country.overlord.is_none() {
        return Err(refuse("it has `subject` but no `overlord`", "name the overlord's tag"));
    } else if let Some(kind) = country.subject.as_deref().filter(|kind| !SUBJECTS.contains(kind)) {
        let remedy = format!("use one of: {}", SUBJECTS.join(", "));
        let error = refuse(&format!("there is no kind of subject `{kind}`"), &remedy);
        return Err(error.suggest(kind, SUBJECTS));
    }
    let (mut lower, mut seen) = (country, HashSet::from([&country.tag]));
    while let Some(overlord) = &lower.overlord {
        let landed = countries.iter().filter(|other| !other.provinces.is_empty());
        lower = landed.clone().find(|other| other.tag == *overlord).ok_or_else(|| {
            let cause = format!("the overlord `{overlord}` is no country with land");
            refuse(&cause, "correct the tag").suggest(overlord, landed.map(|other| &*other.tag))
        })?;
        if !seen.insert(overlord) {
            return Err(refuse("its overlords form a circle", "make one of them independent"));
        }
    }
    Ok(())
}

/// Validates the countries, and returns the owner of each province.
pub(crate) fn owners<'a>(
    provinces: &Provinces,
    countries: &'a [Country],
) -> Result<BTreeMap<u32, &'a Country>> {
    let (mut owners, mut seen) = (BTreeMap::new(), HashSet::new());
    for country in countries {
        let tag = country.tag.as_str();
        let refuse = |cause: String, remedy: &str| Err(tags::refusal(tag, &cause, remedy));
        tags::check(tag, &|other| countries.iter().any(|country| country.tag == other))?;
        check_government(country, countries)?;
        if !seen.insert(tag) {
            return refuse("two countries have this tag".into(), "give one of them another");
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
