//! The pages that a running command serves to its user's browser: the live preview and a game's
//! editor.

mod editing;
mod recipe;
mod server;
mod steps;

use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::json;

pub(crate) use editing::MapEditor;
pub(crate) use recipe::RecipeEditor;
pub(crate) use server::Server;
use server::{Answer, Route};
use steps::Steps;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::games::editor::Editor;
use crate::order::Order;
use crate::view::navigator::page;

/// How many of a build's findings the page lists.
const LISTED_FINDINGS: usize = 200;
/// The address of the recipe's editor. Its requests lie under it.
const SOURCES_PATH: &str = "edit/";

/// Renders a navigator's page. It is called only when a browser requests that page.
pub(crate) type Draw = Arc<dyn Fn() -> Result<Vec<u8>> + Send + Sync>;

/// The state that the page's frame shows. The page polls it a few times a second.
#[derive(Default, Serialize)]
struct Status {
    building: bool,
    /// How many builds have ended.
    builds: u64,
    /// Incremented whenever the maps may look different.
    version: u64,
    ok: bool,
    /// Whether the recipe has a map that its editor can open.
    editable: bool,
    summary: String,
    findings: Vec<Diagnostic>,
    /// The maps of the last good build, by name.
    #[serde(serialize_with = "names")]
    maps: Vec<(String, Draw)>,
}

fn names<S: serde::Serializer>(maps: &[(String, Draw)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(maps.iter().map(|map| &map.0))
}

/// Everything that one server offers.
pub(crate) struct Pages {
    title: String,
    /// Absent where nothing is being built.
    status: Option<Mutex<Status>>,
    editor: Option<Box<dyn Editor>>,
    /// The editor of a recipe's sources.
    sources: Option<RecipeEditor>,
    steps: Option<Steps>,
}

impl Pages {
    pub fn previewing(
        title: String,
        editor: Option<Box<dyn Editor>>,
        sources: RecipeEditor,
        host: crate::host::Host,
    ) -> Self {
        let status = Some(Mutex::new(Status { ok: true, ..Status::default() }));
        Self { title, status, editor, sources: Some(sources), steps: Some(Steps::new(host)) }
    }

    pub fn editing(editor: Box<dyn Editor>) -> Self {
        Self {
            title: String::new(),
            status: None,
            editor: Some(editor),
            sources: None,
            steps: None,
        }
    }

    /// Shows or hides the tab of the recipe's editor.
    pub fn offer_editing(&self, is_editable: bool) {
        self.update(|status| status.editable = is_editable);
    }

    fn update(&self, change: impl FnOnce(&mut Status)) {
        if let Some(status) = &self.status {
            change(&mut lock(status));
        }
    }

    pub fn build_started(&self) {
        self.update(|status| status.building = true);
    }

    /// Without `maps`, the earlier ones stay on the screen.
    pub fn build_ended(
        &self,
        summary: &str,
        findings: &[Diagnostic],
        maps: Option<Vec<(String, Draw)>>,
    ) {
        let mut findings = findings.to_vec();
        findings.order_by_key(|finding| finding.severity);
        findings.truncate(LISTED_FINDINGS);
        self.update(|status| {
            (status.building, status.builds) = (false, status.builds + 1);
            status.ok = !findings.iter().any(Diagnostic::is_error);
            (status.summary, status.findings) = (summary.to_owned(), findings);
            if let Some(maps) = maps {
                (status.maps, status.version) = (maps, status.version + 1);
            }
        });
    }

    fn frame(&self) -> Vec<u8> {
        let data = json!({ "title": self.title, "edits": self.editor.is_some() });
        let modules = [page::DOM, include_str!("page/frame.js")];
        let html = page::assemble(
            include_str!("page/frame.html"),
            include_str!("page/frame.css"),
            &modules,
            &data,
        );
        match &self.sources {
            Some(recipe) => page::with_folder(html, &recipe.folder),
            None => html,
        }
    }

    fn answer(&self, route: Route<'_>) -> Result<Answer> {
        if let Some(answer) = self.steps.as_ref().and_then(|steps| steps.answer(&route)) {
            return answer;
        }
        match (&route, &self.sources) {
            (Route::Get(SOURCES_PATH), Some(editor)) => return editor.page().map(Answer::Page),
            (Route::Post(path, body), Some(editor)) if path.starts_with(SOURCES_PATH) => {
                let answer = editor.answer(&path[SOURCES_PATH.len()..], body)?;
                return Ok(answer.map_or(Answer::Missing, Answer::Json));
            }
            _ => {}
        }
        Ok(match (route, &self.status, &self.editor) {
            (Route::Get(""), Some(_), _) => Answer::Page(self.frame()),
            (Route::Get("status"), Some(status), _) => Answer::Json(json!(*lock(status))),
            (Route::Get("" | "editor"), _, Some(editor)) => Answer::Page(editor.page()?),
            (Route::Post(action, body), _, Some(editor)) => {
                editor.answer(action, body)?.map_or(Answer::Missing, Answer::Json)
            }
            (Route::Get(path), Some(status), _) => {
                let number =
                    path.strip_prefix("map-").and_then(|number| number.parse::<usize>().ok());
                let draw = number.and_then(|number| Some(lock(status).maps.get(number)?.1.clone()));
                draw.map(|draw| draw()).transpose()?.map_or(Answer::Missing, Answer::Page)
            }
            _ => Answer::Missing,
        })
    }
}
