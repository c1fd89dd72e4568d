//! Finds the places that scripts name. One scanner serves every game, from that game's [`Facts`].
//!
//! A number is a certain mention if the facts say that it is a place, or if scripts pass it to such
//! a key through a parameter, a constant or a variable. It is not a mention if it is known to be a
//! quantity. Every other number is an uncertain mention.
//!
//! The scanner needs no map. To renumber the IDs in any files, give their [`Layers`] to
//! [`Scanner::new`] and [`Scanner::search`], and each result to [`Scanner::renumber`].

mod facts;
mod holder;
mod holders;
mod reach;
mod texts;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) use facts::Facts;
use facts::{Role, Table};
use holder::Holder;
use holders::Holders;
pub(crate) use reach::{INTERFACE, is_under};
pub(crate) use texts::head_of;
use words::Word;

use super::{Document, Item, Layers, Script, Span, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Entry, Text, path};
use crate::parallel;

/// A kind of place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Province,
    State,
    StrategicRegion,
    Area,
    Region,
    Superregion,
    Continent,
    ProvinceGroup,
    Terrain,
    AmbientObject,
    Canal,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Province => "province",
            Self::State => "state",
            Self::StrategicRegion => "strategic region",
            Self::Area => "area",
            Self::Region => "region",
            Self::Superregion => "superregion",
            Self::Continent => "continent",
            Self::ProvinceGroup => "province group",
            Self::Terrain => "terrain",
            Self::AmbientObject => "ambient object",
            Self::Canal => "canal",
        }
    }
}

/// What identifies a place among those of its kind.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Id {
    Number(u32),
    Name(String),
}

/// How a mention is written, which decides what an edit may do with its entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// `owns = 12`
    Value,
    /// `provinces = { 12 13 }`
    Listed,
    /// `12 = { … }` or `12 = "Name"`
    Key,
    /// The value of a variable, which may also be a number that stands for no place.
    Variable,
    /// An argument, a constant, or a part of a word or of a quoted script. Only the ID can change.
    Inline,
}

/// One word of a script that names a place, or that may do so.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    /// `None` for an uncertain number that could be a place of any kind.
    pub kind: Option<Kind>,
    pub id: Id,
    /// The span of the ID, without quotes.
    pub span: Span,
    pub is_certain: bool,
    pub form: Form,
    /// The index of the entry that holds it.
    entry: u32,
}

impl Mention {
    /// The ID, if this is or may be a numbered place of that kind.
    pub fn number(&self, kind: Kind) -> Option<u32> {
        match self.id {
            Id::Number(id) if self.kind.is_none_or(|known| known == kind) => Some(id),
            _ => None,
        }
    }
}

/// A file with its mentions, in file order.
pub(crate) struct Scanned {
    pub file: Document,
    pub script: Script,
    pub mentions: Vec<Mention>,
}

impl Scanned {
    /// The certain mentions of one numbered kind, each with its ID.
    pub fn certain(&self, kind: Kind) -> impl Iterator<Item = (u32, &Mention)> {
        let certain = self.mentions.iter().filter(|mention| mention.is_certain);
        certain.filter_map(move |mention| Some((mention.number(kind)?, mention)))
    }

    /// The entry that holds a mention. For one in a quoted script, it is the entry with the quotes.
    pub fn item(&self, mention: &Mention) -> Item<'_> {
        self.script.item(mention.entry)
    }

    pub fn line(&self, mention: &Mention) -> u32 {
        self.script.position(mention.span.range().start).0
    }

    /// A mention with its key, for messages.
    pub fn excerpt(&self, mention: &Mention) -> String {
        let (item, id) = (self.item(mention), &self.script.content()[mention.span.range()]);
        let is_short = |text: &&str| text.len() <= 40 && !text.contains(char::is_control);
        match (item.key(), item.text().filter(is_short)) {
            ("", _) => format!("{} = {{ {id} }}", item.parent().map_or("", Item::key)),
            (key, _) if item.is_block() => format!("{key} = {{ … }}"),
            (key, Some(text)) => format!("{key} {} {}", item.operator(), text.trim()),
            (key, None) => format!("{key} = \"… {id} …\""),
        }
    }

    /// Makes a warning for each uncertain mention of an ID that has changed. `fate` says what
    /// happened to the ID, for example "is now 3".
    pub fn doubts(&self, kind: Kind, fate: &dyn Fn(u32) -> Option<String>) -> Vec<Diagnostic> {
        let doubt = |mention: &Mention| {
            let id = mention.number(kind).filter(|_| !mention.is_certain)?;
            let fate = fate(id)?;
            let message = format!(
                "`{}` was not changed, but may name {} {id}, which {fate}",
                self.excerpt(mention),
                kind.name()
            );
            let position = self.script.position(mention.span.range().start);
            let finding = codes::REFERENCE_UNCERTAIN.say(message).about(kind.name(), id);
            Some(
                finding
                    .involving("text", self.excerpt(mention))
                    .in_file(&self.file.label)
                    .at(position),
            )
        };
        self.mentions.iter().filter_map(doubt).collect()
    }
}

