//! The file in which a mod remembers the updates that were merged into it.
//!
//! A merge reads the mod's IDs as those of the old version, and nothing else in a mod says which
//! version it is written for. The record is an ordinary file of the mod, so `undo`, git and backups
//! keep it in step with the other files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result, codes};
use crate::files::commit::Change;
use crate::files::{Source, Text, path};
use crate::parallel;

const FILE: &str = "icbm-run.updates.json";
const VERSION: u64 = 1;
/// The folders that have places or name them, which a user copies. The rest of a game is too large.
pub(super) const FOLDERS: [&str; 5] = ["common", "events", "history", "localisation", "map"];

/// Identifies one version of the game or of a mod, by a digest for each folder that it has.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fingerprint(BTreeMap<String, String>);

impl Fingerprint {
    pub fn of(source: &dyn Source) -> Result<Self> {
        let mut digests = BTreeMap::new();
        for folder in FOLDERS {
            let files = source.walk(folder)?;
            let hashes = parallel::map(&files, |file| {
                source.require(&file.path).map(|bytes| blake3::hash(&bytes))
            });
            let mut hasher = blake3::Hasher::new();
            for (file, hash) in files.iter().zip(hashes) {
                hasher.update(path::fold(&file.path).as_bytes()).update(hash?.as_bytes());
            }
            if !files.is_empty() {
                digests.insert(folder.to_owned(), hasher.finalize().to_hex()[..16].to_owned());
            }
        }
        Ok(Self(digests))
    }

    /// Whether the folders that both have are equal. A user does not always copy the same folders.
    pub fn matches(&self, other: &Self) -> bool {
        let mut has_shared = false;
        for (folder, digest) in &self.0 {
            match other.0.get(folder) {
                Some(found) if found != digest => return false,
                Some(_) => has_shared = true,
                None => {}
            }
        }
        has_shared || self.0.is_empty() && other.0.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
struct LastUpdate {
    from: Fingerprint,
    to: Fingerprint,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    version: u64,
    /// By the name of the updated mod. The game's name is empty.
    updates: BTreeMap<String, LastUpdate>,
    #[serde(skip)]
    stored: Option<Vec<u8>>,
}

/// How an update stands to the last one that was merged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    First,
    Next,
    Repeated,
}

fn invalid(cause: &str, remedy: &str) -> Diagnostic {
    let message = format!("the record of merged updates {cause}");
    codes::MERGE_RECORD_INVALID.say(message).in_file(FILE).remedy(remedy)
}

impl Record {
    pub fn read(ours: &dyn Source) -> Result<Self> {
        let Some(bytes) = ours.read(FILE)? else { return Ok(Self::default()) };
        let text = Text::from_bytes(bytes.clone());
        let json: serde_json::Value = serde_json::from_str(&text.content).unwrap_or_default();
        if json["version"].as_u64() > Some(VERSION) {
            return Err(invalid("was made by a newer icbm-run", "update icbm-run"));
        }
        match serde_json::from_value::<Self>(json) {
            Ok(record) => Ok(Self { stored: Some(bytes), ..record }),
            Err(_) => Err(invalid("is damaged", "restore the file from a backup, or delete it")),
        }
    }

    /// Notes an update, given the names and the fingerprints of its old and new version. Fails if
    /// the mod is not written for either of them.
    pub fn add(&mut self, names: [&str; 2], [old, new]: [&Fingerprint; 2]) -> Result<Turn> {
        let last = self.updates.remove(names[0]).or_else(|| self.updates.remove(names[1]));
        // An update of other folders must not make the record forget the version before.
        let from =
            last.as_ref().filter(|_| old.matches(new)).map_or(old, |last| &last.from).clone();
        self.updates.insert(names[1].to_owned(), LastUpdate { from, to: new.clone() });
        let Some(last) = last else { return Ok(Turn::First) };
        let (message, remedy) = match (old.matches(&last.to), new.matches(&last.to)) {
            (false, true) => return Ok(Turn::Repeated),
            (true, false) if new.matches(&last.from) => (
                "the last merge brought your mod from theirs to the base, and this one would reverse it",
                "give the old version first and the new one last. If the last merge was the mistake, run `icbm-run undo` with your mod's folder",
            ),
            (true, _) => return Ok(Turn::Next),
            (false, false) => (
                "the first folder is not the version that the last merge brought your mod to",
                "give the copy that was the new version then. If you have adapted the mod to this version yourself, delete this file",
            ),
        };
        Err(codes::MERGE_WRONG_VERSION.say(message).in_file(FILE).remedy(remedy))
    }

    /// The change that stores the record.
    pub fn into_change(mut self) -> Change {
        self.version = VERSION;
        let text = serde_json::to_string_pretty(&self).expect("a record is plain data") + "\n";
        Change { path: FILE.to_owned(), before: self.stored, after: Some(text.into_bytes()) }
    }
}
