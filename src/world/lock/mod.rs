//! The world lock: a record of what each stage has decided, to which later edits are applied.
//!
//! Each stage has one section of the lock, and one function here. That function returns the locked
//! value if the stage's sources match the lock, and an earlier value if they match an earlier
//! build. Otherwise it decides anew the part that the edit touches. docs/reference/world-lock.md describes
//! the format.

mod changes;
pub(crate) mod following;
pub(crate) mod format;
mod ground;
#[cfg(feature = "cli")]
pub(crate) mod highlight;
pub(crate) mod ids;
mod imported;
pub(crate) mod merge;
mod names;
mod numbering;
mod operations;
mod packing;
mod politics;
mod provinces;
mod remembered;
mod request;
mod rivers;
mod section;
mod stage;
pub(crate) mod taken;

pub use changes::Changes;
pub use ground::{
    climate, heights, land, note_climate, note_heights, note_land, note_population, population,
    terrain,
};
pub(crate) use imported::imported_politics;
pub use names::names;
pub(crate) use operations::operations;
pub use politics::{PoliticsSources, politics};
pub use provinces::provinces;
pub use remembered::Remembered;
pub(crate) use request::{Request, SECTIONS};
pub use rivers::{note_rivers, rivers};
pub use stage::{Context, Decision};

use super::{Frame, Projection};

/// The folder, beside a recipe, that holds the locks of its worlds.
pub const FOLDER: &str = "world-lock";

/// The part of a lock's file name after the recipe's name. Each seed and frame has a separate file.
pub fn file_ending(prefix: &str, frame: &Frame, seed: u32) -> String {
    let prefix = prefix.replace(|letter: char| !letter.is_alphanumeric(), "_");
    let Frame { size, west, east, north, south, projection } = *frame;
    let projection = match projection {
        Projection::Equirectangular => 0,
        Projection::Miller => 1,
        Projection::Mercator => 2,
    };
    let crop = format!("{west} {east} {north} {south} {projection}");
    let crop = match crop.as_str() {
        "-180 180 78 -70 0" => String::new(),
        crop => format!("-{}", &section::digest(crop.as_bytes())[..6]),
    };
    format!(".{prefix}-{}x{}{crop}-seed{seed}.txt", size.width, size.height)
}
