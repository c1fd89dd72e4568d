//! The modules that the Rust core offers. Bindings only convert and delegate.

mod files;
mod heights;
mod image;
mod labels;
mod log;
mod mask;
mod shapes;
mod tables;
mod text;
mod view;

use super::bind::Module;

pub(super) use log::Finding;

pub(super) fn modules() -> Vec<Module> {
    vec![
        // One module a line.
        files::fs(),
        files::out(),
        heights::module(),
        image::module(),
        labels::module(),
        log::module(),
        mask::module(),
        shapes::module(),
        tables::module(),
        view::module(),
        text::json(),
        text::text(),
    ]
}
