//! One build's use of the cache.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::maintain::{BLOBS, BUILDS, INDEXES, RECORDS};
use super::{Cache, Index, LastBuild, packed};
use crate::diagnostic::Result;
use crate::engine::record::Record;
use crate::engine::{Digest, lock};
use crate::files::{io_error, write_atomic, write_parts};

/// How many versions of its input files a step remembers under one key.
const RECORDS_PER_KEY: usize = 64;
/// How many bytes of blobs stay in memory, to be checked and published.
const MOST_HELD_BYTES: usize = 192 << 20;
/// A blob that is read from the disk stays in memory if it is no larger. A check reads each script
/// several times.
const SMALL_BLOB: usize = 64 << 10;

/// Blobs in memory.
#[derive(Default)]
pub(crate) struct Blobs {
    by_digest: HashMap<Digest, Arc<Vec<u8>>>,
    bytes: usize,
}

impl Blobs {
    fn add(&mut self, digest: Digest, bytes: Arc<Vec<u8>>) {
        let length = bytes.len();
        if self.by_digest.insert(digest, bytes).is_none() {
            self.bytes += length;
        }
    }

    fn add_if_room(&mut self, digest: Digest, bytes: Arc<Vec<u8>>) {
        if self.bytes + bytes.len() <= MOST_HELD_BYTES {
            self.add(digest, bytes);
        }
    }
}

pub(crate) enum Store {
    Disk {
        cache: Cache,
        /// The name of the recipe's index and of its last build.
        recipe: Digest,
        /// A shared lock, which keeps a clean-up from deleting what this build has just stored.
        in_use: Option<File>,
        written: AtomicU64,
        /// Damage was found, so a blob counts as present only once it has been read.
        is_suspect: AtomicBool,
        held: Mutex<Blobs>,
    },
    /// With the cache off, outputs wait here to be published.
    Memory(Mutex<Blobs>),
}

impl Store {
    pub fn in_memory() -> Self {
        Self::Memory(Mutex::default())
    }

    /// Opens the cache for the recipe at `recipe`. Nothing is created unless `written` is true.
    pub fn open(cache: &Cache, recipe: &Path, written: bool) -> Result<Self> {
        let in_use = written.then(|| cache.lock_file()).transpose()?;
        // Some network drives have no locks. A clean-up at the wrong moment then costs a miss.
        let in_use = in_use.filter(|file| file.lock_shared().is_ok());
        Ok(Self::Disk {
            cache: cache.clone(),
            recipe: Digest::of(recipe.as_os_str().as_encoded_bytes()),
            in_use,
            written: AtomicU64::new(0),
            is_suspect: AtomicBool::new(false),
            held: Mutex::default(),
        })
    }

    /// Whether what is stored outlives the build.
    pub fn is_lasting(&self) -> bool {
        matches!(self, Self::Disk { .. })
    }

    fn place(&self, kind: &str, name: &Digest) -> Option<PathBuf> {
        let Self::Disk { cache, .. } = self else { return None };
        Some(cache.place(kind, name))
    }

    fn write(&self, place: &Path, parts: &[Cow<[u8]>]) -> Result<()> {
        let Self::Disk { cache, written, .. } = self else { return Ok(()) };
        written.fetch_add(parts.iter().map(|part| part.len() as u64).sum(), Ordering::Relaxed);
        write_parts(place, parts).map_err(|error| {
            io_error("write to the cache", cache.folder().display().to_string(), &error)
        })
    }

    /// From now on, verifies each blob that [`Self::has`] finds.
    pub fn distrust(&self) {
        if let Self::Disk { is_suspect, .. } = self {
            is_suspect.store(true, Ordering::Relaxed);
        }
    }

    pub fn has(&self, digest: &Digest) -> bool {
        match self {
            Self::Disk { is_suspect, .. } if is_suspect.load(Ordering::Relaxed) => {
                self.read(digest).is_some()
            }
            Self::Disk { cache, .. } => cache.place(BLOBS, digest).is_file(),
            Self::Memory(blobs) => lock(blobs).by_digest.contains_key(digest),
        }
    }

    /// Reads a blob, if it exists and is intact.
    pub fn get(&self, digest: &Digest) -> Option<Vec<u8>> {
        self.share(digest).map(Arc::unwrap_or_clone)
    }

