//! The game's binary files, as far as their layouts are known: see docs/reference/icbm-formats.md.

mod cells;
mod landing;
mod quadtree;
mod territories;

pub(crate) use cells::{CellMap, Ground};
pub(crate) use landing::{LandingPair, LandingPairs};
pub(crate) use territories::Territories;
