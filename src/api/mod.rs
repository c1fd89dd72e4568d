//! The modules that the Rust core offers. Bindings only convert and delegate.

mod drawing;
mod files;
mod heights;
mod image;
mod labels;
mod log;
mod mask;
mod navigator;
mod shapes;
mod tables;
mod text;
mod view;
pub(crate) mod world;

use crate::bind::Module;

pub(crate) use log::Finding;

pub(crate) fn modules() -> Vec<Module> {
    vec![
        // One module a line.
        files::fs(),
        files::out(),
        files::zip(),
        heights::module(),
        image::module(),
        labels::module(),
        log::module(),
        navigator::module(),
        mask::module(),
        shapes::module(),
        tables::module(),
        view::module(),
        world::module(),
        world::lock::module(),
        text::json(),
        text::text(),
    ]
}
