//! Builds a recipe with unsaved edits of its sources, into a temporary folder.

use std::collections::BTreeMap;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::LockFile;
use crate::files::commit;
use crate::files::{Edits, Folder, Overlay, Source, path, read_file, scratch_folder};
use crate::games::map_editor::refusal;
use crate::games::source_editor::Sources;
use crate::world::lock::following::{Following, Renumbering};
use crate::{Host, Report, Watch};

// The endings of the names of the steps that a trial runs.
pub(super) const DESCRIBING_STEP: &str = ".for_editor";
pub(super) const WORLD_STEP: &str = ".places.for_editor";
const PROBING_STEP: &str = ".for_probe";
const LISTING_STEP: &str = ".list_places";
const TOOLS_STEP: &str = ".for_tools";
const MARKERS_STEP: &str = ".for_markers";
const GUARDING_STEP: &str = ".ids.guard";
const RENUMBERING_STEP: &str = ".ids.renumber";

/// What a quick trial has made.
pub(super) struct Description {
    /// Whether it is of a world, and not of a game's map.
    pub is_world: bool,
    pub bytes: Vec<u8>,
    /// The values of a world's places, from the world and from each game.
    pub listings: Vec<Vec<u8>>,
    /// What each game that a world is exported to says for the tools.
    pub features: Vec<Vec<u8>>,
    pub findings: Vec<Diagnostic>,
    /// The IDs that were changed in the modder's files, for people.
    pub renumbered: Vec<String>,
}

struct Trial {
    report: Report,
    watch: Watch,
    out: tempfile::TempDir,
}

impl Trial {
    fn first_error(&self) -> Result<()> {
        self.report.diagnostics.iter().find(|found| found.is_error()).cloned().map_or(Ok(()), Err)
    }

    /// The outputs whose names end so.
    fn outputs(&self, ending: &str) -> Result<Vec<Vec<u8>>> {
        let files = self.report.outputs.iter().filter(|file| file.ends_with(ending));
        files.map(|file| read_file(&self.out.path().join(file), file)).collect()
    }
}

/// A recipe's folder, and its unsaved edits.
pub(super) struct Draft {
    host: Host,
    recipe: String,
    folder: Folder,
    /// The names of the recipe's steps.
    steps: Vec<String>,
    pub edits: Edits,
    /// What was on the disk where an edit has been written.
    originals: BTreeMap<String, Option<Vec<u8>>>,
}

impl Draft {
    pub fn open(host: &Host, root: &Path, recipe: &str) -> Result<Self> {
        let mut draft = Self {
            host: host.clone(),
            recipe: recipe.to_owned(),
            folder: Folder::open(root, "")?,
            steps: Vec::new(),
            edits: Edits::default(),
            originals: BTreeMap::new(),
        };
        draft.read_steps()?;
        Ok(draft)
    }

    /// Lists the steps again, since a new setting can add some.
    fn read_steps(&mut self) -> Result<()> {
        let outline = self.host.clone().trying(self.edits.clone(), Path::new("")).outline()?;
        self.steps = outline.steps.into_iter().map(|step| step.name).collect();
        Ok(())
    }

    /// Builds the steps whose names have one of these endings, or with none the whole recipe.
    fn build(&self, endings: &[&str]) -> Result<Trial> {
        let out = scratch_folder()?;
        let mut host = self.host.clone().trying(self.edits.clone(), out.path());
        if endings == [PROBING_STEP] {
            // The modder's files have yet to follow the IDs.
            host = host.without_locking();
        }
        for name in &self.steps {
            if endings.iter().any(|ending| name.ends_with(ending)) {
                host = host.step(name.as_str());
            }
        }
        let (report, watch) = host.build_watched();
        Ok(Trial { report, watch, out })
    }

    fn keep_locks(&mut self, trial: &Trial) -> Result<()> {
        for (path, text) in trial.watch.changed_locks() {
            self.write(&path, text.into_bytes())?;
        }
        Ok(())
    }

    /// Gives the modder's files the IDs of the edited world, as the command `renumber` does.
    fn renumber(&mut self) -> Result<()> {
        let trial = self.build(&[RENUMBERING_STEP])?;
        trial.first_error()?;
        for bytes in trial.outputs(RENUMBERING_STEP)? {
            let (renumbering, following): (Renumbering, Following) =
                postcard::from_bytes(&bytes)
                    .map_err(|_| refusal("a step of the recipe has the name of one of ours"))?;
            for change in following.changes {
                self.write(&change.path, change.after.unwrap_or_default())?;
            }
            for record in renumbering.records.into_iter().filter(|record| record.before.is_some()) {
                let stored = self.files().read(&record.path)?;
                let stored = stored.map(|bytes| LockFile::parse(&bytes, None)).transpose()?;
                let mut file = stored.unwrap_or_default();
                file.set(&record.section, record.after);
                self.write(&record.path, file.text().into_bytes())?;
            }
        }
        Ok(())
    }

