//! Compares the output folder with what it should hold. Changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::Path;

use super::manifest::Manifest;
use super::{Output, Outputs, Publication};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, HashMap, Stamps};
use crate::files::{io_error, path};
use crate::parallel;

/// Why a file that is in the way must be kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    /// It is unchanged since a build wrote it, so it need not be kept.
    No,
    Edited,
    Foreign,
}

#[derive(Default)]
pub(super) struct OutputPlan {
    /// The files to move out of the way, by path.
    pub clear: BTreeMap<String, Keep>,
    pub write: Vec<Output>,
    pub after: Manifest,
    /// An error among these forbids the plan.
    pub findings: Vec<Diagnostic>,
}

impl OutputPlan {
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
    /// The files that are where a folder is needed.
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

    fn relative(&self, item: &walkdir::DirEntry) -> Option<String> {
        Some(item.path().strip_prefix(self.root).ok()?.to_str()?.replace('\\', "/"))
    }

    fn files_under(&self, folder: &str) -> Vec<String> {
        let items =
            walkdir::WalkDir::new(self.root.join(folder)).sort_by_file_name().into_iter().flatten();
        let files = items.filter(|item| !item.file_type().is_dir());
        files.filter_map(|item| self.relative(&item)).collect()
    }

    /// Finds the files that would clash with these outputs if letter case were ignored, as the
    /// games and the readers do. On a case-insensitive file system there are none.
    fn in_other_case(&self, outputs: &Outputs) -> Vec<String> {
        let mut wanted: HashMap<String, &str> = HashMap::default();
        for output in outputs.values() {
            let mut spelling = output.path.as_str();
            while !spelling.is_empty() && wanted.insert(path::fold(spelling), spelling).is_none() {
                spelling = path::split(spelling).0;
            }
        }
        let items =
            walkdir::WalkDir::new(self.root).min_depth(1).into_iter().filter_entry(|item| {
                self.relative(item).is_some_and(|name| wanted.contains_key(&path::fold(&name)))
            });
        let is_folder: HashMap<String, bool> = items
            .flatten()
            .filter_map(|item| Some((self.relative(&item)?, item.file_type().is_dir())))
            .collect();
        let mut in_the_way = Vec::new();
        for (name, &is_dir) in &is_folder {
            let folded = path::fold(name);
            let spelling = wanted[&folded];
            // If a spelling is not listed but can be opened, it is another name of this same entry.
            let is_same = name == spelling
                || !is_folder.contains_key(spelling) && self.root.join(spelling).exists();
            if !is_same && !is_dir {
                in_the_way.push(name.clone());
            } else if !is_same && outputs.contains_key(&folded) {
                in_the_way.extend(self.files_under(name));
            }
        }
        in_the_way
    }
}

/// Returns a finding if the plan removes or replaces files that another recipe built.
fn other_recipe(
    root: &Path,
    before: &Manifest,
    plan: &OutputPlan,
    publication: &Publication<'_>,
) -> Option<Diagnostic> {
    let earlier = before.origin.as_ref()?.recipe(root);
    let real = |recipe: &Path| recipe.canonicalize().ok();
    let is_same = publication.origin.is_some_and(|now| real(&now.recipe(root)) == real(&earlier));
    let lost = plan.clear.values().filter(|keep| **keep != Keep::Foreign).count();
    if is_same || lost == 0 {
        return None;
    }
    let built = format!("the output folder was built by another recipe, `{}`", earlier.display());
    // If the earlier recipe no longer exists, assume that it was renamed or moved to this one.
    Some(if publication.force || !earlier.is_file() {
        let message = format!("{built}; this build replaces or removes {lost} of its files");
        Diagnostic::info("OUTPUT_OTHER_RECIPE", message)
    } else {
        let message = format!("{built}; this build would replace or remove {lost} of its files");
        Diagnostic::error("OUTPUT_OTHER_RECIPE", message)
            .remedy("give each recipe its own --out folder, or add --force to replace that build")
    })
}

