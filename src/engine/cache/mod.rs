//! The cache folder: blobs by content, records by key, and for each recipe an index and its last
//! build.
//!
//! Every file is checksummed and written by an atomic rename. So builds can share the folder, and a
//! damaged file only causes a cache miss.

mod maintain;
mod packed;
mod store;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use maintain::{Cache, CacheSummary};
pub(crate) use store::Store;

use super::record::Record;
use super::stamps::Stamped;
use super::summary::Summary;
use super::{Digest, HashMap, Part};

/// A step's latest successful run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub key: Digest,
    pub build_id: Digest,
    pub parts: Vec<Part>,
    pub record: Arc<Record>,
}

/// The latest run of each of a recipe's steps, in one file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Index {
    pub steps: HashMap<String, LastRun>,
    pub options: BTreeMap<String, String>,
}

/// Everything that a build with nothing to do has to read, in one file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct LastBuild {
    pub stamps: Stamped,
    pub summary: Option<Summary>,
}
