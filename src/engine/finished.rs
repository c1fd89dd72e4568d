//! The steps that have succeeded so far, and the files that they made.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::Store;
use super::record::Record;
use super::{Digest, Graph, HashMap, Step, lock};
use crate::files::{Memory, path};

/// Which steps wrote each file. It is updated lazily, since few steps need it.
#[derive(Default)]
struct Owners {
    by_folded_path: HashMap<String, Vec<(usize, Digest)>>,
    unlisted: Vec<usize>,
}

pub(super) struct Finished {
    pub graph: Arc<Graph>,
    pub store: Arc<Store>,
    records: Vec<OnceLock<Arc<Record>>>,
    owners: Mutex<Owners>,
}

impl Finished {
    pub fn new(graph: Arc<Graph>, store: Arc<Store>) -> Self {
        let records = graph.steps.iter().map(|_| OnceLock::new()).collect();
        Self { graph, store, records, owners: Mutex::default() }
    }

    pub fn add(&self, step: usize, record: Arc<Record>) {
        self.records[step].get_or_init(|| record);
        lock(&self.owners).unlisted.push(step);
    }

    pub fn record(&self, step: usize) -> Option<&Record> {
        self.records[step].get().map(|record| &**record)
    }

    fn outputs(&self, step: usize) -> &[(String, Digest)] {
        self.record(step).map_or(&[], |record| &record.outputs)
    }

    /// The steps that wrote a normalized path, in order, each with what it wrote.
    fn owners(&self, path: &str) -> Vec<(usize, Digest)> {
        let mut owners = lock(&self.owners);
        for step in std::mem::take(&mut owners.unlisted) {
            for (path, digest) in self.outputs(step) {
                owners.by_folded_path.entry(path::fold(path)).or_default().push((step, *digest));
            }
        }
        let mut found = owners.by_folded_path.get(&path::fold(path)).cloned().unwrap_or_default();
        found.sort_unstable();
        found
    }
}

/// The outputs of one step's needs, direct or not.
pub(super) struct Upstream {
    pub finished: Arc<Finished>,
    step: usize,
    needs: OnceLock<HashSet<usize>>,
    listing: OnceLock<Memory>,
}

impl Upstream {
    pub fn new(finished: Arc<Finished>, step: usize) -> Self {
        Self { finished, step, needs: OnceLock::new(), listing: OnceLock::new() }
    }

    pub fn declared(&self) -> &Step {
        &self.finished.graph.steps[self.step]
    }

    fn all_needs(&self) -> &HashSet<usize> {
        self.needs.get_or_init(|| {
            let graph = &self.finished.graph;
            graph.with_needs(graph.steps[self.step].needs.iter().copied())
        })
    }

    /// The digest of the file at a normalized path.
    pub fn file(&self, path: &str) -> Option<Digest> {
        let direct = &self.finished.graph.steps[self.step].needs;
        let is_need = |step| direct.binary_search(step).is_ok() || self.all_needs().contains(step);
        let owners = self.finished.owners(path);
        owners.iter().rfind(|(step, _)| is_need(step)).map(|(_, digest)| *digest)
    }

    /// All of the files, without their contents.
    pub fn listing(&self) -> &Memory {
        self.listing.get_or_init(|| {
            let mut needs = Vec::from_iter(self.all_needs());
            needs.sort_unstable();
            let outputs = needs.into_iter().flat_map(|&need| self.finished.outputs(need));
            outputs.map(|(path, _)| (path, [])).collect()
        })
    }
}
