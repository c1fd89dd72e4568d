//! What commands need to know about a mod that a build wrote.

use std::path::{Path, PathBuf};

use super::recipe::{USUAL_OUT, USUAL_RECIPE};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Built;
use crate::files::path;

/// The recipe of a build, if it can still be found.
pub(super) fn recipe_of(Built { out, origin }: &Built) -> Option<PathBuf> {
    if let Some(origin) = origin {
        return Some(origin.recipe(out)).filter(|recipe| recipe.is_file());
    }
    // The list of outputs names no recipe, but the default output folder is named after one.
    let out = path::for_people(out);
    let builds = out.parent().filter(|parent| parent.ends_with(USUAL_OUT))?;
    let (beside, name) = (builds.parent()?, out.file_name()?.to_str()?);
    let recipes = [beside.join(name).join(USUAL_RECIPE), beside.join(format!("{name}.lua"))];
    recipes.into_iter().find(|recipe| recipe.is_file())
}

/// Refuses to edit a mod that a build wrote. The next build would restore the changed files but
/// keep the added ones, which would mix the old map with the new.
pub(super) fn refuse_edits(root: &Path) -> Result<()> {
    let Some(built) = Built::holding(root)? else { return Ok(()) };
    let (writer, source) = match recipe_of(&built) {
        Some(recipe) => {
            (format!("the recipe `{}`", recipe.display()), "that recipe or its sources")
        }
        None => ("a build or by `install`".to_owned(), "the recipe or the mod that it came from"),
    };
    let message =
        format!("`{}` was written by {writer}, which would undo the change", root.display());
    Err(Diagnostic::error("OUTPUT_BUILT", message).remedy(format!(
        "make the change in {source}. To continue without a recipe, copy the mod to another folder, \
         leave out `.icbm-run`, and edit the copy"
    )))
}
