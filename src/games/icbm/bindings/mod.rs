//! `icbm.core`: the files, generators and checks of ICBM: Escalation.

mod binaries;
mod borders;
mod compare;
mod derived;
mod editor;
mod keywords;
mod map;
mod masks;
mod writers;

use crate::bind::{Job, Module};
use crate::diagnostic::Result;

/// Reads a large file, and names it in any error.
fn read<T>(job: &Job, path: &str, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    parse(&job.load(path)?).map_err(|error| error.or_in_file(path))
}

pub(crate) fn module() -> Module {
    let module = Module::new(
        "icbm.core",
        "The files, generators and checks of ICBM: Escalation, on which `icbm` is built.\nPlaces are in degrees, distances in the game's kilometres; slots and segments count from 0.",
    ).example(include_str!("icbm.core.example.md"));
    [
        keywords::add,
        writers::add,
        masks::add,
        borders::add,
        binaries::add,
        derived::add,
        map::add,
        compare::add,
        editor::add,
    ]
    .into_iter()
    .fold(module, |module, add| add(module))
}
