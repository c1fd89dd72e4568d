//! The recipe's operations on a finished world: splitting, merging, moving and painting provinces and states.

mod brush;
mod draft;
mod plan;
mod provinces;
mod states;

pub(super) use draft::WorldDraft;
pub(super) use plan::refused;
pub(crate) use plan::{Action, Kind, Operation, Target};
