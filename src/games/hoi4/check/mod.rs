//! What is wrong with a [`Map`]. The findings that follow from one fault are marked with it.

mod buildings;
mod causes;
mod colors;
mod edges;
mod files;
mod first_day;
mod groups;
mod heights;
mod links;
mod pictures;
mod places;
mod positions;
mod provinces;
mod scripts;

use serde::{Deserialize, Serialize};

use super::model::{Entity, Map, Province};
use super::read::{REGIONS, STATES};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::Source;
use crate::games::paradox::check::{self, Checked, Depth, MAX_PER_CODE, percent};
pub(crate) use crate::games::paradox::check::{ReferenceCounts, Report};
use crate::games::paradox::geometry::{Geometry, Shape};
use crate::games::paradox::{Documents, Layers};

type Checker<'a> = check::Checker<'a, Map>;

impl Checked for Map {
    fn needs_plain_headers(&self) -> bool {
        true
    }

    fn documents(&self) -> &Documents {
        &self.documents
    }

    fn geometry(&self) -> Option<&Geometry> {
        self.geometry.as_ref()
    }

    fn shape_of(&self, province: u32) -> Option<&Shape> {
        self.shape(province)
    }
}

impl Checker<'_> {
    /// Reports at a province's definition.
    fn on(&mut self, province: &Province, finding: Diagnostic) {
        self.about(province.place, province.id, finding);
    }
}

/// Lowers a finding about a missing state or region to a warning if the game's files may supply it.
fn unless_inherited(map: &Map, entity: Entity, finding: Diagnostic) -> Diagnostic {
    if !map.may_inherit(entity) {
        return finding;
    }
    let message = format!("{}, unless a file of the game makes up for it", finding.message);
    Diagnostic { severity: Severity::Warning, message, ..finding }
        .remedy("add --base with the game's folder to be sure")
}

type Family = check::Family<Map>;

/// The families that depend only on what [`Map::load_provinces`] reads, and on pictures.
const OF_PICTURES: [Family; 7] = [
    provinces::check_shapes,
    heights::check,
    pictures::terrain,
    pictures::rivers,
    pictures::trees,
    pictures::cities,
    colors::check,
];

/// The first half of a check: the scanned provinces, and what is wrong with the pictures.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CheckedPictures {
    geometry: Option<Geometry>,
    /// What reading the provinces has found.
    read: Vec<Diagnostic>,
    findings: Vec<Diagnostic>,
}

impl CheckedPictures {
    pub fn new(layers: &Layers) -> Result<Self> {
        let map = Map::load_provinces(layers)?;
        let bitmap = layers.label(&map.paths.provinces);
        let findings = check::run_families(&map, layers, &bitmap, &OF_PICTURES)?.findings;
        Ok(Self { geometry: map.geometry, read: map.findings, findings })
    }

    /// Checks the rest of the same `layers`, with the IDs in scripts, and reports both halves. Unlike
    /// [`check`], its note about skipped checks leaves out the pictures.
    pub fn with_the_rest(&self, layers: &Layers) -> Result<Report> {
        let mut map = Map::load_around(layers, (&self.geometry, &self.read))?;
        map.findings.extend_from_slice(&self.findings);
        let report = check_with(&map, layers, Depth::References, &[]);
        rayon::spawn(|| drop(map));
        report
    }
}

/// Checks a map that was loaded from `layers`.
pub(crate) fn check(map: &Map, layers: &Layers, depth: Depth) -> Result<Report> {
    check_with(map, layers, depth, &OF_PICTURES)
}

fn check_with(map: &Map, layers: &Layers, depth: Depth, more: &[Family]) -> Result<Report> {
    let mut families: Vec<Family> = vec![
        files::check,
        provinces::check,
        groups::check,
        links::check,
        buildings::check,
        positions::check,
        edges::check,
    ];
    families.extend(more);
    match depth {
        Depth::Map => {}
        Depth::FirstDay => families.push(scripts::check_new_world),
        Depth::References => families.push(scripts::check),
    }
    let trace = |findings: &mut Vec<Diagnostic>| causes::assign(map, findings);
    check::run(map, layers, &map.paths.provinces, &map.findings, families, &trace)
}

/// The families that the map editor runs after an edit.
pub(super) fn quick_families() -> Vec<check::QuickFamily<Map>> {
    fn reshapes(map: &Map, path: &str) -> bool {
        [&map.paths.provinces, &map.paths.definitions]
            .iter()
            .any(|file| file.eq_ignore_ascii_case(path))
    }
    fn moves_units(map: &Map, path: &str) -> bool {
        reshapes(map, path) || path == "map/unitstacks.txt"
    }
    fn moves_weather(map: &Map, path: &str) -> bool {
        reshapes(map, path) || path == "map/weatherpositions.txt" || path.starts_with(REGIONS)
    }
    fn moves_buildings(map: &Map, path: &str) -> bool {
        reshapes(map, path) || path == "map/buildings.txt" || path.starts_with(STATES)
    }
    fn always(_: &Map, _: &str) -> bool {
        true
    }
    let families: [check::QuickFamily<Map>; 8] = [
        (buildings::check, moves_buildings),
        (positions::check_units, moves_units),
        (positions::check_scenery, moves_weather),
        (provinces::check_shapes, reshapes),
        (provinces::check, reshapes),
        (groups::check, always),
        (links::check, always),
        (edges::check, always),
    ];
    families.into()
}

/// Describes a gap, as in "ID 4 is unused" or "IDs 4 to 6 are unused".
fn unused_ids(gap: &std::ops::Range<u32>) -> String {
    match gap.end - 1 {
        last if last == gap.start => format!("ID {last} is unused"),
        last => format!("IDs {} to {last} are unused", gap.start),
    }
}
