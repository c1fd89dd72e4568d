//! Reads and writes the map's side files as plain data.

pub(crate) mod ai_config;
pub(crate) mod cities;
pub(crate) mod regions;
