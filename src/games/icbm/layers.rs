//! The folders that the game searches for a file, in its order.

use std::collections::BTreeSet;

use super::syntax::{Document, Format, Page};
use crate::diagnostic::Result;
use crate::files::{Entry, Source, Text, path};

/// The kind of a searched folder. Files in earlier roles hide those in later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// `Documents/My Games/ICBM-Escalation`, where the game puts what it generates.
    Documents,
    /// A `MapSpecificMod`.
    MapMod,
    /// A folder under `GameMode`.
    Mode,
    /// The mod being checked or edited.
    Mod,
    /// Another mod, or the game.
    Base,
}

/// Which copy of a file a `USE` reads.
#[derive(Clone, Copy)]
pub(crate) enum Use<'a> {
    /// The copy that the game normally uses for the path.
    Current,
    /// The next copy in the search order.
    Previous,
    /// The base game's copy.
    Original,
    /// The copy in the mod with this name.
    Mod(&'a str),
}

#[derive(Clone)]
struct Layer<'a> {
    role: Role,
    source: &'a dyn Source,
    /// The layer's top folder within its source.
    folder: String,
}

/// Where a file or folder was found.
#[derive(Clone)]
pub(crate) struct Found<'a> {
    /// The index of its layer in the search order.
    pub depth: usize,
    pub role: Role,
    /// The path within its layer, spelt as it is stored.
    pub path: String,
    pub is_dir: bool,
    source: &'a dyn Source,
    stored: String,
}

impl Found<'_> {
    pub fn label(&self) -> String {
        self.source.label(&self.stored)
    }

    /// Its path from the top of the mod or the game that holds it.
    pub fn stored_path(&self) -> &str {
        &self.stored
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.source.require(&self.stored)
    }

    /// Reads and parses the file, and adds its name to any error.
    pub fn parse<T>(&self, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        read(&self.bytes()?).map_err(|error| error.or_in_file(self.label()))
    }

    pub fn page(&self) -> Result<Page> {
        Ok(Page::new(self.label(), self.parse(|bytes| Text::decode(bytes.to_vec()))?))
    }

    pub fn document(&self, format: Format) -> Result<Document> {
        Ok(Document::new(format, self.page()?))
    }

    pub fn children(&self) -> Result<Vec<Entry>> {
        self.source.list(&self.stored)
    }
}

/// A mod and the other folders that the game searches, in search order.
#[derive(Clone)]
pub(crate) struct Layers<'a> {
    layers: Vec<Layer<'a>>,
    mode: Option<String>,
    /// Markers that are assumed to be set, although none of these folders sets them.
    assumed: Vec<String>,
}

impl<'a> Layers<'a> {
    /// `bases` are the folders beneath the mod, with the game last.
    pub fn new(
        mod_files: &'a dyn Source,
        bases: &[&'a dyn Source],
        documents: Option<&'a dyn Source>,
    ) -> Self {
        let roles = documents.map(|source| (Role::Documents, source)).into_iter();
        let roles = roles
            .chain([(Role::Mod, mod_files)])
            .chain(bases.iter().map(|&base| (Role::Base, base)));
        let layers = roles.map(|(role, source)| Layer { role, source, folder: String::new() });
        Self { layers: layers.collect(), mode: None, assumed: Vec::new() }
    }

    pub fn has_base(&self) -> bool {
        self.layers.iter().any(|layer| layer.role == Role::Base)
    }

    /// The search order without the folders of one role.
    pub fn without(&self, role: Role) -> Self {
        let mut layers = self.clone();
        layers.layers.retain(|layer| layer.role != role);
        layers
    }

    /// The search order of a player with other mods or modes, which we know only by these markers.
    pub fn assuming(&self, markers: &[String]) -> Self {
        Self { assumed: markers.to_vec(), ..self.clone() }
    }

    pub fn is_assuming(&self) -> bool {
        !self.assumed.is_empty()
    }

    /// Whether these are all the folders that the game will search.
    pub fn is_complete(&self) -> bool {
        self.has_base() && !self.is_assuming()
    }

    /// The search order in the game mode with this folder name.
    pub fn in_mode(&self, mode: &str) -> Result<Self> {
        let mut layers = Self { mode: Some(mode.to_owned()), ..self.clone() };
        for folder in self.copies(&format!("GameMode/{mode}"))? {
            layers.mount(Role::Mode, &folder);
        }
        Ok(layers)
    }

    pub fn mode(&self) -> Option<&str> {
        self.mode.as_deref()
    }

    /// Adds a folder to the search order, after the others of its role.
    pub fn mount(&mut self, role: Role, folder: &Found<'a>) {
        let at = self.layers.partition_point(|layer| layer.role <= role);
        self.layers
            .insert(at, Layer { role, source: folder.source, folder: folder.stored.clone() });
    }

    /// Every copy of a file or folder, starting with the one that the game uses.
    pub fn copies(&self, wanted: &str) -> Result<Vec<Found<'a>>> {
        let wanted = path::normalize(wanted)?;
        let mut copies = Vec::new();
        for (depth, Layer { role, source, folder }) in self.layers.iter().enumerate() {
            if let Some(Entry { path: stored, is_dir, .. }) =
                source.find(&path::join(folder, &wanted))?
            {
                let parts = stored.split('/').skip(folder.split_terminator('/').count());
                let path = parts.collect::<Vec<_>>().join("/");
                copies.push(Found { depth, role: *role, path, is_dir, source: *source, stored });
            }
        }
        Ok(copies)
    }

