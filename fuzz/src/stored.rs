//! The files that icbm-run keeps for itself.

use std::path::Path;
use std::sync::LazyLock;

use crate::engine::{Digest, cache, codec};

/// What `journal` expects of its parent.
const RECORDS: &str = "records";

#[path = "../../src/files/commit/journal.rs"]
mod journal;
#[path = "../../src/engine/cache/packed.rs"]
mod packed;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// A stored value, an index, a blob, a journal or a backup, as the first byte says.
pub fn records(bytes: &[u8]) {
    let Some((kind, bytes)) = bytes.split_first() else { return };
    let saved = |name: &str, bytes: &[u8]| {
        let place = FOLDER.path().join(name);
        std::fs::write(&place, bytes).map(|()| place).unwrap()
    };
    match kind % 5 {
        0 => {
            let (store, decoders) = (cache::Store::in_memory(), Default::default());
            let Some(value) = codec::load(&store.put(bytes).unwrap(), &store, &decoders) else {
                return;
            };
            let digest = codec::save(&value, &store).unwrap().0;
            assert_eq!(codec::digest_of(&codec::load(&digest, &store, &decoders).unwrap()), digest);
        }
        1 => {
            let sealed = [&Digest::of(bytes).0[..], bytes].concat();
            _ = packed::unseal::<cache::Index>(&saved("index", &sealed));
        }
        2 => {
            let digest = Digest::of(bytes);
            assert_eq!(packed::unpack(&saved("blob", bytes), &digest), None);
            assert_eq!(
                packed::unpack(&saved("blob", &packed::pack(bytes).concat()), &digest).unwrap(),
                bytes
            );
        }
        3 => {
            saved(journal::JOURNAL, bytes);
            let Ok(Some(read)) = journal::Journal::read(FOLDER.path()) else { return };
            saved(journal::JOURNAL, &read.to_bytes());
            let again = journal::Journal::read(FOLDER.path()).unwrap().unwrap();
            assert_eq!(again.to_bytes(), read.to_bytes());
        }
        _ => {
            saved("0.lz4", bytes);
            let before = Some(journal::digest(b"old"));
            let step = journal::FileStep { path: "a".into(), before, after: None };
            step.backup(FOLDER.path(), 0)
                .iter()
                .for_each(|old| assert_eq!(*old, Some(b"old".into())));
        }
    }
}
