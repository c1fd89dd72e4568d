//! Maps drawn for people to look at.

mod annotate;
pub(crate) mod canvas;
pub(crate) mod navigator;
mod political;
mod text;

pub use annotate::{Caption, Town, annotate};
pub use political::Political;