/// A game's facts, and what the scripts of a mod and its bases do with the numbers passed to them.
pub(crate) struct Scanner {
    facts: &'static Facts,
    table: Table,
    holders: Holders,
}

impl Scanner {
    /// Reads every script once, to learn the meaning of parameters, constants and variables.
    pub fn new(facts: &'static Facts, layers: &Layers) -> Result<Self> {
        let definitions = layers.files_under(&holders::DEFINITION_FOLDERS, "txt")?;
        let declared = each_script(layers, &definitions, &holders::declared)?;
        let mut scanner = Self { facts, table: Table::new(facts), holders: Holders::new(declared) };
        let scripts = layers.files_under(facts.folders, "txt")?;
        let uses = each_script(layers, &scripts, &|file| scanner.uses(&file))?;
        scanner.holders.learn(uses.into_iter().flatten());
        Ok(scanner)
    }

    /// Makes a scanner without reading any scripts. It is for files that use no holders.
    pub fn without_holders(facts: &'static Facts) -> Self {
        Self { facts, table: Table::new(facts), holders: Holders::new(Vec::new()) }
    }

    /// Every mention in one file.
    pub fn scan(&self, file: Document) -> Scanned {
        let (script, mut mentions) = (file.script(&mut Vec::new()), Vec::new());
        self.walk(&script, &path::fold(&file.path), &mut |word| {
            self.numbers(word, &mut mentions);
            mentions.extend(self.name(word));
        });
        let mut scanned = Scanned { file, script, mentions };
        self.facts.weigh(&mut scanned);
        scanned
    }

    /// One file with only the mentions, certain or not, of the sought IDs.
    pub fn scan_for(&self, file: Document, kind: Kind, is_sought: &dyn Fn(u32) -> bool) -> Scanned {
        let mut scanned = self.scan(file);
        scanned.mentions.retain(|mention| mention.number(kind).is_some_and(is_sought));
        scanned
    }

    /// The scripts that name, or may name, one of the sought IDs, each with only those mentions.
    pub fn search(
        &self,
        layers: &Layers,
        kind: Kind,
        is_sought: &(dyn Fn(u32) -> bool + Sync),
    ) -> Result<Vec<Scanned>> {
        let search = |file: Document| {
            let has_id = digit_runs(&file.text.content).any(|(_, id)| is_sought(id));
            let scanned = has_id.then(|| self.scan_for(file, kind, is_sought));
            scanned.filter(|scanned| !scanned.mentions.is_empty())
        };
        let mut found = each_script(layers, &self.facts.loaded_files(layers)?, &search)?;
        // A stray file that cannot be read as a text is no script, and must not stop an edit.
        let read = |entry: &Entry| search(Document::read(layers, &entry.path).ok()??);
        let strays: Vec<_> = parallel::map(&self.facts.stray_files(layers), read);
        found.extend(strays);
        Ok(found.into_iter().flatten().collect())
    }

    /// Returns the file's text with new IDs in its certain mentions, and a warning for each
    /// uncertain mention of an old ID. `ids` maps old IDs to new ones, and all are replaced at
    /// once.
    pub fn renumber(
        &self,
        scanned: &Scanned,
        kind: Kind,
        ids: &BTreeMap<u32, u32>,
    ) -> (Text, Vec<Diagnostic>) {
        let (old, mut content, mut done) = (scanned.script.content(), String::new(), 0);
        for (id, mention) in scanned.certain(kind) {
            let Some(new) = ids.get(&id) else { continue };
            content.extend([&old[done..mention.span.range().start], &new.to_string()]);
            done = mention.span.range().end;
        }
        let text = Text { content: content + &old[done..], ..Text::clone(&scanned.file.text) };
        let fate = |id| ids.get(&id).filter(|&&new| new != id).map(|new| format!("is now {new}"));
        let doubts = self.doubts_after(scanned, &text, kind, &fate);
        (text, doubts)
    }