    /// Runs only the steps that decide and check the map, and keeps what they have decided. With
    /// `may_renumber`, the modder's files follow any ID that has moved.
    pub fn describe(&mut self, may_renumber: bool) -> Result<(Description, Watch)> {
        self.read_steps()?;
        let count = |ending: &str| self.steps.iter().filter(|name| name.ends_with(ending)).count();
        let is_world = count(WORLD_STEP) > 0;
        let ending = if is_world { WORLD_STEP } else { DESCRIBING_STEP };
        if count(ending) != 1 {
            let error = refusal("the editor needs a recipe with exactly one world or map");
            return Err(error.remedy("put each in a recipe by itself"));
        }
        let endings = [ending, LISTING_STEP, TOOLS_STEP, GUARDING_STEP];
        let mut trial = self.build(&endings)?;
        let mut errors = trial.report.diagnostics.iter().filter(|found| found.is_error());
        let mut renumbered = Vec::new();
        if may_renumber && !trial.report.ok && errors.all(|error| error.code == "LOCK_ID_MOVED") {
            for moved in trial.report.diagnostics.iter().filter(|found| found.is_error()) {
                renumbered.push(format!("Renumbered in {}: {}", moved.location(), moved.message));
            }
            self.renumber()?;
            trial = self.build(&endings)?;
        }
        trial.first_error()?;
        self.keep_locks(&trial)?;
        let bytes = trial.outputs(ending)?.pop().unwrap_or_default();
        let features = trial.outputs(TOOLS_STEP)?;
        let (listings, findings) = (trial.outputs(LISTING_STEP)?, trial.report.diagnostics);
        Ok((Description { is_world, bytes, listings, features, findings, renumbered }, trial.watch))
    }

    /// Builds the whole recipe. Gives its findings, and the files that a save would change.
    pub fn check(&mut self) -> Result<(Vec<Diagnostic>, Vec<commit::Change>)> {
        let (trial, pending) = (self.build(&[])?, self.edits.clone());
        let kept = if trial.report.ok { self.keep_locks(&trial) } else { Ok(()) };
        // The exporters' choices are made for the saved world, and not for each one on the way.
        let edits = std::mem::replace(&mut self.edits, pending);
        kept?;
        let mut changes = Vec::new();
        for (path, after) in edits.iter() {
            let before = self.originals.get(path).cloned().flatten();
            if before.as_deref() != after {
                let after = after.map(<[u8]>::to_vec);
                changes.push(commit::Change { path: path.to_owned(), before, after });
            }
        }
        Ok((trial.report.diagnostics, changes))
    }

    /// An edited file that is no longer on the disk as it was.
    pub fn changed_file(&self, now: &dyn Source) -> Option<String> {
        let mut originals = self.originals.iter();
        let changed = originals.find(|(path, bytes)| now.read(path).ok().as_ref() != Some(*bytes));
        changed.map(|(path, _)| path.clone())
    }
}

impl Sources for Draft {
    fn files(&self) -> Overlay<'_> {
        self.edits.over(&self.folder)
    }

    fn recipe(&self) -> String {
        self.recipe.clone()
    }

    fn write(&mut self, file: &str, bytes: Vec<u8>) -> Result<()> {
        if file.starts_with('@') {
            let error = refusal(format!("`{file}` would have to change too"));
            return Err(error.remedy("move it into the recipe's folder"));
        }
        let file = self.files().spelt(&path::normalize(file)?)?;
        if !self.originals.contains_key(&file) {
            self.originals.insert(file.clone(), self.folder.read(&file)?);
        }
        self.edits.set(&file, Some(bytes));
        Ok(())
    }

    fn probe(&self) -> Result<Vec<u8>> {
        let trial = self.build(&[PROBING_STEP])?;
        trial.first_error()?;
        Ok(trial.outputs(PROBING_STEP)?.pop().unwrap_or_default())
    }

    fn markers(&self) -> Result<Vec<Vec<u8>>> {
        let trial = self.build(&[MARKERS_STEP])?;
        trial.first_error()?;
        trial.outputs(MARKERS_STEP)
    }
}
