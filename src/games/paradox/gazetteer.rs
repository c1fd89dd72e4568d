//! The countries and bookmarks of a mod, as the navigator shows them.

use std::collections::{BTreeMap, BTreeSet};

use super::first_day::TAGS;
use super::localisation::Localisation;
use super::port::{name_in_path, readable};
use super::{Date, Document, Documents, Item, Layers};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::parallel;
use crate::raster::Color;
use crate::view::navigator::{
    Calendar, Class, DAWN, Fact, Field, Kind, Record, Series, muted, tint_of,
};

#[derive(Default)]
struct Country {
    /// The file and line that declare its tag.
    source: String,
    /// The path of its definition under `common`.
    definition: Option<String>,
    /// The label of its history file.
    history: Option<String>,
    capital: Option<u32>,
}

/// What the navigator shows of a mod besides its map.
#[derive(Default)]
pub(crate) struct Gazetteer {
    countries: BTreeMap<String, Country>,
    /// Each bookmark's localisation key and date, in order of time.
    bookmarks: Vec<(String, Date)>,
    names: Localisation,
}

/// The scripts of a folder. One that cannot be read is left out, since the check reports it.
pub(crate) fn readable_files(layers: &Layers, folder: &str) -> Vec<Document> {
    let entries = layers.files(folder, "txt").unwrap_or_default();
    let files = parallel::map(&entries, |entry| Document::read(layers, &entry.path).ok().flatten());
    files.into_iter().flatten().collect()
}

impl Gazetteer {
    /// Also reads the texts of `keys`.
    pub fn read(layers: &Layers, keys: &BTreeSet<&str>) -> Result<Self> {
        let mut countries = BTreeMap::<String, Country>::new();
        for file in readable_files(layers, TAGS.path) {
            let script = file.script(&mut Vec::new());
            for tag in script.root().items() {
                if !tag.key().is_empty() && !tag.is("dynamic_tags") {
                    countries.entry(tag.key().to_owned()).or_insert_with(|| Country {
                        source: format!("{}:{}", file.label, tag.line()),
                        definition: tag.text().map(str::to_owned),
                        ..Country::default()
                    });
                }
            }
        }
        let histories = readable_files(layers, "history/countries");
        let capitals = parallel::map(&histories, |file| {
            let script = file.script(&mut Vec::new());
            script.root().get("capital").and_then(Item::id)
        });
        for (file, capital) in histories.iter().zip(capitals) {
            let tag: String = crate::files::path::split(&file.path).1.chars().take(3).collect();
            let country = countries.entry(tag.to_ascii_uppercase()).or_default();
            (country.history, country.capital) = (Some(file.label.clone()), capital);
        }
        let mut bookmarks: Vec<(String, Date)> = Vec::new();
        for file in readable_files(layers, "common/bookmarks") {
            let script = file.script(&mut Vec::new());
            for bookmark in script.root().descendants().filter(|item| item.is("bookmark")) {
                let name = bookmark.get("name").and_then(Item::text).unwrap_or_default();
                let date = bookmark.get("date").and_then(Item::text).and_then(Date::parse);
                bookmarks.extend(date.map(|date| (name.to_owned(), date)));
            }
        }
        bookmarks.order_by_key(|bookmark| bookmark.1);
        let is_wanted = |key: &str| {
            key.len() == 3 || keys.contains(key) || bookmarks.iter().any(|mark| mark.0 == key)
        };
        let names =
            Localisation::load(layers, is_wanted, &mut Documents::default(), &mut Vec::new())?;
        Ok(Self { countries, bookmarks, names })
    }

    /// The text of a key that was read.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.names.name(key).filter(|text| !text.trim().is_empty())
    }

    /// Each declared tag, with the path of the file that defines its country.
    pub fn definitions(&self) -> Vec<(&str, String)> {
        let mut paths = Vec::new();
        for (tag, country) in &self.countries {
            if let Some(path) = &country.definition {
                paths.push((tag.as_str(), format!("common/{path}")));
            }
        }
        paths
    }

    /// A calendar that stands at `date`, or else before all dated history.
    pub fn calendar(&self, date: Option<Date>) -> Calendar {
        let mut bookmarks = Vec::new();
        for (key, date) in &self.bookmarks {
            let from_key = || readable(&key.trim_end_matches("_NAME").to_lowercase());
            let name = self.text(key).map_or_else(from_key, str::to_owned);
            bookmarks.push((name, date.day_number()));
        }
        Calendar { day: date.map_or(DAWN, Date::day_number), bookmarks }
    }

    /// A country's name, or else the name in the path of its history.
    pub fn country_name(&self, tag: &str) -> Option<String> {
        let in_path = || name_in_path(self.countries.get(tag)?.history.as_deref()?);
        self.text(tag).map(str::to_owned).or_else(in_path)
    }
}

