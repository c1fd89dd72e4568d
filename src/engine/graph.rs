//! The steps that a recipe declared.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Digest, HashMap, Value};
use crate::diagnostic::{Diagnostic, Result};

const MOST_STEPS: usize = 500_000;

/// One named thing that went into a key, kept to explain why the key changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    /// The function with this name. An empty name means the step's function.
    Code(String, u64),
    /// A variable that the code captured, or a plain value among the needs.
    Setting(String, u64),
    /// The value of the named step.
    Need(String, u64),
}

/// The digest of a step's code and all that it captured.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fingerprint {
    pub digest: Digest,
    pub parts: Vec<Part>,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub name: Arc<str>,
    pub description: Option<String>,
    /// Runs only when it is named.
    pub manual: bool,
    /// It is manual only until an ordinary step needs it.
    pub lazy: bool,
    /// It may offer sections of a lock, so it runs before the steps that it does not need.
    pub locks: bool,
    /// What its function is called with. A [`Value::Step`] stands for that step's value.
    pub arguments: Vec<Value>,
    /// The steps among the arguments. Each was declared earlier, so there is no cycle.
    pub needs: Vec<usize>,
    pub code: Fingerprint,
    /// The file and line of the user's code that declared it.
    pub origin: Option<(String, u32)>,
}

impl Step {
    /// Places a message that has no file at the step's declaration.
    pub fn locate(&self, finding: Diagnostic) -> Diagnostic {
        match &self.origin {
            Some((file, line)) if finding.file.is_none() => finding.in_file(file).at_line(*line),
            _ => finding,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub steps: Vec<Step>,
    /// The recipe's options with their values as text, for explanations.
    pub options: BTreeMap<String, String>,
    by_name: HashMap<Arc<str>, usize>,
}

impl Graph {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Adds a step, and works out its needs from its arguments.
    pub fn add(&mut self, mut step: Step) -> Result<()> {
        let name = &step.name;
        if name.is_empty() || name.starts_with('-') || name.contains(char::is_control) {
            let error =
                Diagnostic::error("STEP_NAME", format!("{name:?} cannot be the name of a step"));
            return Err(error.remedy("use a name on one line that does not start with `-`"));
        }
        if self.steps.len() == MOST_STEPS {
            let message = format!("the recipe declares more than {MOST_STEPS} steps");
            return Err(Diagnostic::error("LIMIT_STEPS", message)
                .remedy("look for a loop that never ends, or let each step do more"));
        }
        if let Some(first) = self.index_of(name) {
            let place = self.steps[first]
                .origin
                .as_ref()
                .map(|(file, line)| format!(", at {file}:{line}"))
                .unwrap_or_default();
            let error = Diagnostic::error(
                "STEP_DUPLICATE",
                format!("a step named `{name}` is declared already{place}"),
            );
            return Err(error.remedy("give one of them another name"));
        }
        let mut needs = Vec::new();
        for argument in &step.arguments {
            argument.for_each_step(&mut |need| needs.extend(self.index_of(need)));
        }
        needs.sort_unstable();
        needs.dedup();
        let is_barred = |need: &&Step| need.manual && !need.lazy && !step.manual;
        if let Some(need) = needs.iter().map(|&need| &self.steps[need]).find(is_barred) {
            let message =
                format!("`{name}` needs `{}`, which runs only when it is named", need.name);
            return Err(Diagnostic::error("STEP_MANUAL", message)
                .remedy(format!("give `{name}` `manual = true` as well")));
        }
        step.lazy &= !step.manual;
        step.manual |= step.lazy;
        let mut wanted = if step.manual { Vec::new() } else { needs.clone() };
        while let Some(need) = wanted.pop() {
            if std::mem::take(&mut self.steps[need].manual) {
                wanted.extend(&self.steps[need].needs);
            }
        }
        step.needs = needs;
        self.by_name.insert(name.clone(), self.steps.len());
        self.steps.push(step);
        Ok(())
    }

    /// The given steps and all that they need.
    pub fn with_needs(&self, steps: impl IntoIterator<Item = usize>) -> HashSet<usize> {
        let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(steps));
        while let Some(step) = pending.pop() {
            if found.insert(step) {
                pending.extend(&self.steps[step].needs);
            }
        }
        found
    }

    /// Marks the named steps and all that they need; with no names, every step that is not manual.
    /// `with_locking` adds the steps that lock what those decide.
    pub fn select(&self, names: &[String], with_locking: bool) -> Result<Vec<bool>> {
        if names.is_empty() {
            return Ok(self.steps.iter().map(|step| !step.manual).collect());
        }
        let unknown = |name: &str| {
            Diagnostic::error("USAGE_STEP", format!("the recipe has no step named `{name}`"))
                .remedy("add --list to see the names of the steps")
                .suggest(name, self.steps.iter().map(|step| &*step.name))
        };
        let named = names.iter().map(|name| self.index_of(name).ok_or_else(|| unknown(name)));
        let mut selected = self.with_needs(named.collect::<Result<Vec<_>>>()?);
        for (number, step) in self.steps.iter().enumerate().filter(|_| with_locking) {
            if step.locks && !step.manual && step.needs.iter().all(|need| selected.contains(need)) {
                selected.insert(number);
            }
        }
        Ok((0..self.steps.len()).map(|step| selected.contains(&step)).collect())
    }
}
