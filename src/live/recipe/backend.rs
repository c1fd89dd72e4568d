//! The map editor's back end for a recipe. A change is checked by building it.

use std::path::PathBuf;
use std::sync::Mutex;

use super::trial::{Description, Draft};
use super::world::EditedWorld;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::engine::{Digest, lock};
use crate::files::{Edits, Folder, commit};
use crate::games::map_editor::{Change, Field, Gesture, Handle, MapBackend, Offer, refusal};
use crate::games::source_editor::{Sources, Subject, conclude};
use crate::games::{self, Outcome};
use crate::view::navigator::PageData;
use crate::{Host, Watch};

/// The edited files are kept for this many of the latest changes, since each has a copy of the
/// lock. An undo beyond them makes the earlier changes again.
const KEPT_VERSIONS: usize = 24;

pub(super) struct RecipeBackend {
    host: Host,
    root: PathBuf,
    recipe: String,
    loaded: Option<Loaded>,
}

/// The map as the latest trial described it.
struct Shown {
    subject: Box<dyn Subject>,
    is_world: bool,
    digest: Digest,
    findings: Vec<Diagnostic>,
    renumbered: Vec<String>,
}

struct Loaded {
    draft: Draft,
    /// What the trial without changes has read.
    watch: Mutex<Watch>,
    /// The edits before the first change, and after each.
    versions: Vec<Option<Edits>>,
    /// What each change has done to the IDs.
    consequences: Vec<Vec<String>>,
    shown: Shown,
}

fn shown(description: Description, draft: &Draft, title: &str) -> Result<Shown> {
    let Description { is_world, bytes, listings, features, mut findings, renumbered } = description;
    // What to do next is about the built mod.
    findings.retain(|finding| finding.code != "NEXT");
    let subject: Box<dyn Subject> = if is_world {
        Box::new(EditedWorld::open(&bytes, &listings, &features, &findings, title)?)
    } else {
        let open = games::all().into_iter().find_map(|game| game.source_editor());
        open.expect("a game describes its maps")(&bytes, &draft.files())?
    };
    Ok(Shown { subject, is_world, digest: Digest::of(&bytes), findings, renumbered })
}

impl RecipeBackend {
    pub fn new(host: Host, root: PathBuf, recipe: String) -> Self {
        Self { host, root, recipe, loaded: None }
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.as_ref().expect("the recipe is loaded first")
    }
}

impl Loaded {
    fn try_change(&mut self, change: &Change, title: &str) -> Result<Shown> {
        self.shown.subject.edit(change, &mut self.draft)?;
        let next = shown(self.draft.describe(true)?.0, &self.draft, title)?;
        if next.digest == self.shown.digest {
            let remedy = "look in the recipe for a setting that decides the same thing";
            return Err(refusal("this would not change the map").remedy(remedy));
        }
        Ok(next)
    }
}

impl MapBackend for RecipeBackend {
    fn root(&self) -> PathBuf {
        self.root.clone()
    }

    fn name(&self) -> String {
        self.recipe.clone()
    }

    fn source_folder(&self) -> Option<PathBuf> {
        // The cards of a game's map name files of the built mod.
        std::path::absolute(&self.root).ok().filter(|_| self.loaded().shown.is_world)
    }

    fn load(&mut self) -> Result<()> {
        commit::recover(&self.root)?;
        let mut draft = Draft::open(&self.host, &self.root, &self.recipe)?;
        let (description, watch) = draft.describe(false)?;
        let shown = shown(description, &draft, &self.recipe)?;
        let versions = vec![Some(draft.edits.clone())];
        let (watch, consequences) = (Mutex::new(watch), Vec::new());
        self.loaded = Some(Loaded { draft, watch, versions, consequences, shown });
        Ok(())
    }

    fn changed_file(&self) -> Option<String> {
        let Loaded { draft, watch, .. } = self.loaded();
        let edited = Folder::open(&self.root, "").ok().and_then(|now| draft.changed_file(&now));
        edited.or_else(|| lock(watch).is_stale().then(|| format!("a source of {}", self.recipe)))
    }

    fn offer(&self) -> Offer {
        self.loaded().shown.subject.offer()
    }

    fn view(&mut self) -> Result<PageData> {
        self.loaded().shown.subject.view()
    }

    fn form(&self, kind: &str, id: &str) -> Vec<Field> {
        self.loaded().shown.subject.form(kind, id)
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        let Loaded { shown, draft, .. } = self.loaded();
        // A recipe that cannot list its models has nothing to drag, and its build says why.
        _ = shown.subject.prepare(gesture, draft);
        shown.subject.handles(gesture)
    }

    fn plan(&mut self, gesture: &Gesture) -> Result<Change> {
        let Loaded { shown, draft, .. } = self.loaded();
        shown.subject.prepare(gesture, draft)?;
        shown.subject.plan(gesture)
    }

    fn apply(&mut self, change: &Change) -> Result<Vec<Diagnostic>> {
        let loaded = self.loaded.as_mut().expect("the recipe is loaded first");
        let before = loaded.draft.edits.clone();
        let next = match loaded.try_change(change, &self.recipe) {
            Ok(next) => next,
            Err(mut error) => {
                // The lines of an edited file are not those on the disk.
                let is_edited =
                    error.file.as_ref().is_some_and(|file| loaded.draft.edits.has(file));
                if is_edited && error.line.is_some() {
                    (error.file, error.line, error.column) = (None, None, None);
                }
                loaded.draft.edits = before;
                return Err(error);
            }
        };
        let mut warnings = next.findings.clone();
        warnings.retain(|finding| {
            finding.severity == Severity::Warning && !loaded.shown.findings.contains(finding)
        });
        let mut consequences = next.renumbered.clone();
        for note in next.findings.iter().filter(|finding| finding.code == "WORLD_CHANGED") {
            consequences.push(format!("{}: {}", change.title, note.message));
        }
        loaded.consequences.push(consequences);
        loaded.shown = next;
        loaded.versions.push(Some(loaded.draft.edits.clone()));
        if let Some(oldest) = loaded.versions.len().checked_sub(KEPT_VERSIONS).filter(|&at| at > 0)
        {
            loaded.versions[oldest] = None;
        }
        Ok(warnings)
    }

    fn rewind(&mut self, kept: &[Change]) -> Result<()> {
        let loaded = self.loaded.as_mut().expect("the recipe is loaded first");
        loaded.versions.truncate(kept.len() + 1);
        while matches!(loaded.versions.last(), Some(None)) {
            loaded.versions.pop();
        }
        loaded.draft.edits = loaded.versions.last().cloned().flatten().unwrap_or_default();
        loaded.shown = shown(loaded.draft.describe(false)?.0, &loaded.draft, &self.recipe)?;
        let done = loaded.versions.len() - 1;
        loaded.consequences.truncate(done);
        kept[done..].iter().try_for_each(|change| self.apply(change).map(drop))
    }

    fn finish(&mut self, _changes: &[Change], key: Option<&str>) -> Outcome {
        let loaded = self.loaded.as_mut().expect("the recipe is loaded first");
        let (mut findings, files) =
            loaded.draft.check().unwrap_or_else(|error| (vec![error], Vec::new()));
        let meaning = loaded.consequences.concat();
        findings.retain(|finding| finding.severity != Severity::Info);
        findings.extend(self.changed_file().map(|file| commit::changed_meanwhile(&file)));
        conclude(&self.root, &files, &meaning, key, Outcome { findings, ..Outcome::default() })
    }
}
