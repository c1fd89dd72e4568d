//! What is wrong with a [`Map`]. Each fault is reported once, at its cause.

mod buildings;
mod colors;
mod edges;
mod files;
mod groups;
mod heights;
mod links;
mod pictures;
mod positions;
mod provinces;
mod scripts;

use std::collections::HashMap;

use rayon::prelude::*;
use serde::Serialize;

use super::codes;
use super::model::{Map, Province};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Source;
use crate::games::paradox::geometry::Pixel;
use crate::games::paradox::{Layers, Place};

/// More findings of one code than this say nothing new, and a smoothed bitmap has millions.
const MAX_PER_CODE: usize = 20_000;

/// The outcome of a check.
pub(crate) struct Report {
    /// Errors first, then by code; within a code, in the order of the files.
    pub findings: Vec<Diagnostic>,
    pub references: Option<ReferenceCounts>,
}

/// How many numbers in scripts were compared with the map.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct ReferenceCounts {
    pub checked: usize,
    pub missing: usize,
}

/// One family of checks at work.
struct Checker<'a> {
    map: &'a Map,
    layers: &'a Layers<'a>,
    bitmap: &'a str,
    findings: Vec<Diagnostic>,
    /// What could not be checked without the game's files.
    skipped: Vec<String>,
    references: Option<ReferenceCounts>,
}

impl Checker<'_> {
    fn at(&mut self, place: Place, finding: Diagnostic) {
        self.findings.push(self.map.documents.at(place, finding));
    }

    /// Reports at a line, and at a pixel if there is one.
    fn at_both(&mut self, place: Place, pixel: Option<Pixel>, mut finding: Diagnostic) {
        (finding.x, finding.y) = pixel.unzip();
        self.at(place, finding);
    }

    /// Reports at a line that concerns a province, with a pixel of that.
    fn about(&mut self, place: Place, province: u32, finding: Diagnostic) {
        self.at_both(place, self.map.shape(province).map(|shape| shape.anchor), finding);
    }

    /// Reports at a province's definition.
    fn on(&mut self, province: &Province, finding: Diagnostic) {
        self.about(province.place, province.id, finding);
    }

    /// Reports at a pixel of the province bitmap.
    fn painted(&mut self, (x, y): Pixel, finding: Diagnostic) {
        self.findings.push(finding.in_file(self.bitmap).at_pixel(x, y));
    }

    fn in_file(&mut self, path: &str, finding: Diagnostic) {
        self.findings.push(finding.in_file(self.layers.label(path)));
    }

    fn skip(&mut self, what: &str) {
        self.skipped.push(what.to_owned());
    }
}

type Family = fn(&mut Checker) -> Result<()>;

/// Checks a map that was loaded from `layers`; with `references`, its scripts too.
pub(crate) fn check(map: &Map, layers: &Layers, references: bool) -> Result<Report> {
    let mut families: Vec<Family> = vec![
        files::check,
        provinces::check,
        provinces::check_shapes,
        groups::check,
        links::check,
        buildings::check,
        positions::check,
        edges::check,
        heights::check,
        pictures::terrain,
        pictures::rivers,
        pictures::trees,
        pictures::cities,
        colors::check,
    ];
    families.extend(references.then_some(scripts::check as Family));
    let bitmap = &layers.label(&map.paths.provinces);
    let run = |family: Family| {
        let mut checker = Checker {
            map,
            layers,
            bitmap,
            findings: Vec::new(),
            skipped: Vec::new(),
            references: None,
        };
        family(&mut checker).map(|()| checker)
    };
    let (mut findings, mut skipped, mut references) = (map.findings.clone(), Vec::new(), None);
    for checker in families.into_par_iter().map(run).collect::<Vec<_>>() {
        let checker = checker?;
        findings.extend(checker.findings);
        skipped.extend(checker.skipped);
        references = references.or(checker.references);
    }
    if !skipped.is_empty() {
        let message = format!("not checked, for want of the game's files: {}", skipped.join(", "));
        findings.push(codes::GAME_FILES_SKIPPED.say(message));
    }
    truncate(&mut findings);
    findings.sort_by(|a, b| (a.severity, &a.code).cmp(&(b.severity, &b.code)));
    Ok(Report { findings, references })
}

fn truncate(findings: &mut Vec<Diagnostic>) {
    let (mut counts, mut notes) = (HashMap::new(), Vec::new());
    findings.retain(|finding| {
        let count = counts.entry((finding.code.clone(), finding.severity)).or_insert(0);
        *count += 1;
        if *count == MAX_PER_CODE + 1 {
            let message = format!("only the first {MAX_PER_CODE} of {} are listed", finding.code);
            notes.push(codes::DIAGNOSTICS_TRUNCATED.say(message));
        }
        *count <= MAX_PER_CODE
    });
    findings.extend(notes);
}

/// "the ID 4 is" or "the IDs 4 to 6 are", for a gap.
fn unused_ids(gap: &std::ops::Range<u32>) -> String {
    match gap.end - 1 {
        last if last == gap.start => format!("ID {last} is unused"),
        last => format!("IDs {} to {last} are unused", gap.start),
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole as f64)
}
