//! Finds the IDs in the files that a modder keeps, and gives them those of an edited world.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::edit::{fields, names};
use super::layers::has_extension;
use super::mentions::{Facts, INTERFACE, Kind, Scanner, head_of, is_under};
use super::{Document, Item, Layers, Span, codes, table};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::Change;
use crate::files::{LineIndex, Source, path};
use crate::world::lock::following::{Following, NamedId, Renumbering, digit_runs, digits_of};
use crate::world::lock::ids::{Fate, Fates, PlaceKind};

/// Where a game's files have IDs.
pub(crate) struct IdPlaces {
    pub scripts: &'static Facts,
    /// What the localisation keys that end in an ID start with.
    pub keys: &'static [(&'static str, PlaceKind)],
    /// What stands before and after the number in each key that the exporter makes up for a group.
    pub group_keys: &'static [(&'static str, &'static str, PlaceKind)],
    /// The folders whose files are named after an ID.
    pub folders: &'static [(&'static str, PlaceKind)],
    /// Each has the path of a table, its separator, and some columns with IDs.
    pub columns: &'static [(&'static str, char, Range<usize>, PlaceKind)],
    /// The key or the value of an entry, if it has IDs that make up the map. It gets the folded path.
    pub structure: fn(&str, Item) -> Option<(Span, PlaceKind)>,
}

const KINDS: [(Kind, PlaceKind); 3] = [
    (Kind::Province, PlaceKind::Province),
    (Kind::State, PlaceKind::State),
    (Kind::StrategicRegion, PlaceKind::Region),
];

/// The number in a part of a text, if that is all that the part holds.
fn named(text: &str, range: Range<usize>, kind: PlaceKind, is_record: bool) -> Option<NamedId> {
    Some(NamedId { id: text[range.clone()].parse().ok()?, range, kind, is_record })
}

/// The ID in a field of a table, in any spelling that the map's reader accepts.
fn in_field(text: &str, field: Range<usize>, kind: PlaceKind) -> Option<NamedId> {
    let (start, written) = (field.start, &text[field]);
    let id = table::id(written)?;
    let digits = digits_of(written, id)?;
    Some(NamedId { range: start + digits.start..start + digits.end, kind, id, is_record: true })
}

/// The end of a sentence about an ID that has changed.
fn fate_of(fates: &Fates, kind: PlaceKind, id: u32) -> Option<String> {
    Some(match fates.get(&(kind, id))? {
        Fate::Moved(new) => format!("is now {new}"),
        Fate::Joined(new) => format!("is now a part of {new}"),
        Fate::Gone => "is gone".to_owned(),
    })
}

/// What a line holds up to some point.
#[derive(Default)]
struct LineStart {
    has_words: bool,
    has_comment: bool,
    is_in_quotes: bool,
}

impl LineStart {
    /// Moves the point past more text.
    fn read(&mut self, text: &str) {
        for letter in text.chars() {
            self.has_words |= !letter.is_whitespace();
            match letter {
                '\n' | '\r' => *self = Self::default(),
                '"' => self.is_in_quotes = !self.is_in_quotes,
                '#' => self.has_comment |= !self.is_in_quotes,
                _ => {}
            }
        }
    }
}

impl IdPlaces {
    /// The kinds of place that have an ID in this game.
    fn kinds(&self) -> Vec<(Kind, PlaceKind)> {
        KINDS.into_iter().filter(|kind| self.keys.iter().any(|known| known.1 == kind.1)).collect()
    }

    /// The IDs in the game's localisation keys and in the keys of groups, wherever those stand outside comments.
    fn in_keys(&self, file: &Document, is_localisation: bool, ids: &mut Vec<NamedId>) {
        let text = &file.text.content;
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
        let (mut line, mut done) = (LineStart::default(), 0);
        for run in digit_runs(text) {
            let head = head_of(&text[..run.start]);
            let start = run.start - (head.len() - head.trim_end_matches(is_in_word).len());
            let (key, is_whole) = (&text[start..run.end], !text[run.end..].starts_with(is_in_word));
            let is_key = |prefix: &str| is_whole && names::numbered(key, &[prefix]).is_some();
            let is_group = |&&(first, last, _): &&(&str, &str, PlaceKind)| {
                let rest =
                    text[run.end..].strip_prefix(last).filter(|_| &text[start..run.start] == first);
                let is_end = |ending: &&str| {
                    let rest = rest.and_then(|rest| rest.strip_prefix(*ending));
                    rest.is_some_and(|rest| !rest.starts_with(is_in_word))
                };
                ["", "_name", "_adj"].iter().any(is_end)
            };
            let group = self.group_keys.iter().find(is_group).map(|known| known.2);
            let place = self.keys.iter().find(|known| is_key(known.0)).map(|known| known.1);
            let Some(kind) = place.or(group) else { continue };
            line.read(&text[done.min(start)..start]);
            done = start;
            let is_definition = is_localisation && !line.has_words;
            let is_quoted_key = text[..start].ends_with('$');
            if !line.has_comment && (!is_localisation || is_definition || is_quoted_key) {
                // A group that is named after a province does not pass to that province's heir.
                let is_record = is_definition || group.is_some_and(|kind| !kind.is_key());
                ids.extend(named(text, run, kind, is_record));
            }
        }
    }

