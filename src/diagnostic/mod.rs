//! One type for every message to the user: a finding in a mod, a failed step, a note.

mod blame;
mod causes;
pub(crate) mod codes;
mod known;
mod rule;
mod stored;
mod subject;
mod suggest;
mod wording;

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use blame::{Blame, is_position};
pub(crate) use causes::Role;
pub(crate) use known::{Known, Likeness, regressions, remove_known};
pub(crate) use rule::{Rule, rules};
pub use subject::{Key, Subject};
pub(crate) use suggest::closest;
pub(crate) use wording::{capitalized, first_few};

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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable `UPPER_SNAKE` name for this kind of message.
    pub code: Cow<'static, str>,
    /// The cause, in the user's terms. The wording may change, so programs use the other fields.
    pub message: String,
    /// What to do about it.
    pub remedy: Option<String>,
    /// The file as the user knows it. Messages are cached, so this is never a machine-specific
    /// path.
    pub file: Option<String>,
    /// Line, from 1.
    pub line: Option<u32>,
    /// Column in characters, from 1.
    pub column: Option<u32>,
    /// Pixel column, from the left.
    pub x: Option<u32>,
    /// Pixel row, from the top.
    pub y: Option<u32>,
    /// It is not stored.
    pub(crate) blame: Option<Box<Blame>>,
    /// Boxed, because every `Result` is as large as this type.
    pub(crate) details: Option<Box<Details>>,
}

/// The parts of a [`Diagnostic`] that most errors lack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Details {
    subject: Option<Subject>,
    related: Vec<Subject>,
    /// The picture that the pixel is in, if that is not the diagnostic's file.
    picture: Option<String>,
    picture_size: Option<[u32; 2]>,
    /// Longitude and latitude in millionths of a degree, so that they can be compared and hashed.
    microdegrees: Option<[i32; 2]>,
    /// The known name that the remedy proposes in place of a misspelt one.
    suggestion: Option<String>,
    /// It is not stored, since findings are gathered by their causes before that.
    cause: Option<causes::Cause>,
    consequences: Vec<Diagnostic>,
    callers: Vec<Caller>,
    step: Option<String>,
}

/// A line of Lua whose call led to an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Caller {
    /// The file as the user knows it.
    pub file: String,
    /// Line, from 1.
    pub line: u32,
}

/// A pixel of a picture, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixel<'a> {
    /// The picture's file, as the user knows it.
    pub picture: Option<&'a str>,
    /// The picture's width and height, where they may differ from those of the map.
    pub picture_size: Option<[u32; 2]>,
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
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
            details: None,
        }
    }

    fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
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
        if let Some(name) = closest(given, known) {
            self.remedy = Some(format!("did you mean `{name}`?"));
            self.details_mut().suggestion = Some(name.to_owned());
        }
        self
    }

    /// The known name that [`Self::suggest`] found.
    pub fn suggestion(&self) -> Option<&str> {
        self.details.as_ref()?.suggestion.as_deref()
    }

    /// Says which record this is about, unless that has been said already.
    #[must_use]
    pub fn about(mut self, kind: impl Into<Cow<'static, str>>, key: impl Into<Key>) -> Self {
        self.details_mut().subject.get_or_insert_with(|| Subject::new(kind, key));
        self
    }

    /// Adds a record that tells this finding from others with the same code and subject.
    #[must_use]
    pub fn involving(mut self, kind: impl Into<Cow<'static, str>>, key: impl Into<Key>) -> Self {
        self.details_mut().related.push(Subject::new(kind, key));
        self
    }

    /// The record that this is about.
    pub fn subject(&self) -> Option<&Subject> {
        self.details.as_ref()?.subject.as_ref()
    }

    /// The other records that are involved.
    pub fn related(&self) -> &[Subject] {
        self.details.as_ref().map_or(&[], |details| &details.related)
    }

    /// The calls in the user's Lua files that led to this error, innermost first.
    pub fn callers(&self) -> &[Caller] {
        self.details.as_ref().map_or(&[], |details| &details.callers)
    }

    /// Adds a caller, outside those that it has.
    pub(crate) fn add_caller(&mut self, file: &str, line: u32) {
        self.details_mut().callers.push(Caller { file: file.to_owned(), line });
    }

    /// The step of a recipe that this error ended.
    pub fn step(&self) -> Option<&str> {
        self.details.as_ref()?.step.as_deref()
    }

    /// Names the step that this error ended.
    #[must_use]
    pub(crate) fn in_step(mut self, step: &str) -> Self {
        self.details_mut().step = Some(step.to_owned());
        self
    }

    /// The message for a reader who knows the recipe's steps.
    pub(crate) fn headline(&self) -> String {
        match self.step() {
            Some(step) => format!("in step `{step}`: {}", self.message),
            None => self.message.clone(),
        }
    }

    /// Starts the message with what it concerns, as in "shape 3: …".
    #[must_use]
    pub(crate) fn concerning(mut self, what: &str) -> Self {
        self.message = format!("{what}: {}", self.message);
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

    /// Says that the pixel is in another picture than this diagnostic's file.
    #[must_use]
    pub fn in_picture(mut self, picture: impl Into<String>) -> Self {
        self.details_mut().picture = Some(picture.into());
        self
    }

    /// Gives the size of the pixel's picture, so that a map of another size can show the place.
    #[must_use]
    pub fn with_picture_size(mut self, width: u32, height: u32) -> Self {
        self.details_mut().picture_size = Some([width, height]);
        self
    }

    /// Names a place on the globe, in degrees east and north.
    #[must_use]
    pub fn at_lon_lat(mut self, (lon, lat): (f64, f64)) -> Self {
        self.details_mut().microdegrees = Some([lon, lat].map(|part| (part * 1e6).round() as i32));
        self
    }

    /// The pixel, with the picture that it is in.
    pub fn pixel(&self) -> Option<Pixel<'_>> {
        let details = self.details.as_deref();
        Some(Pixel {
            picture: self.other_picture().or(self.file.as_deref()),
            picture_size: details.and_then(|details| details.picture_size),
            x: self.x?,
            y: self.y?,
        })
    }

    /// The pixel's picture, if that is not the diagnostic's file.
    pub(crate) fn other_picture(&self) -> Option<&str> {
        self.details.as_ref()?.picture.as_deref()
    }

    /// The place on the globe, in degrees east and north.
    pub fn lon_lat(&self) -> Option<(f64, f64)> {
        let [lon, lat] = self.details.as_ref()?.microdegrees?;
        Some((f64::from(lon) / 1e6, f64::from(lat) / 1e6))
    }

    /// Whether this makes a command fail.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The place as `file:line:column`, `file, pixel x,y` or in degrees; empty when there is none.
    pub fn location(&self) -> String {
        let mut place = self.file.clone().unwrap_or_default();
        for number in [self.line, self.column].into_iter().flatten() {
            place +=
                &if place.is_empty() { format!("line {number}") } else { format!(":{number}") };
        }
        let comma = if place.is_empty() { "" } else { ", " };
        if let Some(Pixel { x, y, .. }) = self.pixel() {
            place += &format!("{comma}pixel {x},{y}");
            place.extend(self.other_picture().map(|picture| format!(" of {picture}")));
        } else if let Some((lon, lat)) = self.lon_lat().filter(|_| self.line.is_none()) {
            place += &format!("{comma}longitude {lon:.2}, latitude {lat:.2}");
        }
        place
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.location();
        if !place.is_empty() {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, self.headline())?;
        self.remedy.iter().try_for_each(|remedy| write!(f, " ({remedy})"))
    }
}

impl std::error::Error for Diagnostic {}
