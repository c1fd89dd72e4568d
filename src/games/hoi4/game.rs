//! Implements `ParadoxGame` and `MapModel` for HOI4.

use serde::Serialize;

use super::{Map, bindings, check, codes, inspect, read, rewrite};
use crate::bind::Module;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::games::Title;
use crate::games::log_format::Line;
use crate::games::map_editor::OpenMap;
use crate::games::paradox::check::{Depth, Report};
use crate::games::paradox::{self, Coordinate, Layers, MapModel, ParadoxGame};
use crate::view::navigator::Inspection;
use crate::world::import::SourceMap;
use crate::world::survey::Survey;

pub(crate) struct Hoi4;

impl ParadoxGame for Hoi4 {
    type Map = Map;

    const TITLE: &'static Title = &paradox::title("hoi4", "Hearts of Iron IV");
    const SIGNS: &'static [&'static str] = &[
        read::STATES,
        read::REGIONS,
        "map/buildings.txt",
        "map/unitstacks.txt",
        "map/railways.txt",
        "map/supply_nodes.txt",
        "map/weatherpositions.txt",
        "common/national_focus",
    ];
    const TEXT_SIGNS: (&'static str, &'static [&'static str]) =
        ("map/definition.csv", &[";land;true;", ";land;false;", ";sea;true;"]);
    const SIZE_LIMITS: (u32, u64) = (super::model::SIDE_UNIT, super::model::MAX_PIXELS);
    const CODES: &'static [&'static [Rule]] = &[codes::RULES, rewrite::codes::RULES];
    const CREATING_OPERATION: Option<&'static str> = Some("create_world");
    const LOG_LINES: &'static [Line] = super::log::LINES;

    fn place_finding(map: &Map, finding: &mut Diagnostic) {
        super::log::place(map, finding);
    }

    fn bindings() -> Vec<Module> {
        vec![bindings::module(), bindings::export::module()]
    }

    fn editor_backend() -> Option<OpenMap> {
        Some(paradox::editing::open::<Map>)
    }

    fn is_valid_tag(tag: &str) -> bool {
        super::generate::countries::check_tags([tag]).is_ok()
    }

    fn read_source(layers: &Layers) -> Result<SourceMap> {
        super::port::source_map(layers)
    }

    fn survey_mod(layers: &Layers) -> Result<Survey> {
        super::survey::survey(layers)
    }

    fn bulk_templates(layers: &Layers) -> Result<Vec<(&'static str, Vec<u8>)>> {
        Ok(rewrite::templates(&Map::load(layers)?))
    }
}

impl MapModel for Map {
    type Request = inspect::Request;

    fn read(layers: &Layers) -> Result<Self> {
        Self::load(layers)
    }

    fn read_for(layers: &Layers, request: &Self::Request) -> Result<Self> {
        inspect::load(layers, request)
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
