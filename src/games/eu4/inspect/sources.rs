//! What the navigator shows besides the map's model: the provinces' histories, and the names and
//! colours of what they name.

use std::collections::{BTreeMap, BTreeSet};

use super::terrains;
use crate::diagnostic::Result;
use crate::games::eu4::history::{self, History};
use crate::games::eu4::{Map, port, read, stock};
use crate::games::paradox::check::Checked;
use crate::games::paradox::gazetteer::{Gazetteer, readable_files, tags_key};
use crate::games::paradox::{Date, Document, Item, Layers, Script};
use crate::parallel;
use crate::raster::Color;
use crate::view::navigator::{DAWN, Life};

/// The facts of a province's history, in the order of [`Past::lives`].
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Owner,
    Controller,
    Cores,
    Claims,
    Culture,
    Religion,
    Goods,
    Development,
    /// The three parts of the development.
    Points,
}

pub(super) const TOPICS: usize = Topic::Points as usize + 1;

/// A province's history.
#[derive(Default)]
pub(super) struct Past {
    /// The labels of its files.
    pub files: Vec<String>,
    pub lives: [Life; TOPICS],
}

fn text(value: &Option<String>) -> &str {
    value.as_deref().unwrap_or_default().trim()
}

/// A history's key for each [`Topic`].
fn topic_keys(history: &History) -> [String; TOPICS] {
    let ([tax, production, manpower], owner) = (history.amounts(), text(&history.owner));
    let sum = (tax + production + manpower).round() as u32;
    let developed = |text: String| if sum > 0 { text } else { String::new() };
    let tags = |tags: &[String]| tags_key(tags.iter().map(|tag| tag.trim()).collect(), owner);
    [
        owner.to_owned(),
        history.controller.as_deref().unwrap_or(owner).trim().to_owned(),
        tags(&history.cores),
        tags(&history.claims),
        text(&history.culture).to_owned(),
        text(&history.religion).to_owned(),
        text(&history.trade_goods).to_owned(),
        // The padding makes the keys sort as numbers.
        developed(format!("{sum:>10}")),
        developed(format!("{tax} tax, {production} production, {manpower} manpower")),
    ]
}

/// Reads a province's history files. One that cannot be read is left out.
fn past(layers: &Layers, paths: &[String]) -> Past {
    let (mut past, mut scripts) = (Past::default(), Vec::<Script>::new());
    for path in paths {
        let Ok(Some(file)) = Document::read(layers, path) else { continue };
        scripts.push(file.script(&mut Vec::new()));
        past.files.push(file.label);
    }
    let (entries, mut history) = (history::entries(&scripts, Some(Date::LAST)), History::default());
    // A province whose files begin with a dated block has no values before it.
    past.lives.iter_mut().for_each(|life| life.set(DAWN, ""));
    for block in entries.chunk_by(|a, b| a.date == b.date) {
        for entry in block {
            history.apply(entry.item);
        }
        for (life, key) in past.lives.iter_mut().zip(topic_keys(&history)) {
            life.set(block[0].date.map_or(DAWN, Date::day_number), &key);
        }
    }
    past
}

fn color_of(block: Item) -> Option<[u8; 3]> {
    let Color([red, green, blue, _]) = port::color(block.get("color"))?;
    Some([red, green, blue])
}

/// The colours of the religions and of the trade goods, by key.
fn palette(layers: &Layers) -> BTreeMap<String, [u8; 3]> {
    let mut colors = BTreeMap::<String, [u8; 3]>::new();
    for folder in ["common/religions", "common/tradegoods"] {
        for file in readable_files(layers, folder) {
            let script = file.script(&mut Vec::new());
            for block in script.root().descendants().filter(|item| item.is_block()) {
                colors.extend(color_of(block).map(|color| (block.key().to_owned(), color)));
            }
        }
    }
    colors
}

/// What was read for a navigator.
pub(crate) struct Sources {
    pub gazetteer: Gazetteer,
    /// The date that shows first.
    pub(super) date: Option<Date>,
    pub(super) terrains: BTreeMap<u32, String>,
    pub(super) pasts: BTreeMap<u32, Past>,
    pub(super) country_colors: BTreeMap<String, Option<[u8; 3]>>,
    pub(super) palette: BTreeMap<String, [u8; 3]>,
}

impl Sources {
    pub fn read(map: &Map, layers: &Layers) -> Result<Self> {
        Self::with_terrains(map, layers, terrains(map, layers).unwrap_or_default())
    }

    pub(super) fn with_terrains(
        map: &Map,
        layers: &Layers,
        terrains: BTreeMap<u32, String>,
    ) -> Result<Self> {
        let listed: Vec<(&u32, &Vec<String>)> = map.histories.iter().collect();
        let mut pasts = BTreeMap::<u32, Past>::new();
        pasts.extend(parallel::map(&listed, |entry| (*entry.0, past(layers, entry.1))));
        let mut keys = BTreeSet::<&str>::new();
        keys.extend(map.trade_nodes.iter().map(|node| node.name.as_str()));
        for past in pasts.values() {
            for topic in [Topic::Culture, Topic::Religion, Topic::Goods] {
                keys.extend(past.lives[topic as usize].keys());
            }
        }
        let gazetteer = Gazetteer::read(layers, &keys)?;
        let definitions = gazetteer.definitions();
        let mut country_colors = BTreeMap::<String, Option<[u8; 3]>>::new();
        country_colors.extend(parallel::map(&definitions, |(tag, path)| {
            let file = Document::read(layers, path).ok().flatten();
            let script = file.map(|file| file.script(&mut Vec::new()));
            ((*tag).to_owned(), script.as_ref().and_then(|script| color_of(script.root())))
        }));
        let (date, palette) = (history::start(layers).unwrap_or_default(), palette(layers));
        Ok(Self { gazetteer, date, terrains, pasts, country_colors, palette })
    }

    /// Gives new provinces their terrain. The bitmaps are read only if no override decides it.
    pub fn complete_terrains(&mut self, map: &Map, layers: &Layers) {
        self.terrains.retain(|&id, _| map.kind(id).is_some());
        self.terrains.extend(map.terrain.overrides());
        let lacks_terrain =
            |id: u32| map.shape_of(id).is_some() && !self.terrains.contains_key(&id);
        if map.provinces.iter().any(|province| lacks_terrain(province.id))
            && let Ok(all) = terrains(map, layers)
        {
            self.terrains = all;
        }
    }

    /// Reads again what these files of the mod hold. `map` is the model after their change.
    pub fn refresh(&mut self, map: &Map, layers: &Layers, changed: &BTreeSet<String>) {
        for path in changed.iter().filter(|path| path.starts_with(stock::HISTORY_FOLDER)) {
            let Some(id) = read::province_of_file(path) else { continue };
            self.pasts.insert(id, past(layers, map.history_paths(id)));
        }
        let decides_terrain = |path: &String| {
            path.ends_with(".bmp") || path.contains("terrain") || path.ends_with("default.map")
        };
        if changed.iter().any(decides_terrain) {
            self.terrains = terrains(map, layers).unwrap_or_default();
        }
    }
}
