//! `places`: a spreadsheet in which the modder sets the values of provinces and states.
//!
//! The table is applied to the finished world and its values are not stored in the lock, so
//! deleting a row brings back the generated value. The world applies the columns that it uses, and each game's
//! exporter checks and applies that game's columns.

mod apply;
mod columns;
mod described;
mod facts;
pub(crate) mod features;
mod holdings;
mod imported;
mod listing;
mod locate;
mod model;
pub(crate) mod positions;
pub(crate) mod railways;
mod read;
mod straits;

pub(crate) use apply::{Applied, apply, terrain};
pub(crate) use columns::{BUILDING, Kind, RESOURCE, STATE_VALUES};
pub(crate) use described::{Described, GameFeatures, SourceFiles};
pub(crate) use facts::Facts;
pub(crate) use holdings::Foreign;
pub(crate) use imported::with_imported;
pub(crate) use listing::Listing;
pub(crate) use model::{Cells, Given, Parts, Passage, Places, Straits};
pub(crate) use read::{RowSerials, headings, read};
