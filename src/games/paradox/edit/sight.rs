//! Checks that the files that an edit depends on are visible, and refuses the edit otherwise.
//!
//! Two kinds of layer can be missing: the game, and a dependency that a descriptor names.

use super::codes;
use crate::diagnostic::Result;
use crate::files::path;
use crate::games::paradox::Layers;

/// The line by which a descriptor declares that the mod's IDs have nothing to do with the game's.
/// Nothing else can show that: a map of any size may keep the game's IDs, and rely on its scripts.
pub(crate) const NEW_WORLD: &str = "# icbm-run: new world";

/// Describes which files a game's mods inherit.
pub(crate) trait Inheriting {
    /// The folders in which the game describes its places, such as `history/states`.
    const PLACE_FOLDERS: &'static [&'static str];

    /// A group of files that an operation can require.
    type Topic: Copy + 'static;

    fn needs(&self, topic: Self::Topic) -> Vec<Need>;
}

/// Files that an edit must see, because it reads them, changes them or would hide them.
pub(crate) enum Need {
    File(String),
    /// A file that the edit makes afresh or does without, where a new world has none.
    FileOfOldWorld(String),
    /// Every file of a folder. `is_accounted_for` means that the visible files already hold every
    /// record that the map has room for, so the game cannot add one.
    Folder {
        path: &'static str,
        is_accounted_for: bool,
    },
    /// Every file of a folder in which the game has only this one file.
    FolderOf(&'static str),
    /// Every script and text that could name a place by its ID.
    Scripts,
}

/// A layer that the game would load, and that was not given.
pub(super) enum Unseen {
    Game,
    Dependency(String),
}

impl Need {
    fn describe(&self) -> String {
        match self {
            Self::File(path) | Self::FileOfOldWorld(path) => path.clone(),
            Self::Folder { path, .. } => format!("{path}/"),
            Self::FolderOf(file) => format!("{}/", path::split(file).0),
            Self::Scripts => "the scripts and texts that name places by ID".to_owned(),
        }
    }
}

/// Finds the first missing layer that could supply or change the needed files.
pub(super) fn unseen_layer(
    layers: &Layers,
    places: &[&str],
    need: &Need,
) -> Result<Option<Unseen>> {
    // A missing dependency lies directly beneath the mod that names it, and may hide all the rest.
    let missing = layers.missing_dependency();
    let is_in_view = |layer: usize| missing.is_none_or(|(dependent, _)| layer <= dependent);
    let is_replaced = |folder: &str| layers.replacing_layer(folder).is_some_and(is_in_view);
    let is_supplied = |file: &str| -> Result<bool> {
        let layer = layers.locate(file)?.map(|found| found.0);
        Ok(layer.is_some_and(is_in_view) || is_replaced(path::split(file).0))
    };
    let hides_lower_layers = match need {
        Need::File(file) | Need::FileOfOldWorld(file) => is_supplied(file)?,
        Need::Folder { path, .. } => is_replaced(path),
        Need::FolderOf(file) => is_replaced(path::split(file).0),
        Need::Scripts => false,
    };
    if hides_lower_layers {
        return Ok(None);
    } else if let Some((_, name)) = missing {
        return Ok(Some(Unseen::Dependency(name.to_owned())));
    }
    let game_adds_nothing = match need {
        Need::File(_) => false,
        Need::Folder { is_accounted_for, .. } => *is_accounted_for,
        Need::FolderOf(file) => is_supplied(file)?,
        // The game's scripts name its own places, and a new world has none of those.
        Need::Scripts | Need::FileOfOldWorld(_) => {
            places.iter().all(|folder| is_replaced(folder)) && layers.declares(NEW_WORLD)
        }
    };
    let is_proven = game_adds_nothing || layers.has_game(places)?;
    Ok((!is_proven).then_some(Unseen::Game))
}

/// Fails with [`codes::FILES_UNSEEN`] unless all the needed files are visible.
pub(super) fn prove(layers: &Layers, places: &[&str], needs: &[Need]) -> Result<()> {
    let (mut unseen, mut names) = (None, Vec::new());
    let mut suits_new_world = places.iter().all(|folder| layers.replaces(folder));
    for need in needs {
        if let Some(layer) = unseen_layer(layers, places, need)? {
            unseen = Some(layer);
            suits_new_world &= matches!(need, Need::Scripts | Need::FileOfOldWorld(_));
            names.extend(Some(need.describe()).filter(|name| !names.contains(name)));
        }
    }
    suits_new_world &= matches!(unseen, Some(Unseen::Game));
    let (layer, mut remedy) = match unseen {
        None => return Ok(()),
        Some(Unseen::Game) => ("the game".to_owned(), "add --base with the game's folder".into()),
        Some(Unseen::Dependency(name)) => (
            format!("its dependency {name:?}"),
            format!(
                "add --base with the folder of the mod whose descriptor has the name {name:?}, \
                and then --base with the game's folder"
            ),
        ),
    };
    let message = format!(
        "this needs files that the mod may take from {layer}, which was not found: {}",
        names.join(", ")
    );
    remedy += "; in a recipe, give `load` the same folders as `base`";
    if suits_new_world {
        remedy += &format!(
            ". If the mod has none of the game's places, add the line `{NEW_WORLD}` to descriptor.mod"
        );
    }
    Err(codes::FILES_UNSEEN.say(message).remedy(remedy))
}
