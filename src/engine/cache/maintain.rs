//! The cache as a whole: its size, its cap and its health.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;

use super::{Index, LastBuild, packed};
use crate::diagnostic::Result;
use crate::engine::Digest;
use crate::engine::record::Record;
use crate::files::{io_error, is_temporary, write_atomic};
use crate::order::Order;

/// The subfolder for all the cache's files, so that a cache of another format can exist beside it.
const FORMAT: &str = "icbm-run-v1";
pub(super) const BLOBS: &str = "blobs";
pub(super) const RECORDS: &str = "records";
pub(super) const INDEXES: &str = "indexes";
pub(super) const BUILDS: &str = "builds";

/// A cache folder and the cap on its size.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

/// What a cache holds, and what was just removed from it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CacheSummary {
    /// The number of files.
    pub files: usize,
    /// Their total size.
    pub bytes: u64,
    /// The number of files removed: the damaged or the least recently used.
    pub removed_files: usize,
    /// Their total size.
    pub removed_bytes: u64,
}

struct Item {
    place: PathBuf,
    kind: &'static str,
    /// `None` for a temporary file that a killed build left.
    name: Option<Digest>,
    bytes: u64,
    used: SystemTime,
}

impl Cache {
    /// The cap on a cache's size unless the user sets another: 10 GiB.
    pub const DEFAULT_LIMIT: u64 = 10 << 30;

    /// The cache in `folder`, which need not exist yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), limit: Self::DEFAULT_LIMIT }
    }

    /// Sets the cap, in bytes.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The cap, in bytes.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The folder within [`Self::folder`] that holds all the cache's files.
    pub(crate) fn data_folder(&self) -> PathBuf {
        self.folder.join(FORMAT)
    }

    pub(super) fn place(&self, kind: &str, name: &Digest) -> PathBuf {
        let name = name.to_string();
        [&self.folder, Path::new(FORMAT), Path::new(kind), Path::new(&name[..2]), Path::new(&name)]
            .iter()
            .collect()
    }

    pub(super) fn lock_file(&self) -> Result<File> {
        let open = || {
            File::options()
                .create(true)
                .truncate(false)
                .read(true)
                .write(true)
                .open(self.data_folder().join("lock"))
        };
        std::fs::create_dir_all(self.data_folder()).and_then(|()| open()).map_err(|error| {
            io_error("use the cache folder", self.folder.display().to_string(), &error)
                .remedy("choose another with --cache, or build with --no-cache")
        })
    }

    fn items(&self) -> Vec<Item> {
        let of_kind = |kind: &'static str| {
            walkdir::WalkDir::new(self.data_folder().join(kind))
                .sort_by_file_name()
                .into_iter()
                .flatten()
                .filter_map(move |item| {
                    let metadata = item.metadata().ok().filter(|metadata| metadata.is_file())?;
                    let name = item.file_name().to_str()?;
                    let name =
                        if is_temporary(name) { None } else { Some(Digest::from_hex(name)?) };
                    Some(Item {
                        kind,
                        name,
                        bytes: metadata.len(),
                        used: metadata.modified().ok()?,
                        place: item.into_path(),
                    })
                })
        };
        [BLOBS, RECORDS, INDEXES, BUILDS].into_iter().flat_map(of_kind).collect()
    }

    /// Removes the items that `should_remove` picks. It gets each item and the total size of those
    /// that are left.
    fn remove(items: Vec<Item>, should_remove: impl Fn(&Item, u64) -> bool) -> CacheSummary {
        let mut summary = CacheSummary {
            files: items.len(),
            bytes: items.iter().map(|item| item.bytes).sum(),
            ..CacheSummary::default()
        };
        for item in items {
            if should_remove(&item, summary.bytes) && std::fs::remove_file(&item.place).is_ok() {
                summary.files -= 1;
                summary.bytes -= item.bytes;
                summary.removed_files += 1;
                summary.removed_bytes += item.bytes;
            }
        }
        summary
    }

    /// Measures the cache.
    pub fn info(&self) -> CacheSummary {
        Self::remove(self.items(), |_, _| false)
    }

    /// Reads every file, and removes those that fail their checksum.
    pub fn verify(&self) -> CacheSummary {
        Self::remove(self.items(), |item, _| match (item.kind, &item.name) {
            (_, None) => false,
            (BLOBS, Some(digest)) => packed::unpack(&item.place, digest).is_none(),
            (RECORDS, _) => packed::unseal::<(Digest, Vec<Arc<Record>>)>(&item.place).is_none(),
            (BUILDS, _) => packed::unseal::<LastBuild>(&item.place).is_none(),
            _ => packed::unseal::<Index>(&item.place).is_none(),
        })
    }

    /// Removes the least recently used files until the cache fits its cap. Waits for running builds
    /// to end.
    pub fn collect_garbage(&self) -> Result<CacheSummary> {
        let lock = self.lock_file()?;
        drop(lock.lock());
        Ok(self.shrink_to(self.limit))
    }

    fn shrink_to(&self, limit: u64) -> CacheSummary {
        // A cache hit updates only the index's time, so treat everything that an index names as
        // used at that time.
        let mut items = self.items();
        let mut used = HashMap::new();
        for item in items.iter().filter(|item| item.kind == INDEXES) {
            for run in packed::unseal::<Index>(&item.place).unwrap_or_default().steps.values() {
                for name in run.record.blobs().chain([&run.key]) {
                    let time = used.entry(*name).or_insert(item.used);
                    *time = item.used.max(*time);
                }
            }
        }
        items.order_by_key(|item| {
            item.name.map(|name| used.get(&name).map_or(item.used, |time| item.used.max(*time)))
        });
        let summary = Self::remove(items, |item, left| item.name.is_none() || left > limit);
        drop(write_atomic(&self.data_folder().join("size"), summary.bytes.to_string().as_bytes()));
        summary
    }

    /// Adds to the running estimate of the size, and cleans up once that passes the cap.
    pub(super) fn account_for(&self, written: u64) {
        if written == 0 {
            return;
        }
        let place = self.data_folder().join("size");
        let known = std::fs::read_to_string(&place).ok().and_then(|text| text.parse::<u64>().ok());
        let size = known.map_or_else(|| self.info().bytes, |known| known.saturating_add(written));
        drop(write_atomic(&place, size.to_string().as_bytes()));
        if size > self.limit
            && let Ok(lock) = self.lock_file()
            && lock.try_lock().is_ok()
        {
            // Leave room, or every build from now on would scan the cache.
            self.shrink_to(self.limit / 10 * 8);
        }
    }
}
