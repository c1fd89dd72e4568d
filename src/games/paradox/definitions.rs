//! `definition.csv`: the table that gives each colour of the province bitmap an ID.

use super::{Document, Place, codes, table};
use crate::diagnostic::Diagnostic;

/// The most fields that any game reads after the colour.
const EXTRA_FIELDS: usize = 4;

/// A row's ID and colour, followed by the fields that are specific to the game.
pub(crate) struct Definition<'a> {
    pub id: u32,
    pub color: [u8; 3],
    /// `None` if the row is too short. Such a row is kept, so that one typo does not undefine its
    /// province.
    pub extra: Option<[&'a str; EXTRA_FIELDS]>,
    pub place: Place,
}

/// Reads rows that should have `extra` fields after the colour. Further fields are ignored, as is a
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
        let parsed = (table::id(id), [red, green, blue].map(channel));
        let is_short = count < 4 + extra;
        if let (Some(id), [Some(r), Some(g), Some(b)]) = parsed {
            let (color, place) = ([r, g, b], row.place);
            definitions.push(Definition { id, color, extra: (!is_short).then_some(rest), place });
        }
        let fault = match parsed {
            _ if is_header && allows_header => continue,
            _ if is_short => codes::DEFINITION_ROW_MALFORMED.say(row.shortfall(count, 4 + extra)),
            _ if is_header => codes::DEFINITION_VALUE_INVALID
                .say("the first row is a header, and this game reads none")
                .remedy("delete the row"),
            (Some(_), [Some(_), Some(_), Some(_)]) => continue,
            (None, _) => codes::DEFINITION_VALUE_INVALID
                .say(format!("the province ID `{id}` is not a plain whole number")),
            (Some(_), _) => codes::DEFINITION_VALUE_INVALID.say(format!(
                "the colour `{red};{green};{blue}` is not three numbers from 0 to 255"
            )),
        };
        findings.push(document.at(row.place.line, fault));
    }
    definitions
}
