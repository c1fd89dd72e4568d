//! Fetches one folder of one revision, using the `git` that the user has installed.
//!
//! Nothing is checked out. The files are copied from git's objects, so hooks, filters and
//! line-ending settings have no effect, and every system gets the same bytes.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::content::{MOST_FILES, is_content, too_large};
use super::manifest::{Git, Origin};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, path};

const MOST_BYTES: u64 = 4 << 30;
const LFS_POINTER: &[u8] = b"version https://git-lfs.";

/// A temporary repository without a work tree.
struct Repository<'a> {
    folder: tempfile::TempDir,
    /// How messages name what is fetched.
    label: &'a str,
}

struct Blob {
    path: String,
    id: String,
    bytes: u64,
}

fn not_started(error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        ErrorKind::NotFound => {
            "a library from git needs the program `git`, which was not found".into()
        }
        _ => format!("cannot start `git`: {error}"),
    };
    Diagnostic::error("GIT_MISSING", message)
        .remedy("install git from git-scm.com, or download the library and add its folder")
}

impl<'a> Repository<'a> {
    fn new(label: &'a str) -> Result<Self> {
        let folder =
            tempfile::tempdir().map_err(|error| io_error("fetch the library", label, &error))?;
        let repository = Self { folder, label };
        repository.output(&mut repository.command(&[
            "init",
            "--quiet",
            "--bare",
            "--template=",
        ]))?;
        Ok(repository)
    }
}

impl Repository<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(self.folder.path()).args(["-c", "gc.auto=0"]);
        command.args(["-c", "maintenance.auto=false"]).args(arguments);
        // If a git hook runs us, these variables point at the hook's repository.
        for name in ["GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"] {
            command.env_remove(name);
        }
        command
    }

    fn output(&self, command: &mut Command) -> Result<Vec<u8>> {
        let output = command.stdin(Stdio::null()).output().map_err(|error| not_started(&error))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let cause =
            said.lines().find_map(|line| line.strip_prefix("fatal: ")).unwrap_or(said.trim());
        Err(Diagnostic::error("GIT_FAILED", format!("git cannot get `{}`: {cause}", self.label))
            .remedy("check the URL, the revision, the folder and your connection"))
    }

    fn commit_of(&self, rev: &str) -> Result<String> {
        let arguments = ["rev-parse", "--verify", "--quiet", &format!("{rev}^{{commit}}")];
        let id = self.output(&mut self.command(&arguments)).map_err(|error| Diagnostic {
            message: format!("git cannot get `{}`: there is no revision `{rev}`", self.label),
            ..error
        })?;
        Ok(String::from_utf8_lossy(&id).trim().to_owned())
    }

    /// Fetches a revision, and returns its commit.
    fn fetch(&self, url: &OsString, rev: &str) -> Result<String> {
        let fetch = |options: &[&str], wanted: &[&str]| {
            let mut command =
                self.command(&["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"]);
            self.output(command.args(options).arg("--").arg(url).args(wanted))
        };
        if fetch(&["--depth=1"], &[rev]).is_ok() {
            return self.commit_of("FETCH_HEAD");
        }
        // The revision is an abbreviated commit, or the server only serves whole branches.
        fetch(&[], &["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"])?;
        self.commit_of(rev)
    }

    fn unfit(&self, file: &str, cause: &str) -> Diagnostic {
        Diagnostic::error("LIBRARY_FILE", format!("`{file}` in `{}` {cause}", self.label))
            .remedy("a library holds plain files that Windows can hold too; tell its author")
    }

    fn blobs(&self, commit: &str, folder: &str) -> Result<Vec<Blob>> {
        let tree = format!("{commit}:{folder}");
        let listing = self.output(&mut self.command(&["ls-tree", "-r", "-l", "-z", &tree]))?;
        let (mut blobs, mut seen) = (Vec::new(), HashSet::new());
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let (facts, file) = line.split_once('\t').unwrap_or(("", line));
            if !file.split('/').all(is_content) {
                continue;
            }
            let facts: Vec<_> = facts.split_whitespace().collect();
            let ["100644" | "100755", _, id, bytes] = facts[..] else {
                return Err(self.unfit(file, "is a link or a submodule"));
            };
            if file.contains('\\') || path::check_portable(file).is_err() {
                return Err(self.unfit(file, "has a name that Windows forbids"));
            } else if !seen.insert(path::fold(file)) {
                return Err(self.unfit(file, "differs from another file only in letter case"));
            }
            blobs.push(Blob {
                path: file.into(),
                id: id.into(),
                bytes: bytes.parse().unwrap_or(0),
            });
        }
        if blobs.len() > MOST_FILES || blobs.iter().map(|blob| blob.bytes).sum::<u64>() > MOST_BYTES
        {
            let limit = format!("{MOST_FILES} files or {} GiB", MOST_BYTES >> 30);
            return Err(too_large(self.label, &limit));
        }
        Ok(blobs)
    }

    /// Writes the files under `target`. Returns the first one that is only a Git LFS pointer, if
    /// any.
    fn copy<'a>(&self, blobs: &'a [Blob], target: &Path) -> io::Result<Option<&'a Blob>> {
        let mut ids = tempfile::tempfile()?;
        blobs.iter().try_for_each(|blob| writeln!(ids, "{}", blob.id))?;
        ids.rewind()?;
        let mut child =
            self.command(&["cat-file", "--batch"]).stdin(ids).stdout(Stdio::piped()).spawn()?;
        let copied = child.stdout.take().map_or(Ok(None), |stream| {
            let (mut stream, mut pointer) = (BufReader::new(stream), None);
            // Each answer is a header line, the bytes and a newline.
            for blob in blobs {
                let (place, mut start) = (target.join(&blob.path), Vec::new());
                stream.skip_until(b'\n')?;
                let mut bytes = stream.by_ref().take(blob.bytes);
                bytes.by_ref().take(LFS_POINTER.len() as u64).read_to_end(&mut start)?;
                pointer = pointer.or((start == LFS_POINTER).then_some(blob));
                place.parent().map_or(Ok(()), std::fs::create_dir_all)?;
                io::copy(&mut start.chain(bytes), &mut std::fs::File::create_new(place)?)?;
                stream.read_exact(&mut [0])?;
            }
            Ok(pointer)
        });
        child.wait()?;
        copied
    }
}

