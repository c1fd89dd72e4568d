//! File metadata that avoids hashing a file again. A changed stamp causes a new hash, never a
//! rebuild by itself.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::{Digest, HashMap, lock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    size: u64,
    modified: Duration,
    /// The inode's change time, which every write updates and no program can set back.
    changed: Duration,
    id: u64,
}

fn since_epoch(time: io::Result<SystemTime>) -> Option<Duration> {
    time.ok()?.duration_since(UNIX_EPOCH).ok()
}

impl Stamp {
    #[cfg(unix)]
    fn of(metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        Some(Self {
            size: metadata.len(),
            modified: since_epoch(metadata.modified())?,
            changed: Duration::new(
                metadata.ctime().try_into().ok()?,
                metadata.ctime_nsec().try_into().ok()?,
            ),
            id: metadata.ino(),
        })
    }

    /// On Windows a program can restore all of a file's times, its change time too, and an edit in
    /// place keeps the file's ID. No stamp proves that a file is unchanged, so it is always hashed.
    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Option<Self> {
        None
    }

    /// Whether the file system's clock has ticked since the stamp, so that any further write would
    /// change it.
    fn is_settled(&self, now: Duration) -> bool {
        // Whole seconds suggest a file system with coarse times, such as FAT.
        let tick = |time: Duration| {
            Duration::from_millis(if time.subsec_nanos() == 0 { 2100 } else { 50 })
        };
        [self.modified, self.changed].into_iter().all(|time| time + tick(time) < now)
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct StampedDigest {
    stamp: Stamp,
    digest: Digest,
    /// Whether this build found the stamp unchanged.
    #[serde(skip)]
    is_used: AtomicBool,
}

/// Stamps and digests, keyed by the bytes of each file's path.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stamped(HashMap<serde_bytes::ByteBuf, StampedDigest>);

/// Hashes files, but reuses an earlier build's digest if a file's stamp is the same.
#[derive(Debug, Default)]
pub(crate) struct Stamps {
    earlier: Stamped,
    fresh: Mutex<Stamped>,
}

impl Stamps {
    pub fn new(earlier: Stamped) -> Self {
        Self { earlier, fresh: Mutex::default() }
    }

    /// The digest of the file at `place`, whose `metadata` was just read.
    pub fn digest(&self, place: &Path, metadata: &Metadata) -> io::Result<Digest> {
        let key = serde_bytes::Bytes::new(place.as_os_str().as_encoded_bytes());
        let stamp = Stamp::of(metadata).filter(|stamp| {
            since_epoch(Ok(SystemTime::now())).is_some_and(|now| stamp.is_settled(now))
        });
        let known = self.earlier.0.get(key);
        if let Some(known) = known.filter(|known| Some(known.stamp) == stamp) {
            known.is_used.store(true, Ordering::Relaxed);
            return Ok(known.digest);
        }
        let digest =
            Digest(blake3::Hasher::new().update_reader(File::open(place)?)?.finalize().into());
        if let Some(stamp) = stamp {
            lock(&self.fresh)
                .0
                .insert(key.to_owned(), StampedDigest { stamp, digest, is_used: true.into() });
        }
        Ok(digest)
    }

    /// The stamps of the files that this build looked at.
    pub fn current(&self) -> Stamped {
        let fresh = lock(&self.fresh);
        let all = self.earlier.0.iter().chain(&fresh.0);
        let used = all.filter(|(_, known)| known.is_used.load(Ordering::Relaxed));
        Stamped(
            used.map(|(place, known)| {
                (place.clone(), StampedDigest { is_used: false.into(), ..*known })
            })
            .collect(),
        )
    }

    /// Whether this build has new stamps to save for the next one.
    pub fn needs_saving(&self) -> bool {
        !lock(&self.fresh).0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_trusted_only_after_its_file_systems_tick() {
        let settled = |written, now| {
            let time = Duration::from_millis(written);
            Stamp { size: 1, modified: time, changed: time, id: 1 }
                .is_settled(Duration::from_millis(now))
        };
        assert!(!settled(10_001, 10_017));
        assert!(settled(10_001, 10_100));
        assert!(!settled(10_000, 11_900));
        assert!(settled(10_000, 12_200));
        assert!(!settled(99_001, 10_000));
    }
}
