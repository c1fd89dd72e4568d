//! Every integration test, in one binary so that the crate is linked once.

#[cfg(unix)]
mod browser;
mod earth;
mod earth_recipe;
mod engine;
mod hoi4;
mod icbm;
mod handover;
mod lua;
#[cfg(unix)]
mod navigator;
mod pictures;
mod shapes;
mod support;
