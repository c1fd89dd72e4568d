//! An editor that a game offers in the browser, and what the user asks it to open.

use std::path::PathBuf;

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result};

pub(crate) type OpenEditor = fn(Opening) -> Result<Box<dyn Editor>>;

/// The server's side of an editor. Its files are fixed when it opens, so no request names one.
pub(crate) trait Editor: Send + Sync {
    /// All the files that a save writes.
    fn saves(&self) -> Vec<PathBuf>;

    /// The command that undoes the latest save.
    fn undo_command(&self) -> String;

    /// What the user should know before editing.
    fn notes(&self) -> Vec<Diagnostic>;

    fn page(&self) -> Result<Vec<u8>>;

    /// Answers one of the page's requests. Returns `None` for an unknown action.
    fn answer(&self, action: &str, body: &[u8]) -> Result<Option<Value>>;
}

/// A file to edit, and where the edits go if not back into it.
#[derive(Clone)]
pub(crate) struct Target {
    pub source: PathBuf,
    pub save: Option<PathBuf>,
}

/// What to open. Most fields are flags of `icbm-run edit`.
pub(crate) struct Opening {
    pub main: Target,
    pub second: Option<Target>,
    pub size: Option<u32>,
    /// Whether water is black in a picture that is traced.
    pub water_black: bool,
    /// Whether a picture's edits go into the picture by default, because a recipe reads it.
    pub paints_pictures: bool,
    pub mask: Option<PathBuf>,
    /// The file of the borders' centre points.
    pub centres: Option<PathBuf>,
    /// The folder that the paths in a map file are relative to.
    pub root: PathBuf,
}
