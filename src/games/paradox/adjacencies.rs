//! `adjacencies.csv`: straits, canals and closed borders.

use serde::{Deserialize, Serialize};

use super::table::{self, Row};
use super::{Document, Place, codes};
use crate::diagnostic::{Diagnostic, Result};

/// A row needs from, to, type, through and four coordinates. Later fields are optional.
const NEEDED_FIELDS: usize = 8;

/// One link between two provinces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Adjacency {
    pub from: u32,
    pub to: u32,
    /// The link's type, in lower case. It may be empty.
    pub kind: String,
    pub through: Option<u32>,
    /// The x and z of the start, then those of the stop. -1 lets the game choose.
    pub coordinates: [f64; 4],
    /// The rule's name in HOI4, the comment in EU4.
    pub rule: String,
    pub comment: String,
    pub place: Place,
}

/// Reads the rows that the game reads: those between the header and the first `-1` row.
pub(crate) fn read(document: &Document, findings: &mut Vec<Diagnostic>) -> Vec<Adjacency> {
    let (mut links, mut end, mut last_line) = (Vec::new(), None, None);
    for row in table::rows(document) {
        let ([from], _) = row.fields();
        let line = row.place.line;
        let is_first = last_line.replace(line).is_none();
        let mut report = |finding| findings.push(document.at(line, finding));
        if table::number(from) == Some(-1.0) {
            end.get_or_insert(line);
        } else if let Some(end) = end {
            let message = format!("this row is never read, as the table ends on line {end}");
            report(codes::ADJACENCY_AFTER_TERMINATOR.say(message));
        } else if !is_first || table::id(from).is_some() {
            if line == 1 {
                report(codes::ADJACENCY_HEADER_MISSING.say("the first line is a link"));
            }
            links.extend(link(row).map_err(report));
        }
    }
    if end.is_none() {
        let finding = codes::ADJACENCY_TERMINATOR_MISSING.say("the table has no closing -1 row");
        findings.push(document.at(last_line.unwrap_or(1), finding));
    }
    links
}

fn link(row: Row) -> Result<Adjacency> {
    let ([from, to, kind, through, x1, z1, x2, z2, rule, comment], count) = row.fields();
    if count < NEEDED_FIELDS {
        return Err(codes::ADJACENCY_ROW_MALFORMED.say(row.shortfall(count, NEEDED_FIELDS)));
    }
    if from.eq_ignore_ascii_case("from") {
        let finding = codes::ADJACENCY_VALUE_INVALID.say("the header is not the first row");
        return Err(finding.remedy("keep one header, and delete the lines above it"));
    }
    let invalid =
        |text, what| codes::ADJACENCY_VALUE_INVALID.say(format!("`{text}` is not {what}"));
    let province = |text| table::id(text).ok_or_else(|| invalid(text, "a province ID"));
    let coordinate = |text| match text {
        "" => Ok(-1.0),
        _ => table::number(text).ok_or_else(|| invalid(text, "a coordinate")),
    };
    let is_direct = through.is_empty() || table::number(through) == Some(-1.0);
    Ok(Adjacency {
        from: province(from)?,
        to: province(to)?,
        kind: kind.to_ascii_lowercase(),
        through: if is_direct { None } else { Some(province(through)?) },
        coordinates: [coordinate(x1)?, coordinate(z1)?, coordinate(x2)?, coordinate(z2)?],
        rule: rule.to_owned(),
        comment: comment.to_owned(),
        place: row.place,
    })
}
