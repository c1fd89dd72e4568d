//! A mod over its bases, with edits that are not on disk yet.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::{Splices, bitmap};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::Change;
use crate::files::{Edits, FileDiff, FileStatus, Source, Text};
use crate::games::paradox::geometry::Dab;
use crate::games::paradox::mentions::{Facts, Scanner};
use crate::games::paradox::{Document, Item, Layers};
use crate::parallel;
use crate::raster::bmp::Bmp;

/// Only the mod is ever written. Editing a base's file copies that file into the mod.
#[derive(Clone)]
pub(crate) struct Workspace<'a> {
    top: &'a dyn Source,
    pub bases: &'a [&'a dyn Source],
    /// Where the spreadsheets and pictures that a request names are read.
    pub inputs: &'a dyn Source,
    pub edits: Edits,
    /// The paths that were edited since the model was last updated.
    pub dirty: BTreeSet<String>,
    pub scanner: OnceLock<Arc<Scanner>>,
    /// The path of a dirty bitmap that [`Self::paint`] alone has changed, and what it painted.
    pub(super) dabs: Option<(String, Vec<Dab>)>,
    /// The path and the result of the first call of [`Self::shared_indexed`].
    pub shared: OnceLock<(String, Option<Arc<Bmp>>)>,
}

impl<'a> Workspace<'a> {
    pub fn new(top: &'a dyn Source, bases: &'a [&'a dyn Source], inputs: &'a dyn Source) -> Self {
        let (edits, dirty) = (Edits::default(), BTreeSet::new());
        let (scanner, shared) = (OnceLock::new(), OnceLock::new());
        Self { top, bases, inputs, edits, dirty, scanner, dabs: None, shared }
    }

    /// The files as they were before any edit.
    pub fn original(&self) -> Result<Layers<'a>> {
        Layers::new(self.top, self.bases)
    }

    /// Calls `work` with the current files, edits included.
    pub fn with_layers<T>(&self, work: impl FnOnce(&Layers) -> Result<T>) -> Result<T> {
        work(&Layers::new(&self.edits.over(self.top), self.bases)?)
    }

