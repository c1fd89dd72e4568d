//! The Lua host: the only code that names mlua.
//!
//! A recipe's top level runs once and declares steps. Each step's function is then frozen with
//! everything that it can reach. It runs as a copy in a fresh state, so it sees nothing that was
//! not hashed.

#[cfg(feature = "cli")]
pub(crate) mod amend;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the reference reads all of it"))]
mod annotations;
mod api;
mod bytecode;
#[cfg(feature = "cli")]
mod console;
mod declare;
mod describe;
mod errors;
mod fingerprint;
mod freeze;
mod handle;
mod heap;
mod house;
mod limits;
mod locate;
mod marshal;
mod maths;
mod modules;
mod native;
mod program;
mod raising;
#[cfg(feature = "cli")]
mod reference;
mod settings;
mod setup;
#[cfg(feature = "cli")]
mod shown;
mod state;
mod stdlib;
mod thaw;
mod vm;
mod weights;

pub(crate) use api::{Api, definitions, is_built_in};
#[cfg(feature = "cli")]
pub(crate) use console::{Answer, Console, Steps};
pub use declare::RecipeOption;
pub use limits::Limits;
pub(crate) use program::Program;
#[cfg(feature = "cli")]
pub(crate) use reference::{PAGE_MARK, reference};
pub(crate) use setup::Setup;
#[cfg(feature = "cli")]
pub(crate) use shown::Shown;
pub(crate) use stdlib::{STDLIB_ROOT, stdlib};
