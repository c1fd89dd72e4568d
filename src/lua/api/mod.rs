//! The modules that the Rust core offers. Bindings only convert and delegate.

mod files;
mod log;
mod text;

use super::bind::Module;

pub(super) use log::Finding;

pub(super) fn modules() -> Vec<Module> {
    vec![
        // One module a line.
        files::fs(),
        files::out(),
        log::module(),
        text::json(),
        text::text(),
    ]
}
