//! A map: its file, the files that it reads with `USE`, and its side files.

mod condition;
mod edit;
mod keywords;
mod load;
mod redraw;
mod saved;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) use edit::{Faction, SHARE_SLACK};
pub(crate) use redraw::RegionSplit;
pub(crate) use saved::{FromSave, SCRIPT_PLACEHOLDER};

use super::borders::Borders;
use super::rules;
use super::syntax::{BY_STRING, Document, Format, Item, Page};
use super::text::cities::{City, CityList};
use super::text::regions::{Assignment, Region};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::geo::Point;
use crate::order::IntoMap;

/// A keyword file that goes with a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Side {
    Regions,
    Defaults,
    Relocation,
    AiConfig,
    Points,
    Centres,
}

/// A file, and its path in the mod.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct MapFile<T> {
    path: String,
    content: T,
    edited: bool,
}

impl<T> MapFile<T> {
    fn new(path: &str, content: T) -> Self {
        Self { path: path.to_owned(), content, edited: false }
    }
}

/// An ICBM map with the exact text of all its files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Map {
    /// The map file, then those that it reads.
    files: Vec<MapFile<Document>>,
    /// Maps a file and its nth active `USE` to the file that is read there.
    uses: BTreeMap<(usize, usize), usize>,
    markers: BTreeSet<String>,
    sides: BTreeMap<Side, MapFile<Document>>,
    city_file: Option<MapFile<Page>>,
    /// New files that edits made, by path.
    added: BTreeMap<String, String>,
    /// Files that could not be read.
    unread: Vec<Diagnostic>,
}

fn is_use(item: &Item) -> bool {
    item.name().starts_with("USE")
}

impl Map {
    /// Fails if one of the map's files exists but could not be read. It would otherwise look
    /// absent.
    pub fn require_read(&self) -> Result<()> {
        self.unread
            .iter()
            .find(|error| error.code != rules::USE_LOOP.code)
            .cloned()
            .map_or(Ok(()), Err)
    }

    /// The map file's path in its mod.
    pub fn path(&self) -> &str {
        &self.files[0].path
    }

    /// The text of its first `Name` line, or else its path.
    pub fn title(&self) -> &str {
        let name = self.entries().into_iter().find(|entry| entry.name() == "Name");
        name.and_then(|name| name.arguments().last()?.value.text()).unwrap_or(self.path())
    }

    /// The file that `Default AUTO_FROM_SAVE` reads.
    pub fn remap_path(&self) -> String {
        format!("{}.remap.txt", self.path())
    }

    /// The map file itself.
    pub fn document(&self) -> &Document {
        &self.files[0].content
    }

    pub fn side(&self, side: Side) -> Option<&Document> {
        self.sides.get(&side).map(|stored| &stored.content)
    }

    pub fn side_path(&self, side: Side) -> Option<&str> {
        self.sides.get(&side).map(|stored| stored.path.as_str())
    }

    /// The paths of the map file and of those that it reads with `USE`.
    pub fn keyword_files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// Sets of extra markers, each of which activates an entry that is now skipped.
    pub fn other_markers(&self) -> Vec<Vec<String>> {
        let files: Vec<_> = self.files.iter().map(|file| file.content.root()).collect();
        condition::revealing(&files, &self.markers)
    }

    /// Every text file that was read, with its path.
    pub fn pages(&self) -> impl Iterator<Item = (&str, &Page)> {
        let documents = self.files.iter().chain(self.sides.values());
        let pages = documents.map(|file| (file.path.as_str(), file.content.page()));
        pages.chain(self.city_file.iter().map(|file| (file.path.as_str(), &file.content)))
    }

