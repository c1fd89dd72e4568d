//! A mod over its dependencies over the game, read as one tree.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Item, Script};
use crate::diagnostic::Result;
use crate::files::{Entry, Source, path};
use crate::order::Order;

const DESCRIPTOR: &str = "descriptor.mod";

struct Layer<'a> {
    source: &'a dyn Source,
    descriptor: Option<Script>,
    /// The `replace_path` folders, case-folded.
    replaced: Vec<String>,
}

impl Layer<'_> {
    fn described(&self, key: &str) -> Option<&str> {
        self.descriptor.as_ref()?.root().get(key)?.text()
    }

    fn dependencies(&self) -> Vec<&str> {
        let blocks = self.descriptor.iter().flat_map(|script| script.root().all("dependencies"));
        blocks.flat_map(Item::values).filter_map(Item::text).collect()
    }
}

/// The files that the game would see.
///
/// A file hides the file of the same path in every lower layer. A `replace_path` in a layer's
/// descriptor hides the files directly in that folder of the lower layers, but not its subfolders.
pub(crate) struct Layers<'a> {
    layers: Vec<Layer<'a>>,
}

impl<'a> Layers<'a> {
    /// Lays `top` over `bases`, the lowest last.
    pub fn new(top: &'a dyn Source, bases: &[&'a dyn Source]) -> Result<Self> {
        let layers = std::iter::once(top).chain(bases.iter().copied()).map(|source| {
            let descriptor = descriptor(source)?;
            let lines = descriptor.iter().flat_map(|script| script.root().all("replace_path"));
            let replaced = lines
                .filter_map(|line| path::normalize(line.text()?.trim_start_matches('/')).ok())
                .map(|folder| path::fold(&folder))
                .collect();
            Ok(Layer { source, descriptor, replaced })
        });
        Ok(Self { layers: layers.collect::<Result<_>>()? })
    }

    pub(crate) fn source(&self, layer: usize) -> &'a dyn Source {
        self.layers[layer].source
    }

    /// The layers beneath the mod.
    pub(crate) fn bases(&self) -> impl Iterator<Item = &'a dyn Source> {
        self.layers[1..].iter().map(|layer| layer.source)
    }

    /// The mod's descriptor.
    pub(crate) fn descriptor(&self) -> Option<&Script> {
        self.layers[0].descriptor.as_ref()
    }

    /// A single value of the mod's descriptor, such as `name`.
    pub(crate) fn described(&self, key: &str) -> Option<&str> {
        self.layers[0].described(key)
    }

    /// The names in all the `dependencies` blocks of the mod's descriptor.
    pub(crate) fn dependencies(&self) -> Vec<&str> {
        self.layers[0].dependencies()
    }

    /// Whether the descriptor of some layer has this line.
    pub(crate) fn declares(&self, line: &str) -> bool {
        let mut descriptors = self.layers.iter().filter_map(|layer| layer.descriptor.as_ref());
        descriptors.any(|script| script.content().lines().any(|found| found.trim() == line))
    }

    /// Finds the topmost layer with a dependency that was not given. Returns its index and the
    /// dependency's name.
    pub(crate) fn missing_dependency(&self) -> Option<(usize, &str)> {
        let is_given = |name: &str| {
            let mut names = self.layers.iter().filter_map(|layer| layer.described("name"));
            names.any(|given| given.trim() == name.trim())
        };
        self.layers.iter().enumerate().find_map(|(number, layer)| {
            Some((number, layer.dependencies().into_iter().find(|name| !is_given(name))?))
        })
    }

    /// Whether a base is the game itself, which has `default.map` and these folders but no
    /// descriptor.
    pub(crate) fn has_game(&self, folders: &[&str]) -> Result<bool> {
        for layer in self.layers[1..].iter().filter(|layer| layer.descriptor.is_none()) {
            let mut is_game = true;
            for path in folders.iter().chain(&["map/default.map"]) {
                is_game &= layer.source.find(path)?.is_some();
            }
            if is_game {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The topmost layer whose `replace_path` hides the lower layers' files in this folder.
    pub(crate) fn replacing_layer(&self, folder: &str) -> Option<usize> {
        let folder = path::fold(folder);
        self.layers.iter().position(|layer| layer.replaced.contains(&folder))
    }

    /// Whether some layer keeps the game's files out of this folder.
    pub(crate) fn replaces(&self, folder: &str) -> bool {
        self.replacing_layer(folder).is_some()
    }

    /// How many layers, from the top, can supply the files directly in a normalized folder.
    fn depth(&self, folder: &str) -> usize {
        self.replacing_layer(folder).map_or(self.layers.len(), |layer| layer + 1)
    }

    /// The layer that supplies `path`, and its entry there.
    pub(crate) fn locate(&self, path: &str) -> Result<Option<(usize, Entry)>> {
        let path = path::normalize(path)?;
        let depth = self.depth(path::split(&path).0);
        for (number, layer) in self.layers.iter().enumerate() {
            match layer.source.find(&path)? {
                Some(entry) if entry.is_dir || number < depth => return Ok(Some((number, entry))),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The files with this extension at any depth under some folders.
    pub(crate) fn files_under(&self, folders: &[&str], extension: &str) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for folder in folders {
            entries.extend(self.files(folder, extension)?);
        }
        Ok(entries)
    }

    /// The `.txt` files directly in a folder, in the game's order.
    pub(crate) fn scripts_in(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut entries = self.list(folder)?;
        entries.retain(|entry| !entry.is_dir && has_extension(&entry.path, "txt"));
        Ok(entries)
    }

    /// The files with this extension at any depth under a folder.
    pub(crate) fn files(&self, folder: &str, extension: &str) -> Result<Vec<Entry>> {
        let mut entries = self.walk(folder)?;
        entries.retain(|entry| has_extension(&entry.path, extension));
        Ok(entries)
    }
}

pub(super) fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

/// `descriptor.mod`, or else the first launcher file that was left in the folder.
fn descriptor(source: &dyn Source) -> Result<Option<Script>> {
    let mut text = source.read_text(DESCRIPTOR)?;
    if text.is_none() {
        let entries = source.list("")?;
        if let Some(entry) = entries.iter().find(|entry| has_extension(&entry.path, "mod")) {
            text = source.read_text(&entry.path)?;
        }
    }
    Ok(text.map(|text| Script::new(Arc::new(text), Default::default())))
}

impl Source for Layers<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        Ok(self.locate(path)?.map(|(_, entry)| entry))
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.locate(path)?.map_or(Ok(None), |(layer, entry)| self.source(layer).read(&entry.path))
    }

    fn share(&self, path: &str) -> Result<Option<Arc<Vec<u8>>>> {
        self.locate(path)?.map_or(Ok(None), |(layer, entry)| self.source(layer).share(&entry.path))
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let depth = self.depth(&path::normalize(folder)?);
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for (number, layer) in self.layers.iter().enumerate() {
            entries.extend(layer.source.list(folder)?.into_iter().filter(|entry| {
                (entry.is_dir || number < depth) && seen.insert(path::fold(entry.name()))
            }));
        }
        entries.order_by(|a, b| a.name().cmp(b.name()));
        Ok(entries)
    }

    fn label(&self, path: &str) -> String {
        match self.locate(path) {
            Ok(Some((layer, entry))) => self.source(layer).label(&entry.path),
            _ => self.source(0).label(path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    #[test]
    fn upper_files_win_and_replace_path_hides_one_folder_of_lower_layers() {
        let top = Memory::from_iter([("A/1.txt", "top"), ("b/1.txt", "top")]);
        let middle =
            Memory::from_iter([("descriptor.mod", "replace_path=\"B/\""), ("b/2.txt", "middle")]);
        let game = ["a/1.txt", "a/2.txt", "b/3.txt", "b/deep/4.txt"].map(|path| (path, "game"));
        let game = Memory::from_iter(game);
        let layers = Layers::new(&top, &[&middle, &game]).unwrap();
        assert_eq!(layers.read("a/1.txt").unwrap().unwrap(), b"top");
        assert_eq!(layers.read("b/3.txt").unwrap(), None);
        let paths: Vec<_> = layers.files("", "txt").unwrap().into_iter().map(|e| e.path).collect();
        assert_eq!(paths, ["A/1.txt", "a/2.txt", "b/1.txt", "b/2.txt", "b/deep/4.txt"]);
    }
}
