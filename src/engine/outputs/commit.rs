//! Carries out an [`OutputPlan`]. All files are written to a staging folder first, and then renamed
//! into place. If a rename fails, the others are undone.

use std::fs;
use std::path::{Path, PathBuf};

use super::RECORDS_FOLDER;
use super::manifest::Manifest;
use super::plan::{Keep, OutputPlan};
use crate::diagnostic::{Result, Severity, codes};
use crate::engine::Report;
use crate::engine::cache::Store;
use crate::files::{Uninterrupted, io_error, is_temporary, rename};
use crate::parallel;

fn staging(root: &Path) -> PathBuf {
    root.join(RECORDS_FOLDER).join(".staging")
}

/// Removes the temporary files that a killed build left behind.
pub(super) fn sweep(root: &Path) {
    drop(fs::remove_dir_all(staging(root)));
    for item in fs::read_dir(root.join(RECORDS_FOLDER)).into_iter().flatten().flatten() {
        if item.file_name().to_str().is_some_and(is_temporary) {
            drop(fs::remove_file(item.path()));
        }
    }
}

/// The renames made so far.
struct Moves<'a> {
    root: &'a Path,
    made: Vec<(PathBuf, PathBuf)>,
}

impl Moves<'_> {
    fn shift(&self, from: &Path, to: &Path) -> std::io::Result<()> {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        // If a folder is in the file's place, the plan has already emptied it.
        for item in walkdir::WalkDir::new(to).contents_first(true).into_iter().flatten() {
            fs::remove_dir(item.path())?;
        }
        rename(from, to)
    }

    fn prune(&self, place: &Path) {
        place
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.root && fs::remove_dir(folder).is_ok())
            .for_each(drop);
    }

    fn make(&mut self, from: PathBuf, to: PathBuf, name: &str) -> Result<()> {
        self.shift(&from, &to).map_err(|error| io_error("replace the output", name, &error))?;
        self.made.push((from, to));
        Ok(())
    }

    fn undo(&self) {
        for (from, to) in self.made.iter().rev() {
            drop(self.shift(to, from));
            self.prune(to);
        }
    }
}

/// Applies a plan. Returns `false` without changing anything if the cache has lost one of the
/// files.
pub(super) fn commit(
    root: &Path,
    before: &Manifest,
    plan: OutputPlan,
    store: &Store,
    report: &mut Report,
) -> Result<bool> {
    if plan.clear.is_empty() && plan.write.is_empty() {
        return if plan.after == *before {
            Ok(true)
        } else {
            plan.after.write(root, &[]).map(|()| true)
        };
    }
    let _whole = Uninterrupted::begin();
    let result = stage(root, &plan, store).and_then(|staged| {
        if staged { swap(root, before, &plan, report).map(|()| true) } else { Ok(false) }
    });
    sweep(root);
    result
}

fn stage(root: &Path, plan: &OutputPlan, store: &Store) -> Result<bool> {
    fs::create_dir_all(staging(root))
        .map_err(|error| io_error("write to the output folder", RECORDS_FOLDER, &error))?;
    let staged = parallel::times(plan.write.len(), |number| {
        let file = &plan.write[number];
        let Some(bytes) = store.share(&file.digest) else { return Ok(false) };
        fs::write(staging(root).join(format!("new-{number}")), &*bytes)
            .map(|()| true)
            .map_err(|error| io_error("write the output", &file.path, &error))
    });
    staged.into_iter().find(|staged| !matches!(staged, Ok(true))).unwrap_or(Ok(true))
}

fn swap(root: &Path, before: &Manifest, plan: &OutputPlan, report: &mut Report) -> Result<()> {
    let saved = (1..)
        .map(|number| format!("{RECORDS_FOLDER}/saved/{number}"))
        .find(|folder| !root.join(folder).exists())
        .unwrap_or_default();
    let mut moves = Moves { root, made: Vec::new() };
    before.write(root, &plan.write)?;
    let mut rename_all = || {
        for (number, (path, keep)) in plan.clear.iter().enumerate() {
            let aside = if *keep == Keep::No {
                staging(root).join(format!("old-{number}"))
            } else {
                root.join(&saved).join(path)
            };
            moves.make(root.join(path), aside, path)?;
        }
        plan.clear.keys().for_each(|path| moves.prune(&root.join(path)));
        for (number, file) in plan.write.iter().enumerate() {
            moves.make(
                staging(root).join(format!("new-{number}")),
                root.join(&file.path),
                &file.path,
            )?;
        }
        plan.after.write(root, &[])
    };
    if let Err(error) = rename_all() {
        moves.undo();
        drop(before.write(root, &[]));
        return Err(error);
    }

    for (path, keep) in &plan.clear {
        let (rule, what, remedy) = match keep {
            Keep::No => continue,
            Keep::Edited => (
                codes::OUTPUT_EDITED,
                "this output was edited by hand",
                "make the change in the recipe or its sources, so that it lasts",
            ),
            Keep::Foreign => (
                codes::OUTPUT_FOREIGN,
                "--force replaced a file that icbm-run did not write",
                "delete the saved copy once you no longer need it",
            ),
        };
        report.diagnostics.push(
            rule.say_as(
                Severity::Warning,
                format!("{what}. That version is now saved as `{saved}/{path}`"),
            )
            .in_file(path)
            .remedy(remedy),
        );
    }
    report.changed = plan.changed();
    Ok(())
}