    /// The [doubts](Scanned::doubts) about a file, with their positions in its edited text. An
    /// edited file also gets a warning for its first syntax error, which the edit has passed over.
    pub fn doubts_after(
        &self,
        scanned: &Scanned,
        edited: &Text,
        kind: Kind,
        fate: &dyn Fn(u32) -> Option<String>,
    ) -> Vec<Diagnostic> {
        let doubts = scanned.doubts(kind, fate);
        let is_sound = doubts.is_empty() && scanned.script.warnings().is_empty();
        if is_sound || *edited == *scanned.file.text {
            return doubts;
        }
        let now = self.scan(Document { text: edited.clone().into(), ..scanned.file.clone() });
        let slip = now.script.warnings().first().map(|slip| slip.clone().in_file(&now.file.label));
        slip.into_iter().chain(now.doubts(kind, fate)).collect()
    }

    /// Adds the numbers in a word that are or may be places.
    fn numbers(&self, word: &Word, mentions: &mut Vec<Mention>) {
        let is_plain = word.text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | 0..=b' '));
        let mut parameters = None;
        for (range, id) in digit_runs(word.text) {
            let (before, after) = (&word.text[..range.start], &word.text[range.end..]);
            let (role, form) = if is_plain {
                (self.role(word), word.form())
            } else if let Some(parameter) = default_of(word.text, &range, &mut parameters) {
                (self.role_of_part(word, parameter), Form::Inline)
            } else {
                (self.role_inside(word, before, after), Form::Inline)
            };
            let (kind, is_certain, form) = match role {
                Role::Place(kind) => (Some(kind), true, form),
                Role::Quantity if word.is_misplaced_key() => (Some(self.facts.scope), false, form),
                Role::Quantity | Role::Text => continue,
                Role::Unclear | Role::BesidePlace => (None, false, form),
                Role::Held(holder) => {
                    let Some((kind, is_certain)) = self.holders.meaning(&holder) else { continue };
                    let is_variable = matches!(holder, Holder::Variable(_));
                    (kind, is_certain, if is_variable { Form::Variable } else { Form::Inline })
                }
            };
            mentions.push(Mention {
                kind,
                id: Id::Number(id),
                span: Span::new(word.start + range.start, word.start + range.end),
                is_certain: is_certain && word.is_well_formed(),
                form,
                entry: word.entry(),
            });
        }
    }

    /// Returns a mention if the word refers to a place by name rather than by number.
    fn name(&self, word: &Word) -> Option<Mention> {
        let kind = (self.facts.named)(word.item, word.text, word.is_key)?;
        let is_other = if word.is_key {
            self.holders.is_definition(word.text)
        } else {
            matches!(self.role(word), Role::Text | Role::Held(Holder::Parameter(..)))
        };
        (!is_other).then(|| Mention {
            kind: Some(kind),
            id: Id::Name(word.text.to_owned()),
            span: Span::new(word.start, word.start + word.text.len()),
            is_certain: word.is_well_formed(),
            form: word.form(),
            entry: word.entry(),
        })
    }
}

/// The `$name|12$` of which some digits in a word are the default. `parameters` keeps those of the
/// word for the next call.
fn default_of(
    word: &str,
    digits: &Range<usize>,
    parameters: &mut Option<Vec<Range<usize>>>,
) -> Option<Range<usize>> {
    if !word[..digits.start].ends_with('|') {
        return None;
    }
    let all = parameters.get_or_insert_with(|| holders::parameters(word).map(|it| it.0).collect());
    let at = all.binary_search_by_key(&(digits.end + 1), |range| range.end).ok()?;
    Some(all[at].clone())
}

/// Each run of digits in a text, with its value.
fn digit_runs(text: &str) -> impl Iterator<Item = (Range<usize>, u32)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    let runs = std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_digit)?;
        end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        Some(start..end)
    });
    runs.filter_map(|range| Some((range.clone(), text[range].parse().ok()?)))
}

/// Works on some scripts in parallel, and gives the results in file order.
fn each_script<T: Send>(
    layers: &Layers,
    entries: &[Entry],
    work: &(dyn Fn(Document) -> T + Sync),
) -> Result<Vec<T>> {
    let read = |path: &str| Document::read(layers, path).map(|file| file.map(work)).transpose();
    parallel::map(entries, |entry| read(&entry.path)).into_iter().flatten().collect()
}
