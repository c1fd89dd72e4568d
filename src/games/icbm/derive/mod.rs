//! What follows from a map's masks, regions and cities, worked out in open formats.

pub(crate) mod ai;
mod census;
pub(crate) mod cities;
pub(crate) mod land;
pub(crate) mod pictures;
