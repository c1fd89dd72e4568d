//! The frozen copy of all that the steps can reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::{Digest, Hasher, Key, Object, Value, digest_of};

pub(super) type NodeId = usize;

/// A Lua value.
#[derive(Clone)]
pub(super) enum Item {
    /// Nil, a boolean, a number, a string or a step's handle.
    Plain(Value),
    /// One of the host's tables by name, or the original value of one of its fields.
    Host(String, Option<String>),
    Node(NodeId),
}

/// The code of a function, shared by all its closures.
pub(super) struct Prototype {
    /// The bytecode, with debug information for the line numbers of errors.
    pub bytecode: Vec<u8>,
    pub digest: Digest,
    pub upvalue_names: Vec<String>,
}

/// Something with an identity, which may be reached along several paths.
pub(super) enum Kind {
    Table {
        entries: Vec<(Key, Item)>,
        metatable: Option<NodeId>,
    },
    Function {
        prototype: Arc<Prototype>,
        cells: Vec<NodeId>,
    },
    /// A captured variable.
    Cell(Item),
    Object(Object),
    /// A value that cannot be copied. It is an error only if a step reaches it.
    Refused(String),
}

pub(super) struct Node {
    pub kind: Kind,
    /// The digest of the node's contents, without the nodes that it refers to.
    pub digest: Digest,
    pub children: Vec<NodeId>,
}

#[derive(Default)]
pub(super) struct Heap {
    pub nodes: Vec<Node>,
    /// The globals that the recipe added, its modules and its random seed. A step gets each one
    /// when it first reads it.
    pub globals: BTreeMap<String, Item>,
    /// The recipe's changes to the host's tables (`function string.trim`), which every step gets.
    pub patches: Vec<(String, String, Item)>,
    /// The string constants in code that mentions `option`. They may be the names of options that
    /// only a step asks for.
    pub possible_options: Vec<Vec<u8>>,
}

impl Item {
    /// Hashes the item. If it refers to a node, returns that node without hashing it.
    pub fn hash(&self, hasher: &mut Hasher) -> Option<NodeId> {
        match self {
            Self::Plain(value) => hash_plain(value, hasher),
            Self::Host(table, field) => {
                _ = hasher.number(1).bytes(table).bytes(field.as_deref().unwrap_or_default())
            }
            Self::Node(node) => {
                hasher.number(2);
                return Some(*node);
            }
        }
        None
    }
}

fn hash_plain(value: &Value, hasher: &mut Hasher) {
    match value {
        Value::Int(number) => hasher.number(3).number(number.cast_unsigned()),
        Value::Text(text) => hasher.number(4).bytes(text),
        other => hasher.number(0).digest(&digest_of(other)),
    };
}

impl Node {
    pub fn new(kind: Kind) -> Self {
        let mut hasher = Hasher::default();
        let mut children = Vec::new();
        match &kind {
            Kind::Table { entries, metatable } => {
                hasher.bytes("table").number(metatable.is_some().into());
                for (key, item) in entries {
                    hash_plain(&key.clone().into(), &mut hasher);
                    children.extend(item.hash(&mut hasher));
                }
                children.extend(metatable);
            }
            Kind::Function { prototype, cells } => {
                hasher.bytes("function").digest(&prototype.digest);
                children.clone_from(cells);
            }
            Kind::Cell(item) => children.extend(item.hash(hasher.bytes("cell"))),
            Kind::Object(object) => {
                _ = hasher.bytes("object").bytes(object.type_name()).digest(&object.digest())
            }
            Kind::Refused(_) => {}
        }
        Self { digest: hasher.finish(), kind, children }
    }
}
