//! Digests the part of the frozen heap that one step can reach.
//!
//! Nodes are numbered by first visit, so cycles and sharing affect the digest but addresses do not.
//! The same walk names the digest's parts, so a cache key and its explanation cannot disagree.
//!
//! Thousands of steps may capture one long list. So a wide table and everything that it reaches
//! form a [`Block`], which is walked once for all steps. Each step hashes only how its other nodes
//! overlap with the block.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::heap::{Heap, Item, Kind, NodeId};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, Fingerprint, HashMap, Hasher, Part, lock};

/// How many tables and functions a table must hold to start a block.
const WIDE: usize = 128;
/// The most blocks in one step. Every pair of blocks is compared, so further wide tables are walked
/// normally.
const MOST_BLOCKS: usize = 8;

/// Nodes, numbered in the order in which they were first met.
#[derive(Default)]
struct Numbering {
    numbers: HashMap<NodeId, u64>,
    order: Vec<NodeId>,
}

impl Numbering {
    /// Hashes a reference to a node. Returns whether this is the node's first visit.
    fn is_new(&mut self, node: NodeId, hasher: &mut Hasher) -> bool {
        let next = self.order.len() as u64;
        let number = *self.numbers.entry(node).or_insert(next);
        hasher.number(number);
        self.order.extend((number == next).then_some(node));
        number == next
    }

    /// A digest of which nodes the two numberings share, and under which numbers.
    fn overlap(&self, other: &Self) -> Digest {
        let mut hasher = Hasher::default();
        for (number, node) in (0..).zip(&self.order) {
            if let Some(&there) = other.numbers.get(node) {
                hasher.number(number).number(there);
            }
        }
        hasher.finish()
    }
}

/// The nodes that a wide table reaches, and their digest.
struct Block {
    nodes: Numbering,
    digest: Digest,
    refused: Option<String>,
}

impl Block {
    fn walk(heap: &Heap, table: NodeId) -> Self {
        let (mut nodes, mut hasher, mut refused) = (Numbering::default(), Hasher::default(), None);
        nodes.is_new(table, &mut hasher);
        let mut pending = vec![table];
        while let Some(node) = pending.pop().map(|node| &heap.nodes[node]) {
            if let Kind::Refused(what) = &node.kind {
                refused.get_or_insert_with(|| what.clone());
            }
            hasher.digest(&node.digest);
            pending.extend(node.children.iter().filter(|&&child| nodes.is_new(child, &mut hasher)));
        }
        Self { nodes, digest: hasher.finish(), refused }
    }
}

/// The blocks of one heap that have been walked, by their tables.
#[derive(Default)]
pub(super) struct Blocks {
    walked: Mutex<HashMap<NodeId, Arc<Block>>>,
    overlaps: Mutex<HashMap<[NodeId; 2], Digest>>,
}

pub(super) struct Walk<'a> {
    heap: &'a Heap,
    known: &'a Blocks,
    nodes: Numbering,
    blocks: Vec<(NodeId, Arc<Block>)>,
    whole: Hasher,
    parts: Vec<Part>,
}

impl<'a> Walk<'a> {
    /// Walks what a step has when it starts: its function, and the patches to the host's tables.
    pub fn of_step(heap: &'a Heap, known: &'a Blocks, function: &Item) -> Result<Self> {
        let mut walk = Self {
            heap,
            known,
            nodes: Numbering::default(),
            blocks: Vec::new(),
            whole: Hasher::default(),
            parts: Vec::new(),
        };
        walk.add("", function)?;
        for (table, field, item) in &heap.patches {
            walk.add(&format!("{table}.{field}"), item)?;
        }
        Ok(walk)
    }

    /// Resets the digest, but remembers which nodes were visited.
    pub fn restart(&mut self) {
        self.whole = Hasher::default();
    }

    /// Walks a named root.
    pub fn add(&mut self, name: &str, item: &Item) -> Result<()> {
        let Some(root) = item.hash(self.whole.bytes(name)) else {
            let mut hasher = Hasher::default();
            item.hash(&mut hasher);
            self.parts.push(Part::Setting(name.to_owned(), hasher.finish().short()));
            return Ok(());
        };
        let mut variables = VecDeque::from_iter(self.is_new(root).then_some((name, root)));
        while let Some((name, start)) = variables.pop_front() {
            let (mut code, mut data) = (None::<Hasher>, None::<Hasher>);
            let mut pending = vec![start];
            while let Some(id) = pending.pop() {
                let node = &self.heap.nodes[id];
                self.whole.digest(&node.digest);
                match &node.kind {
                    Kind::Refused(what) => return Err(refusal(name, what)),
                    Kind::Function { prototype, cells } => {
                        code.get_or_insert_default().digest(&node.digest);
                        let named = prototype
                            .upvalue_names
                            .iter()
                            .map(String::as_str)
                            .zip(cells.iter().copied());
                        variables.extend(named.filter(|&(_, cell)| self.is_new(cell)));
                    }
                    _ if node.children.len() >= WIDE && self.blocks.len() < MOST_BLOCKS => {
                        data.get_or_insert_default().digest(&self.add_block(name, id)?);
                    }
                    kind => {
                        if !matches!(kind, Kind::Cell(Item::Node(_) | Item::Host(..))) {
                            data.get_or_insert_default().digest(&node.digest);
                        }
                        pending.extend(node.children.iter().filter(|&&child| self.is_new(child)));
                    }
                }
            }
            self.parts.extend(code.map(|code| Part::Code(name.to_owned(), code.finish().short())));
            self.parts
                .extend(data.map(|data| Part::Setting(name.to_owned(), data.finish().short())));
        }
        Ok(())
    }

    fn add_block(&mut self, name: &str, table: NodeId) -> Result<Digest> {
        let known = self.known;
        let walk = || Arc::new(Block::walk(self.heap, table));
        let block = lock(&known.walked).entry(table).or_insert_with(walk).clone();
        if let Some(what) = &block.refused {
            return Err(refusal(name, what));
        }
        let digest = block.digest;
        self.whole.digest(&digest);
        for (other, earlier) in &self.blocks {
            let overlap = || block.nodes.overlap(&earlier.nodes);
            self.whole.digest(lock(&known.overlaps).entry([table, *other]).or_insert_with(overlap));
        }
        self.blocks.push((table, block));
        Ok(digest)
    }

    fn is_new(&mut self, node: NodeId) -> bool {
        self.nodes.is_new(node, &mut self.whole)
    }

    pub fn finish(mut self) -> Fingerprint {
        for (_, block) in &self.blocks {
            self.whole.digest(&self.nodes.overlap(&block.nodes));
        }
        Fingerprint { digest: self.whole.finish(), parts: self.parts }
    }
}

fn refusal(name: &str, what: &str) -> Diagnostic {
    let holder =
        if name.is_empty() { "its function is".to_owned() } else { format!("`{name}` holds") };
    Diagnostic::error(
        "RECIPE_CAPTURE",
        format!("{holder} {what}, which cannot be copied into a step"),
    )
    .remedy("make it inside the step, or keep plain data there instead")
}
