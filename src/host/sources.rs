//! What a build may read, and whether any of it has changed since.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Host;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{BuiltSteps, Inputs, NEEDS_ROOT, Origin, Stamps};
use crate::files::{Edits, Entry, Folder, Source, io_error, path};
use crate::libraries::{Libraries, Project};
use crate::lua::{self, STDLIB_ROOT};

/// What one build looked at.
pub struct Watch {
    host: Host,
    pub(super) seen: Option<Arc<Inputs>>,
    is_stale: bool,
}

/// A folder with unsaved changes laid over it.
pub(super) struct EditedFolder(pub Folder, pub Arc<Edits>);

impl Source for EditedFolder {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        self.1.over(&self.0).find(path)
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.1.over(&self.0).read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        self.1.over(&self.0).list(folder)
    }

    fn label(&self, path: &str) -> String {
        self.0.label(path)
    }
}

/// Resolves the links in a path that may not exist yet.
pub(super) fn resolve(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path)
        .map_err(|error| io_error("use the path", path.display().to_string(), &error))?;
    let mut real = PathBuf::new();
    for part in absolute.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

impl Host {
    /// The recipe's folder and its file name there.
    pub(super) fn recipe_place(&self) -> Result<(PathBuf, String)> {
        let folder = self
            .recipe
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let name = self.recipe.file_name().unwrap_or_default().to_string_lossy();
        if self.text.is_none() && !self.recipe.is_file() {
            let siblings =
                Folder::open(folder, "").and_then(|folder| folder.list("")).unwrap_or_default();
            return Err(Diagnostic::error(
                "USAGE_RECIPE",
                format!("there is no recipe `{}`", self.recipe.display()),
            )
            .remedy("give a Lua file, or a folder that has a build.lua. To start a project, see `icbm-run init --help`")
            .suggest(
                &name,
                siblings.iter().filter(|entry| !entry.is_dir).map(|entry| entry.name()),
            ));
        }
        Ok((resolve(folder)?, name.into_owned()))
    }

    /// What the output folder will record about this build, or `None` for a recipe that is in no
    /// file.
    pub(crate) fn origin(&self) -> Result<Option<Origin>> {
        if self.text.is_some() {
            return Ok(None);
        }
        let (folder, name) = self.recipe_place()?;
        let mut roots = Vec::new();
        for (root, place) in self.roots.iter().filter(|(root, _)| !self.found.contains(*root)) {
            roots.push((root.as_str(), resolve(place)?));
        }
        Ok(Some(Origin::new(&folder.join(name), &resolve(&self.out)?, self.set.clone(), &roots)))
    }

    pub(super) fn found_roots_used(&self, inputs: &Inputs) -> Vec<Diagnostic> {
        let note = |name: &String| {
            let folder = path::for_people(&self.roots[name]);
            Diagnostic::info(
                "ROOT_FOUND",
                format!("the build read `{}`, which was found automatically", folder.display()),
            )
            .remedy(format!("if that is the wrong folder, add --root {name}=DIR or --no-discover"))
        };
        self.found.iter().filter(|name| inputs.has_used(name)).map(note).collect()
    }

    /// Warns of a source that was looked for in the output folder, and so was not found.
    pub(super) fn sources_in_out(&self, inputs: &Inputs) -> Option<Diagnostic> {
        let (out, folder) = (resolve(&self.out).ok()?, self.recipe_place().ok()?.0);
        let within = path::normalize(out.strip_prefix(folder).ok()?.to_str()?).ok()?;
        let asked = inputs.first_asked_in(&within)?;
        let message = format!("`{asked}` lies in the output folder, which a recipe cannot see");
        Some(Diagnostic::warning("OUTPUT_HIDDEN", message).remedy(
            "choose an --out folder that holds no sources; a step reads its needs' outputs with `out.read`",
        ))
    }

