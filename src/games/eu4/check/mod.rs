//! What is wrong with a [`Map`]. The findings that follow from one fault are marked with it.

mod causes;
mod first_day;
mod groups;
mod heights;
mod links;
mod pictures;
pub(super) mod positions;
mod provinces;
mod scripts;
mod textures;
mod trade;

use std::fmt::Display;

use super::{Map, Part, codes};
use crate::diagnostic::{Diagnostic, Key, Result, Rule, Severity, first_few};
use crate::files::{Source, path};
use crate::games::paradox::check::{self, Depth, Report};
use crate::games::paradox::{Layers, Place};

type Checker<'a> = check::Checker<'a, Map>;

/// How many examples a summary note lists.
const EXAMPLES: usize = 8;

/// Checks a map that was loaded from `layers`.
pub(crate) fn check(map: &Map, layers: &Layers, depth: Depth) -> Result<Report> {
    let mut families: Vec<check::Family<Map>> = vec![
        provinces::check,
        provinces::conflicts,
        groups::check,
        trade::check,
        links::check,
        positions::check,
        heights::check,
        pictures::terrain,
        pictures::trees,
        pictures::rivers,
        textures::check,
    ];
    match depth {
        Depth::Map => {}
        Depth::FirstDay => families.push(scripts::check_new_world),
        Depth::References => families.push(scripts::check),
    }
    let trace = |findings: &mut Vec<Diagnostic>| causes::assign(map, findings);
    check::run(map, layers, &map.path(Part::Provinces), &map.findings, families, &trace)
}

/// The families that the map editor runs after an edit.
pub(super) fn quick_families() -> Vec<check::QuickFamily<Map>> {
    fn is_in_map(_: &Map, path: &str) -> bool {
        path.starts_with("map/")
    }
    fn redefines(map: &Map, path: &str) -> bool {
        let parts = [Part::Provinces, Part::Definitions, Part::Climate];
        path == Part::DEFAULT_MAP
            || parts.iter().any(|&part| map.path(part).eq_ignore_ascii_case(path))
    }
    fn always(_: &Map, _: &str) -> bool {
        true
    }
    let families: [check::QuickFamily<Map>; 5] = [
        (provinces::check, redefines),
        (positions::check, is_in_map),
        (links::check, is_in_map),
        (groups::check, always),
        (trade::check, always),
    ];
    families.into()
}

/// The finding for a `positions.txt` that the nudge tool left in the game's folder in Documents.
pub(crate) fn nudged(documents: &dyn Source) -> Result<Option<Diagnostic>> {
    let found = documents.find("map/positions.txt")?;
    Ok(found.map(|file| {
        codes::NUDGED_POSITIONS
            .say("this file hides the mod's positions")
            .in_file(documents.label(&file.path))
    }))
}

impl Checker<'_> {
    /// Reports each case, which is a record of some `kind`. A note lists them all in one finding.
    fn summary<T: Display + Into<Key>>(
        &mut self,
        rule: Rule,
        what: &str,
        kind: &'static str,
        cases: impl IntoIterator<Item = (Place, T)>,
    ) {
        let cases: Vec<_> = cases.into_iter().collect();
        let Some(&(place, _)) = cases.first() else { return };
        if rule.severity == Severity::Info {
            return self.at(place, rule.say(listing(what, cases.iter().map(|case| &case.1))));
        }
        for (place, case) in cases {
            self.at(place, rule.say(format!("{what}: {case}")).about(kind, case));
        }
    }

    /// Whether some layer has a file. A missing file is an error if the game's copy cannot replace
    /// it; otherwise its check is skipped.
    fn needs(&mut self, file: &str, is_inheritable: bool) -> Result<bool> {
        if self.layers.find(file)?.is_some_and(|entry| !entry.is_dir) {
            return Ok(true);
        }
        let (folder, name) = path::split(file);
        if self.layers.replaces(folder) {
            self.in_file(
                file,
                codes::FILE_MISSING
                    .say(format!("there is no `{file}`, and `replace_path` hides the game's")),
            );
        } else if is_inheritable {
            self.skip(name);
        } else {
            self.in_file(
                file,
                codes::FILE_MISSING
                    .say(format!("there is no `{file}`, and the game has none that fits this map")),
            );
        }
        Ok(false)
    }
}

/// Formats a list of cases, as in "what (12): a, b, c, …".
fn listing<T: Display>(what: &str, cases: impl ExactSizeIterator<Item = T>) -> String {
    format!("{what} ({}): {}", cases.len(), first_few(cases, EXAMPLES))
}
