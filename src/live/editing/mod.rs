//! The map editor: the navigator's page with tools, over any [`MapBackend`].

mod patch;
mod pending;
mod session;

use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::games::editor::Editor;
use crate::games::map_editor::{MapBackend, refusal};
use crate::view::navigator::page;
use session::Session;

/// The page's modules, each after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("page/icons.js"),
    include_str!("page/server.js"),
    include_str!("page/sketch.js"),
    include_str!("page/messages.js"),
    include_str!("page/fields.js"),
    include_str!("page/selection.js"),
    include_str!("page/review.js"),
    include_str!("page/toolbar.js"),
    include_str!("page/pointer.js"),
    include_str!("page/card.js"),
];

pub(crate) struct MapEditor {
    root: PathBuf,
    session: Mutex<Session>,
}

impl MapEditor {
    /// Loads the map, with the changes that an earlier editor left unsaved.
    pub fn open(backend: Box<dyn MapBackend>) -> Result<Self> {
        Ok(Self { root: backend.root(), session: Mutex::new(Session::open(backend)?) })
    }
}

impl Editor for MapEditor {
    fn saves(&self) -> Vec<PathBuf> {
        vec![self.root.clone()]
    }

    fn undo_command(&self) -> String {
        format!("icbm-run undo {}", crate::files::path::as_argument(&self.root))
    }

    fn notes(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    fn page(&self) -> Result<Vec<u8>> {
        let data = lock(&self.session).first_view(&self.undo_command())?;
        Ok(page::extended(include_str!("page/editor.css"), &MODULES, &data))
    }

    fn answer(&self, action: &str, body: &[u8]) -> Result<Option<Value>> {
        let request = serde_json::from_slice(body)
            .map_err(|error| refusal(format!("the page's request cannot be read: {error}")))?;
        lock(&self.session).answer(action, &request)
    }
}
