//! Edits to the rows of `adjacencies.csv`.

use super::{Splices, codes, fields};
use crate::diagnostic::Result;
use crate::games::paradox::{Document, table};

/// The fields that hold provinces: from, to and through.
const PROVINCE_FIELDS: [usize; 3] = [0, 1, 3];

impl Splices<'_> {
    /// Adds a row before the closing `-1` row.
    pub fn add_adjacency(&mut self, file: &Document, row: &[String]) -> Result<()> {
        if let Some(text) =
            row.iter().find(|text| text.contains(|c: char| c.is_control() || ";#".contains(c)))
        {
            return Err(
                codes::FIELD_TEXT_INVALID.say(format!("the adjacency table cannot hold {text:?}"))
            );
        }
        if table::rows(file).next().is_none() {
            self.append_line(
                "From;To;Type;Through;start_x;start_y;stop_x;stop_y;adjacency_rule_name;Comment",
            );
        }
        match table::rows(file).find(|row| table::number(row.fields::<1>().0[0]) == Some(-1.0)) {
            Some(end) => self.insert_above(end.place.span, &row.join(";")),
            None => self.append_line(&row.join(";")),
        }
        Ok(())
    }

    /// Renumbers the provinces of every row, including those after the closing row. Removes a row
    /// that then joins a province to itself or repeats another.
    pub fn renumber_adjacencies(&mut self, file: &Document, change: impl Fn(u32) -> u32) {
        let mut seen = std::collections::BTreeMap::new();
        for row in table::rows(file) {
            let ([from, to, kind], _) = row.fields();
            let Some((from, to)) = table::id(from).zip(table::id(to)) else { continue };
            let ends = |a: u32, b: u32| (a.min(b), a.max(b));
            let (old, new) = (ends(from, to), ends(change(from), change(to)));
            if new.0 == new.1 && from != to || *seen.entry((new, kind)).or_insert(old) != old {
                self.remove(row.place.span);
            } else {
                let all = fields(self.content(), row.place.span, ';');
                self.renumber_fields(
                    PROVINCE_FIELDS.iter().filter_map(|&at| all.get(at).copied()),
                    &change,
                );
            }
        }
    }

    /// Renumbers those of these fields that hold an ID.
    pub fn renumber_fields(
        &mut self,
        fields: impl IntoIterator<Item = crate::games::paradox::Span>,
        change: impl Fn(u32) -> u32,
    ) {
        for field in fields {
            if let Some(id) =
                table::id(&self.content()[field.range()]).filter(|&id| change(id) != id)
            {
                self.replace(field, change(id));
            }
        }
    }
}