/// The key in a [`Series`] for some countries. The owner comes first, and the others are sorted.
pub(crate) fn tags_key(mut tags: Vec<&str>, owner: &str) -> String {
    tags.order_by_key(|&tag| (tag != owner, tag));
    tags.dedup();
    tags.join(" ")
}

/// The countries as records of the navigator.
pub(crate) struct Countries<'a> {
    gazetteer: &'a Gazetteer,
    colors: &'a BTreeMap<String, Option<[u8; 3]>>,
    /// The index of their kind.
    kind: usize,
    /// The tag of each record, in sorted order.
    tags: Vec<&'a str>,
}

impl<'a> Countries<'a> {
    /// The countries that have files, and those that the keys of the `series` name.
    pub fn new(
        gazetteer: &'a Gazetteer,
        colors: &'a BTreeMap<String, Option<[u8; 3]>>,
        kind: usize,
        series: &'a [Series],
    ) -> Self {
        let mut tags = BTreeSet::<&str>::new();
        tags.extend(gazetteer.countries.keys().map(String::as_str));
        for key in series.iter().flat_map(|series| &series.keys) {
            tags.extend(key.split_whitespace());
        }
        Self { gazetteer, colors, kind, tags: tags.into_iter().collect() }
    }

    fn index(&self, tag: &str) -> Option<usize> {
        self.tags.binary_search_by(|known| (*known).cmp(tag)).ok()
    }

    /// A tag has the same colour on every layer, whether or not the mod's files give it one.
    fn color(&self, tag: &str) -> Color {
        self.colors.get(tag).copied().flatten().map_or_else(|| tint_of(tag), muted)
    }

    /// The class of a key. Several countries are striped in the colours of the first two.
    pub fn class(&self, key: &str) -> Class {
        let tags: Vec<&str> = key.split_whitespace().collect();
        if let [first, second, ..] = tags[..] {
            let (color, stripe) = (self.color(first), self.color(second));
            return Class { name: tags.join(", "), color, stripe };
        }
        let name = self.gazetteer.country_name(key).unwrap_or_else(|| key.to_owned());
        Class::new(name, self.color(key))
    }

    /// A fact whose values link to countries. `inverse` is its row on a country's card.
    pub fn fact(&self, series: &Series, label: &'static str, inverse: &'static str) -> Fact {
        let links = |key: &str| {
            let records = key.split_whitespace().filter_map(|tag| self.index(tag));
            Field::Links(self.kind, records.collect())
        };
        Fact { inverse, ..series.fact(label, &links) }
    }

    /// The kind, which covers what each country owns. `follows` and `land` are as for
    /// [`Series::layer`]. `describe` adds rows, given a country's tag and the ID of its capital.
    pub fn kind(
        &self,
        owners: &Series,
        follows: [usize; 2],
        land: &[u32],
        describe: &dyn Fn(&mut Record, &str, Option<u32>),
    ) -> Kind {
        let (mut records, unknown) = (Vec::new(), Country::default());
        for &tag in &self.tags {
            let country = self.gazetteer.countries.get(tag).unwrap_or(&unknown);
            let mut record = Record {
                id: tag.to_owned(),
                name: self.gazetteer.country_name(tag).unwrap_or_default(),
                source: country.source.clone(),
                color: self.colors.get(tag).copied().flatten(),
                ..Record::default()
            };
            describe(&mut record, tag, country.capital);
            if let Some(history) = &country.history {
                record.file("History", history);
            }
            records.push(record);
        }
        let owner = |record: u32| self.index(owners.key_of(record.checked_sub(1)? as usize)?);
        Kind {
            name: "Country".to_owned(),
            of_cell: land.iter().map(|&at| owner(at).map_or(0, |at| at as u32 + 1)).collect(),
            records,
            follows: Some(follows),
            ..Kind::default()
        }
    }
}

/// The label of a country's total, which does not follow the date that is chosen in the page.
pub(crate) fn total_label(noun: &str, date: Option<Date>) -> String {
    date.map_or_else(|| format!("{noun} at the start"), |date| format!("{noun} in {}", date.year()))
}
