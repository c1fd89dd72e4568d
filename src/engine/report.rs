//! What a build tells its caller, while it runs and when it has ended.

use serde::Serialize;

use super::Value;
use crate::diagnostic::Diagnostic;

/// What became of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It ran.
    Built,
    /// An earlier result was still valid.
    Cached,
    /// It raised or reported an error.
    Failed,
    /// It was not selected, one of its needs failed, or the build was a dry run.
    Skipped,
}

/// One step's part in a build.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StepReport {
    /// The name that the recipe gave it.
    pub name: String,
    /// What became of it.
    pub status: Status,
    /// Wall time, the cache's work included.
    pub seconds: f64,
    /// Why it ran, or why it did not.
    pub reason: String,
    /// What it printed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
    /// Whether the build was asked for it.
    #[serde(skip)]
    pub selected: bool,
}

/// What a step made, for a caller that asked for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct StepResult {
    pub step: String,
    pub value: Value,
    /// The path and the contents of each file that it wrote, in a build that publishes nothing.
    pub files: Vec<(String, Vec<u8>)>,
}

/// The result of a build.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether there was no error. Only then are outputs published.
    pub ok: bool,
    /// Every finding, in the order in which the steps were declared.
    pub diagnostics: Vec<Diagnostic>,
    /// Every step, in the order of declaration.
    pub steps: Vec<StepReport>,
    /// The selected steps' files, relative to the output folder and sorted.
    pub outputs: Vec<String>,
    /// The files that this build wrote or removed. In a dry run with no step to run, the files that
    /// it would change.
    pub changed: Vec<String>,
    /// The locks that this build wrote, relative to the recipe's folder.
    pub locks: Vec<String>,
    /// Wall time of the whole build.
    pub seconds: f64,
    #[serde(skip)]
    pub(crate) results: Vec<StepResult>,
}

impl Report {
    /// The report of a build that could not start.
    pub(crate) fn failure(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::default() }
    }
}

/// Progress. Events come from several threads.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Another build holds the output folder, and this one waits for it.
    Waiting,
    /// The recipe's top level printed a line.
    Printed(&'a str),
    /// This many steps are selected.
    Planned(usize),
    /// The named step has to run.
    Started(&'a str),
    /// A selected step has finished, whether or not it ran.
    Finished(&'a StepReport),
}
