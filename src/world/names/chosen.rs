//! Applies the languages, lists of names and cultures that a recipe chooses to the generated names.

use std::collections::BTreeSet;

use super::language::{LANGUAGES, Language, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;
use crate::world::field::Random;
use crate::world::{Culture, Names, Politics, Provinces, check_name};

/// What a recipe calls each of [`LANGUAGES`]. They are made up, and only sound like these.
pub(in crate::world) const LANGUAGE_NAMES: [&str; 12] = [
    "norse",
    "latin",
    "slavic",
    "arabic",
    "japanese",
    "polynesian",
    "celtic",
    "turkic",
    "bantu",
    "finnic",
    "greek",
    "germanic",
];
/// How many names of each kind are made up for the people of a culture.
const PEOPLE: u32 = 24;

/// A culture that a recipe defines. Lists that are empty are made up.
#[derive(Default)]
pub(crate) struct CulturePlan {
    pub name: String,
    pub key: Option<String>,
    pub group: Option<String>,
    pub language: Option<String>,
    pub men: Vec<String>,
    pub women: Vec<String>,
    pub families: Vec<String>,
}

/// How one country names its places and its people.
pub(crate) struct Speech {
    pub language: Option<String>,
    /// The name or the key of a culture that the recipe defines.
    pub culture: Option<String>,
    /// Names for its places. The first is the capital's.
    pub names: Vec<String>,
    /// The table and the line that describe the country, unless the recipe does.
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Speech {
    /// Points an error at the country's row, if it has one.
    fn at_row(&self, error: Diagnostic) -> Diagnostic {
        match &self.file {
            Some(file) => Diagnostic { line: self.line, ..error.in_file(file.clone()) },
            None => error,
        }
    }
}

pub(crate) struct Choices {
    pub cultures: Vec<CulturePlan>,
    /// One entry for each country that the recipe lists.
    pub countries: Vec<Speech>,
    /// Names that the recipe gave, which are not replaced.
    pub kept: BTreeSet<String>,
    /// The names of the given districts, from label 1. Places that are named after them stay too.
    pub districts: Vec<String>,
}

fn invalid(message: String, remedy: impl Into<String>) -> Diagnostic {
    Diagnostic::error("WORLD_SETTING_INVALID", message).remedy(remedy)
}

/// The key that scripts use for a name: the given `key`, or else the name in plain letters.
pub(crate) fn script_key(name: &str, key: Option<&str>) -> Result<String> {
    check_name(name)?;
    let key =
        key.map_or_else(|| name.trim().to_lowercase().replace([' ', '-'], "_"), str::to_owned);
    let is_plain = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain && key.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Ok(key);
    }
    let remedy = "add a `key` of English letters, digits and `_` that starts with a letter";
    Err(invalid(format!("scripts cannot call `{name}` by the key `{key}`"), remedy))
}

fn language(name: &str) -> Result<&'static Language> {
    let at = LANGUAGE_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
    at.map(|at| &LANGUAGES[at]).ok_or_else(|| {
        let remedy = format!("use one of: {}", LANGUAGE_NAMES.join(", "));
        invalid(format!("there is no language `{name}`"), remedy)
            .suggest(name, LANGUAGE_NAMES)
            .blaming_value(&name)
    })
}

/// The names that are in use in one list, in lower case.
struct Taken(BTreeSet<String>);

impl Taken {
    fn of(names: &[String]) -> Self {
        Self(names.iter().map(|name| name.to_lowercase()).collect())
    }

    /// An unused word. It depends only on the place, unless another place has taken that word.
    fn word(&mut self, language: &Language, kind: Word, seed: u32, place: u32) -> String {
        let mut random = Random::new(seed.wrapping_add(7919 * (40 + kind as u32)), place);
        let mut words = (0..).map(|tries| language.word(kind, tries, &mut random));
        words.find(|word| self.0.insert(word.to_lowercase())).unwrap_or_default()
    }
}

impl CulturePlan {
    fn culture(&self, seed: u32) -> Result<Culture> {
        let key = script_key(&self.name, self.key.as_deref())?;
        let stream =
            key.bytes().fold(0, |sum: u32, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        let language = match &self.language {
            Some(name) => language(name)?,
            None => &LANGUAGES[stream as usize % LANGUAGES.len()],
        };
        let people = |given: &[String], kind: Word| -> Result<Vec<String>> {
            given.iter().try_for_each(|name| check_name(name))?;
            let (mut names, mut taken) = (given.to_vec(), Taken::of(&[]));
            for nth in (0..PEOPLE).filter(|_| given.is_empty()) {
                names.push(taken.word(language, kind, seed, stream.wrapping_add(nth)));
            }
            Ok(names)
        };
        Ok(Culture {
            name: self.name.clone(),
            men: people(&self.men, Word::Man)?,
            women: people(&self.women, Word::Woman)?,
            families: people(&self.families, Word::Family)?,
            key: Some(key),
            group: self.group.clone(),
        })
    }
}

/// Where one country's places get their names from.
struct Source<'a> {
    language: Option<&'static Language>,
    list: &'a [String],
    /// For each name of the list, whether it has been tried.
    is_used: Vec<bool>,
}

