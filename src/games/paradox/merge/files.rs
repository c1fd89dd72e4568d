//! Renumbers each file of a merge to the merged IDs, and chooses how it is merged.

use std::collections::{BTreeMap, BTreeSet};

use super::bitmap::Colors;
use super::numbering::{FIRST_TOMBSTONE, Numbering, TOMBSTONE_START};
use super::{MergeFacts, RowFormat, scripts, tables};
use crate::diagnostic::{Diagnostic, Result, codes};
use crate::files::{LineIndex, Source, Text, path};
use crate::games::paradox::edit::fields;
use crate::games::paradox::kept_ids::IdPlaces;
use crate::games::paradox::layers::has_extension;
use crate::games::paradox::mentions::Scanner;
use crate::games::paradox::{Document, Entity, FileId, Layers, Span, table};
use crate::order::Order;
use crate::parallel;
use crate::versions::all_files;
use crate::versions::merge::{BASE, File, FileRules, Merger, NAMES, OURS, THEIRS};
use crate::world::lock::following::digit_runs;
use crate::world::lock::ids::{Fate, Fates, PlaceKind};

/// The files that are written in the language of scripts.
const SCRIPT_EXTENSIONS: [&str; 6] = ["txt", "map", "mod", "gui", "gfx", "asset"];

/// The IDs of one version that differ in the result.
#[derive(Default)]
struct Changes {
    ids: BTreeMap<(PlaceKind, u32), u32>,
    /// These change only where the record itself is written, and not where it is mentioned.
    in_records: BTreeMap<(PlaceKind, u32), u32>,
    /// These change only in the keys of localisation.
    in_names: BTreeMap<(PlaceKind, u32), u32>,
    /// The same as `ids`, for the warnings about numbers that may be IDs.
    fates: Fates,
    /// The old IDs of `ids` and `in_records`, whatever their kind.
    numbers: BTreeSet<u32>,
}

impl Changes {
    fn is_among(&self, digits: &str) -> bool {
        digits.parse().is_ok_and(|number: u32| self.numbers.contains(&number))
    }
}

/// A text as the scanner takes it. `usual` is the path that tells what kind of file it is.
fn document(usual: &str, label: &str, text: Text) -> Document {
    let (path, label) = (usual.to_owned(), label.to_owned());
    Document { id: FileId::default(), path, label, layer: 0, text: text.into() }
}

/// The record that a file holds.
#[derive(Clone, Copy)]
struct Home {
    kind: usize,
    line: usize,
    /// Whether the record has no other file.
    is_only: bool,
}

pub(super) struct ModFiles<'a> {
    facts: &'a MergeFacts,
    /// In a finished mod, a key such as `p12_trade` is a name that does not follow its number.
    ids: IdPlaces,
    layers: &'a [Layers<'a>; 3],
    numbering: &'a Numbering<'a>,
    colors: &'a Colors,
    /// Usual paths by folded actual ones.
    usual_paths: BTreeMap<String, String>,
    changes: [Changes; 3],
    /// By version and folded path. It is `None` for a file with several records.
    homes: [BTreeMap<String, Option<Home>>; 3],
    /// Of ours and of theirs, where [`Self::plain_scanner`] is not enough.
    scanners: [Option<Scanner>; 2],
    plain_scanner: Scanner,
}

fn place_kind(entity: Entity) -> PlaceKind {
    match entity {
        Entity::Province => PlaceKind::Province,
        Entity::State => PlaceKind::State,
        Entity::StrategicRegion => PlaceKind::Region,
    }
}

fn changes(numbering: &Numbering) -> [Changes; 3] {
    let mut all: [Changes; 3] = Default::default();
    for (&entity, records) in numbering.entities.iter().zip(&numbering.records) {
        let kind = place_kind(entity);
        let in_base: BTreeSet<_> = records.iter().filter_map(|record| record.ids[BASE]).collect();
        let in_ours: BTreeSet<_> = records.iter().filter_map(|record| record.ids[OURS]).collect();
        for record in records {
            for (changes, id) in all.iter_mut().zip(record.ids) {
                let Some(id) = id.filter(|&id| id != record.merged) else { continue };
                changes.numbers.insert(id);
                if numbering.is_taken_twice(entity, record) && in_ours.contains(&id) {
                    changes.in_records.insert((kind, id), record.merged);
                    continue;
                }
                let fate = if record.survives() { Fate::Moved(record.merged) } else { Fate::Gone };
                changes.ids.insert((kind, id), record.merged);
                changes.fates.insert((kind, id), fate);
            }
            // A leftover name under an ID that both sides took was replaced by both.
            let contested =
                record.ids[THEIRS].filter(|id| in_ours.contains(id) && !in_base.contains(id));
            if let Some(id) = contested.filter(|_| record.is_theirs()) {
                all[BASE].in_names.insert((kind, id), FIRST_TOMBSTONE - 1 - id % FIRST_TOMBSTONE);
            }
        }
    }
    all
}

