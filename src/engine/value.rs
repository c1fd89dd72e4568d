//! The data that passes between steps, and between recipes and the Rust core.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::Object;

/// Plain data or userdata. It is a tree, with no cycles and no identity.
#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Any bytes, usually UTF-8.
    Text(Vec<u8>),
    Table(Table),
    Object(Object),
    /// Stands for the value of the named step, in another step's needs.
    Step(Arc<str>),
}

/// A table's key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Bool(bool),
    Int(i64),
    /// The bits of a number that is not whole.
    Float(u64),
    Text(Vec<u8>),
}

/// A list and named fields in one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    /// The items under the keys 1, 2, 3…
    pub list: Vec<Value>,
    /// Everything else.
    pub fields: BTreeMap<Key, Value>,
}

impl Value {
    pub fn text(text: impl Into<Vec<u8>>) -> Self {
        Self::Text(text.into())
    }

    /// A table of named fields.
    pub fn record<N: Into<Vec<u8>>>(fields: impl IntoIterator<Item = (N, Value)>) -> Self {
        Self::Table(
            fields.into_iter().map(|(name, value)| (Key::Text(name.into()), value)).collect(),
        )
    }

    /// Calls `visit` with the name of each step that this value mentions.
    pub fn for_each_step(&self, visit: &mut dyn FnMut(&Arc<str>)) {
        match self {
            Self::Step(name) => visit(name),
            Self::Table(table) => table
                .list
                .iter()
                .chain(table.fields.values())
                .for_each(|item| item.for_each_step(visit)),
            _ => {}
        }
    }

    /// A copy with each step replaced by what `value_of` gives for it.
    pub fn resolved(&self, value_of: &mut dyn FnMut(&str) -> Option<Value>) -> Option<Value> {
        match self {
            Self::Step(name) => value_of(name),
            Self::Table(table) => Some(Self::Table(Table {
                list: table
                    .list
                    .iter()
                    .map(|item| item.resolved(value_of))
                    .collect::<Option<_>>()?,
                fields: table
                    .fields
                    .iter()
                    .map(|(key, item)| Some((key.clone(), item.resolved(value_of)?)))
                    .collect::<Option<_>>()?,
            })),
            _ => Some(self.clone()),
        }
    }

    /// The value as an error message names it.
    pub fn describe(&self) -> String {
        match self {
            Self::Nil => "nothing".into(),
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => format!("the number {value}"),
            Self::Float(value) => format!("the number {value}"),
            Self::Text(text) if text.len() <= 40 => {
                format!("the text {:?}", String::from_utf8_lossy(text))
            }
            Self::Text(_) => "a text".into(),
            Self::Table(table) if table.fields.is_empty() && !table.list.is_empty() => {
                "a list".into()
            }
            Self::Table(_) => "a table".into(),
            Self::Object(object) => format!("a value of type {}", object.type_name()),
            Self::Step(name) => format!("the step `{name}` itself, not its value"),
        }
    }
}

impl Table {
    /// Removes a named field and returns it.
    pub fn take(&mut self, name: &str) -> Value {
        self.fields.remove(&Key::Text(name.into())).unwrap_or_default()
    }

    /// Every key and value, the list first.
    pub fn into_entries(self) -> impl Iterator<Item = (Key, Value)> {
        (1..).map(Key::Int).zip(self.list).chain(self.fields)
    }
}

/// Builds the one canonical form of these entries, in whatever order they come.
impl FromIterator<(Key, Value)> for Table {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(entries: I) -> Self {
        let mut table = Self::default();
        for (key, value) in entries.into_iter().filter(|(_, value)| !matches!(value, Value::Nil)) {
            if key == Key::Int(table.list.len() as i64 + 1) {
                table.list.push(value);
            } else {
                table.fields.insert(key, value);
            }
        }
        while let Some(value) = table.fields.remove(&Key::Int(table.list.len() as i64 + 1)) {
            table.list.push(value);
        }
        table
    }
}

impl From<Key> for Value {
    fn from(key: Key) -> Self {
        match key {
            Key::Bool(value) => Self::Bool(value),
            Key::Int(value) => Self::Int(value),
            Key::Float(bits) => Self::Float(f64::from_bits(bits)),
            Key::Text(text) => Self::Text(text),
        }
    }
}

impl TryFrom<Value> for Key {
    type Error = Value;

    fn try_from(value: Value) -> Result<Self, Value> {
        match value {
            Value::Bool(value) => Ok(Self::Bool(value)),
            Value::Int(value) => Ok(Self::Int(value)),
            Value::Float(value) => Ok(Self::Float(value.to_bits())),
            Value::Text(text) => Ok(Self::Text(text)),
            other => Err(other),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(bits) => f64::from_bits(*bits).fmt(f),
            Self::Text(text) => String::from_utf8_lossy(text).fmt(f),
        }
    }
}
