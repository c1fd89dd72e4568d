//! The lines of `error.log` that the Paradox games share, and the places that both can find.

use super::check::Checked;
use super::first_day::TAGS;
use super::{Document, Layers, Place};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::log_format::Meaning::{Fault, FaultIfInMod, Harmless, Script};
use crate::games::log_format::{self as codes, Line, LogFormat};

/// Lines that may explain any other, since the game skips what it cannot read.
const SYNTAX: &[Line] = &[
    ("invalid supported_version", Harmless),
    ("in file: \"{file}\" near line: {line}", Script(codes::SCRIPT, "")),
];

const OTHERS: &[Line] = &[
    ("duplicate country tag - {country:name}", Fault(codes::TAG_DUPLICATE, TAGS.path)),
    ("{country:name} - is missing a history file", FaultIfInMod(codes::HISTORY_MISSING)),
    ("one-pixel province color found at {x},{y}", Fault(codes::STRAY_PIXEL, "map/provinces.bmp")),
    ("palette in rivers.bmp is probably not correct", Harmless),
    ("the game has loc key collisions", Harmless),
    ("file: {file} line: {line}", Script(codes::SCRIPT, "")),
    (" in {file} line : {line}", Script(codes::SCRIPT, "")),
    ("{file}:{line}: ", Script(codes::SCRIPT, "")),
];

/// The log of a game that has these lines besides the shared ones.
pub(super) fn format(lines: &[Line]) -> LogFormat {
    let lines = [SYNTAX, lines, OTHERS].concat();
    LogFormat { file: "logs/error.log", descriptor: "descriptor.mod", is_fatal: false, lines }
}

/// Puts a finding at a line of a map's files, and at a pixel of a province.
pub(crate) fn put(
    map: &dyn Checked,
    finding: &mut Diagnostic,
    place: Place,
    province: Option<u32>,
) {
    *finding = map.documents().at(place, finding.clone());
    if let Some((x, y)) = province.and_then(|id| map.shape_of(id)).map(|shape| shape.anchor) {
        *finding = finding.clone().at_pixel(x, y).in_picture("map/provinces.bmp");
    }
}

/// Puts each finding about a country at the mod's last declaration of its tag.
pub(super) fn place_countries(layers: &Layers, findings: &mut [&mut Diagnostic]) -> Result<()> {
    for entry in layers.files(TAGS.path, "txt")? {
        let Some(file) = Document::read(layers, &entry.path)?.filter(|file| file.layer == 0) else {
            continue;
        };
        let script = file.script(&mut Vec::new());
        for finding in findings.iter_mut() {
            let country = finding.subject().filter(|subject| subject.kind == "country");
            let tag = country.and_then(|country| country.key.name());
            let line = tag.and_then(|tag| Some(script.root().all(tag).last()?.line()));
            if let Some(line) = line {
                **finding = file.at(line, finding.clone());
            }
        }
    }
    Ok(())
}
