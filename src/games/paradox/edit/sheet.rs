//! Applies a spreadsheet that has one row for each record.

use std::collections::{BTreeMap, BTreeSet};

use super::{Editable, MapDraft};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::sheet::{Column, Form, Setting, unknown_column};
use crate::files::{Charset, Table};

/// A spreadsheet that a request names.
pub(crate) struct Sheet<'a> {
    pub file: &'a str,
    pub encoding: Option<&'a str>,
    /// What a row is about, such as `state`.
    pub noun: &'a str,
    /// The columns besides `id`.
    pub columns: &'a [Column],
}

/// Applies the filled cells of one row, by heading, to the record with an ID.
type ApplyRow<'r, D> = &'r dyn Fn(&mut D, u32, &BTreeMap<String, Setting>) -> Result<()>;

impl<G: Editable> MapDraft<'_, G> {
    /// Applies each row in turn. An error names the row's line.
    pub fn import_rows(&mut self, sheet: &Sheet, apply: ApplyRow<Self>) -> Result<()> {
        let charset = sheet.encoding.map(Charset::named).transpose()?;
        let known = [&[("id", Form::Whole), ("kind", Form::Word)], sheet.columns].concat();
        let wanted: Vec<_> = known.iter().map(|column| column.0).collect();
        let table = Table::load(self.files.inputs, sheet.file, charset, &wanted)?;
        self.apply_rows(&table, &table.file, sheet.noun, &known, apply)
            .map_err(|error| error.or_in_file(&table.file))
    }

    fn apply_rows(
        &mut self,
        table: &Table,
        name: &str,
        noun: &str,
        known: &[Column],
        apply: ApplyRow<Self>,
    ) -> Result<()> {
        self.log.notes.extend(table.notes.iter().map(|note| note.clone().in_file(name)));
        let (ids, headings, mut seen) = (table.column("id")?, table.headings(), BTreeSet::new());
        for heading in &headings {
            let warning = unknown_column(known, heading, &format!("a {noun}"));
            self.log.notes.extend(warning.map(|warning| warning.in_file(name)));
        }
        for (row, &line) in table.lines.iter().enumerate() {
            let cells =
                table.settings(row, &headings, known).map_err(|error| error.at_line(line))?;
            // A table of places has rows of several kinds, whose IDs mean different things.
            let kind = cells.get("kind").and_then(Setting::word).unwrap_or(noun);
            if !kind.eq_ignore_ascii_case(noun) {
                let message = format!("this row is about a {kind}, and not about a {noun}");
                let error = Diagnostic::error("TABLE_VALUE", message).at_line(line);
                return Err(error.remedy("delete the rows of other kinds"));
            }
            let id = u32::try_from(table.whole(row, ids)?).unwrap_or(u32::MAX);
            if !seen.insert(id) {
                return Err(table
                    .problem(row, ids, "is in an earlier row too")
                    .remedy(format!("keep one row for each {noun}")));
            }
            apply(self, id, &cells).map_err(|error| match error.file {
                Some(_) => error.concerning(&format!("{name}:{line}")),
                None => error.at_line(line),
            })?;
        }
        Ok(())
    }
}
