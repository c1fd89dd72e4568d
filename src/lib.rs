//! The build tool for strategy-game maps.

pub mod diagnostic;
pub mod files;
pub mod games;
pub mod geo;
pub mod raster;
