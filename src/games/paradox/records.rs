//! Containers for what was read from files, faults included.

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Place;
use crate::order::Order;

/// A value and where it is written. Recipes and JSON see only the value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written<T> {
    pub value: T,
    pub place: Place,
}

impl<T> From<T> for Written<T> {
    /// A value that is in no file yet.
    fn from(value: T) -> Self {
        Self { value, place: Place::default() }
    }
}

impl<T> Deref for Written<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: schemars::JsonSchema> schemars::JsonSchema for Written<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<T>()
    }
}

impl<T: Serialize> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.value.serialize(serializer);
        }
        (&self.value, self.place).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return T::deserialize(deserializer).map(Self::from);
        }
        Deserialize::deserialize(deserializer).map(|(value, place)| Self { value, place })
    }
}

impl<T: HasId> HasId for Written<T> {
    fn id(&self) -> u32 {
        self.value.id()
    }
}

/// The three kinds of record that have IDs.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Entity {
    Province,
    State,
    StrategicRegion,
}

impl Entity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Province => "province",
            Self::State => "state",
            Self::StrategicRegion => "strategic region",
        }
    }
}

/// A record that is identified by a number.
pub(crate) trait HasId {
    fn id(&self) -> u32;
}

/// Records sorted by ID. IDs may repeat or have gaps. Lookups return the first record that was read
/// with an ID.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ById<T>(Vec<T>);

impl<T: HasId> ById<T> {
    pub fn new(mut records: Vec<T>) -> Self {
        if !records.is_sorted_by_key(HasId::id) {
            records.order_by_key(HasId::id);
        }
        Self(records)
    }

    /// Drops the stale records, and adds others.
    pub fn replace(&mut self, is_stale: impl Fn(&T) -> bool, fresh: Vec<T>) {
        self.0.retain(|record| !is_stale(record));
        self.0.extend(fresh);
        self.0.order_by_key(HasId::id);
    }

    /// The index of the first record with this ID.
    pub fn position(&self, id: u32) -> Option<usize> {
        let is_first = |at: usize| {
            self.0.get(at).is_some_and(|record| record.id() == id)
                && (at == 0 || self.0[at - 1].id() != id)
        };
        let gapless = id.checked_sub(self.0.first()?.id())? as usize;
        if is_first(gapless) {
            return Some(gapless);
        }
        Some(self.0.partition_point(|record| record.id() < id)).filter(|&at| is_first(at))
    }

    pub fn find(&self, id: u32) -> Option<&T> {
        self.position(id).map(|at| &self.0[at])
    }

    /// The first record with each ID.
    pub fn distinct(&self) -> impl Iterator<Item = &T> {
        self.0.chunk_by(|a, b| a.id() == b.id()).map(|same| &same[0])
    }

    /// Pairs each repeated record with the first one that has its ID, as `(first, repeat)`.
    pub fn repeats(&self) -> impl Iterator<Item = (&T, &T)> {
        let groups = self.0.chunk_by(|a, b| a.id() == b.id());
        groups.flat_map(|same| same[1..].iter().map(|again| (&same[0], again)))
    }

    /// Each run of unused IDs from `first` on, with the record that follows it.
    pub fn gaps(&self, first: u32) -> impl Iterator<Item = (std::ops::Range<u32>, &T)> {
        let mut expected = first;
        self.0.iter().filter_map(move |record| {
            let gap = expected..record.id();
            expected = expected.max(record.id().saturating_add(1));
            (!gap.is_empty()).then_some((gap, record))
        })
    }
}

impl<T> Deref for ById<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}
