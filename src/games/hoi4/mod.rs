//! Hearts of Iron IV: a mod's map as one model, its checks, and ways to look at it.

pub(crate) mod bindings;
pub(crate) mod check;
pub(crate) mod codes;
mod editing;
mod features;
mod game;
pub(crate) mod generate;
mod ground;
pub(crate) mod inspect;
mod kept_ids;
mod log;
mod merging;
mod model;
mod port;
mod quantities;
mod read;
mod references;
pub(crate) mod rewrite;
mod snapshot;
mod stock_tags;
mod survey;

pub(super) use game::Hoi4;
pub(crate) use model::Map;
