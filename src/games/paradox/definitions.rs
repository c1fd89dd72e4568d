//! `definition.csv`: the table that gives each colour of the province bitmap an ID.

use super::{Document, Place, codes, table};
use crate::diagnostic::Diagnostic;

/// The most fields that any game reads after the colour.
const EXTRA_FIELDS: usize = 4;

/// A row's ID and colour, and the game's own fields after them.
pub(crate) struct Definition<'a> {
    pub id: u32,
    pub color: [u8; 3],
    pub extra: [&'a str; EXTRA_FIELDS],
    pub place: Place,
}

/// Reads the rows that have `extra` fields after the colour. Further fields are ignored, as is a
/// header on the first row where the game allows one.
pub(crate) fn read<'a>(
    document: &'a Document,
    extra: usize,
    allows_header: bool,
    findings: &mut Vec<Diagnostic>,
) -> Vec<Definition<'a>> {
    let mut definitions = Vec::new();
    for (number, row) in table::rows(document).enumerate() {
        let ([id, red, green, blue, rest @ ..], count) = row.fields::<{ 4 + EXTRA_FIELDS }>();
        let is_header = number == 0 && table::id(id).is_none() && table::id(red).is_none();
        let channel = |text| table::id(text).and_then(|value| u8::try_from(value).ok());
        let fault = match (table::id(id), [red, green, blue].map(channel)) {
            _ if is_header && allows_header => continue,
            _ if count < 4 + extra => {
                codes::DEFINITION_ROW_MALFORMED.say(row.shortfall(count, 4 + extra))
            }
            _ if is_header => codes::DEFINITION_VALUE_INVALID
                .say("the first row is a header, and this game reads none")
                .remedy("delete the row"),
            (Some(id), [Some(r), Some(g), Some(b)]) => {
                definitions.push(Definition { id, color: [r, g, b], extra: rest, place: row.place });
                continue;
            }
            (None, _) => codes::DEFINITION_VALUE_INVALID
                .say(format!("the province ID `{id}` is not a plain whole number")),
            (Some(_), _) => codes::DEFINITION_VALUE_INVALID
                .say(format!("the colour `{red};{green};{blue}` is not three numbers from 0 to 255")),
        };
        findings.push(document.at(row.place.line, fault));
    }
    definitions
}
