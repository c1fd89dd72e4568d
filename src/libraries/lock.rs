//! `icbm-run.lock`: the commit and the content hash of each library.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::content::store;
use super::manifest::{Git, Origin, parse_toml};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Inputs;
use crate::files::{Text, path};

pub(super) const LOCK: &str = "icbm-run.lock";
const VERSION: u32 = 1;
const HEADING: &str =
    "# Written by `icbm-run add` and `icbm-run update`. Keep it with your sources.\n";

/// One library as it was locked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pin {
    pub name: String,
    /// What the manifest asked for.
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The tag that a range of versions led to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(rename = "blake3")]
    pub hash: String,
    /// Whether it or a library that it uses has house rules. `check` needs only those libraries.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub house_rules: bool,
}

#[derive(Default)]
pub(super) struct Lock(pub Vec<Pin>);

#[derive(Serialize, Deserialize)]
struct LockFile {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    library: Vec<Pin>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// The name of the folder that holds a fetched library. It is short because Windows limits path
/// length.
pub(super) fn folder_name(hash: &str) -> &str {
    &hash[..16]
}

impl Pin {
    pub(super) fn folder_name(&self) -> &str {
        folder_name(&self.hash)
    }

    /// Whether the hash and commit are hexadecimal. They must be, since one names a folder and the
    /// other is passed to git.
    fn is_sound(&self) -> bool {
        let is_hex = |text: &str, length| {
            text.len() == length && text.bytes().all(|digit| digit.is_ascii_hexdigit())
        };
        is_hex(&self.hash, 64) && self.commit.as_ref().is_none_or(|commit| is_hex(commit, 40))
    }
}

impl Lock {
    /// Reads the lock in a root. A missing file gives an empty lock.
    pub fn read(inputs: &Inputs, root: &str) -> Result<Self> {
        let file = path::join(root, LOCK);
        let Some(bytes) = inputs.read(&file)?.0 else { return Ok(Self::default()) };
        Text::plain(bytes).and_then(|text| Self::parse(&text)).map_err(|error| error.in_file(file))
    }

    fn parse(text: &str) -> Result<Self> {
        let damaged = || {
            Diagnostic::error("LIBRARY_LOCK", "the lock is damaged")
                .remedy("restore the file, or delete it and run `icbm-run update`")
        };
        let Versioned { version } = parse_toml(text, damaged())?;
        if version > VERSION {
            let message = format!("the lock is of version {version}, from a newer icbm-run");
            return Err(Diagnostic::error("LIBRARY_LOCK", message).remedy("update icbm-run"));
        }
        let pins = parse_toml::<LockFile>(text, damaged())?.library;
        if pins.iter().all(Pin::is_sound) { Ok(Self(pins)) } else { Err(damaged()) }
    }

    /// The pin of a library, if it was made for what the manifest asks for now.
    pub fn get(&self, name: &str, origin: &Origin) -> Option<&Pin> {
        self.0.iter().find(|pin| pin.name == name && pin.source == origin.to_string())
    }

    pub fn require(&self, name: &str, origin: &Origin) -> Result<&Pin> {
        self.get(name, origin).ok_or_else(|| {
            let message = format!("{LOCK} does not pin the library `{name}` as `{origin}`");
            Diagnostic::error("LIBRARY_UNLOCKED", message)
                .remedy(format!("run `icbm-run update {name}` in the recipe's folder"))
        })
    }

    /// The folder in which a project keeps a library that it has fetched.
    pub fn locate(&self, project: &Path, name: &str, git: &Git) -> Result<PathBuf> {
        let pin = self.require(name, &Origin::Git(git.clone()))?;
        Ok(store(project).join(pin.folder_name()))
    }

    pub fn to_text(&self) -> String {
        let stored = LockFile { version: VERSION, library: self.0.clone() };
        HEADING.to_owned() + &toml::to_string(&stored).expect("a lock holds only plain values")
    }
}
