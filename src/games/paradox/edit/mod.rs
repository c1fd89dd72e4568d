//! What the rewrites of the Paradox games share. Every edit is made in memory, on a [`Workspace`].

mod apply;
mod area;
pub(crate) mod bitmap;
pub(crate) mod brush;
pub(crate) mod catalogue;
pub(crate) mod codes;
mod draft;
mod finish;
pub(crate) mod ground;
mod interior;
mod links;
pub(crate) mod names;
pub(crate) mod picture;
mod plan;
pub(crate) mod repaint;
pub(crate) mod request;
pub(crate) mod resize;
mod select;
pub(crate) mod sheet;
mod sight;
mod splice;
mod submod;
pub(crate) mod surgery;
mod workspace;

pub(crate) use draft::{Editable, MapDraft, PaintedProvince, ReadOnly, RewriteLog};
pub(crate) use finish::{Comparable, Comparison};
pub(crate) use interior::{Interior, Shore};
pub(crate) use plan::{ChangedIds, Moves, RewritePlan, regressions};
pub(crate) use select::{Point, Selection, mask_digest};
pub(crate) use sight::{Inheriting, NEW_WORLD, Need};
pub(crate) use splice::{Splices, amount, fields, require_word};
pub(crate) use submod::Submod;
pub(crate) use workspace::Workspace;

pub(crate) use crate::versions::Area;