    /// The same, without a copy of a blob that is in memory.
    pub fn share(&self, digest: &Digest) -> Option<Arc<Vec<u8>>> {
        let (Self::Disk { held: blobs, .. } | Self::Memory(blobs)) = self;
        let held = lock(blobs).by_digest.get(digest).cloned();
        held.or_else(|| {
            let bytes = Arc::new(self.read(digest)?);
            if bytes.len() <= SMALL_BLOB {
                lock(blobs).add_if_room(*digest, bytes.clone());
            }
            Some(bytes)
        })
    }

    /// Reads a blob from the disk. A damaged one is deleted, so that it can be stored again.
    fn read(&self, digest: &Digest) -> Option<Vec<u8>> {
        let place = self.place(BLOBS, digest)?;
        packed::unpack(&place, digest).or_else(|| std::fs::remove_file(place).ok().and(None))
    }

    /// Stores an output, which is likely to be read again in this build.
    pub fn put_output(&self, bytes: Vec<u8>) -> Result<Digest> {
        let digest = Digest::of(&bytes);
        match self {
            Self::Memory(blobs) => lock(blobs).add(digest, bytes.into()),
            Self::Disk { held, .. } => {
                self.put_as(digest, &bytes)?;
                lock(held).add_if_room(digest, bytes.into());
            }
        }
        Ok(digest)
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Digest> {
        let digest = Digest::of(bytes);
        self.put_as(digest, bytes).map(|()| digest)
    }

    pub fn put_as(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        if self.has(&digest) { Ok(()) } else { self.add(digest, bytes) }
    }

    fn add(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Disk { cache, .. } => {
                self.write(&cache.place(BLOBS, &digest), &packed::pack(bytes))?
            }
            Self::Memory(blobs) => lock(blobs).add(digest, bytes.to_vec().into()),
        }
        Ok(())
    }

    /// The runs made under a key, newest first.
    pub fn records(&self, key: &Digest) -> Vec<Arc<Record>> {
        let sealed = self
            .place(RECORDS, key)
            .and_then(|place| packed::unseal::<(Digest, Vec<Arc<Record>>)>(&place));
        sealed.filter(|(owner, _)| owner == key).map(|(_, records)| records).unwrap_or_default()
    }

    pub fn add_record(&self, key: &Digest, record: &Arc<Record>) -> Result<()> {
        let Some(place) = self.place(RECORDS, key) else { return Ok(()) };
        let others = self.records(key).into_iter().filter(|other| other.reads != record.reads);
        let records: Vec<_> =
            std::iter::once(record.clone()).chain(others).take(RECORDS_PER_KEY).collect();
        self.write(&place, &[packed::seal(&(key, records)).into()])
    }

    pub fn index(&self) -> Index {
        let Self::Disk { cache, recipe, .. } = self else { return Index::default() };
        packed::unseal(&cache.place(INDEXES, recipe)).unwrap_or_default()
    }

    pub fn last_build(&self) -> LastBuild {
        let Self::Disk { cache, recipe, .. } = self else { return LastBuild::default() };
        packed::unseal(&cache.place(BUILDS, recipe)).unwrap_or_default()
    }

    /// Ends the build's use of the cache, and replaces the files that are given. Errors are
    /// ignored, since a correct result does not depend on any of this.
    pub fn finish(&self, index: Option<&Index>, last_build: Option<&LastBuild>) {
        let Self::Disk { cache, recipe, in_use, written, .. } = self else { return };
        let files = [(BUILDS, last_build.map(packed::seal)), (INDEXES, index.map(packed::seal))];
        for (kind, sealed) in files {
            let place = cache.place(kind, recipe);
            match sealed {
                Some(bytes) => drop(write_atomic(&place, &bytes)),
                // The file's time tells a clean-up that this recipe's results are still in use.
                None => drop(
                    File::options()
                        .write(true)
                        .open(place)
                        .and_then(|file| file.set_modified(SystemTime::now())),
                ),
            }
        }
        drop(in_use.as_ref().map(File::unlock));
        cache.account_for(written.load(Ordering::Relaxed));
    }
}
