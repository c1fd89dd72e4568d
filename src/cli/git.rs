//! Reads a mod's folder as it is at a revision of the git repository that holds it.

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Edits, Source, path, read_file, scratch_folder};
use crate::versions::all_files;

/// A folder in a git work tree. All paths start at this folder.
pub(super) struct Checkout {
    folder: PathBuf,
    /// The folder's path in the repository, with a final slash unless it is the top.
    prefix: String,
}

/// The parts of git's output for `-z`.
pub(super) fn records(output: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(output).split_terminator('\0').map(str::to_owned).collect()
}

fn first_line(output: &[u8]) -> String {
    String::from_utf8_lossy(output).lines().next().unwrap_or_default().to_owned()
}

impl Checkout {
    /// Fails if git is missing, or if no repository holds the folder.
    pub fn holding(folder: &Path) -> Result<Self> {
        let checkout = Self { folder: folder.to_owned(), prefix: String::new() };
        let prefix = first_line(&checkout.run(&["rev-parse", "--show-prefix"])?);
        Ok(Self { prefix, ..checkout })
    }

    /// The top folder of the work tree.
    pub fn top(&self) -> Result<PathBuf> {
        Ok(first_line(&self.run(&["rev-parse", "--show-toplevel"])?).into())
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        self.run_with(arguments, &[], None)
    }

    /// Runs git with some records as its input, and with another index than the user's.
    pub fn run_with(
        &self,
        arguments: &[&str],
        input: &[String],
        index: Option<&Path>,
    ) -> Result<Vec<u8>> {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(arguments);
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_LITERAL_PATHSPECS", "1");
        command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
        let mut start = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(
                input.iter().flat_map(|record| [record, "\0"]).collect::<String>().as_bytes(),
            )?;
            file.rewind()?;
            command.stdin(file).output()
        };
        let output = start().map_err(|error| {
            Diagnostic::error("GIT_MISSING", format!("cannot start `git`: {error}"))
                .remedy("install git from git-scm.com, or name folders instead of revisions")
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let message =
            format!("`git {}` failed: {}", arguments[0], said.trim().trim_start_matches("fatal: "));
        Err(Diagnostic::error("GIT_FAILED", message).remedy("run `git status` in the mod's folder"))
    }

    /// The ID of the commit or the tree that a name stands for, if there is one.
    pub fn resolve(&self, name: &str, kind: &str) -> Option<String> {
        let wanted = format!("{name}^{{{kind}}}");
        let found = self.run(&["rev-parse", "--verify", "--quiet", &wanted]);
        found.ok().filter(|_| !name.starts_with('-')).map(|id| first_line(&id))
    }

    /// The tracked files that differ from those of a revision, or with `None` from the index.
    pub fn changed_since(&self, id: Option<&str>) -> Result<BTreeSet<String>> {
        let flags = ["diff", "--name-only", "-z", "--no-renames", "--relative", "--no-ext-diff"];
        let arguments = [&flags[..], id.as_slice(), &["--"]].concat();
        Ok(records(&self.run(&arguments)?).into_iter().collect())
    }

    /// The edits that turn `disk`, which is this folder, into a revision. Files are converted as by
    /// a checkout, so their line ends match, and those in Git LFS have their contents.
    pub fn edits_to(&self, id: &str, disk: &dyn Source) -> Result<Edits> {
        let (changed, mut wanted, mut edits) =
            (self.changed_since(Some(id))?, Vec::new(), Edits::default());
        let (mut tracked, mut submodules) = (BTreeSet::new(), Vec::new());
        for record in records(&self.run(&["ls-tree", "-r", "-z", id])?) {
            let (facts, file) = record.split_once('\t').unwrap_or_default();
            tracked.insert(path::fold(&path::normalize(file)?));
            if facts.starts_with("100") {
                wanted.extend(
                    (changed.contains(file) || disk.find(file)?.is_none()).then(|| file.to_owned()),
                );
            } else if changed.contains(file) {
                let message =
                    "this link or submodule differs in the revision, and cannot be read there";
                let error = Diagnostic::error("GIT_FAILED", message).in_file(file);
                return Err(
                    error.remedy("check the revision out into another folder, and name that")
                );
            } else {
                submodules.push(path::fold(file) + "/");
            }
        }
        for file in all_files(disk)? {
            let folded = path::fold(&file);
            if !tracked.contains(&folded) && !submodules.iter().any(|top| folded.starts_with(top)) {
                edits.set(&file, None);
            }
        }
        if wanted.is_empty() {
            return Ok(edits);
        }
        let scratch = scratch_folder()?;
        let (index, files) = (scratch.path().join("index"), scratch.path().join("files"));
        let prefix = format!("--prefix={}/", files.display().to_string().replace('\\', "/"));
        self.run_with(&["read-tree", id], &[], Some(&index))?;
        self.run_with(&["checkout-index", &prefix, "-z", "--stdin"], &wanted, Some(&index))?;
        for file in wanted {
            edits.set(&file, Some(read_file(&files.join(&self.prefix).join(&file), &file)?));
        }
        Ok(edits)
    }

    /// Notes what the index has for some files, while the commit `theirs` is being merged in.
    pub fn note_index(&self, paths: &[String], theirs: &str) -> Result<Value> {
        let whole: BTreeSet<_> =
            paths.iter().map(|path| format!("{}{path}", self.prefix)).collect();
        // An entry with the mode 0 removes what the index has for a path.
        let no_object = "0".repeat(theirs.len());
        let mut entries: Vec<_> =
            whole.iter().map(|path| format!("0 {no_object}\t{path}")).collect();
        for entry in records(&self.run(&["ls-files", "--stage", "--full-name", "-z"])?) {
            if entry.split_once('\t').is_some_and(|parts| whole.contains(parts.1)) {
                entries.push(entry);
            }
        }
        Ok(json!({ "gitIndex": entries, "theirs": theirs }))
    }

    /// Whether the index still has what [`Self::note_index`] noted for some paths.
    pub fn is_index_as_noted(&self, note: &Value, theirs: &str) -> Result<bool> {
        let mut paths = Vec::new();
        for entry in note["gitIndex"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let path = entry.strip_prefix("0 ").and_then(|rest| rest.split_once('\t'));
            let path = path.and_then(|parts| parts.1.strip_prefix(self.prefix.as_str()));
            paths.extend(path.map(str::to_owned));
        }
        Ok(!paths.is_empty() && self.note_index(&paths, theirs)? == *note)
    }
}

/// Puts back what [`Checkout::note_index`] noted, if git is still in that merge.
pub(super) fn restore_index(folder: &Path, note: &Value) -> Result<()> {
    let Some(entries) = note["gitIndex"].as_array() else { return Ok(()) };
    let checkout = Checkout::holding(folder)?;
    if checkout.resolve("MERGE_HEAD", "commit").as_deref() != note["theirs"].as_str() {
        return Ok(());
    }
    let entries: Vec<_> = entries.iter().filter_map(Value::as_str).map(str::to_owned).collect();
    checkout.run_with(&["update-index", "-z", "--index-info"], &entries, None).map(drop)
}
