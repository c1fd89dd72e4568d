//! Implements `Game` for HOI4.

use serde::Serialize;

use super::{Map, check, codes, inspect};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::games::paradox::check::Report;
use crate::games::paradox::inspect::Coordinate;
use crate::games::paradox::{Game, Layers};
use crate::view::navigator::Inspection;

impl Game for Map {
    const RULES: &'static [Rule] = codes::RULES;

    type Request = inspect::Request;

    fn read(layers: &Layers) -> Result<Self> {
        Self::load(layers)
    }

    fn read_for(layers: &Layers, request: &Self::Request) -> Result<Self> {
        inspect::load(layers, request)
    }

    fn check(&self, layers: &Layers, references: bool) -> Result<Report> {
        check::check(self, layers, references)
    }

    fn inspect(
        &self,
        layers: &Layers,
        request: &Self::Request,
        sift: impl FnOnce(&mut Vec<Diagnostic>),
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
