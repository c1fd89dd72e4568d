//! The result of a check or of a change to a mod.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::diagnostic::Diagnostic;
use crate::files::Edits;

/// What a check found, or what a rewrite did or would do.
#[derive(Default)]
pub(crate) struct Outcome {
    pub findings: Vec<Diagnostic>,
    /// The fields of the JSON report: `counts` for a check; `outcome`, `meaning` and `files` for a
    /// rewrite; and those that the game adds.
    pub fields: Map<String, Value>,
    /// A rewrite's diff and picture, by file name.
    pub evidence: Vec<(&'static str, Vec<u8>)>,
    /// The files that a rewrite changes, before it and after it. Both are empty if it is refused.
    pub versions: [Edits; 2],
}

impl Outcome {
    /// Adds a field to the report.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.fields.insert(name.to_owned(), serde_json::json!(value));
        self
    }
}
