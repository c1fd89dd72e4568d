//! Edits building, unit and weather positions: changes single rows, generates new ones, and moves
//! them when the land changes.

mod astray;
mod follow;
mod generate;
mod place;
mod rows;

pub(super) use generate::{Regenerate, Scope};
pub(crate) use place::{facing, point_text};
pub(super) use rows::{
    MovePosition, RemoveBuilding, RemoveUnit, RemoveWeather, UpdateLocator, UpsertBuilding,
    UpsertUnit, UpsertWeather,
};

use crate::games::hoi4::read::buildings::Model;

use super::Draft;
use crate::diagnostic::Result;
use crate::files::Text;
use crate::games::hoi4::model::Files;
use crate::games::paradox::Span;
use crate::games::paradox::edit::Splices;

impl Draft<'_> {
    /// Removes some rows of a table and appends others. Creates the file if it is missing.
    pub(super) fn replace_rows(
        &mut self,
        path: &str,
        old: impl IntoIterator<Item = Span>,
        new: &[String],
    ) -> Result<()> {
        let mut old = old.into_iter().peekable();
        if old.peek().is_none() && new.is_empty() {
            return Ok(());
        }
        // The model has these long tables, which saves reading them.
        let Files { definitions, buildings, units, .. } = self.map.files;
        let tables = [definitions, buildings, units].into_iter().flatten();
        let known = tables.map(|id| &self.map.documents[id]).find(|file| file.path == path);
        let is_stale = self.files.dirty.iter().any(|dirty| dirty.eq_ignore_ascii_case(path));
        let file = match known.filter(|_| !is_stale) {
            Some(file) => Some(file.clone()),
            None => self.files.document(path)?,
        };
        let blank = Text::default();
        let mut splices = Splices::new(file.as_ref().map_or(&blank, |file| &file.text));
        old.for_each(|row| splices.remove(row));
        new.iter().for_each(|row| splices.append_line(row));
        self.files.save(path, &splices.finish())
    }
}
