//! ICBM: Escalation: its map files, read and written without loss, checked and generated.

pub(crate) mod adopt;
pub(crate) mod binary;
pub(crate) mod bindings;
pub(crate) mod borders;
mod bytes;
pub(crate) mod check;
mod cover;
mod data;
mod data_path;
pub(crate) mod derive;
mod described;
#[cfg(feature = "cli")]
mod editor;
mod game;
pub(crate) mod layers;
pub(crate) mod map;
mod map_editor;
pub(crate) mod mask;
pub(crate) mod navigator;
mod port;
mod project;
pub(crate) mod rules;
#[cfg(feature = "cli")]
pub(crate) mod sheet;
mod snapshot;
pub(crate) mod sphere;
pub(crate) mod syntax;
pub(crate) mod text;

pub(super) use game::Icbm;
