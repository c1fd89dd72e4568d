//! The rewrite operations as methods of `hoi4.Map`, and writing the edited map as a submod.

use serde_json::{Value as Json, json};

use super::hoi4::{Loaded, for_lua};
use super::paradox::with_folders;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::Map;
use crate::games::hoi4::rewrite::{Catalogue, Draft, Operation, Submod, catalogue};
use crate::games::paradox::edit::Workspace;
use crate::lua::bind::{Class, Data, Job, Settings, record};

record!(input struct WriteOptions as "hoi4.WriteOptions" {
    /// The submod's name. With it, a descriptor is written that depends on the loaded mod.
    name: Option<String>,
    /// The submod's version.
    version: String = "1".to_owned(),
    /// A folder of the output for the diff and the before-and-after picture.
    evidence: Option<String>,
});

fn with_draft<R>(job: &Job, this: &Loaded, work: impl FnOnce(Draft) -> Result<R>) -> Result<R> {
    with_folders(job, &this.folder, &this.bases, |top, bases| {
        let mut files = Workspace::new(top, bases, job);
        files.edits = this.edits.clone();
        work(Draft::new(files, this.map.clone(), this.log.clone()))
    })
}

/// Gives the ID of the first record that it makes. A refused operation leaves the value as it was.
fn apply<T: Operation>(
    job: &Job,
    this: &mut Loaded,
    operation: Settings<T>,
) -> Result<Option<u32>> {
    let made = this.log.created.len();
    (this.map, this.edits, this.log) = with_draft(job, this, |mut draft| {
        operation.0.apply(&mut draft)?;
        Ok((draft.map()?, draft.files.edits, draft.log))
    })?;
    Ok(this.log.created.get(made).map(|created| created.1))
}

fn write(job: &Job, this: &Loaded, options: Option<WriteOptions>) -> Result<Data<Json>> {
    let (name, version, evidence) =
        options.map(|own| (own.name, own.version, own.evidence)).unwrap_or_default();
    let (plan, descriptor) = with_draft(job, this, |mut draft| {
        let original = draft.files.original()?;
        let descriptor =
            name.map(|name| Submod { name, version }.descriptor(&original)).transpose()?;
        draft.require_pins();
        Ok((draft.finish(&Map::load(&original)?, evidence.as_ref().map(|_| 1))?, descriptor))
    })?;
    plan.findings.iter().try_for_each(|finding| job.report(finding.clone()))?;
    let (changes, diffs): (Vec<_>, Vec<_>) = plan.changes.into_iter().unzip();
    if !plan.findings.iter().any(Diagnostic::is_error) {
        // A submod cannot delete a file, so it hides it with a blank one.
        changes.iter().try_for_each(|change| {
            job.write(&change.path, change.after.as_deref().unwrap_or_default())
        })?;
        descriptor.iter().try_for_each(|text| job.write("descriptor.mod", text.as_bytes()))?;
    }
    if let Some(folder) = evidence {
        job.write(
            &format!("{folder}/changes.diff"),
            diffs.iter().map(|diff| diff.text.as_str()).collect::<String>().as_bytes(),
        )?;
        plan.picture
            .iter()
            .try_for_each(|png| job.write(&format!("{folder}/comparison.png"), png))?;
    }
    let mut report = plan.fields;
    report
        .extend([("meaning".to_owned(), json!(plan.meaning)), ("files".to_owned(), json!(diffs))]);
    Ok(for_lua(report))
}

impl Catalogue for Class<Loaded> {
    fn add<T: Operation>(self, _: &'static str, call: &'static str, doc: &'static str) -> Self {
        self.edit(call, doc, apply::<T>)
    }
}

pub(super) fn methods(class: Class<Loaded>) -> Class<Loaded> {
    let doc = "Checks the edits, and makes the changed files outputs. An error that the map did not have fails the step.";
    catalogue(class).method("write(options)", doc, write)
}
