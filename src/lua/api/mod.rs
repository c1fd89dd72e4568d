//! The modules that the Rust core offers. Bindings only convert and delegate.

mod eu4;
mod export;
mod files;
mod heights;
mod hoi4;
mod icbm;
mod image;
mod labels;
mod loaded;
mod log;
mod mask;
mod navigator;
mod paradox;
mod shapes;
mod tables;
mod text;
mod view;
mod world;

use super::bind::Module;

pub(super) use log::Finding;

pub(super) fn modules() -> Vec<Module> {
    vec![
        // One module a line.
        eu4::module(),
        export::module(),
        files::fs(),
        files::out(),
        files::zip(),
        heights::module(),
        image::module(),
        labels::module(),
        hoi4::module(),
        icbm::module(),
        log::module(),
        navigator::module(),
        paradox::module(),
        mask::module(),
        shapes::module(),
        tables::module(),
        view::module(),
        world::module(),
        text::json(),
        text::text(),
    ]
}
