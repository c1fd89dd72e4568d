//! The keyword table, read from `keywords.table`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// The name of an entry that starts with a string.
pub(crate) const BY_STRING: &str = "\"…\"";
/// The name of an entry that starts with a number.
pub(crate) const BY_NUMBER: &str = "0…";

/// One of the game's keyword files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    Map,
    Regions,
    Defaults,
    Relocation,
    AiConfig,
    Points,
    Centres,
    Info,
    DefaultMap,
    Pack,
}

impl Format {
    /// In the order of the table.
    #[cfg(test)]
    pub const ALL: [Self; 10] = [
        Self::Map,
        Self::Regions,
        Self::Defaults,
        Self::Relocation,
        Self::AiConfig,
        Self::Points,
        Self::Centres,
        Self::Info,
        Self::DefaultMap,
        Self::Pack,
    ];

    /// A keyword that stands for the whole file: its parts are the file's keywords.
    pub fn root(self) -> &'static Keyword {
        static ROOTS: LazyLock<Vec<Keyword>> =
            LazyLock::new(|| read_table(include_str!("keywords.table")));
        &ROOTS[self as usize]
    }
}

/// What an argument is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A string on one line.
    Text,
    /// A string that may span lines.
    Prose,
    /// The path of a file that the game reads, unless a `generate` makes it.
    File,
    Folder,
    /// The path of a file that need not exist.
    Output,
    Int,
    Number,
    /// A power of two.
    Power,
    Bool,
    /// A whole number, which old maps write as a boolean.
    Bits,
    Colour,
    Word,
    Locale,
    /// `available`, or research points.
    Progress,
    /// A list of strings, each followed by a number.
    Pairs,
    /// The markers and operators of an `IF`.
    Condition,
    /// Scripts and saved state, which are kept but not understood.
    State,
    /// Everything up to the end of the file.
    Rest,
}

impl Kind {
    /// The name in the table, and the words that messages use.
    const NAMES: [(Self, &'static str, &'static str); 18] = [
        (Self::Text, "text", "a text in quotes"),
        (Self::Prose, "prose", "a text in quotes"),
        (Self::File, "file", "a file's path in quotes"),
        (Self::Folder, "folder", "a folder's path in quotes"),
        (Self::Output, "output", "a file's path in quotes"),
        (Self::Int, "int", "a whole number"),
        (Self::Number, "number", "a number"),
        (Self::Power, "power", "a power of two"),
        (Self::Bool, "bool", "Yes or No"),
        (Self::Bits, "bits", "a whole number"),
        (Self::Colour, "colour", "a colour such as \"1188FF\""),
        (Self::Word, "word", "a word"),
        (Self::Locale, "locale", "a language such as ENG"),
        (Self::Progress, "progress", "`available` or a number"),
        (Self::Pairs, "pairs", "names in quotes, each with a number"),
        (Self::Condition, "condition", "markers in quotes"),
        (Self::State, "state", "the game's own text"),
        (Self::Rest, "rest", "nothing"),
    ];

    pub fn wanted(self) -> &'static str {
        Self::NAMES[self as usize].2
    }
}

/// One argument of a keyword.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub kind: Kind,
    pub optional: bool,
    pub repeats: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub choices: Vec<&'static str>,
}

impl Parameter {
    /// The allowed values in words, if they are limited.
    pub fn limits(&self) -> Option<String> {
        match (self.min, self.max) {
            (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
            (Some(min), None) => Some(format!("{min} or more")),
            _ if self.choices.is_empty() => None,
            _ => Some(format!("one of {}", self.choices.join(", "))),
        }
    }
}

/// A property of a keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    /// It may be repeated.
    Many,
    /// Its parent is incomplete without it.
    Required,
    /// Its parts have a fixed order.
    Ordered,
    /// It makes the game generate or edit a file.
    Makes,
    /// It works in the Cheats build only.
    Cheats,
    /// The game accepts it and does nothing.
    Ignored,
    /// Saved games write it.
    Saved,
}

