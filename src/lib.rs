//! The build tool for strategy-game maps. [`Host`] runs a Lua recipe.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod diagnostic;
mod engine;
pub mod files;
pub mod games;
pub mod geo;
mod host;
mod lua;
pub mod raster;
mod starters;
pub mod view;
pub mod world;

pub use engine::cache::{Cache, CacheSummary};
pub use engine::{Cancel, Event, Report, Status, StepReport};
pub use host::{Host, Outline, StepOutline, Watch};
pub use lua::{Limits, RecipeOption};
