//! The record that a finding is about.

use std::borrow::Cow;
use std::fmt;

/// A record of a map, such as province 12 or the area `brittany_area`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Subject {
    /// The kind of record, in lower case. Baselines store it, so it must never be reworded.
    pub kind: Cow<'static, str>,
    /// Which record of that kind.
    pub key: Key,
}

/// How a record is told from the others of its kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// By a number. This is `id` in JSON.
    Id(u32),
    /// By a name. This is `key` in JSON.
    Name(String),
}

impl Subject {
    /// The record of this kind with this ID or name.
    pub fn new(kind: impl Into<Cow<'static, str>>, key: impl Into<Key>) -> Self {
        Self { kind: kind.into(), key: key.into() }
    }
}

impl Key {
    /// The number, if the key is one.
    pub fn id(&self) -> Option<u32> {
        match self {
            Self::Id(id) => Some(*id),
            Self::Name(_) => None,
        }
    }

    /// The name, if the key is one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Id(_) => None,
            Self::Name(name) => Some(name),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "{id}"),
            Self::Name(name) => f.write_str(name),
        }
    }
}

impl From<u32> for Key {
    fn from(id: u32) -> Self {
        Self::Id(id)
    }
}

impl From<String> for Key {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl From<&String> for Key {
    fn from(name: &String) -> Self {
        Self::Name(name.clone())
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}
