//! Implements `ParadoxGame` and `MapModel` for EU4.

use serde::Serialize;

use super::{Map, Part, bindings, check, codes, inspect, stock};
use crate::bind::Module;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::Source;
use crate::games::Title;
use crate::games::log_format::Line;
use crate::games::map_editor::OpenMap;
use crate::games::paradox::check::Depth;
use crate::games::paradox::check::Report;
use crate::games::paradox::{self, Coordinate, Layers, MapModel, ParadoxGame};
use crate::view::navigator::Inspection;
use crate::world::import::SourceMap;
use crate::world::survey::Survey;

pub(crate) struct Eu4;

impl ParadoxGame for Eu4 {
    type Map = Map;

    const TITLE: &'static Title = &paradox::title("eu4", "Europa Universalis IV");
    const SIGNS: &'static [&'static str] = &[
        "map/area.txt",
        "map/superregion.txt",
        "map/trade_winds.txt",
        "map/provincegroup.txt",
        "map/terrain.txt",
        stock::TRADE_FOLDER,
        stock::HISTORY_FOLDER,
    ];
    const TEXT_SIGNS: (&'static str, &'static [&'static str]) =
        (Part::DEFAULT_MAP, &["sea_starts"]);
    const SIZE_LIMITS: (u32, u64) = (stock::SIDE_UNIT, stock::MAX_PIXELS);
    const CODES: &'static [&'static [Rule]] = &[codes::RULES];
    const LOG_LINES: &'static [Line] = super::log::LINES;

    fn place_finding(map: &Map, finding: &mut Diagnostic) {
        super::log::place(map, finding);
    }

    fn bindings() -> Vec<Module> {
        vec![bindings::module()]
    }

    fn editor_backend() -> Option<OpenMap> {
        Some(paradox::editing::open::<Map>)
    }

    fn is_valid_tag(tag: &str) -> bool {
        super::generate::conversion::tag_fault(tag).is_none()
    }

    fn read_source(layers: &Layers) -> Result<SourceMap> {
        super::port::source_map(layers)
    }

    fn survey_mod(layers: &Layers) -> Result<Survey> {
        super::survey::survey(layers)
    }

    fn bulk_templates(layers: &Layers) -> Result<Vec<(&'static str, Vec<u8>)>> {
        Ok(vec![("provinces.csv", super::edit::template(&Map::load(layers)?, layers)?)])
    }

    fn check_documents(documents: &dyn Source) -> Result<Vec<Diagnostic>> {
        Ok(Vec::from_iter(check::nudged(documents)?))
    }
}

impl MapModel for Map {
    type Request = inspect::Request;

    fn read(layers: &Layers) -> Result<Self> {
        Self::load(layers)
    }

    fn check(&self, layers: &Layers, depth: Depth) -> Result<Report> {
        check::check(self, layers, depth)
    }

    fn inspect(
        &self,
        layers: &Layers,
        request: &Self::Request,
        sift: &mut dyn FnMut(&mut Vec<Diagnostic>),
    ) -> Result<Inspection> {
        inspect::inspect(self, layers, request, sift)
    }

    fn matches(&self, query: &str) -> impl Serialize {
        self.search(query)
    }

    fn hit(&self, place: Coordinate) -> impl Serialize {
        self.locate(place)
    }
}
