//! What the map's side files mean, and how each is written from plain data.

pub(crate) mod ai_config;
pub(crate) mod cities;
pub(crate) mod regions;
