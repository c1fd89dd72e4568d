//! The preview's tab that shows what any step of the recipe makes.

use std::sync::Mutex;

use serde_json::{Value, json};

use super::server::{Answer, Route};
use crate::diagnostic::Result;
use crate::engine::lock;
use crate::files::parse_json;
use crate::host::Host;
use crate::view::navigator::page;

/// How many of a step's files the page lists.
const LISTED_FILES: usize = 200;
/// The most characters that are sent of one text.
const MOST_CHARACTERS: usize = 20_000;

pub(super) struct Steps {
    /// It is locked while a step is shown, so that quick clicks do not start many builds.
    host: Mutex<Host>,
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}\n...", &text[..end]),
        None => text.to_owned(),
    }
}

impl Steps {
    pub fn new(host: Host) -> Self {
        Self { host: Mutex::new(host) }
    }

    /// Returns `None` for a request that is not about the steps.
    pub fn answer(&self, route: &Route<'_>) -> Option<Result<Answer>> {
        Some(match route {
            Route::Get("steps") => Ok(Answer::Page(page::assemble(
                include_str!("page/steps.html"),
                include_str!("page/steps.css"),
                &[page::DOM, include_str!("page/steps.js")],
                &Value::Null,
            ))),
            Route::Post("steps/list", _) => {
                let outline = lock(&self.host).outline();
                outline.map(|outline| Answer::Json(json!({ "steps": outline.steps })))
            }
            Route::Post("steps/show", body) => {
                parse_json::<String>(body).map(|step| Answer::Json(self.show(&step)))
            }
            _ => return None,
        })
    }

    fn show(&self, step: &str) -> Value {
        let (mut report, shown) = lock(&self.host).show(step);
        let shown = shown.unwrap_or_default();
        // The frame lists the build's warnings.
        report.diagnostics.retain(|finding| finding.is_error());
        let (mut pictures, mut files) = (Vec::new(), Vec::new());
        for (name, sketch) in &shown.pictures {
            let url = page::png_url(&sketch.png);
            pictures.push(json!({ "name": name, "caption": sketch.caption, "url": url }));
        }
        for (path, bytes) in shown.files.iter().take(LISTED_FILES) {
            let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
            files.push(json!({ "path": path, "bytes": bytes.len(), "text": text.map(shortened) }));
        }
        let log = report.steps.iter().find(|run| run.name == step).map(|run| run.log.join("\n"));
        json!({
            "errors": report.diagnostics,
            "text": shortened(&shown.text),
            "log": shortened(&log.unwrap_or_default()),
            "pictures": pictures,
            "undrawn": shown.undrawn,
            "files": files,
            "fileCount": shown.files.len(),
        })
    }
}
