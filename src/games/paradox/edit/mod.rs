//! What the rewrites of the Paradox games share. Every edit is made in memory, on a [`Workspace`].

mod apply;
mod area;
pub(crate) mod bitmap;
pub(crate) mod brush;
pub(crate) mod catalogue;
pub(crate) mod codes;
mod comparison;
mod draft;
mod finish;
pub(crate) mod ground;
mod interior;
mod links;
mod log;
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

pub(crate) use comparison::{Comparable, Comparison};
pub(crate) use draft::{Apply, Catalogue, Editable, MapDraft, PaintedProvince};
pub(crate) use interior::{Interior, Shore};
pub(crate) use log::{ReadOnly, RewriteLog};
pub(crate) use plan::{ChangedIds, RewritePlan};
pub(crate) use select::{Point, Selection, mask_digest};
pub(crate) use sight::{Inheriting, NEW_WORLD, Need};
pub(crate) use splice::{Splices, amount, fields, require_word};
pub(crate) use submod::Submod;
pub(crate) use workspace::Workspace;

pub(crate) use crate::versions::Area;
