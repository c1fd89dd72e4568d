//! Compares the output folder with what it should hold. Changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::Path;

use rayon::prelude::*;

use super::manifest::Manifest;
use super::{Output, Publication};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, HashMap, Stamps};
use crate::files::{io_error, path};

/// Why a file that is in the way must be kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    /// It is as we wrote it, so it need not be.
    No,
    Edited,
    Foreign,
}

#[derive(Default)]
pub(super) struct Plan {
    /// The files to move out of the way, by path.
    pub clear: BTreeMap<String, Keep>,
    pub write: Vec<Output>,
    pub after: Manifest,
    /// An error among these forbids the plan.
    pub findings: Vec<Diagnostic>,
}

impl Plan {
    /// The paths that it writes or removes, sorted.
    pub fn changed(&self) -> Vec<String> {
        let paths = self.clear.keys().chain(self.write.iter().map(|file| &file.path));
        BTreeSet::from_iter(paths).into_iter().cloned().collect()
    }
}

#[derive(PartialEq)]
enum Found {
    Nothing,
    File(Digest),
    Folder,
    /// A link or a device.
    Other,
}

pub(super) fn through_link(folder: &str) -> Diagnostic {
    Diagnostic::error(
        "PATH_OUTSIDE",
        format!(
            "`{folder}` in the output folder is a link, and outputs are never written through one"
        ),
    )
    .remedy("remove the link")
}

struct Disk<'a> {
    root: &'a Path,
    stamps: &'a Stamps,
    /// The folders that were checked for being links or files.
    checked: HashSet<String>,
    /// The files that lie where a folder is wanted.
    blocking: Vec<String>,
}

impl Disk<'_> {
    fn look(&mut self, path: &str) -> Result<Found> {
        self.check_folders(path)?;
        self.found(path)
    }

    fn check_folders(&mut self, path: &str) -> Result<()> {
        for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
            if !self.checked.contains(folder) {
                self.checked.insert(folder.to_owned());
                match self.root.join(folder).symlink_metadata() {
                    Ok(metadata) if metadata.is_symlink() => return Err(through_link(folder)),
                    Ok(metadata) if !metadata.is_dir() => self.blocking.push(folder.to_owned()),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn found(&self, path: &str) -> Result<Found> {
        let place = self.root.join(path);
        let found = match place.symlink_metadata() {
            Ok(metadata) if metadata.is_file() => {
                self.stamps.digest(&place, &metadata).map(Found::File)
            }
            Ok(metadata) => Ok(if metadata.is_dir() { Found::Folder } else { Found::Other }),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Found::Nothing)
            }
            Err(error) => Err(error),
        };
        found.map_err(|error| io_error("read the output", path, &error))
    }

    fn files_under(&self, folder: &str) -> Vec<String> {
        let items =
            walkdir::WalkDir::new(self.root.join(folder)).sort_by_file_name().into_iter().flatten();
        let relative = |item: walkdir::DirEntry| {
            Some(item.path().strip_prefix(self.root).ok()?.to_str()?.replace('\\', "/"))
        };
        items.filter(|item| !item.file_type().is_dir()).filter_map(relative).collect()
    }
}

/// A note for each manual step whose files stay as they are while the rest of the mod changes.
fn left_behind(after: &Manifest, publication: &Publication<'_>) -> Vec<Diagnostic> {
    let mut steps = HashSet::new();
    let is_left = |step: &str| (publication.is_manual)(step) && (publication.untouched)(step);
    let note = |file: &Output| {
        let step = &file.step;
        let message =
            format!("this file is from an earlier run of `{step}`, and may be out of date");
        Diagnostic::info("OUTPUT_OLD", message)
            .in_file(&file.path)
            .remedy(format!("name `{step}` in the command to make it again"))
    };
    after
        .0
        .iter()
        .filter(|file| steps.insert(&file.step) && is_left(&file.step))
        .map(note)
        .collect()
}

pub(super) fn plan(root: &Path, before: &Manifest, publication: &Publication<'_>) -> Result<Plan> {
    let mut disk =
        Disk { root, stamps: publication.stamps, checked: HashSet::new(), blocking: Vec::new() };
    let mut ours: HashMap<&str, Vec<Digest>> = HashMap::default();
    before.0.iter().for_each(|file| ours.entry(&file.path).or_default().push(file.digest));
    let keep = |path: &str, found: &Found| match (ours.get(path), found) {
        (Some(digests), Found::File(digest)) if digests.contains(digest) => Keep::No,
        (Some(_), _) => Keep::Edited,
        (None, _) => Keep::Foreign,
    };

    let mut plan = Plan::default();
    let mut respelt = HashSet::new();
    for old in &before.0 {
        let folded = path::fold(&old.path);
        match publication.files.get(&folded) {
            Some(new) if new.path == old.path => {
                if new.step != old.step && (publication.untouched)(&old.step) {
                    let message = format!(
                        "step `{}` writes this file, which step `{}` wrote last time",
                        new.step, old.step
                    );
                    let warning =
                        Diagnostic::warning("OUTPUT_CONFLICT", message).in_file(&new.path);
                    plan.findings.push(
                        warning
                            .remedy("if both still write it, give one of the files another name"),
                    );
                }
            }
            None if (publication.untouched)(&old.step) => plan.after.0.push(old.clone()),
            successor => {
                let found = disk.look(&old.path)?;
                if matches!(found, Found::File(_) | Found::Other) {
                    plan.clear.insert(old.path.clone(), keep(&old.path, &found));
                    respelt.extend(successor.map(|_| (folded, old.path.as_str())));
                }
            }
        }
    }
    (disk.checked, disk.blocking) = Default::default();

    let respelt: HashMap<_, _> = respelt.into_iter().collect();
    let mut files = Vec::from_iter(publication.files);
    files.par_sort_unstable_by_key(|(folded, _)| *folded);
    files.iter().try_for_each(|(_, new)| disk.check_folders(&new.path))?;
    let found: Vec<_> = files.par_iter().map(|(_, new)| disk.found(&new.path)).collect();
    for ((folded, new), found) in files.into_iter().zip(found) {
        let found = found?;
        if found == Found::File(new.digest)
            && !ours.contains_key(&*new.path)
            && !respelt.contains_key(folded)
        {
            // The user's own file says the same. It stays theirs, so it is never removed.
            continue;
        }
        plan.after.0.push(new.clone());
        // Where letter case is ignored, the new spelling finds the old file, which is going anyway.
        let is_old_file =
            respelt.get(folded).is_some_and(|old| disk.look(old).is_ok_and(|old| old == found));
        match found {
            _ if is_old_file => {}
            Found::File(digest) if digest == new.digest => continue,
            Found::Nothing => {}
            Found::Folder => disk.blocking.extend(disk.files_under(&new.path)),
            _ => _ = plan.clear.insert(new.path.clone(), keep(&new.path, &found)),
        }
        plan.write.push(new.clone());
    }
    for path in disk.blocking {
        plan.clear.entry(path).or_insert(Keep::Foreign);
    }

    if !plan.write.is_empty() || !plan.clear.is_empty() {
        plan.findings.extend(left_behind(&plan.after, publication));
    }

    let foreign =
        plan.clear.iter().filter(|(_, keep)| **keep == Keep::Foreign && !publication.force);
    plan.findings.extend(foreign.map(|(path, _)| {
        Diagnostic::error(
            "OUTPUT_FOREIGN",
            "an output would replace this file, which icbm-run did not write",
        )
        .in_file(path)
        .remedy("move it away, choose another --out, or add --force to have it saved aside")
    }));
    Ok(plan)
}