    /// Every certain ID in a file. Numbers that may be changed IDs are added to `doubts`.
    pub(super) fn in_file(
        &self,
        scanner: &Scanner,
        file: &Document,
        fates: &Fates,
        doubts: &mut Vec<Diagnostic>,
    ) -> Vec<NamedId> {
        let (folded, text, mut ids) = (path::fold(&file.path), &file.text.content, Vec::new());
        if self.columns.iter().any(|table| table.0 == folded) {
            for (_, separator, columns, kind) in
                self.columns.iter().filter(|table| table.0 == folded)
            {
                for row in table::rows(file) {
                    let found = fields(text, row.place.span, *separator);
                    for field in found.iter().take(columns.end).skip(columns.start) {
                        ids.extend(in_field(text, field.range(), *kind));
                    }
                }
            }
        } else if has_extension(&folded, "yml") {
            self.in_keys(file, true, &mut ids);
            let lines = LineIndex::new(text);
            for (written, kind) in self.kinds() {
                for mention in self.scripts.in_texts(text, written) {
                    let (range, id) = (mention.span.range(), mention.id);
                    if mention.is_certain {
                        ids.push(NamedId { range, kind, id, is_record: false });
                    } else if let Some(fate) = fate_of(fates, kind, id) {
                        let message = format!(
                            "this text was not changed, but may name {} {id}, which {fate}",
                            kind.name()
                        );
                        let doubt = codes::REFERENCE_UNCERTAIN.say(message).about(kind.name(), id);
                        doubts.push(file.at(lines.line(range.start), doubt));
                    }
                }
            }
        } else {
            self.in_keys(file, false, &mut ids);
            let mut scanned = scanner.scan(file.clone());
            for item in scanned.script.root().descendants() {
                let Some((span, kind)) = (self.structure)(&folded, item) else { continue };
                let start = span.range().start;
                for run in digit_runs(&text[span.range()]) {
                    ids.extend(named(text, start + run.start..start + run.end, kind, true));
                }
            }
            let is_script = self.is_script(&folded);
            let known: BTreeSet<_> = ids.iter().map(|id| id.range.start).collect();
            scanned.mentions.retain(|mention| {
                let start = mention.span.range().start;
                is_script && (mention.is_certain || !known.contains(&start))
            });
            for (written, kind) in self.kinds() {
                for (id, mention) in scanned.certain(written) {
                    ids.push(NamedId { range: mention.span.range(), kind, id, is_record: false });
                }
                doubts.extend(scanned.doubts(written, &|id| fate_of(fates, kind, id)));
            }
        }
        ids
    }

    /// Whether the file at a folded path is of a kind that has IDs.
    pub(super) fn may_hold_ids(&self, folded: &str) -> bool {
        let is_of_map = ["txt", "csv", "map"].iter().any(|end| has_extension(folded, end));
        self.is_script(folded)
            || folded.starts_with("map/") && is_of_map
            || folded.starts_with("localisation/") && has_extension(folded, "yml")
    }

    pub(super) fn is_script(&self, folded: &str) -> bool {
        let is_inside = |folder: &&str| is_under(folded, folder);
        has_extension(folded, "txt") && self.scripts.folders.iter().any(is_inside)
            || has_extension(folded, "gui") && is_inside(&INTERFACE)
    }

    /// The path that a file has with the new ID in its name.
    fn renamed(&self, file: &Document, change: &Renumbering, following: &mut Following) -> String {
        let (folder, name) = path::split(&file.path);
        let digits = name.bytes().take_while(u8::is_ascii_digit).count();
        let kind = self.folders.iter().find(|known| known.0 == path::fold(folder));
        let id = kind.and_then(|known| named(name, 0..digits, known.1, true));
        let Some((new, mut error)) = id.and_then(|id| change.verdict(&id)) else {
            return file.path.clone();
        };
        error.message = format!("this file is named after an ID, and {}", error.message);
        following.findings.push(error.in_file(&file.label));
        new.map_or(file.path.clone(), |new| format!("{folder}/{new}{}", &name[digits..]))
    }

    /// What it takes for the `kept` files to follow. The `bases` only explain their scripts.
    pub fn follow(
        &self,
        kept: &dyn Source,
        bases: &[&dyn Source],
        change: &Renumbering,
    ) -> Result<Following> {
        let (mut following, layers) = (Following::default(), Layers::new(kept, &[])?);
        let scanner = Scanner::new(self.scripts, &Layers::new(kept, bases)?)?;
        let mut changes = BTreeMap::new();
        for entry in kept.walk("")? {
            let folded = path::fold(&entry.path);
            let is_read = self.may_hold_ids(&folded);
            let file = if is_read { Document::read(&layers, &entry.path)? } else { None };
            let Some(file) = file else { continue };
            let ids = self.in_file(&scanner, &file, &change.fates, &mut following.findings);
            let text = change.follow(&file.label, &file.text, ids, &mut following.findings);
            let target = self.renamed(&file, change, &mut following);
            if text == *file.text && target == file.path {
                continue;
            }
            // One file may take the name that another leaves.
            let blank = |path: &str| Change { path: kept.label(path), before: None, after: None };
            let source = changes.entry(folded).or_insert_with(|| blank(&file.path));
            (source.path, source.before) = (file.label.clone(), kept.read(&file.path)?);
            let bytes = text.encode().map_err(|error| error.in_file(&file.label))?;
            changes.entry(path::fold(&target)).or_insert_with(|| blank(&target)).after =
                Some(bytes);
        }
        following.changes = changes.into_values().collect();
        Ok(following)
    }
}
