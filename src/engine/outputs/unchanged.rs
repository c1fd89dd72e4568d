//! Checks that an output folder is exactly as a build left it. In any doubt the answer is no, and
//! a whole plan is made.

use std::fs::DirEntry;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::engine::{Digest, HashMap, Stamps};
use crate::files::path;
use crate::parallel;

/// The name of an entry, and its digest unless it is a folder.
type Expected<'a> = (&'a str, Option<Digest>);

/// Whether `root` has these files, under these spellings and behind no link, and nothing that
/// differs from them only in letter case. It gives up once `is_refuted` is set.
pub(super) fn holds<'a>(
    root: &Path,
    files: impl Iterator<Item = (&'a str, Digest)>,
    stamps: &Stamps,
    is_refuted: &AtomicBool,
) -> bool {
    let mut folders: HashMap<&str, Vec<Expected<'_>>> = HashMap::default();
    for (file, digest) in files {
        let (mut rest, mut digest) = (file, Some(digest));
        loop {
            let (folder, name) = path::split(rest);
            let entries = folders.entry(folder).or_default();
            entries.push((name, digest.take()));
            if entries.len() > 1 || folder.is_empty() {
                break;
            }
            rest = folder;
        }
    }
    let folders = Vec::from_iter(folders);
    let is_as_expected = |item: &DirEntry, digest: Option<Digest>| match item.metadata() {
        _ if is_refuted.load(Ordering::Relaxed) => false,
        Ok(metadata) if metadata.is_file() => {
            digest.is_some() && stamps.digest(&item.path(), &metadata).ok() == digest
        }
        Ok(metadata) => metadata.is_dir() && digest.is_none(),
        Err(_) => false,
    };
    let results = parallel::map(&folders, |(folder, expected)| {
        let Some(items) = listed(&root.join(folder), expected) else { return false };
        !parallel::map(&items, |(item, digest)| is_as_expected(item, *digest)).contains(&false)
    });
    !results.contains(&false)
}

/// Pairs each expected entry with the folder's. Returns `None` if one is missing or has another
/// spelling.
fn listed(folder: &Path, expected: &[Expected<'_>]) -> Option<Vec<(DirEntry, Option<Digest>)>> {
    let by_folded_name: HashMap<String, Expected<'_>> =
        expected.iter().map(|entry| (path::fold(entry.0), *entry)).collect();
    let mut items = Vec::new();
    for item in std::fs::read_dir(folder).ok()? {
        let item = item.ok()?;
        let Ok(name) = item.file_name().into_string() else { continue };
        match by_folded_name.get(&path::fold(&name)) {
            Some(&(spelling, digest)) if spelling == name => items.push((item, digest)),
            Some(_) => return None,
            None => {}
        }
    }
    (items.len() == expected.len()).then_some(items)
}
