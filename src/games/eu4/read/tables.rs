//! `definition.csv` and `adjacencies.csv`.

use crate::diagnostic::{Diagnostic, Severity};
use crate::games::eu4::data::{Definition, Link, Records};
use crate::games::paradox::codes::DEFINITION_VALUE_INVALID;
use crate::games::paradox::{self, Document, Written, adjacencies};

pub(crate) fn definitions(
    file: Option<&Document>,
    findings: &mut Vec<Diagnostic>,
) -> Records<Definition> {
    let mut found = Vec::new();
    let rows = file.map(|file| paradox::definitions::read(file, 0, true, &mut found));
    // Published mods have rows such as `5816;R;G;B`, so EU4 must skip them.
    for finding in found.iter_mut().filter(|found| found.code == DEFINITION_VALUE_INVALID.code) {
        finding.severity = Severity::Warning;
    }
    findings.extend(found);
    let rows = rows.into_iter().flatten().map(|row| {
        let name = row.extra.map_or("", |extra| extra[0]).to_owned();
        Written { value: Definition { id: row.id, color: row.color, name }, place: row.place }
    });
    rows.collect()
}

pub(crate) fn links(file: Option<&Document>, findings: &mut Vec<Diagnostic>) -> Records<Link> {
    let rows = file.into_iter().flat_map(|file| adjacencies::read(file, findings));
    let links = rows.map(|row| {
        let [x1, y1, x2, y2] = row.coordinates;
        let [start, stop] = [[x1, y1], [x2, y2]].map(|spot| (spot != [-1.0; 2]).then_some(spot));
        let adjacencies::Adjacency { from, to, kind, through, rule: comment, place, .. } = row;
        Written { value: Link { from, to, kind, through, start, stop, comment }, place }
    });
    links.collect()
}
