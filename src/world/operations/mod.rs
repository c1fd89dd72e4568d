//! The recipe's operations on a finished world: splitting, merging and moving provinces and states.

mod draft;
mod plan;
mod provinces;
mod states;

pub(super) use draft::WorldDraft;
pub(super) use plan::refused;
pub(crate) use plan::{Action, Kind, Operation, Target};