    /// Returns the script scanner. Building it reads every script, so it is built once per request.
    /// That is safe because operations change IDs in scripts, but not how parameters and variables
    /// are used.
    pub fn scanner(&self, facts: &'static Facts) -> Result<Arc<Scanner>> {
        if let Some(scanner) = self.scanner.get() {
            return Ok(scanner.clone());
        }
        let scanner = self.with_layers(|layers| Scanner::new(facts, layers))?;
        Ok(self.scanner.get_or_init(|| scanner.into()).clone())
    }

    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.with_layers(|layers| layers.read(path))
    }

    pub fn document(&self, path: &str) -> Result<Option<Document>> {
        self.with_layers(|layers| Document::read(layers, path))
    }

    /// The files with an extension, at any depth under some folders, that pass a test.
    pub fn search(
        &self,
        folders: &[&str],
        extension: &str,
        test: impl Fn(&Document) -> bool + Sync,
    ) -> Result<Vec<Document>> {
        self.with_layers(|layers| search(layers, folders, extension, test))
    }

    /// Writes the file at a normalized path.
    pub fn write(&mut self, path: &str, bytes: Vec<u8>) {
        if path.ends_with(".mod") {
            // A descriptor decides which scripts of the bases are loaded.
            self.scanner.take();
        }
        self.edits.set(path, Some(bytes));
        self.mark(path);
    }

    /// Notes that a file has changed.
    fn mark(&mut self, path: &str) {
        self.dirty.insert(path.to_owned());
        self.dabs.take_if(|dabs| dabs.0.eq_ignore_ascii_case(path));
        if self.shared.get().is_some_and(|shared| shared.0.eq_ignore_ascii_case(path)) {
            self.shared.take();
        }
    }

    /// Sets some pixels of a 24- or 32-bit bitmap, and no other byte of it.
    pub fn paint(&mut self, path: &str, dabs: Vec<Dab>) -> Result<()> {
        let bytes = match self.edits.take(path) {
            Some(bytes) => bytes,
            None => self.read(path)?.unwrap_or_default(),
        };
        let mut picture = Bmp::parse(bytes)?;
        dabs.iter().for_each(|&(pixel, color)| bitmap::paint(&mut picture, pixel, color));
        let earlier = match self.dabs.take() {
            Some((painted, earlier)) if painted == path => Some(earlier),
            _ => (!self.dirty.contains(path)).then(Vec::new),
        };
        self.write(path, picture.into_bytes());
        self.dabs = earlier.map(|earlier| (path.to_owned(), [earlier, dabs].concat()));
        Ok(())
    }

    /// Like [`Self::indexed`], for the one bitmap that many operations read: it is kept until it
    /// changes.
    pub fn shared_indexed(&self, path: &str) -> Result<Option<Arc<Bmp>>> {
        if let Some((_, bitmap)) = self.shared.get().filter(|shared| shared.0 == path) {
            return Ok(bitmap.clone());
        }
        let bitmap = self.indexed(path)?.map(Arc::new);
        self.shared.get_or_init(|| (path.to_owned(), bitmap.clone()));
        Ok(bitmap)
    }

    pub fn save(&mut self, path: &str, text: &Text) -> Result<()> {
        self.write(path, text.encode().map_err(|error| error.in_file(path))?);
        Ok(())
    }

    /// Removes a file. If a base has the same file, writes a blank file to hide it.
    pub fn remove(&mut self, path: &str) -> Result<()> {
        self.withdraw(path);
        if self.read(path)?.is_some() {
            self.write(path, Vec::new());
        }
        Ok(())
    }

    /// Deletes the mod's copy of a file, so that a lower layer's copy is used again.
    pub fn withdraw(&mut self, path: &str) {
        self.edits.set(path, None);
        self.mark(path);
    }

    /// Edits a file that the caller has already read.
    pub fn splice<T>(
        &mut self,
        file: &Document,
        edit: impl FnOnce(&mut Splices) -> Result<T>,
    ) -> Result<T> {
        let mut splices = Splices::new(&file.text);
        let result = edit(&mut splices)?;
        if splices.is_empty() {
            return Ok(result);
        }
        let text = splices.finish();
        if text != *file.text {
            file.conflict().map_or(Ok(()), Err)?;
            self.save(&file.path, &text)?;
        }
        Ok(result)
    }

    /// Edits a script, which must exist. `edit` gets its root.
    pub fn edit<T>(
        &mut self,
        path: &str,
        edit: impl FnOnce(Item, &mut Splices) -> Result<T>,
    ) -> Result<T> {
        let missing = || Diagnostic::error("FILE_MISSING", format!("there is no file `{path}`"));
        let file = self.document(path)?.ok_or_else(missing)?;
        let script = file.script(&mut Vec::new());
        self.splice(&file, |splices| edit(script.root(), splices))
    }

    /// Lists the edits that change something, each with a diff against the file that the game saw
    /// before.
    pub fn changes(&self) -> Result<Vec<(Change, FileDiff)>> {
        let original = self.original()?;
        let change = |(path, after): (&str, Option<&[u8]>)| {
            let (path, seen) = (self.top.spelt(path)?, original.read(path)?);
            if seen.as_deref() == after {
                return Ok(None);
            }
            let mut diff = FileDiff::new(&path, seen.as_deref(), after);
            let is_in_mod = self.top.find(&path)?.is_some();
            if !is_in_mod && after.is_none() {
                return Ok(None);
            }
            if !is_in_mod && seen.is_some() {
                diff.status = FileStatus::Overridden;
            }
            let (before, after) = (seen.filter(|_| is_in_mod), after.map(<[u8]>::to_vec));
            Ok(Some((Change { path, before, after }, diff)))
        };
        let changes: Vec<Result<_>> =
            parallel::map(&Vec::from_iter(self.edits.iter()), |&edit| change(edit));
        changes.into_iter().filter_map(Result::transpose).collect()
    }
}

fn search(
    layers: &Layers,
    folders: &[&str],
    extension: &str,
    test: impl Fn(&Document) -> bool + Sync,
) -> Result<Vec<Document>> {
    let entries = layers.files_under(folders, extension)?;
    let read = |path: &str| Document::read(layers, path).map(|file| file.filter(&test)).transpose();
    parallel::map(&entries, |entry| read(&entry.path)).into_iter().flatten().collect()
}
