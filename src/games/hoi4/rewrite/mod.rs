//! Reshapes a map.

use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Layers;
use crate::games::paradox::edit::request::Request;
use crate::games::paradox::edit::{Plan, Workspace};

fn unavailable() -> Diagnostic {
    Diagnostic::error("USAGE_GAME", "this game's maps cannot be rewritten")
}

pub(crate) fn plan(_: Workspace, _: &Request) -> Result<Plan> {
    Err(unavailable())
}

pub(crate) fn fix(_: Workspace, _: &[String]) -> Result<Plan> {
    Err(unavailable())
}

pub(crate) fn templates(_: &Layers) -> Result<Vec<(&'static str, Vec<u8>)>> {
    Err(unavailable())
}
