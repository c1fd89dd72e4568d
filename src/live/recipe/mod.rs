//! The map editor in a recipe's preview. Its changes go into the recipe's sources and locks, and
//! never into the output.

mod backend;
mod trial;
mod world;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use serde_json::Value;

use super::MapEditor;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::games::editor::Editor;
use crate::{Host, Report};
use backend::RecipeBackend;

/// Opens the editor only when its page is asked for, since that takes a build.
pub(crate) struct RecipeEditor {
    host: Host,
    pub(super) folder: PathBuf,
    /// The recipe's file name.
    recipe: String,
    opened: Mutex<Option<MapEditor>>,
}

impl RecipeEditor {
    pub fn new(host: Host, folder: PathBuf, recipe: &Path) -> Self {
        let recipe = recipe.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { host, folder, recipe, opened: Mutex::default() }
    }

    /// Whether the recipe of a build has a map that can be edited.
    pub fn is_offered(report: &Report) -> bool {
        report.steps.iter().any(|step| step.name.ends_with(trial::DESCRIBING_STEP))
    }

    fn open(&self) -> Result<MutexGuard<'_, Option<MapEditor>>> {
        let mut opened = lock(&self.opened);
        if opened.is_none() {
            let backend =
                RecipeBackend::new(self.host.clone(), self.folder.clone(), self.recipe.clone());
            *opened = Some(MapEditor::open(Box::new(backend))?);
        }
        Ok(opened)
    }
}

impl Editor for RecipeEditor {
    fn saves(&self) -> Vec<PathBuf> {
        vec![self.folder.clone()]
    }

    fn undo_command(&self) -> String {
        format!("icbm-run undo {}", crate::files::path::as_argument(&self.folder))
    }

    fn notes(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    fn page(&self) -> Result<Vec<u8>> {
        self.open()?.as_ref().expect("it has been opened").page()
    }

    fn answer(&self, action: &str, body: &[u8]) -> Result<Option<Value>> {
        self.open()?.as_ref().expect("it has been opened").answer(action, body)
    }
}