    /// The copy of a file that the game uses. A path that leads outside the folders finds nothing.
    pub fn file(&self, wanted: &str) -> Result<Option<Found<'a>>> {
        if path::normalize(wanted).is_err() {
            return Ok(None);
        }
        Ok(self.copies(wanted)?.into_iter().find(|found| !found.is_dir))
    }

    /// Resolves a `USE` that appears in a file of the layer at `depth`.
    pub fn used(&self, form: Use, wanted: &str, depth: usize) -> Result<Option<Found<'a>>> {
        if path::normalize(wanted).is_err() {
            return Ok(None);
        }
        let of_mod = if let Use::Mod(name) = form { self.depth_of_mod(name)? } else { None };
        Ok(self.copies(wanted)?.into_iter().filter(|copy| !copy.is_dir).find(|copy| match form {
            Use::Current => true,
            Use::Previous => copy.depth > depth,
            Use::Original => copy.role == Role::Base && copy.depth == self.layers.len() - 1,
            Use::Mod(_) => Some(copy.depth) == of_mod,
        }))
    }

    /// The markers that are true in an `IF`, in lower case.
    pub fn markers(&self) -> Result<BTreeSet<String>> {
        let given = self.mode.iter().chain(&self.assumed);
        let mut markers: BTreeSet<_> = given.map(|marker| marker.to_lowercase()).collect();
        for info in self.copies("info.txt")?.iter().filter(|found| !found.is_dir) {
            let info = info.document(Format::Info)?;
            let named = info.root().all("ICBM MOD").chain(info.root().all("marker"));
            markers.extend(named.filter_map(|item| item.text(0)).map(str::to_lowercase));
        }
        Ok(markers)
    }

    /// The name in the topmost `info.txt`.
    pub fn mod_name(&self) -> Result<Option<String>> {
        let info = self.file("info.txt")?.map(|info| info.document(Format::Info)).transpose()?;
        Ok(info.and_then(|info| Some(info.root().text_of("ICBM MOD")?.to_owned())))
    }

    /// The index of the layer of the mod with this name.
    fn depth_of_mod(&self, name: &str) -> Result<Option<usize>> {
        for found in self.copies("info.txt")?.iter().filter(|found| !found.is_dir) {
            let info = found.document(Format::Info)?;
            if info
                .root()
                .text_of("ICBM MOD")
                .is_some_and(|mod_name| mod_name.eq_ignore_ascii_case(name))
            {
                return Ok(Some(found.depth));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    #[test]
    fn copies_come_in_the_order_of_the_game_whatever_their_case() {
        let documents = Memory::from_iter([("A.TXT", "documents")]);
        let mod_files = Memory::from_iter([("a.txt", "mod"), ("Maps/M/a.txt", "map mod")]);
        let game = Memory::from_iter([("a.Txt", "game"), ("gamemode/blitz/A.txt", "mode")]);
        let mut layers =
            Layers::new(&mod_files, &[&game], Some(&documents)).in_mode("Blitz").unwrap();
        layers.mount(Role::MapMod, &layers.copies(r"maps\m").unwrap()[0]);
        let copies = layers.copies("a.txt").unwrap();
        let texts = copies.iter().map(|copy| String::from_utf8(copy.bytes().unwrap()).unwrap());
        assert_eq!(texts.collect::<Vec<_>>(), ["documents", "map mod", "mode", "mod", "game"]);
    }
}
