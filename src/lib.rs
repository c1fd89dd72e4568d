//! The build tool for strategy-game maps. [`Host`] runs a Lua recipe, and [`Mod`] reads, checks
//! and rewrites a map without one.

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "some of the core serves only the command")
)]

mod api;
mod bind;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(test)]
#[path = "../tests/e2e/corpus.rs"]
mod corpus;
pub mod diagnostic;
mod engine;
pub mod extension;
mod files;
mod games;
mod geo;
mod host;
#[cfg(feature = "cli")]
mod install;
#[doc(hidden)]
pub mod kernels;
mod libraries;
#[cfg(feature = "cli")]
mod live;
mod lua;
mod order;
mod parallel;
mod raster;
#[cfg(feature = "cli")]
mod starters;
mod versions;
mod view;
mod world;

pub use engine::cache::{Cache, CacheSummary};
pub use engine::{Cancel, Event, Report, Status, StepReport};
pub use host::{Host, Map, Mod, Outline, Record, Rewrite, StepOutline, Watch};
pub use lua::{Limits, RecipeOption};
