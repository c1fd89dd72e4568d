//! Maps drawn for people to look at.

mod annotate;
pub(crate) mod canvas;
pub(crate) mod draw;
pub(crate) mod navigator;
mod political;
pub(crate) mod relief;
pub(crate) mod sketch;
mod text;

pub(crate) use annotate::{Caption, Territory, Town, annotate};
pub(crate) use political::Political;
pub(crate) use text::{Font, FontFile, Weight, silence_font_panics};
