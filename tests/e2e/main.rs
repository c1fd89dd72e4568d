//! Every integration test, in one binary so that the crate is linked once.

#[cfg(unix)]
mod browser;
mod command_line;
mod corpus;
mod earth;
mod earth_recipe;
mod embedding;
mod engine;
mod eu4;
mod export;
#[cfg(unix)]
mod faults;
mod findings;
mod game_log;
mod handover;
mod hoi4;
mod icbm;
mod icbm_checks;
mod icbm_playing;
mod icbm_recipes;
mod inheritance;
mod inside;
mod install;
mod kept;
mod libraries;
mod live;
mod lock;
mod lua;
mod manual;
mod marked;
#[cfg(unix)]
mod navigator;
mod places;
mod porting;
mod readers;
mod registry;
mod released;
mod released_recipes;
mod settings;
mod structure;
mod support;
mod teams;
mod workbook;
mod world;