fn homes(numbering: &Numbering, version: usize) -> BTreeMap<String, Option<Home>> {
    let mut homes = BTreeMap::new();
    for (kind, records) in numbering.records.iter().enumerate() {
        for (line, numbered) in records.iter().enumerate() {
            let Some(record) = numbering.lineage.record(kind, &numbered.line, version) else {
                continue;
            };
            let home = Home { kind, line, is_only: record.files.len() == 1 };
            for file in &record.files {
                homes.entry(path::fold(file)).and_modify(|home| *home = None).or_insert(Some(home));
            }
        }
    }
    homes
}

impl<'a> ModFiles<'a> {
    /// `renamed` has the usual and the actual path of each file that `default.map` can rename.
    pub fn new(
        facts: &'a MergeFacts,
        sources: [&dyn Source; 3],
        layers: &'a [Layers<'a>; 3],
        numbering: &'a Numbering<'a>,
        colors: &'a Colors,
        renamed: Vec<(String, String)>,
    ) -> Result<Self> {
        let mut files = Self {
            facts,
            ids: IdPlaces { group_keys: &[], ..*facts.ids },
            layers,
            numbering,
            colors,
            usual_paths: renamed
                .into_iter()
                .map(|(usual, actual)| (path::fold(&actual), usual))
                .collect(),
            changes: changes(numbering),
            homes: [BASE, OURS, THEIRS].map(|version| homes(numbering, version)),
            scanners: [None, None],
            plain_scanner: Scanner::without_holders(facts.ids.scripts),
        };
        let [base, ours, theirs] = files.versions_with_mentions(sources)?;
        let scanner = |side: usize, is_needed: bool| {
            is_needed.then(|| Scanner::new(facts.ids.scripts, &layers[side])).transpose()
        };
        let (ours, theirs) =
            parallel::join(|| scanner(OURS, ours), || scanner(THEIRS, theirs || base && !ours));
        files.scanners = [ours?, theirs?];
        Ok(files)
    }

    /// Whether each version has a changed script that may mention an ID which it must change. Only
    /// then is it worth reading all scripts, the game's too, to learn what their parameters mean.
    fn versions_with_mentions(&self, sources: [&dyn Source; 3]) -> Result<[bool; 3]> {
        let mut paths = BTreeSet::new();
        for version in (0..3).filter(|&version| !self.changes[version].numbers.is_empty()) {
            paths.extend(all_files(sources[version])?.iter().map(|path| path::fold(path)));
        }
        paths.retain(|path| self.ids.is_script(path));
        let mentions = |path: &String| -> Result<[bool; 3]> {
            let texts = [
                sources[0].read_text(path)?,
                sources[1].read_text(path)?,
                sources[2].read_text(path)?,
            ];
            let is_same = texts[OURS] == texts[BASE] && texts[THEIRS] == texts[BASE];
            let mut found = [false; 3];
            for (version, text) in texts.into_iter().enumerate().filter(|_| !is_same) {
                let file = document(path, path, text.unwrap_or_default());
                let (text, changes) = (&file.text.content, &self.changes[version]);
                let mut runs = digit_runs(text);
                runs.retain(|run| changes.is_among(&text[run.clone()]));
                if !runs.is_empty() {
                    // The IDs of records and those in localisation keys need no scanner.
                    let mut ids = self.ids.in_file(
                        &self.plain_scanner,
                        &file,
                        &Fates::new(),
                        &mut Vec::new(),
                    );
                    ids.retain(|id| id.is_record || text[..id.range.start].ends_with('_'));
                    let known: BTreeSet<_> = ids.iter().map(|id| id.range.start).collect();
                    found[version] = runs.iter().any(|run| !known.contains(&run.start));
                }
            }
            Ok(found)
        };
        let mut all = [false; 3];
        for found in parallel::map(&Vec::from_iter(paths), mentions) {
            let found = found?;
            all = [0, 1, 2].map(|version| all[version] || found[version]);
        }
        Ok(all)
    }

    /// The folded path that a file has in most mods.
    fn usual(&self, path: &str) -> String {
        let folded = path::fold(path);
        self.usual_paths.get(&folded).cloned().unwrap_or(folded)
    }

    fn home(&self, version: usize, path: &str) -> Option<Home> {
        self.homes[version].get(&path::fold(path)).copied().flatten()
    }

    fn is_bitmap(&self, path: &str) -> bool {
        path::fold(path) == path::fold(&self.numbering.lineage.snapshots[OURS].bitmap)
    }

    /// The path of a file that is named after the ID of its record, with the merged ID.
    fn renamed(&self, version: usize, file: &str) -> Option<String> {
        let (home, (folder, name)) = (self.home(version, file)?, path::split(file));
        let (record, rest) = (
            &self.numbering.records[home.kind][home.line],
            name.trim_start_matches(|c: char| c.is_ascii_digit()),
        );
        let id = name[..name.len() - rest.len()]
            .parse()
            .ok()
            .filter(|&id| Some(id) == record.ids[version])?;
        (id != record.merged).then(|| format!("{folder}/{}{rest}", record.merged))
    }

    /// A text with the merged IDs. Adds a warning for each number that may be a changed ID.
    fn renumbered(
        &self,
        version: usize,
        usual: &str,
        file: &Document,
        doubts: &mut Vec<Diagnostic>,
    ) -> String {
        let changes @ Changes { ids, in_records, in_names, fates, numbers } =
            &self.changes[version];
        let is_names = has_extension(usual, "yml");
        let mut runs = file.text.content.split(|letter: char| !letter.is_ascii_digit());
        if (!is_names || in_names.is_empty())
            && (numbers.is_empty() || !runs.any(|run| changes.is_among(run)))
        {
            return file.text.content.clone();
        }
        let of_side = self.scanners[usize::from(version == THEIRS)].as_ref();
        let scanner =
            of_side.or(self.scanners.iter().flatten().next()).unwrap_or(&self.plain_scanner);
        let mut found = self.ids.in_file(scanner, file, fates, doubts);
        found.order_by_key(|named| (named.range.start, !named.is_record));
        found.dedup_by_key(|named| named.range.start);
        let (old, mut content, mut done) = (&file.text.content, String::new(), 0);
        for named in found {
            let key = (named.kind, named.id);
            let of_record = || in_records.get(&key).or(in_names.get(&key).filter(|_| is_names));
            if let Some(new) = ids.get(&key).or_else(|| of_record().filter(|_| named.is_record)) {
                content.extend([&old[done..named.range.start], &new.to_string()]);
                done = named.range.end;
            }
        }
        content + &old[done..]
    }

    /// Their definitions, which have the merged IDs, with the merged colours.
    fn recolored(&self, text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let columns = fields(line, Span::new(0, line.len()), ';');
            let id = table::id(&line[columns[0].range()]).filter(|_| columns.len() > 3);
            match id.and_then(|id| self.colors.recolored.get(&id)) {
                Some([_, [r, g, b]]) => {
                    let (start, end) = (columns[1].range().start, columns[3].range().end);
                    result += &format!("{}{r};{g};{b}{}", &line[..start], &line[end..]);
                }
                None => result += line,
            }
        }
        result
    }

    /// The tombstones in a text, each with its place.
    fn tombstones(&self, text: &str) -> Vec<(std::ops::Range<usize>, u32)> {
        if !text.contains(TOMBSTONE_START)
            || self.changes[BASE].ids.is_empty() && self.changes[BASE].in_records.is_empty()
        {
            return Vec::new();
        }
        let long = digit_runs(text).into_iter().filter(|run| run.len() == 10);
        let numbers = long.filter_map(|run| Some((run.clone(), text[run].parse().ok()?)));
        numbers.filter(|found| self.numbering.buried(found.1).is_some()).collect()
    }
}