/// What git takes as the repository's URL. The path of a local repository starts at `project`.
fn url_of(git: &Git, project: &Path) -> OsString {
    match Git::is_url(&git.url) {
        true => git.url.clone().into(),
        false => path::for_people(project).join(&git.url).into_os_string(),
    }
}

/// The commit of `HEAD`, and of each branch and tag by its full name, such as `refs/tags/v1`.
pub(super) fn references(git: &Git, project: &Path) -> Result<BTreeMap<String, String>> {
    let repository = Repository::new(&git.url)?;
    let mut command = repository.command(&["ls-remote", "--"]);
    command.arg(url_of(git, project)).args(["HEAD", "refs/heads/*", "refs/tags/*"]);
    let listing = repository.output(&mut command)?;
    let mut commits = BTreeMap::new();
    for line in String::from_utf8_lossy(&listing).lines() {
        // An annotated tag has a second line, which ends in `^{}` and names its commit.
        if let Some((commit, name)) = line.split_once('\t') {
            commits.insert(name.trim_end_matches("^{}").to_owned(), commit.to_owned());
        }
    }
    Ok(commits)
}

/// Writes the library's files as they are at `rev` into the empty folder `target`, and returns the
/// commit.
pub(super) fn export(git: &Git, rev: &str, project: &Path, target: &Path) -> Result<String> {
    let label = Origin::Git(git.clone()).to_string();
    let failed = |error| io_error("fetch the library", &label, &error);
    let repository = Repository::new(&label)?;
    let commit = repository.fetch(&url_of(git, project), rev)?;
    let blobs = repository.blobs(&commit, &git.folder)?;
    match repository.copy(&blobs, target).map_err(failed)? {
        Some(pointer) => Err(repository.unfit(&pointer.path, "is kept in Git LFS")),
        None => Ok(commit),
    }
}
