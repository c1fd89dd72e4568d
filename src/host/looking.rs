//! Looks inside a recipe, and leaves its output folder and its locks alone.

use std::path::Path;
use std::sync::Arc;

use super::Host;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Inputs, Job, Report, Stamps, StepResult};
use crate::files::{Decoded, Folder, Source};
use crate::libraries::{self, Libraries, Project};
use crate::lua::{Console, Shown, Steps};

/// How many steps an error lists in place of one that does not exist.
const MOST_LISTED: usize = 8;

impl Host {
    /// Makes this the host of a folder that has no recipe.
    pub(crate) fn without_recipe(self) -> Self {
        Self { text: Some("".into()), ..self }
    }

    /// Runs a step and its needs as a build would. There is no result if it gave no value because
    /// of an error.
    fn run_step(&self, step: &str) -> (Report, Option<StepResult>) {
        let mut host = self.clone();
        (host.steps, host.wanted) = (vec![step.to_owned()], vec![step.to_owned()]);
        (host.mode.only_looks, host.mode.force, host.mode.dry_run) = (true, false, false);
        let mut report = host.build();
        for error in report.diagnostics.iter_mut().filter(|error| error.code == "USAGE_STEP") {
            let mut names = self.step_names().unwrap_or_default();
            names.retain(|name| name.to_lowercase().contains(&step.to_lowercase()));
            names.truncate(MOST_LISTED);
            if !names.is_empty() {
                error.remedy = Some(format!("did you mean `{}`?", names.join("` or `")));
            } else if error.suggestion().is_none() {
                error.remedy = Some("`icbm-run RECIPE --list` shows its steps".to_owned());
            }
        }
        let result = report.results.pop();
        (report, result)
    }

    /// The names of all the recipe's steps.
    pub(crate) fn step_names(&self) -> Result<Vec<String>> {
        let host = Self { steps: Vec::new(), ..self.clone() }.on_event(|_| {});
        Ok(host.outline()?.steps.into_iter().map(|step| step.name).collect())
    }

    /// Runs a step, and presents what it made.
    pub(crate) fn show(&self, step: &str) -> (Report, Option<Shown>) {
        let (mut report, result) = self.run_step(step);
        let present = |result: StepResult| {
            self.console(move |console| console.show(&result.value, result.files))
        };
        let shown = result.map(present).transpose().unwrap_or_else(|error| {
            report.diagnostics.push(error);
            None
        });
        (report, shown)
    }

    /// The recipe's steps, for a console.
    pub(crate) fn console_steps(&self) -> Result<Steps> {
        let host = self.clone();
        let value = move |step: &str| {
            let (report, result) = host.run_step(step);
            let error = report.diagnostics.into_iter().find(Diagnostic::is_error);
            match (result, error) {
                (None, Some(error)) => Err(error),
                (result, _) => Ok(result.unwrap_or_default().value),
            }
        };
        Ok(Steps { names: self.step_names()?, value: Arc::new(value) })
    }

    /// Calls `work` with a sandbox that can read what the recipe's steps can.
    pub(crate) fn console<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Console) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (inputs, libraries) = self.inputs(Stamps::default())?;
        let libraries = libraries?;
        libraries.verify(&inputs)?;
        Console::open(self.setup(&inputs, libraries)?, work)
    }
}

/// The name and the text of each module of the libraries that the recipes in a folder can require.
pub(crate) fn library_modules(folder: &Path) -> Result<Vec<(String, String)>> {
    let mut inputs = Inputs::new(Folder::open(folder, "")?, Stamps::default());
    let mounted = Libraries::mount(&mut inputs, &Project::at(folder)?, &[])?;
    let (files, mut modules) = (Job::top_level(Arc::new(inputs)), Vec::new());
    for root in mounted.declared_names.keys() {
        let name = root.strip_prefix(libraries::PREFIX).unwrap_or(root);
        // A library's libraries are not the recipe's.
        if name.contains('.') {
            continue;
        }
        for path in files.glob(&format!("{root}/**/*.lua"))? {
            let stem = path.split_once('/').unwrap_or_default().1.trim_end_matches(".lua");
            if !stem.starts_with("tests/") {
                let module = format!("{name}/{stem}").trim_end_matches("/init").replace('/', ".");
                let decoded = Decoded::new(&files.require(&path)?, None);
                modules.push((module, decoded.map_err(|error| error.in_file(&path))?.text));
            }
        }
    }
    Ok(modules)
}
