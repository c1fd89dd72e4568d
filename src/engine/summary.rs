//! What a successful build read, wrote and said, which is enough to repeat its report.

use serde::{Deserialize, Serialize};

use super::inputs::Reads;
use super::{Digest, Message};
use crate::diagnostic::Diagnostic;

/// The reason of a step whose last run is still valid.
pub(super) const NOTHING_CHANGED: &str = "nothing changed";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StepSummary {
    pub name: String,
    /// The reason, if it was not selected.
    pub skipped: Option<String>,
    pub log: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// A digest of everything that decided the build and is not a file, such as the options.
    pub request: Digest,
    /// What the recipe's top level said.
    pub opening: Vec<Message>,
    pub(super) reads: Reads,
    pub(super) steps: Vec<StepSummary>,
    pub(super) findings: Vec<Diagnostic>,
    /// The outputs, sorted by path.
    pub(super) outputs: Vec<(String, Digest)>,
    /// The digest of the output folder's list of outputs.
    pub(super) list: Digest,
}
