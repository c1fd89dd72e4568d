//! What one build is given.

use std::path::Path;
use std::sync::Arc;

use super::cache::Store;
use super::{Cancel, Decoders, Digest, Event, Graph, Inputs, Message, Origin, Runner};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode {
    /// How many steps may run at once.
    pub jobs: usize,
    /// Run every step, and replace files that we did not write.
    pub force: bool,
    /// Run and write nothing.
    pub dry_run: bool,
    /// Fail rather than change a lock.
    pub locked: bool,
    /// Leave it to the caller to store the locks.
    pub holds_locks: bool,
    /// Run the steps, but leave the output folder, the locks and the recipe's index alone.
    pub only_looks: bool,
}

pub(crate) struct Build<'a> {
    pub graph: Arc<Graph>,
    pub selected: Vec<bool>,
    /// The selected steps whose values go into the report.
    pub wanted: &'a [usize],
    pub runner: &'a dyn Runner,
    pub decoders: &'a Decoders,
    /// A digest that identifies the Rust code.
    pub id: Digest,
    pub inputs: Arc<Inputs>,
    pub store: Arc<Store>,
    pub out: &'a Path,
    /// `None` for a recipe that is in no file.
    pub origin: Option<&'a Origin>,
    /// The request for the build's summary, or `None` if it must leave none.
    pub request: Option<Digest>,
    /// What the recipe's top level said.
    pub opening: &'a [Message],
    pub mode: Mode,
    pub cancel: &'a Cancel,
    pub observer: &'a (dyn Fn(Event<'_>) + Sync),
}
