//! Data derived from a map's masks, regions and cities, in open formats.

pub(crate) mod ai;
mod census;
pub(crate) mod cities;
pub(crate) mod land;
pub(crate) mod pictures;