/// What to say when a folder has no list of outputs, and yet has files that this build replaces. An
/// earlier build may have made them, and then its other files would mix with the new ones.
fn leftovers(
    disk: &Disk<'_>,
    before: &Manifest,
    plan: &OutputPlan,
    outputs: &Outputs,
) -> Option<Diagnostic> {
    if !before.files.is_empty() || plan.clear.is_empty() {
        return None;
    }
    let mut others = disk.files_under("");
    others.retain(|file| {
        let is_hidden = file.starts_with('.');
        !is_hidden && !outputs.contains_key(&path::fold(file)) && !plan.clear.contains_key(file)
    });
    let message = format!(
        "the output folder has no list of outputs, so files of an earlier build cannot be told from \
        yours: this build does not make `{}`, one of {} such files",
        others.first()?,
        others.len()
    );
    let remedy = "if a build made them, delete the output folder and build again";
    Some(Diagnostic::warning("OUTPUT_MANIFEST", message).remedy(remedy))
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
        .files
        .iter()
        .filter(|file| steps.insert(&file.step) && is_left(&file.step))
        .map(note)
        .collect()
}

pub(super) fn plan(
    root: &Path,
    before: &Manifest,
    publication: &Publication<'_>,
) -> Result<OutputPlan> {
    let mut disk =
        Disk { root, stamps: publication.stamps, checked: HashSet::new(), blocking: Vec::new() };
    let mut written: HashMap<&str, Vec<Digest>> = HashMap::default();
    before.files.iter().for_each(|file| written.entry(&file.path).or_default().push(file.digest));
    let keep = |path: &str, found: &Found| match (written.get(path), found) {
        (Some(digests), Found::File(digest)) if digests.contains(digest) => Keep::No,
        (Some(_), _) => Keep::Edited,
        (None, _) => Keep::Foreign,
    };

    let mut plan = OutputPlan::default();
    plan.after.origin = publication.origin.cloned();
    let mut respelt = HashSet::new();
    for old in &before.files {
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
            None if (publication.untouched)(&old.step) => plan.after.files.push(old.clone()),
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
    files.sort_unstable_by_key(|(folded, _)| *folded);
    files.iter().try_for_each(|(_, new)| disk.check_folders(&new.path))?;
    let found = parallel::map(&files, |(_, new)| disk.found(&new.path));
    for ((folded, new), found) in files.into_iter().zip(found) {
        let found = found?;
        if found == Found::File(new.digest)
            && !written.contains_key(&*new.path)
            && !respelt.contains_key(folded)
        {
            // A file of the user's already has these contents. Leave it off the list, so that it is
            // never removed.
            continue;
        }
        plan.after.files.push(new.clone());
        // On a case-insensitive file system the new spelling finds the old file, which is being
        // removed anyway.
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
    let blocking = std::mem::take(&mut disk.blocking);
    for path in disk.in_other_case(publication.files).into_iter().chain(blocking) {
        plan.clear.entry(path).or_insert(Keep::Foreign);
    }
    let takeover = other_recipe(root, before, &plan, publication);
    let leftovers = leftovers(&disk, before, &plan, publication.files);
    plan.findings.extend(takeover.into_iter().chain(leftovers));

    if !plan.write.is_empty() || !plan.clear.is_empty() {
        plan.findings.extend(left_behind(&plan.after, publication));
    }

    let foreign =
        plan.clear.iter().filter(|(_, keep)| **keep == Keep::Foreign && !publication.force);
    plan.findings.extend(foreign.map(|(path, _)| {
        Diagnostic::error(
            "OUTPUT_FOREIGN",
            "the build would replace this file, and icbm-run has no record of writing it",
        )
        .in_file(path)
        .remedy("move it away, choose another --out, or add --force to replace it and keep a copy")
    }));
    Ok(plan)
}
