//! What each fuzz target does with its bytes: see docs/contributing/fuzzing.md.
//!
//! The parsers are private to icbm-run, so their modules are compiled here a second time. That also
//! leaves out Lua, the command and all code that no target reaches.

#![allow(dead_code, unused_imports, reason = "the targets use only the parsers of these modules")]
#![allow(clippy::duplicate_mod, reason = "some modules are private to their parents")]

use std::path::Path;
use std::sync::Mutex;

#[path = "../../src/api/mod.rs"]
mod api;
#[path = "../../src/bind/mod.rs"]
mod bind;
#[path = "../../src/diagnostic/mod.rs"]
mod diagnostic;
#[path = "../../src/engine/mod.rs"]
mod engine;
#[path = "../../src/files/mod.rs"]
mod files;
#[path = "../../src/games/mod.rs"]
mod games;
#[path = "../../src/geo/mod.rs"]
mod geo;
#[path = "../../src/order.rs"]
mod order;
#[path = "../../src/parallel.rs"]
mod parallel;
#[path = "../../src/raster/mod.rs"]
mod raster;
#[path = "../../src/versions/mod.rs"]
mod versions;
#[path = "../../src/view/mod.rs"]
mod view;
#[path = "../../src/world/mod.rs"]
mod world;

mod editor;
mod general;
mod icbm;
mod libraries;
mod paradox;
mod scripts;
mod sidecars;
mod stored;
mod workbooks;
mod worlds;

pub use editor::edits;
pub use general::{fonts, pictures, shapes, tables};
pub use icbm::{icbm_binary, icbm_mod, icbm_text};
pub use libraries::libraries;
pub use paradox::{paradox_mod, paradox_script, requests};
pub use scripts::{logs, mentions, merges};
pub use sidecars::sidecars;
pub use stored::records;
pub use workbooks::workbooks;
pub use worlds::{azgaar, locks, places};

/// Keeps parallel work on the fuzzer's own thread, so that an input always takes the same path.
pub fn start() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    if std::env::var_os("FUZZ_FAILURES").is_some() {
        std::panic::set_hook(Box::new(|panic| *PANIC.lock().unwrap() = panic.to_string()));
    }
}

/// The place and the message of the last panic.
static PANIC: Mutex<String> = Mutex::new(String::new());

/// Runs a target. If `FUZZ_FAILURES` names a folder, a panic does not end the run. The folder
/// then gets the shortest input for each place that panics, and its message.
pub fn run(target: fn(&[u8]), bytes: &[u8]) {
    let Some(folder) = std::env::var_os("FUZZ_FAILURES") else { return target(bytes) };
    if std::panic::catch_unwind(|| target(bytes)).is_err() {
        let message = PANIC.lock().unwrap().clone();
        let place = message.lines().next().unwrap_or_default().rsplit("src/").next().unwrap();
        let file = Path::new(&folder).join(place.replace(['/', ':', '.', ' '], "-"));
        if !file.metadata().is_ok_and(|known| known.len() <= bytes.len() as u64) {
            std::fs::write(&file, bytes).unwrap();
            std::fs::write(file.with_extension("txt"), message).unwrap();
        }
    }
}

/// Saves an input that only the target itself can make, if `FUZZ_SAMPLES` names a folder.
fn sample(bytes: &[u8]) {
    if let Some(folder) = std::env::var_os("FUZZ_SAMPLES") {
        let name = blake3::hash(bytes).to_hex();
        std::fs::write(Path::new(&folder).join(&name[..16]), bytes).unwrap();
    }
}

/// The files of an input that holds several, each after a line `@@@ PATH`.
fn unbundle(bytes: &[u8]) -> files::Memory {
    const MARK: &[u8] = b"\n@@@ ";
    let marks: Vec<_> = memchr::memmem::find_iter(bytes, MARK).chain([bytes.len()]).collect();
    let file = |&[start, end]: &[usize; 2]| {
        let part = &bytes[start + MARK.len()..end];
        let (name, content) = part.split_at(memchr::memchr(b'\n', part)?);
        let path = files::path::normalize(str::from_utf8(name).ok()?).ok()?;
        files::path::check_portable(&path).ok().map(|()| (path, &content[1..]))
    };
    let all = Vec::from_iter(marks.array_windows().filter_map(file));
    // No disk has a file and a folder of one name.
    let is_folder = |path: &str| {
        let start = files::path::fold(path) + "/";
        all.iter().any(|other| files::path::fold(&other.0).starts_with(&start))
    };
    all.iter().filter(|file| !is_folder(&file.0)).cloned().collect()
}
