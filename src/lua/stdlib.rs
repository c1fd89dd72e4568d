//! The Lua libraries that are built into the binary.

use std::sync::Arc;

use crate::files::Memory;

pub(super) static STDLIB_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

/// The root that holds the built-in Lua libraries.
pub(crate) const STDLIB_ROOT: &str = "stdlib";
pub(super) const STDLIB: &str = "@stdlib";

pub(super) fn is_stdlib(file: &str) -> bool {
    file.starts_with(STDLIB)
}

pub(crate) fn stdlib() -> Arc<Memory> {
    let mut stdlib = Memory::default();
    STDLIB_FILES.iter().for_each(|&(path, bytes)| stdlib.insert(path, bytes));
    Arc::new(stdlib)
}
