//! The output folder: which files builds wrote, and how they are replaced all at once.

mod built;
mod commit;
mod manifest;
mod origin;
mod plan;
mod unchanged;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::cache::Store;
use super::record::Record;
use super::{Digest, HashMap, RECORDS_FOLDER, Report, Stamps, Step};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, path};
pub(crate) use built::{Built, BuiltSteps};
use manifest::{LIST, Manifest};
pub(crate) use origin::Origin;

/// A file that a step made.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Output {
    pub path: String,
    pub step: Arc<str>,
    pub digest: Digest,
}

/// Outputs by case-folded path.
pub(super) type Outputs = HashMap<String, Output>;

/// Collects the steps' outputs. Fails if two claim one path.
pub(super) fn gather<'a>(
    records: impl Iterator<Item = (&'a Step, &'a Record)> + Clone,
) -> Result<Outputs> {
    let conflict = |step: &Step, message| {
        Err(step.locate(
            Diagnostic::error("OUTPUT_CONFLICT", message)
                .remedy("let one step write it, or give one of the files another name"),
        ))
    };
    let (mut outputs, mut spellings) = (Outputs::default(), path::Spellings::default());
    for (step, record) in records.clone() {
        for (path, digest) in &record.outputs {
            if let Some(first) = outputs.insert(
                path::fold(path),
                Output { path: spellings.unified(path), step: step.name.clone(), digest: *digest },
            ) {
                let spelling = if first.path == *path {
                    String::new()
                } else {
                    format!(" (`{}` is the same file on Windows)", first.path)
                };
                return conflict(
                    step,
                    format!(
                        "steps `{}` and `{}` both write `{path}`{spelling}",
                        first.step, step.name
                    ),
                );
            }
        }
    }
    for (step, record) in records {
        for (path, _) in &record.outputs {
            if let Some(file) =
                path.match_indices('/').find_map(|(end, _)| outputs.get(&path::fold(&path[..end])))
            {
                return conflict(
                    step,
                    format!(
                        "step `{}` writes `{path}`, but step `{}` writes `{}` as a file",
                        step.name, file.step, file.path
                    ),
                );
            }
        }
    }
    Ok(outputs)
}

/// What the output folder should hold after the build.
pub(super) struct Publication<'a> {
    pub files: &'a Outputs,
    /// Whether the named step is still declared but was not selected, so that its files stay.
    pub untouched: &'a dyn Fn(&str) -> bool,
    /// Whether the named step runs only when it is asked for.
    pub is_manual: &'a dyn Fn(&str) -> bool,
    pub origin: Option<&'a Origin>,
    pub force: bool,
    pub store: &'a Store,
    pub stamps: &'a Stamps,
}

/// Reads the list of outputs and plans the update. Returns `None` if the plan has an error, which
/// is added to the report.
fn prepare(
    root: &Path,
    publication: &Publication<'_>,
    report: &mut Report,
) -> Result<Option<(Manifest, plan::OutputPlan)>> {
    let before = Manifest::read(root, &mut report.diagnostics)?;
    let mut plan = plan::plan(root, &before, publication)?;
    let is_refused = plan.findings.iter().any(Diagnostic::is_error);
    report.diagnostics.append(&mut plan.findings);
    Ok((!is_refused).then_some((before, plan)))
}

/// Reports what publishing would change or refuse.
pub(super) fn preview(
    root: &Path,
    publication: &Publication<'_>,
    report: &mut Report,
) -> Result<()> {
    report.changed =
        prepare(root, publication, report)?.map(|(_, plan)| plan.changed()).unwrap_or_default();
    Ok(())
}

/// The output folder, held by one build at a time.
pub(crate) struct OutputFolder {
    root: PathBuf,
    _lock: File,
}

impl OutputFolder {
    pub(super) fn lock(root: &Path, on_wait: &dyn Fn()) -> Result<Self> {
        let records = root.join(RECORDS_FOLDER);
        if records.is_symlink() {
            return Err(plan::through_link(RECORDS_FOLDER));
        }
        let lock = std::fs::create_dir_all(&records)
            .and_then(|()| {
                File::options().create(true).truncate(false).write(true).open(records.join("lock"))
            })
            .map_err(|error| {
                io_error(
                    "write to the output folder",
                    path::for_people(root).display().to_string(),
                    &error,
                )
            })?;
        // Build anyway if the file system does not support locks.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            on_wait();
            drop(lock.lock());
        }
        Ok(Self { root: root.to_owned(), _lock: lock })
    }

    /// Takes a folder that has been built before, unless that would mean waiting.
    pub fn try_lock(root: &Path) -> Option<Self> {
        let records = Some(root.join(RECORDS_FOLDER)).filter(|records| !records.is_symlink())?;
        let lock = File::options().write(true).open(records.join("lock")).ok()?;
        let is_busy = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        (!is_busy).then(|| Self { root: root.to_owned(), _lock: lock })
    }

    /// The digest of the list of outputs, if it can be read.
    pub(super) fn list_digest(&self) -> Option<Digest> {
        std::fs::read(self.root.join(LIST)).ok().map(|bytes| Digest::of(&bytes))
    }

    /// Whether the folder still has these outputs and this list of outputs. It gives up once
    /// `is_refuted` is set.
    pub(super) fn holds(
        &self,
        outputs: &[(String, Digest)],
        list: Digest,
        stamps: &Stamps,
        is_refuted: &AtomicBool,
    ) -> bool {
        commit::sweep(&self.root);
        let files = outputs.iter().map(|(path, digest)| (path.as_str(), *digest));
        unchanged::holds(&self.root, files.chain([(LIST, list)]), stamps, is_refuted)
    }

    /// Publishes all of the files or none. Returns `false` if the cache has lost one of them.
    pub(super) fn publish(
        &self,
        publication: &Publication<'_>,
        report: &mut Report,
    ) -> Result<bool> {
        commit::sweep(&self.root);
        let Some((before, plan)) = prepare(&self.root, publication, report)? else {
            return Ok(true);
        };
        commit::commit(&self.root, &before, plan, publication.store, report)
    }
}
