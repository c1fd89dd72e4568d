//! Europa Universalis IV: a mod's map as one model, its checks, generators and edits.

pub(crate) mod bindings;
pub(crate) mod check;
pub(crate) mod codes;
pub(crate) mod data;
pub(crate) mod edit;
mod editing;
mod game;
pub(crate) mod generate;
pub(crate) mod history;
pub(crate) mod inspect;
mod kept_ids;
mod log;
mod merging;
mod model;
mod port;
mod quantities;
mod read;
mod references;
mod snapshot;
pub(crate) mod stock;
mod survey;
pub(crate) mod write;

pub(super) use game::Eu4;
pub(crate) use model::{Counts, Kind, Level, Map, Part};