/// Merges one file of a mod, whose versions have the same IDs. `path` is its usual, folded path.
/// Returns `None` if both sides added it and it cannot be merged.
pub(crate) fn merge_file(
    facts: &MergeFacts,
    merger: &mut Merger,
    path: &str,
    base: Option<&[u8]>,
    [ours, theirs]: [&[u8]; 2],
) -> Option<Vec<u8>> {
    let versions = [base.unwrap_or_default(), ours, theirs];
    let is_script = SCRIPT_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
        && (path.contains('/') || has_extension(path, "mod"));
    Some(match facts.tables.iter().find(|format| format.path == path) {
        _ if path.starts_with("localisation") && has_extension(path, "yml") => {
            merger.text(versions, &tables::merge_localisation)
        }
        _ if base.is_none() => return None,
        Some(format) => merger.text(versions, &|merger, texts| {
            let text = tables::merge_table(merger, texts, format);
            let needs_order =
                format.path == RowFormat::DEFINITIONS.path && tables::is_sorted(texts[OURS]);
            if needs_order { tables::sorted(&text) } else { text }
        }),
        None if is_script => {
            merger.text(versions, &|merger, texts| scripts::merge(merger, texts, facts, path))
        }
        None => merger.any_file(versions),
    })
}

impl FileRules for ModFiles<'_> {
    fn identity(&self, version: usize, file: &str) -> Option<String> {
        Some(match self.home(version, file).filter(|home| home.is_only) {
            Some(Home { kind, line, .. }) => format!("/{kind}/{line}"),
            None => path::fold(self.renamed(version, file).as_deref().unwrap_or(file)),
        })
    }

    fn prepare(
        &self,
        version: usize,
        file: File,
        base: &[u8],
        notes: &mut Vec<Diagnostic>,
    ) -> Result<File> {
        let (usual, File { path: old_path, bytes }) = (self.usual(&file.path), file);
        let path = self.renamed(version, &old_path).unwrap_or_else(|| old_path.clone());
        if self.is_bitmap(&old_path) && version == THEIRS {
            let bytes = self.colors.recolor(bytes).map_err(|error| error.in_file(&path))?;
            return Ok(File { path, bytes });
        } else if !self.ids.may_hold_ids(&usual) {
            return Ok(File { path, bytes });
        }
        let document = document(&usual, &path, Text::from_bytes(bytes.clone()));
        let mut doubts = Vec::new();
        let (old, mut content) =
            (&document.text.content, self.renumbered(version, &usual, &document, &mut doubts));
        if usual == RowFormat::DEFINITIONS.path {
            if version == THEIRS {
                content = self.recolored(&content);
            }
            if tables::is_sorted(old) {
                content = tables::sorted(&content);
            }
        }
        // Whoever changed an ID has been warned of the lines that the base had.
        if !doubts.is_empty() && version != BASE {
            let base = Text::from_bytes(base.to_vec());
            let (known, lines) =
                (BTreeSet::from_iter(base.content.lines()), Vec::from_iter(old.lines()));
            let is_new =
                |line: u32| lines.get(line as usize - 1).is_none_or(|line| !known.contains(line));
            for mut doubt in doubts.into_iter().filter(|doubt| doubt.line.is_none_or(is_new)) {
                doubt.message = format!("in {}, {}", NAMES[version], doubt.message);
                notes.push(doubt);
            }
        }
        if content == *old {
            return Ok(File { path, bytes });
        }
        let bytes = Text::new(content, document.text.encoding, document.text.bom).encode();
        Ok(File { bytes: bytes.map_err(|error| error.in_file(&path))?, path })
    }

    /// If both sides used one spare province, its row and its name stand for another one in each.
    fn may_differ_in_meaning(&self, path: &str) -> bool {
        let usual = self.usual(path);
        !self.changes[BASE].in_records.is_empty()
            && self.ids.may_hold_ids(&usual)
            && !self.ids.is_script(&usual)
    }

    fn inherited(&self, version: usize, path: &str) -> Result<Option<File>> {
        Ok(self.layers[version].read(path)?.map(|bytes| File { path: path.to_owned(), bytes }))
    }

    fn combine(
        &self,
        merger: &mut Merger,
        path: &str,
        base: Option<&[u8]>,
        sides: [&[u8]; 2],
    ) -> Result<Option<Vec<u8>>> {
        let bitmaps = base.filter(|_| self.is_bitmap(path)).map(|base| [base, sides[0], sides[1]]);
        let merged = bitmaps.and_then(|bitmaps| self.colors.merge(merger, bitmaps));
        Ok(merged.or_else(|| merge_file(self.facts, merger, &self.usual(path), base, sides)))
    }

    fn review(&self, file: Option<&File>, findings: &mut Vec<Diagnostic>) {
        let has_conflict = findings.iter().any(Diagnostic::is_error);
        for finding in findings.iter_mut() {
            for (range, tombstone) in self.tombstones(&finding.message).into_iter().rev() {
                let id = self.numbering.buried(tombstone).and_then(|found| found.1.ids[BASE]);
                finding.message.replace_range(range, &id.unwrap_or_default().to_string());
            }
        }
        let Some(file) =
            file.filter(|file| !has_conflict && self.ids.may_hold_ids(&self.usual(&file.path)))
        else {
            return;
        };
        let (text, mut seen) = (Text::from_bytes(file.bytes.clone()), BTreeSet::new());
        let in_name = self.tombstones(&file.path).into_iter().map(|found| (0..0, found.1));
        for (range, tombstone) in self.tombstones(&text.content).into_iter().chain(in_name) {
            let Some((entity, record)) =
                self.numbering.buried(tombstone).filter(|_| seen.insert(tombstone))
            else {
                continue;
            };
            let (name, id) = (entity.name(), record.ids[BASE].unwrap_or_default());
            let remover = if record.ids[OURS].is_none() { OURS } else { THEIRS };
            let (remover, other) = (NAMES[remover], NAMES[OURS + THEIRS - remover]);
            let message = format!("{remover} removed {name} {id}, which {other} names here");
            let conflict = codes::MERGE_CONFLICT.say(message).about(name, id);
            let remedy = format!(
                "make {other} name another {name}, or take the removal back, and merge again"
            );
            findings.push(
                conflict.at_line(LineIndex::new(&text.content).line(range.start)).remedy(remedy),
            );
        }
    }
}
