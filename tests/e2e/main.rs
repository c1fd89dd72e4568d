//! Every integration test, in one binary so that the crate is linked once.

mod earth;
mod engine;
mod lua;
mod pictures;
mod shapes;
mod support;
