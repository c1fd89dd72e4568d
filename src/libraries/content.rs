//! Which files make up a library, and a hash of them that is the same on every system.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, Hasher, Inputs, Job, Query, Stamps};
use crate::files::{Folder, Source};
use crate::order::Order;

pub(super) const MOST_FILES: usize = 20_000;
/// How many bytes are read to detect a binary file, whose cached digest can then be used.
const PEEK_BYTES: u64 = 4096;

/// Where a project keeps its libraries from git.
pub(super) fn store(project: &Path) -> PathBuf {
    project.join(".icbm-run").join("libraries")
}

/// Whether a file or folder with this name is part of a library. Files added by git, editors and
/// Explorer are not.
pub(super) fn is_content(name: &str) -> bool {
    let is_litter =
        ["Thumbs.db", "desktop.ini"].iter().any(|litter| name.eq_ignore_ascii_case(litter));
    !(name.starts_with('.') || name.ends_with('~') || is_litter)
}

/// Opens a library's folder, showing only the files that its hash covers.
pub(super) fn open(folder: &Path, label: &str) -> Result<Folder> {
    Ok(Folder::open(folder, label)?.showing(is_content))
}

pub(super) fn too_large(library: &str, limit: &str) -> Diagnostic {
    Diagnostic::error("LIBRARY_SIZE", format!("the library `{library}` has more than {limit}"))
        .remedy("keep it in a folder that holds nothing else")
}

/// Hashes a file with its line endings normalized, because git may change them in any file without
/// a zero byte.
fn portable_digest(mut bytes: Vec<u8>) -> Digest {
    if !bytes.contains(&0) {
        bytes.dedup_by(|next, kept| {
            let is_line_end = (*kept, *next) == (b'\r', b'\n');
            if is_line_end {
                *kept = b'\n';
            }
            is_line_end
        });
    }
    Digest::of(&bytes)
}

fn starts_binary(place: &Path) -> bool {
    let mut start = Vec::new();
    let read =
        std::fs::File::open(place).and_then(|file| file.take(PEEK_BYTES).read_to_end(&mut start));
    read.is_ok() && start.contains(&0)
}

/// Hashes the paths and contents of the library in `folder`, which is mounted in `inputs` as
/// `root`.
pub(super) fn hash(inputs: &Arc<Inputs>, root: &str, folder: &Path) -> Result<String> {
    let job = Job::top_level(inputs.clone());
    let (mut files, mut pending, mut seen) = (Vec::new(), job.list(root)?, 0);
    while let Some(entry) = pending.pop() {
        // Count folders too, because links between them can make an endless tree.
        seen += 1;
        if seen > MOST_FILES {
            return Err(too_large(root, &format!("{MOST_FILES} files")));
        } else if entry.is_dir {
            pending.extend(job.list(&entry.path)?);
        } else {
            files.push(entry.path);
        }
    }
    files.order_by(Ord::cmp);
    let mut hasher = Hasher::default();
    for file in files {
        let within = &file[root.len() + 1..];
        let place = within.split('/').fold(folder.to_owned(), |place, part| place.join(part));
        let digest = match starts_binary(&place) {
            true => inputs.answer(&Query::File(file.clone()))?.unwrap_or_default(),
            false => portable_digest(job.require(&file)?),
        };
        hasher.bytes(within).digest(&digest);
    }
    Ok(hasher.finish().to_string())
}

/// Hashes a library outside a build.
pub(super) fn hash_folder(folder: &Path) -> Result<String> {
    let mut inputs = Inputs::new(open(folder, "")?, Stamps::default());
    inputs.grant("library", open(folder, &folder.display().to_string())?);
    hash(&Arc::new(inputs), "@library", folder)
}
