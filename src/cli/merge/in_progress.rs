//! Resolves a merge that git has begun.
//!
//! Git has already mixed both sides' files in the folder, with no regard for IDs. So our side is
//! read from `HEAD`, and the result replaces what git wrote. What the user has edited since is kept.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::cli::git::{Checkout, records};
use crate::cli::version::Version;
use crate::diagnostic::{Diagnostic, Result, codes};
use crate::files::commit::{self, Change, Committer};
use crate::files::{Edits, Source, Text, merge_conflict, path};
use crate::versions::all_files;

pub(super) struct GitMerge {
    checkout: Checkout,
    /// The commit that is being merged in.
    pub theirs: String,
    /// The files that git could not merge.
    unmerged: BTreeSet<String>,
    /// The folded paths of the files that are ours but not committed, which git is not told about.
    uncommitted: BTreeSet<String>,
}

fn refusal(message: &str, remedy: &str) -> Diagnostic {
    codes::MERGE_GIT_STATE.say(message).remedy(remedy)
}

impl GitMerge {
    /// The merge that is in progress in the repository that holds a folder, if there is one.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let Ok(checkout) = Checkout::holding(folder) else { return Ok(None) };
        let listed = checkout.run(&["ls-files", "--unmerged", "-z"])?;
        let paths = records(&listed)
            .into_iter()
            .filter_map(|record| Some(record.split_once('\t')?.1.to_owned()));
        let unmerged = BTreeSet::from_iter(paths);
        match checkout.resolve("MERGE_HEAD", "commit") {
            Some(theirs) => {
                Ok(Some(Self { checkout, theirs, unmerged, uncommitted: BTreeSet::new() }))
            }
            None if unmerged.is_empty() => Ok(None),
            None => Err(refusal(
                "git has unresolved conflicts here that are not those of a merge",
                "abort the rebase or the cherry-pick, and use `git merge --no-commit`",
            )),
        }
    }

    /// Undoes a merge that wrote its files but was stopped before git was told, and says whether
    /// there was one. Its files would pass for the user's edits, and git would commit the old IDs.
    pub fn undo_unstaged(&self, folder: &Path) -> Result<bool> {
        let Some(last) = commit::history(folder)?.pop() else { return Ok(false) };
        if !self.checkout.is_index_as_noted(&last.data, &self.theirs)? {
            return Ok(false);
        }
        match Committer::lock(folder)?.undo() {
            Err(error) if error.code == "UNDO_FILE_CHANGED" => Ok(false),
            undone => undone.map(|_| true),
        }
    }

    /// The commit that both sides came from.
    pub fn base(&self) -> Result<String> {
        let found = self.checkout.run(&["merge-base", "HEAD", &self.theirs])?;
        Ok(String::from_utf8_lossy(&found).trim().to_owned())
    }

    /// Makes `ours` our side of the merge, and returns the files that the user has merged by hand.
    pub fn separate(
        &mut self,
        base: &Version,
        ours: &mut Version,
        theirs: &Version,
    ) -> Result<Edits> {
        let (disk, checkout) = (&ours.disk, &self.checkout);
        if theirs.commit.as_ref() != Some(&self.theirs) {
            let merged_in = checkout.edits_to(&self.theirs, disk)?;
            for path in all_files(&merged_in.over(disk))? {
                if merged_in.over(disk).read(&path)? != theirs.files().read(&path)? {
                    let message = format!(
                        "git is merging something else than `{}` into this folder",
                        theirs.name
                    );
                    return Err(refusal(
                        &message,
                        "run `icbm-run merge` with the folder alone, or `git merge --abort`",
                    ));
                }
            }
        }
        let written = checkout.resolve("AUTO_MERGE", "tree").ok_or_else(|| {
            refusal(
                "git has kept no record of what it merged",
                "install git 2.34 or later, and merge without --strategy",
            )
        })?;
        let (edited, unstaged) =
            (checkout.changed_since(Some(&written))?, checkout.changed_since(None)?);
        let mut settled = Edits::default();
        for path in &edited {
            let bytes = disk.read(path)?;
            if unstaged.contains(path) && base.files().read(path)? == theirs.files().read(path)? {
                self.uncommitted.insert(path::fold(path));
            } else if let Some(error) =
                bytes.clone().and_then(|bytes| merge_conflict(&Text::from_bytes(bytes).content))
            {
                let remedy = "finish merging this file by hand, or take your edits back with `git checkout AUTO_MERGE -- FILE`";
                return Err(error.in_file(path).remedy(remedy));
            } else {
                settled.set(path, bytes);
            }
        }
        let untracked = records(&checkout.run(&["ls-files", "--others", "-z"])?);
        self.uncommitted.extend(untracked.iter().map(|path| path::fold(path)));
        let mut edits = Edits::default();
        for (path, bytes) in checkout.edits_to("HEAD", disk)?.iter() {
            if !self.uncommitted.contains(&path::fold(path)) {
                edits.set(path, bytes.map(<[u8]>::to_vec));
            }
        }
        ours.edits = edits;
        Ok(settled)
    }

    /// The files that git is told are resolved.
    pub fn to_stage(&self, changes: &[Change]) -> Vec<String> {
        let changed = changes.iter().map(|change| &change.path);
        let paths = changed
            .filter(|path| !self.uncommitted.contains(&path::fold(path)))
            .chain(&self.unmerged);
        Vec::from_iter(BTreeSet::from_iter(paths).into_iter().cloned())
    }

    /// The journal's note, with which `undo` takes the staging of these files back.
    pub fn note(&self, paths: &[String]) -> Result<Value> {
        self.checkout.note_index(paths, &self.theirs)
    }

    pub fn stage(&self, paths: &[String]) -> Result<()> {
        self.checkout
            .run_with(&["update-index", "--add", "--remove", "-z", "--stdin"], paths, None)
            .map(drop)
    }
}
