//! Finds the house rules that apply to a mod, and runs them.

use std::path::{Path, PathBuf};

use super::built::recipe_of;
use super::recipe::folder_of;
use crate::engine::Built;
use crate::files::{Edits, Folder, path};
use crate::games::Game;
pub(super) use crate::host::house_rules::Verdict;
use crate::host::house_rules::{CheckedMod, check};
use crate::libraries::is_network_path;

/// The folder that holds a mod's rules and names its libraries: that of its recipe if it was built,
/// and otherwise the mod's. An installed copy has none, since its libraries stayed behind.
fn project_of(root: &Path) -> Option<PathBuf> {
    let Ok(Some(built)) = Built::holding(root) else { return Some(root.to_owned()) };
    // A stranger's mod can claim any recipe, so that must not lead to another computer.
    if let Some(recipe) = built.origin.as_ref().map(|origin| origin.recipe(&built.out))
        && is_network_path(&recipe.to_string_lossy())
        && recipe.components().next() != path::for_people(&built.out).components().next()
    {
        return None;
    }
    recipe_of(&built).map(|recipe| folder_of(&recipe))
}

/// Loads the rules of a mod, a recipe's folder or a library, and runs none.
pub(super) fn declared(folder: &Path) -> Verdict {
    project_of(folder).map(|project| check(&project, None)).unwrap_or_default()
}

/// A function that runs the rules on a mod with some unsaved edits.
pub(super) fn runner(
    game: &dyn Game,
    root: &Path,
    file: Option<&str>,
    bases: &[Folder],
) -> Box<dyn Fn(&Edits) -> Verdict + Send + Sync> {
    let bases: Vec<_> = bases.iter().map(|base| base.place("")).collect();
    let (game, project) = (game.title().key, project_of(root));
    let (root, file) = (root.to_owned(), file.map(str::to_owned));
    Box::new(move |edits: &Edits| {
        let checked = CheckedMod { game, root: &root, file: file.as_deref(), bases: &bases, edits };
        project.as_ref().map(|project| check(project, Some(&checked))).unwrap_or_default()
    })
}
