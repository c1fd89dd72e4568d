//! What the rewrites of the Paradox games share. Every edit is made in memory, on a [`Workspace`].

mod apply;
pub(crate) mod bitmap;
pub(crate) mod codes;
mod interior;
mod links;
pub(crate) mod names;
mod plan;
pub(crate) mod request;
pub(crate) mod schema;
mod select;
mod splice;
mod workspace;

pub(crate) use apply::{InPlace, Outcome};
pub(crate) use interior::{Interior, Shore};
pub(crate) use plan::{Area, Moves, Plan, regressions};
pub(crate) use select::{Point, Selection};
pub(crate) use splice::{Splices, amount, fields, require_word};
pub(crate) use workspace::Workspace;