    /// The syntax errors in the map's files.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let documents = self.files.iter().chain(self.sides.values());
        let mut faults: Vec<_> = documents.flat_map(|file| file.content.faults()).collect();
        // Saved games have more keys than the game's manual lists.
        if self.entry("UID").is_some() {
            let strange = [rules::UNKNOWN_KEYWORD.code, rules::MISPLACED.code];
            let guessed = |fault: &Diagnostic| fault.suggestion().is_some();
            for fault in
                faults.iter_mut().filter(|fault| strange.contains(&&*fault.code) && !guessed(fault))
            {
                fault.severity = Severity::Warning;
            }
        }
        faults.extend(
            self.files
                .iter()
                .flat_map(|file| condition::active(file.content.root(), &self.markers).1),
        );
        faults.extend(self.city_list().into_iter().flat_map(|list| list.faults));
        faults.extend(self.unread.iter().cloned());
        faults.extend(self.pages().filter_map(|(_, page)| page.conflict()));
        Diagnostic::keep_only_conflicts(&mut faults);
        faults
    }

    /// The entries that the game reads, in its order. A `USE` stays only if its file was not read.
    pub fn entries(&self) -> Vec<Item<'_>> {
        self.entries_of(0)
    }

    fn entries_of(&self, file: usize) -> Vec<Item<'_>> {
        let (mut entries, mut nth) = (Vec::new(), 0..);
        for item in condition::active(self.files[file].content.root(), &self.markers).0 {
            match nth
                .by_ref()
                .take(is_use(&item).into())
                .find_map(|nth| self.uses.get(&(file, nth)))
            {
                Some(&used) => entries
                    .extend(self.entries_of(used).into_iter().filter(|item| item.name() != "END")),
                None => entries.push(item),
            }
        }
        entries
    }

    /// Whether every file that it names with `USE` was read.
    pub fn is_whole(&self) -> bool {
        !self.entries().iter().any(is_use)
    }

    /// Whether it was made from a saved game.
    pub fn is_saved(&self) -> bool {
        self.entry("UID").is_some() || self.has_remap()
    }

    /// Whether its owners are in the file at [`Self::remap_path`].
    fn has_remap(&self) -> bool {
        self.entry("OwnershipMap").is_some_and(|map| map.part("Default AUTO_FROM_SAVE").is_some())
    }

    /// The last entry with this keyword, which is the one that the game uses.
    pub fn entry(&self, name: &'static str) -> Option<Item<'_>> {
        debug_assert!(Format::Map.root().part(name).is_some(), "{name}");
        self.entries().into_iter().rfind(|item| item.name() == name)
    }

    /// A numeric setting, or its default from the keyword table.
    pub fn number(&self, name: &'static str) -> f64 {
        let default = || Format::Map.root().part(name)?.default.parse().ok();
        self.entry(name).and_then(|item| item.number(0)).or_else(default).unwrap_or_default()
    }

    /// The `Player` blocks, in slot order.
    pub fn players(&self) -> Vec<Item<'_>> {
        self.entry("OwnershipMap").into_iter().flat_map(|map| map.all("Player")).collect()
    }

    /// The factions' names, in slot order.
    pub fn factions(&self) -> Vec<String> {
        self.players().iter().map(|player| player.text(0).unwrap_or_default().to_owned()).collect()
    }

    /// The lines of the region list.
    pub fn region_lines(&self) -> Vec<Item<'_>> {
        self.side(Side::Regions).into_iter().flat_map(|list| list.root().all(BY_STRING)).collect()
    }

    pub fn regions(&self) -> Vec<Region> {
        self.region_lines().into_iter().map(Region::read).collect()
    }

    pub fn assignment(&self) -> Assignment {
        self.side(Side::Defaults).map(|file| Assignment::read(file.root())).unwrap_or_default()
    }

    /// The city list, from its file or from within the map.
    pub fn city_list(&self) -> Option<CityList<'_>> {
        if let Some(file) = &self.city_file {
            return Some(CityList::read_file(&file.content));
        }
        let cities = self.entry("Cities")?;
        Some(CityList::read(cities.page, cities.node.city_list.clone()?))
    }

    pub fn relocations(&self) -> Vec<Item<'_>> {
        self.side(Side::Relocation).into_iter().flat_map(|file| file.root().all("reloc")).collect()
    }

    /// The cities in list order, with their relocations applied.
    pub fn cities(&self) -> Vec<City> {
        let relocations = self.relocations().into_iter();
        let moves = relocations
            .filter_map(|line| Some((line.text(0)?, Point::new(line.number(1)?, line.number(2)?))))
            .into_map();
        let mut cities: Vec<_> =
            self.city_list().into_iter().flat_map(|list| list.rows).map(|row| row.city).collect();
        for city in &mut cities {
            if let Some(&point) = moves.get(city.name.as_str()) {
                city.move_to(point);
            }
        }
        cities
    }

    /// The border graph with its centre points, each named after the region that lists it.
    pub fn borders(&self) -> Result<Borders> {
        let (Some(points), Some(centres)) = (self.side(Side::Points), self.side(Side::Centres))
        else {
            let sought =
                [Side::Points, Side::Centres].map(|side| self.side_paths(side).join("` or `"));
            let message =
                format!("the map's borders need the files `{}` and `{}`", sought[0], sought[1]);
            return Err(rules::FILE_MISSING.say(message).in_file(&self.document().page().label));
        };
        Ok(Borders::read(points, Some(centres))?.named_by(&self.regions()))
    }

    /// The path and bytes of each file that an edit changed.
    pub fn edited_files(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let documents = self.files.iter().chain(self.sides.values());
        let edited =
            documents.map(|file| file.edited).chain(self.city_file.iter().map(|file| file.edited));
        let mut files = self
            .added
            .iter()
            .map(|(path, text)| (path.clone(), text.clone().into_bytes()))
            .into_map();
        for ((path, page), _) in self.pages().zip(edited).filter(|(_, edited)| *edited) {
            if files.insert(path.to_owned(), page.bytes()?).is_some() {
                let error = rules::SETTING.say(format!("the edits change two copies of `{path}`"));
                return Err(error.remedy("edit the map that this one extends"));
            }
        }
        Ok(files)
    }
}
