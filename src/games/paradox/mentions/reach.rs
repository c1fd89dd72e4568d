//! Which files are searched, and how far the mentions in each can be trusted.

use super::{Facts, Form, Scanned};
use crate::diagnostic::Result;
use crate::files::{Entry, Source, path};
use crate::games::paradox::Layers;
use crate::games::paradox::layers::has_extension;

/// The folder of the `.gui` files, whose texts can name places.
pub(crate) const INTERFACE: &str = "interface";

/// The files that are written in the language of scripts.
const EXTENSIONS: [&str; 4] = ["txt", "gui", "gfx", "asset"];

pub(crate) fn is_under(folded: &str, folder: &str) -> bool {
    folded.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

#[derive(PartialEq)]
enum Standing {
    Script,
    Interface,
    /// The map's model reads and edits it.
    MapData,
    /// The game may not load it, or not as a script.
    Stray,
}

impl Facts {
    fn standing(&self, file: &str) -> Standing {
        let folded = path::fold(file);
        let is_in = |folders: &[&str]| folders.iter().any(|folder| is_under(&folded, folder));
        if has_extension(file, "txt") && is_in(self.folders) {
            Standing::Script
        } else if has_extension(file, "gui") && is_in(&[INTERFACE]) {
            Standing::Interface
        } else if path::split(&folded).0 == "map" || is_in(self.map_folders) {
            Standing::MapData
        } else {
            Standing::Stray
        }
    }

    /// The scripts and interface files of all layers.
    pub(super) fn loaded_files(&self, layers: &Layers) -> Result<Vec<Entry>> {
        Ok([layers.files_under(self.folders, "txt")?, layers.files(INTERFACE, "gui")?].concat())
    }

    /// Every other file of the mod that may be a script. A folder that cannot be listed has none.
    pub(super) fn stray_files(&self, layers: &Layers) -> Vec<Entry> {
        let (top, mut files): (&dyn Source, _) = (layers.source(0), Vec::new());
        for entry in top.list("").unwrap_or_default() {
            if !entry.is_dir {
                files.push(entry);
            } else if !entry.name().starts_with('.') {
                files.extend(top.walk(&entry.path).unwrap_or_default());
            }
        }
        files.retain(|file| {
            EXTENSIONS.iter().any(|extension| has_extension(&file.path, extension))
                && self.standing(&file.path) == Standing::Stray
        });
        files
    }

    /// Keeps the mentions that count in a file of its kind. An interface file has places only
    /// inside its texts. In a stray file, what would be certain in a script is listed.
    pub(super) fn weigh(&self, scanned: &mut Scanned) {
        let Scanned { file, script, mentions } = scanned;
        match self.standing(&file.path) {
            Standing::Script | Standing::MapData => {}
            Standing::Interface => mentions.retain(|mention| {
                mention.form == Form::Inline && script.item(mention.entry).id().is_none()
            }),
            Standing::Stray => {
                mentions.retain(|mention| mention.is_certain);
                mentions.iter_mut().for_each(|mention| mention.is_certain = false);
            }
        }
    }
}