/// A keyword, with its arguments and the keywords that may follow as its parts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Keyword {
    /// One word, or two with a space between.
    pub name: &'static str,
    pub parameters: Vec<Parameter>,
    pub traits: Vec<Trait>,
    pub default: &'static str,
    pub meaning: &'static str,
    pub section: &'static str,
    pub parts: Vec<Keyword>,
    /// The earlier keyword that `parts` was copied from.
    pub parts_of: Option<&'static str>,
}

impl Keyword {
    pub fn is(&self, quality: Trait) -> bool {
        self.traits.contains(&quality)
    }

    pub fn takes(&self, kind: Kind) -> bool {
        self.parameters.iter().any(|parameter| parameter.kind == kind)
    }

    /// The part that a user means by `name`: letter case, spaces and underscores do not matter.
    pub fn part(&self, name: &str) -> Option<&Keyword> {
        let letters = |name: &str| name.to_lowercase().replace([' ', '_'], "");
        let wanted = letters(name);
        self.parts.iter().find(|part| letters(part.name) == wanted)
    }

    /// A part's position in the table, which is also its correct position in a file.
    pub fn rank(&self, name: &str) -> usize {
        self.parts.iter().position(|part| part.name == name).unwrap_or(self.parts.len())
    }

    /// The keyword at any depth that has a part starting with `word`.
    pub fn owner_of(&self, word: &str) -> Option<&Keyword> {
        let starts = |part: &Keyword| {
            part.name.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(word))
        };
        if self.parts.iter().any(starts) {
            return Some(self);
        }
        self.parts.iter().find_map(|part| part.owner_of(word))
    }
}

fn read_table(table: &'static str) -> Vec<Keyword> {
    let mut roots: Vec<Keyword> = Vec::new();
    let mut section = "";
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        if let Some((name, title)) = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
            roots.push(Keyword { name, meaning: title, ..Keyword::default() });
            section = "";
            continue;
        }
        if let Some(title) = line.strip_prefix("# ") {
            section = title;
            continue;
        }
        let mut parent = roots.last_mut().expect("the table starts with a format");
        let row = line.trim_start();
        let copied = row.strip_prefix("= ").map(|name| {
            (name, parent.part(name).expect("`=` names an earlier keyword").parts.clone())
        });
        for _ in 0..(line.len() - row.len()) / 2 {
            parent = parent.parts.last_mut().expect("an indented row has a parent");
        }
        match copied {
            Some((name, parts)) => (parent.parts_of, parent.parts) = (Some(name), parts),
            None => parent.parts.push(read_row(row, section)),
        }
    }
    roots
}

fn read_row(row: &'static str, section: &'static str) -> Keyword {
    let cells: Vec<_> = row.split('|').map(str::trim).collect();
    let [name, parameters, traits, default, meaning] = cells[..] else {
        panic!("the row `{row}` needs five cells")
    };
    let traits = traits.split_whitespace().map(|name| match name {
        "many" => Trait::Many,
        "required" => Trait::Required,
        "ordered" => Trait::Ordered,
        "makes" => Trait::Makes,
        "cheats" => Trait::Cheats,
        "ignored" => Trait::Ignored,
        "saved" => Trait::Saved,
        _ => panic!("unknown trait `{name}`"),
    });
    Keyword {
        name,
        parameters: parameters.split_whitespace().map(read_parameter).collect(),
        traits: traits.collect(),
        default,
        meaning,
        section,
        ..Keyword::default()
    }
}

/// Reads `kind`, `kind(min..max)` or `kind(a,b)`, then `?` (optional) or `*` (any number).
fn read_parameter(cell: &'static str) -> Parameter {
    let bare = cell.trim_end_matches(['?', '*', ')']);
    let (name, limits) = bare.split_once('(').unwrap_or((bare, ""));
    let kind = Kind::NAMES.iter().find(|known| known.1 == name).expect("a known argument kind").0;
    let range = limits.split_once("..");
    let repeats = cell.ends_with('*') || kind == Kind::Pairs;
    Parameter {
        kind,
        optional: repeats || cell.ends_with('?'),
        repeats,
        min: range.and_then(|(min, _)| min.parse().ok()),
        max: range.and_then(|(_, max)| max.parse().ok()),
        choices: limits.split_terminator(',').filter(|_| range.is_none()).collect(),
    }
}
