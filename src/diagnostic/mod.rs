//! One type for every message to the user: a finding in a mod, a failed step, a note.

mod blame;
mod rule;
mod suggest;

use std::borrow::Cow;
use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize};

pub(crate) use blame::{Blame, is_position};
pub(crate) use rule::{Rule, rules};
pub(crate) use suggest::{closest, did_you_mean};

/// The result of anything that a user's input can make fail.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How much a [`Diagnostic`] matters. Errors sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The work cannot be done, or the game will crash or misbehave.
    Error,
    /// Probably a mistake.
    Warning,
    /// Worth knowing; nothing is wrong.
    Info,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        })
    }
}

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable `UPPER_SNAKE` name for this kind of message.
    pub code: Cow<'static, str>,
    /// The cause, in the user's terms.
    pub message: String,
    /// What to do about it.
    pub remedy: Option<String>,
    /// The file as the user knows it. Messages are cached, so this is never a place on one machine.
    pub file: Option<String>,
    /// Line, from 1.
    pub line: Option<u32>,
    /// Column in characters, from 1.
    pub column: Option<u32>,
    /// Pixel column, from the left.
    pub x: Option<u32>,
    /// Pixel row, from the top.
    pub y: Option<u32>,
    #[serde(skip)]
    pub(crate) blame: Option<Box<Blame>>,
}

impl Diagnostic {
    /// A message with no location yet.
    pub fn new(
        severity: Severity,
        code: impl Into<Cow<'static, str>>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity,
            code: code.into(),
            message: message.into(),
            remedy: None,
            file: None,
            line: None,
            column: None,
            x: None,
            y: None,
            blame: None,
        }
    }

    /// An error.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// A warning.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// A note.
    pub fn info(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Info, code, message)
    }

    /// Says what to do about it.
    #[must_use]
    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    /// Makes "did you mean" the remedy when one of `known` is close to `given`.
    #[must_use]
    pub fn suggest<'a>(mut self, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.remedy = did_you_mean(given, known).or(self.remedy);
        self
    }

    /// Names the file.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn or_in_file(mut self, file: impl Into<String>) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self
    }

    /// Names the line.
    #[must_use]
    pub fn at_line(mut self, line: u32) -> Self {
        self.line = Some(line);
        self
    }

    /// Names the line and the column.
    #[must_use]
    pub fn at(mut self, (line, column): (u32, u32)) -> Self {
        (self.line, self.column) = (Some(line), Some(column));
        self
    }

    /// Names the pixel, counted from the top left.
    #[must_use]
    pub fn at_pixel(mut self, x: u32, y: u32) -> Self {
        (self.x, self.y) = (Some(x), Some(y));
        self
    }

    /// Whether this makes a command fail.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The place as `file:line:column` or `file, pixel x,y`; empty when there is none.
    pub fn location(&self) -> String {
        let mut place = self.file.clone().unwrap_or_default();
        for number in [self.line, self.column].into_iter().flatten() {
            place +=
                &if place.is_empty() { format!("line {number}") } else { format!(":{number}") };
        }
        if let (Some(x), Some(y)) = (self.x, self.y) {
            place += &format!("{}pixel {x},{y}", if place.is_empty() { "" } else { ", " });
        }
        place
    }
}

/// JSON leaves out what is absent; the cache's positional format cannot.
impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let positional = !serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("Diagnostic", 9)?;
        fields.serialize_field("severity", &self.severity)?;
        fields.serialize_field("code", &self.code)?;
        fields.serialize_field("message", &self.message)?;
        for (name, text) in [("remedy", &self.remedy), ("file", &self.file)] {
            if positional || text.is_some() {
                fields.serialize_field(name, text)?;
            }
        }
        for (name, number) in
            [("line", self.line), ("column", self.column), ("x", self.x), ("y", self.y)]
        {
            if positional || number.is_some() {
                fields.serialize_field(name, &number)?;
            }
        }
        fields.end()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.location();
        if !place.is_empty() {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, " ({remedy})"))
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_leaves_out_absent_fields_and_the_cache_keeps_all() {
        let finding = Diagnostic::warning("A", "b").in_file("c.bmp").at_pixel(1, 2);
        let json = serde_json::to_string(&finding).unwrap();
        assert_eq!(
            json,
            r#"{"severity":"warning","code":"A","message":"b","file":"c.bmp","x":1,"y":2}"#
        );
        assert_eq!(serde_json::from_str::<Diagnostic>(&json).unwrap(), finding);
        let packed = postcard::to_stdvec(&finding).unwrap();
        assert_eq!(postcard::from_bytes::<Diagnostic>(&packed).unwrap(), finding);
    }
}