    /// Opens everything that the recipe may read. A library error is returned separately, so that a
    /// watch can still see it being fixed.
    pub(super) fn inputs(&self, stamps: Stamps) -> Result<(Arc<Inputs>, Result<Libraries>)> {
        let out = self.trial.as_ref().map_or(&self.out, |trial| &trial.1);
        let mut hidden = vec![resolve(out)?];
        hidden.extend(self.cache.as_ref().map(|cache| resolve(&cache.data_folder())).transpose()?);
        let open = |folder: &Path, label: &str| {
            if let Some(outer) = hidden
                .iter()
                .find(|hidden| resolve(folder).is_ok_and(|folder| folder.starts_with(hidden)))
            {
                let message = format!(
                    "`{}` is read by the recipe, but lies in `{}`, which builds write",
                    path::for_people(folder).display(),
                    path::for_people(outer).display()
                );
                return Err(Diagnostic::error("USAGE_OUT", message).remedy(
                    "choose an --out folder that holds no sources: it must be safe to delete",
                ));
            }
            Ok(Folder::open(folder, label)?.hiding(&hidden))
        };
        let (folder, name) = self.recipe_place()?;
        let mut inputs = Inputs::new(open(&folder, "")?, stamps);
        inputs.recipe = Some(name).filter(|_| self.text.is_none() && self.tested.is_none());
        for (name, folder) in &self.roots {
            let is_word =
                !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
            if !is_word || [NEEDS_ROOT, STDLIB_ROOT].contains(&name.as_str()) {
                let error = Diagnostic::error(
                    "USAGE_ROOT",
                    format!("`{name}` cannot be the name of a root"),
                );
                return Err(error.remedy(format!(
                    "use letters, digits, `-` and `_`; `{NEEDS_ROOT}` and `{STDLIB_ROOT}` are taken"
                )));
            }
            if !folder.is_dir() {
                let error = Diagnostic::error(
                    "USAGE_ROOT",
                    format!("the root `{name}` is `{}`, which is not a folder", folder.display()),
                );
                return Err(error.remedy("correct its path in the command or in your settings"));
            }
            inputs.grant(name, open(folder, &format!("@{name}"))?);
        }
        inputs.embed(STDLIB_ROOT, lua::stdlib());
        inputs.embed(BuiltSteps::ROOT, Arc::new(BuiltSteps(out.clone())));
        if let Some((edits, _)) = &self.trial {
            inputs.replace_folder(Arc::new(EditedFolder(open(&folder, "")?, edits.clone())));
        }
        if let Some((files, earlier)) = &self.request {
            inputs.embed(crate::world::lock::Request::ROOT, files.clone());
            earlier.iter().for_each(|earlier| inputs.take_locks(earlier));
        }
        let project = self.tested.clone().unwrap_or(Project { folder, name: None });
        let libraries = Libraries::mount(&mut inputs, &project, &hidden);
        Ok((Arc::new(inputs), libraries))
    }
}

impl Watch {
    /// The texts of three sections, from each lock of the build that has them all.
    #[cfg(feature = "cli")]
    pub(crate) fn locked(&self, names: [&str; 3]) -> Vec<[Arc<str>; 3]> {
        self.seen.as_ref().map(|inputs| inputs.sections(names)).unwrap_or_default()
    }

    pub(super) fn new(host: &Host) -> Self {
        Self { host: host.clone(), seen: None, is_stale: false }
    }

    /// Whether the recipe, a module or anything else that the build looked at has changed since.
    pub fn is_stale(&mut self) -> bool {
        self.is_stale || self.has_moved()
    }

    /// Whether the build looked at anything in a root.
    #[cfg(feature = "cli")]
    pub(crate) fn has_used(&self, root: &str) -> bool {
        self.seen.as_ref().is_some_and(|inputs| inputs.has_used(root))
    }

    /// Whether the build got as far as looking at its sources.
    #[cfg(feature = "cli")]
    pub(crate) fn has_looked(&self) -> bool {
        self.seen.is_some()
    }

    /// The folders that hold what the build looked at.
    #[cfg(feature = "cli")]
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        self.seen.iter().flat_map(|seen| seen.used_folders()).collect()
    }

    /// Whether any of those files has changed since the last check.
    pub(crate) fn has_moved(&mut self) -> bool {
        let stamps =
            self.seen.as_ref().map(|seen| Stamps::new(seen.stamps.current())).unwrap_or_default();
        // There are no inputs while the recipe or a root is missing. That is a change too, which the
        // next build reports.
        let now = self.host.inputs(stamps).ok().map(|(inputs, _)| inputs);
        let has_moved = match (&now, &self.seen) {
            (Some(now), Some(seen)) => now.differs_from(seen),
            (now, seen) => now.is_some() != seen.is_some(),
        };
        self.seen = now;
        self.is_stale |= has_moved;
        has_moved
    }
}
