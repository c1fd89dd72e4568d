//! The values of a record, and how they differ between two versions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::diagnostic::Key;

/// Another record of the same snapshot, which need not exist.
#[derive(Clone, PartialEq)]
pub(crate) struct Link {
    /// The position of its kind in the snapshot.
    pub kind: usize,
    pub key: Key,
}

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Text(String),
    Link(Link),
    /// Stands for data that is too long to show.
    Digest(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// The pictures colour a record by this fact if it has changed.
    Owner,
    /// The group's report already tells this change.
    Membership,
}

/// One value of a record. Several facts may have one label.
#[derive(Clone)]
pub(crate) struct Fact {
    pub(super) label: Cow<'static, str>,
    /// Completes the label, as the province does in "railway to province 12".
    pub(super) about: Option<Link>,
    pub(super) value: Value,
    pub(super) role: Role,
}

impl Link {
    pub fn new(kind: usize, key: impl Into<Key>) -> Self {
        Self { kind, key: key.into() }
    }
}

impl Fact {
    pub fn text(label: impl Into<Cow<'static, str>>, text: impl ToString) -> Self {
        let value = Value::Text(text.to_string());
        Self { label: label.into(), about: None, value, role: Role::Plain }
    }

    pub fn link(label: &'static str, link: Link) -> Self {
        Self { label: label.into(), about: None, value: Value::Link(link), role: Role::Plain }
    }

    pub fn digest(label: &'static str, digest: u64) -> Self {
        Self { label: label.into(), about: None, value: Value::Digest(digest), role: Role::Plain }
    }

    /// Says which group of some kind the record is in.
    pub fn membership(label: &'static str, group: Link) -> Self {
        Self { role: Role::Membership, ..Self::link(label, group) }
    }

    #[must_use]
    pub fn about(self, link: Link) -> Self {
        Self { about: Some(link), ..self }
    }

    #[must_use]
    pub fn of_owner(self) -> Self {
        Self { role: Role::Owner, ..self }
    }

    /// The label and the value as texts, with each link as its key. A digest has none.
    pub fn as_texts(&self) -> Option<(String, String)> {
        let value = match &self.value {
            Value::Text(text) => text.clone(),
            Value::Link(link) => link.key.to_string(),
            Value::Digest(_) => return None,
        };
        Some(match &self.about {
            Some(link) => (format!("{} {}", self.label, link.key), value),
            None => (self.label.to_string(), value),
        })
    }

    /// Whether this old fact is the same as a new one. `is_same` compares an old and a new link.
    pub(super) fn equals(&self, new: &Self, is_same: &dyn Fn(&Link, &Link) -> bool) -> bool {
        let is_about_same = match (&self.about, &new.about) {
            (Some(old), Some(new)) => is_same(old, new),
            (old, new) => old == new,
        };
        let has_same_value = match (&self.value, &new.value) {
            (Value::Link(old), Value::Link(new)) => is_same(old, new),
            (old, new) => old == new,
        };
        self.label == new.label && is_about_same && has_same_value
    }
}

/// A label whose values differ. An empty text stands for no value.
pub(super) struct FactChange {
    pub label: String,
    pub values: [String; 2],
    pub role: Role,
    pub is_digest: bool,
}

impl FactChange {
    /// The label with a text for its values, which are set off from a label that ends in a number.
    pub fn with(&self, values: &str) -> String {
        match self.label.ends_with(|letter: char| letter.is_ascii_digit()) {
            true => format!("{} ({values})", self.label),
            false => format!("{} {values}", self.label),
        }
    }
}

/// Compares the old and the new facts. `name` words a link of version 0 or 1, and gives the same
/// words for the same record.
pub(super) fn changes(
    facts: [&[Fact]; 2],
    name: &dyn Fn(usize, &Link) -> String,
) -> Vec<FactChange> {
    let mut by_label: BTreeMap<String, ([Vec<String>; 2], &Fact)> = BTreeMap::new();
    for (side, facts) in facts.into_iter().enumerate() {
        for fact in facts {
            let label = match &fact.about {
                Some(link) => format!("{} {}", fact.label, name(side, link)),
                None => fact.label.to_string(),
            };
            let value = match &fact.value {
                Value::Text(text) => text.clone(),
                Value::Link(link) => name(side, link),
                Value::Digest(digest) => digest.to_string(),
            };
            by_label.entry(label).or_insert((Default::default(), fact)).0[side].push(value);
        }
    }
    let mut changes = Vec::new();
    for (label, (values, fact)) in by_label {
        let values = values.map(|mut values| {
            values.sort_unstable();
            values.join(", ")
        });
        if values[0] != values[1] {
            let is_digest = matches!(fact.value, Value::Digest(_));
            changes.push(FactChange { label, values, role: fact.role, is_digest });
        }
    }
    changes
}
