//! What commands and recipes can do with the map of any Paradox game.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Layers;
use super::check::{Checked, Report};
use super::edit::catalogue::Catalogue;
use super::edit::request::Fields;
use super::edit::{Plan, Workspace};
use super::inspect::Coordinate;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::Edits;
use crate::view::navigator::Inspection;

/// A game, known by its model of a map.
pub(crate) trait Game:
    Checked + Clone + Send + Serialize + DeserializeOwned + 'static
{
    /// The codes of its checks, beside those that the games share.
    const RULES: &'static [Rule];

    /// What an inspection can be asked.
    type Request: Fields;
    /// A map in the middle of a rewrite.
    type Draft<'a>;
    /// What the operations so far have to tell.
    type Log: Clone + Default + Send + Sync + Serialize + DeserializeOwned;

    fn read(layers: &Layers) -> Result<Self>;

    /// Reads as much as it takes to answer a request.
    fn read_for(layers: &Layers, _request: &Self::Request) -> Result<Self> {
        Self::read(layers)
    }

    /// Checks a map that was read from `layers`; with `references`, its scripts too.
    fn check(&self, layers: &Layers, references: bool) -> Result<Report>;

    /// Answers a request. `sift` sees the check's findings before they are shown.
    fn inspect(
        &self,
        layers: &Layers,
        request: &Self::Request,
        sift: impl FnOnce(&mut Vec<Diagnostic>),
    ) -> Result<Inspection>;

    /// The records with this name, key or ID, best first.
    fn matches(&self, query: &str) -> impl Serialize;

    /// What lies at a place.
    fn hit(&self, place: Coordinate) -> impl Serialize;

    /// Adds every kind of operation to a catalogue.
    fn catalogue<C: Catalogue<Self>>(empty: C) -> C;

    /// Takes a rewrite up. `map` must be the model of `files` as they are.
    fn resume(files: Workspace<'_>, map: Arc<Self>, log: Self::Log) -> Self::Draft<'_>;

    /// Puts a rewrite aside, as values that borrow nothing.
    fn suspend(draft: Self::Draft<'_>) -> Result<(Arc<Self>, Edits, Self::Log)>;

    /// The ID of the nth record that the operations made.
    fn created(log: &Self::Log, nth: usize) -> Option<u32>;

    /// The plan for a rewrite that will be made again whenever the mod beneath it changes.
    /// `before` is the map without the edits, and `scale` asks for a picture.
    fn finish_submod(draft: Self::Draft<'_>, before: &Self, scale: Option<u32>) -> Result<Plan>;
}
