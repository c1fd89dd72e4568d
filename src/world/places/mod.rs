//! `places`: a spreadsheet in which the modder sets the values of provinces and states.
//!
//! It is laid over the finished world and is no part of what that has decided, so deleting a row
//! brings back the made-up value. The world applies the columns that it has a use for, and each
//! game's exporter checks and applies its own.

mod apply;
mod columns;
mod holdings;
mod listing;
mod locate;
mod model;
mod read;
mod straits;

pub(crate) use apply::{Applied, apply, terrain};
pub(crate) use columns::{BUILDING, RESOURCE, STATE_VALUES};
pub(crate) use holdings::Foreign;
pub(crate) use listing::Listing;
pub(crate) use model::{Given, Parts, Places, Straits};
pub(crate) use read::{headings, read};
