//! The map editor for ICBM: it gives regions to factions and places cities, in a mod's files or in
//! the sources of a recipe.

mod board;
mod edit;
mod in_mod;
mod in_recipe;
mod map_files;

pub(super) use in_mod::ModEditor;
pub(super) use in_recipe::open_subject;