impl Source<'_> {
    /// Renames a place from the list, or else in the language. The search starts at a position that
    /// depends only on the place, so changes to other places rarely affect it.
    fn rename(&mut self, name: &mut String, taken: &mut Taken, kind: Word, seed: u32, place: u32) {
        let count = self.list.len();
        let start = match self.is_used.first() {
            Some(true) => Random::new(seed.wrapping_add(kind as u32), place).below(count),
            _ => 0,
        };
        for at in (start..count).chain(0..start) {
            let offer = &self.list[at];
            if !std::mem::replace(&mut self.is_used[at], true)
                && (offer == name || taken.0.insert(offer.to_lowercase()))
            {
                return name.clone_from(offer);
            }
        }
        if let Some(language) = self.language {
            *name = taken.word(language, kind, seed, place);
        }
    }
}

impl Choices {
    /// Adds the cultures to `names`, and gives each country the one that it chose.
    fn sources(
        &self,
        politics: &Politics,
        names: &mut Names,
        seed: u32,
    ) -> Result<Vec<Source<'_>>> {
        let (first, mut sources) = (names.cultures.len(), Vec::new());
        for plan in &self.cultures {
            names.cultures.push(plan.culture(seed)?);
        }
        for (country, identity) in politics.countries.iter().zip(&mut names.countries) {
            let speech = self.countries.get(country.given);
            let mut spoken = speech.and_then(|speech| speech.language.as_ref());
            if let (Some(speech), Some(name)) = (speech, spoken) {
                language(name).map_err(|error| speech.at_row(error))?;
            }
            if let Some(speech) = speech
                && let Some(wanted) = &speech.culture
            {
                let is_it = |culture: &Culture| {
                    culture.name.eq_ignore_ascii_case(wanted)
                        || culture.key.as_ref() == Some(wanted)
                };
                let defined = &names.cultures[first..first + self.cultures.len()];
                let at = defined.iter().position(is_it).ok_or_else(|| {
                    let message =
                        format!("the culture `{wanted}` of {} is not defined", identity.tag);
                    let error = invalid(message, "add it to `cultures` of the world")
                        .suggest(wanted, self.cultures.iter().map(|plan| plan.name.as_str()))
                        .blaming_value(wanted);
                    speech.at_row(error)
                })?;
                identity.culture = first + at;
                spoken = spoken.or(self.cultures[at].language.as_ref());
            } else if spoken.is_some() {
                let plan = CulturePlan {
                    name: identity.adjective.clone(),
                    key: Some(format!("{}_culture", identity.tag.to_lowercase())),
                    language: spoken.cloned(),
                    ..CulturePlan::default()
                };
                identity.culture = names.cultures.len();
                names.cultures.push(plan.culture(seed)?);
            }
            let list = speech.map_or(&[][..], |speech| &speech.names);
            list.iter().try_for_each(|name| check_name(name))?;
            let language = spoken.map(|name| language(name)).transpose()?;
            sources.push(Source { language, list, is_used: vec![false; list.len()] });
        }
        let mut keys = BTreeSet::new();
        for key in (0..names.cultures.len()).map(|index| names.culture_key(index)) {
            if !keys.insert(key.clone()) {
                let message = format!("two cultures have the key `{key}`");
                return Err(invalid(message, "give one of them another name or `key`"));
            }
        }
        Ok(sources)
    }

    /// The names with each country's made-up places renamed from its list or in its language.
    pub fn apply(
        &self,
        provinces: &Provinces,
        politics: &Politics,
        made_up: &Names,
        seed: u32,
    ) -> Result<Names> {
        politics.expect_of(provinces)?;
        let mut names = made_up.clone();
        let mut sources = self.sources(politics, &mut names, seed)?;
        let in_district = |id: &u32| {
            let label = provinces.get(*id).given_district as usize;
            self.districts.get(label.wrapping_sub(1)).is_some_and(|name| !name.is_empty())
        };
        let given = politics.cities.iter().filter(|city| city.given.is_some());
        let mut is_done: BTreeSet<_> = given.map(|city| city.province).collect();
        let (mut towns, mut lands) = (Taken::of(&names.provinces), Taken::of(&names.states));
        let mut rename_town = |id: u32, source: &mut Source| {
            let name = &mut names.provinces[id as usize - 1];
            if is_done.insert(id) && !in_district(&id) && !self.kept.contains(name) {
                source.rename(name, &mut towns, Word::Town, seed, provinces.get(id).serial);
            }
        };
        // In this order a new state takes no name from an older state or its city.
        for (country, source) in politics.countries.iter().zip(&mut sources) {
            rename_town(politics.seat(country.capital), source);
        }
        let mut by_age: Vec<_> = politics.states.iter().enumerate().collect();
        by_age.order_by_key(|(_, state)| state.serial);
        for &(index, state) in &by_age {
            let (name, source) = (&mut names.states[index], &mut sources[state.country]);
            rename_town(politics.seat(index), source);
            if !state.provinces.iter().any(in_district) && !self.kept.contains(name) {
                source.rename(name, &mut lands, Word::Land, seed, state.serial);
            }
        }
        let (mut regions, mut is_named) = (Taken::of(&names.regions), BTreeSet::new());
        for (_, state) in by_age {
            let (name, source) = (&mut names.regions[state.region], &mut sources[state.country]);
            state.provinces.iter().for_each(|&id| rename_town(id, source));
            if let Some(language) = source.language.filter(|_| is_named.insert(state.region))
                && !politics.regions[state.region].provinces.iter().any(in_district)
                && !self.kept.contains(name)
            {
                *name = regions.word(
                    language,
                    Word::Land,
                    !seed,
                    politics.regions[state.region].serial,
                );
            }
        }
        for (name, city) in names.cities.iter_mut().zip(&politics.cities) {
            name.clone_from(&names.provinces[city.province as usize - 1]);
        }
        Ok(names)
    }
}
