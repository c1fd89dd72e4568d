//! Maps drawn for people to look at.

mod annotate;
mod canvas;
mod political;
mod text;

pub use annotate::{Caption, Town, annotate};
pub use political::Political;
