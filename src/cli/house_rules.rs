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
/// and otherwise the mod's.
fn project_of(root: &Path) -> PathBuf {
    // A stranger's mod can claim any recipe, so that must not lead to another computer.
    let is_near = |built: &Built| {
        let is_remote = |place: &Path| is_network_path(&place.to_string_lossy());
        let recipe = built.origin.as_ref().map(|origin| origin.recipe(&built.out));
        recipe.is_none_or(|recipe| {
            let start =
                |place: &Path| place.components().next().map(|part| part.as_os_str().to_owned());
            !is_remote(&recipe) || start(&recipe) == start(&path::for_people(&built.out))
        })
    };
    let built = Built::holding(root).ok().flatten().filter(is_near);
    built.as_ref().and_then(recipe_of).map_or_else(|| root.to_owned(), |recipe| folder_of(&recipe))
}

/// Loads the rules of a mod, a recipe's folder or a library, and runs none.
pub(super) fn declared(folder: &Path) -> Verdict {
    check(&project_of(folder), None)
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
        check(&project, Some(&checked))
    })
}
