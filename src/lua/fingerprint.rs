//! Digests the part of the frozen heap that one step can reach.
//!
//! Nodes are numbered by first visit, so cycles and sharing count but addresses do not. The same
//! walk names its parts, so a key and its explanation cannot disagree.

use std::collections::{HashMap, VecDeque};

use super::freeze::{Heap, Item, Kind, NodeId};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Fingerprint, Hasher, Part};

pub(super) struct Walk<'a> {
    heap: &'a Heap,
    numbers: HashMap<NodeId, u64>,
    whole: Hasher,
    parts: Vec<Part>,
}

impl<'a> Walk<'a> {
    /// Walks what a step has from its start: its function, and the patches to the host's tables.
    pub fn of_step(heap: &'a Heap, function: &Item) -> Result<Self> {
        let mut walk =
            Self { heap, numbers: HashMap::new(), whole: Hasher::default(), parts: Vec::new() };
        walk.add("", function)?;
        for (table, field, item) in &heap.patches {
            walk.add(&format!("{table}.{field}"), item)?;
        }
        Ok(walk)
    }

    /// Forgets the digest so far, but not which nodes were seen.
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
            while let Some(node) = pending.pop().map(|node| &self.heap.nodes[node]) {
                self.whole.digest(&node.own);
                match &node.kind {
                    Kind::Refused(what) => return Err(refusal(name, what)),
                    Kind::Function { prototype, cells } => {
                        code.get_or_insert_default().digest(&node.own);
                        let named = prototype
                            .upvalue_names
                            .iter()
                            .map(String::as_str)
                            .zip(cells.iter().copied());
                        variables.extend(named.filter(|&(_, cell)| self.is_new(cell)));
                    }
                    kind => {
                        if !matches!(kind, Kind::Cell(Item::Node(_) | Item::Host(..))) {
                            data.get_or_insert_default().digest(&node.own);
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

    /// Hashes a reference to a node, and says whether it is the first.
    fn is_new(&mut self, node: NodeId) -> bool {
        let next = self.numbers.len() as u64;
        let number = *self.numbers.entry(node).or_insert(next);
        self.whole.number(number);
        number == next
    }

    pub fn finish(self) -> Fingerprint {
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
