//! The map as commands and recipes use that of any Paradox game.

use std::sync::Arc;

use serde::Serialize;

use super::rewrite::{self, Draft, Log};
use super::{Map, check, codes, inspect};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::Edits;
use crate::games::paradox::check::Report;
use crate::games::paradox::edit::catalogue::Catalogue;
use crate::games::paradox::edit::{Plan, Workspace};
use crate::games::paradox::inspect::Coordinate;
use crate::games::paradox::{Game, Layers};
use crate::view::navigator::Inspection;

impl Game for Map {
    const RULES: &'static [Rule] = codes::RULES;

    type Request = inspect::Request;
    type Draft<'a> = Draft<'a>;
    type Log = Log;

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

    fn catalogue<C: Catalogue<Self>>(empty: C) -> C {
        rewrite::catalogue(empty)
    }

    fn resume(files: Workspace<'_>, map: Arc<Self>, log: Log) -> Self::Draft<'_> {
        Draft::new(files, map, log)
    }

    fn suspend(mut draft: Self::Draft<'_>) -> Result<(Arc<Self>, Edits, Log)> {
        Ok((draft.map()?, draft.files.edits, draft.log))
    }

    fn created(log: &Log, nth: usize) -> Option<u32> {
        log.created.get(nth).map(|created| created.1)
    }

    fn finish_submod(draft: Self::Draft<'_>, before: &Self, scale: Option<u32>) -> Result<Plan> {
        draft.finish_submod(before, scale)
    }
}
