//! Spreadsheets of changes: each row names a record, and each filled cell sets one of its values.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cell, Table};
use crate::diagnostic::{Diagnostic, Result};

/// The word that clears a value. An empty cell leaves the value unchanged.
const NONE: &str = "none";

/// What the cells of a column hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// Any text, even `none`.
    Text,
    /// One key or name.
    Word,
    /// Keys, with spaces, commas or semicolons between them.
    Words,
    /// A whole number from 0.
    Whole,
    Number,
    Flag,
}

/// A heading with its form. A heading that ends in a colon matches all headings that start with it.
pub(crate) type Column = (&'static str, Form);

/// The value of a filled cell. `none` gives an empty list of words, or the number 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Setting {
    Text(String),
    Words(Vec<String>),
    Number(f64),
    Flag(bool),
}

impl Setting {
    pub fn words(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Words(words) => words,
            Self::Number(_) | Self::Flag(_) => &[],
        }
    }

    pub fn word(&self) -> Option<&str> {
        self.words().first().map(String::as_str)
    }

    pub fn number(&self) -> f64 {
        if let Self::Number(number) = self { *number } else { 0.0 }
    }

    pub fn is_yes(&self) -> bool {
        *self == Self::Flag(true)
    }
}

/// Whether a spreadsheet would turn a text into a number, a date or a boolean, ignoring leading
/// apostrophes.
fn looks_like_data(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let is_date = |(month, day): (&str, &str)| {
        let months = "jan feb mar apr may jun jul aug sep oct nov dec";
        day.parse::<u16>().is_ok()
            && months.split(' ').any(|short| month.to_lowercase().starts_with(short))
    };
    bare.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
        || ["true", "false"].iter().any(|word| bare.eq_ignore_ascii_case(word))
        || bare.split_once([' ', '-']).is_some_and(is_date)
}

/// Writes a cell that reads back as this setting, even after a spreadsheet has saved it.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) if looks_like_data(text) => write!(f, "'{text}"),
            Self::Text(text) => f.write_str(text),
            Self::Words(words) if words.is_empty() => f.write_str(NONE),
            Self::Words(words) => f.write_str(&words.join(" ")),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
        }
    }
}

/// The index in `columns` of the column that matches a heading.
pub(crate) fn column_of(columns: &[Column], heading: &str) -> Option<usize> {
    columns.iter().position(|(name, _)| match heading.strip_prefix(name) {
        Some(rest) => rest.is_empty() != name.ends_with(':'),
        None => false,
    })
}

/// The warning for a heading that is neither known nor marked with `#` as the user's notes.
pub(crate) fn unknown_column(columns: &[Column], heading: &str, noun: &str) -> Option<Diagnostic> {
    if heading.starts_with('#') || column_of(columns, heading).is_some() {
        return None;
    }
    let tail = heading.split_once(':').map_or("NAME", |parts| parts.1);
    let mut names = Vec::new();
    for (name, _) in columns {
        names.push(format!("{name}{}", if name.ends_with(':') { tail } else { "" }));
    }
    let message = format!("`{heading}` is not a column that {noun} can have");
    let warning = Diagnostic::warning("TABLE_COLUMN", message);
    let remedy =
        format!("start its name with # if it holds notes, or use one of: {}", names.join(", "));
    Some(warning.remedy(remedy).suggest(heading, names.iter().map(String::as_str)))
}

impl Table {
    /// The names of the columns in lower case, with `_` for the spaces within them.
    pub fn headings(&self) -> Vec<String> {
        let mut headings = Vec::new();
        for name in &self.columns {
            let parts: Vec<_> = name.split(':').map(str::trim).collect();
            headings.push(match name.starts_with('#') {
                true => name.clone(),
                false => parts.join(":").to_lowercase().replace(' ', "_"),
            });
        }
        headings
    }

    /// The whole number in a cell.
    pub fn whole(&self, row: usize, column: usize) -> Result<u64> {
        // A fraction is not allowed here, so a mark before three digits is a thousands separator.
        let text = self.rows[row][column].to_string();
        let groups: Vec<_> = text.trim().split([',', '.']).collect();
        if matches!(self.rows[row][column], Cell::Text(_))
            && groups[1..].iter().all(|group| group.len() == 3)
            && let Ok(number) = groups.concat().parse()
        {
            return Ok(number);
        }
        let number = self.number(row, column)?;
        if number < 0.0 || number.fract() != 0.0 {
            let problem = self.problem(row, column, "is not a whole number from 0");
            return Err(problem.remedy("round it"));
        }
        Ok(number as u64)
    }

    /// The value of a cell, unless it is empty.
    pub fn setting(&self, row: usize, column: usize, form: Form) -> Result<Option<Setting>> {
        let text = self.rows[row][column].to_string();
        let text = text.trim();
        let is_none = text.eq_ignore_ascii_case(NONE);
        Ok(Some(match form {
            _ if text.is_empty() => return Ok(None),
            Form::Text => {
                let unguarded = text.strip_prefix('\'').filter(|rest| looks_like_data(rest));
                Setting::Text(unguarded.unwrap_or(text).to_owned())
            }
            Form::Word | Form::Words if is_none => Setting::Words(Vec::new()),
            Form::Word => Setting::Words(vec![text.to_owned()]),
            Form::Words => {
                let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
                Setting::Words(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
            }
            Form::Whole | Form::Number if is_none => Setting::Number(0.0),
            Form::Whole => Setting::Number(self.whole(row, column)? as f64),
            Form::Number => Setting::Number(self.number(row, column)?),
            Form::Flag => Setting::Flag(self.flag(row, column)?),
        }))
    }

    /// The values of a row's filled cells, by heading. Only the headings in `columns` are read.
    pub fn settings(
        &self,
        row: usize,
        headings: &[String],
        columns: &[Column],
    ) -> Result<BTreeMap<String, Setting>> {
        let mut settings = BTreeMap::new();
        for (column, heading) in headings.iter().enumerate() {
            if let Some(known) = column_of(columns, heading)
                && let Some(setting) = self.setting(row, column, columns[known].1)?
                && settings.insert(heading.clone(), setting).is_some()
            {
                let problem = self.problem(row, column, "is in an earlier column too");
                return Err(problem.remedy("remove one of the two columns"));
            }
        }
        Ok(settings)
    }

    /// A CSV file with a byte order mark, without which Excel reads names in the wrong encoding.
    pub fn to_spreadsheet(&self) -> Vec<u8> {
        format!("\u{feff}{}", self.to_csv()).into_bytes()
    }
}
