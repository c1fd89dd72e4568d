//! Facts about records that change with the date, such as who owns a state.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Class, Field, Layer, of_cell};

/// A date as the number `yyyymmdd`.
pub(crate) type Day = i32;
/// The day before every date.
pub(crate) const DAWN: Day = i32::MIN;

/// The date that a page shows first, and the dates that it offers by name.
#[derive(PartialEq, Serialize)]
pub(crate) struct Calendar {
    pub day: Day,
    pub bookmarks: Vec<(String, Day)>,
}

/// One row on the cards of a kind, stored as a column.
#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Fact {
    pub label: &'static str,
    /// The row that lists these records on the cards that the values link to. It may be empty.
    pub inverse: &'static str,
    /// Whether the row also shows on the cards of smaller records inside.
    pub is_inherited: bool,
    pub values: Vec<Field>,
    /// By record: its value's index plus one, or 0.
    pub of_record: Vec<u32>,
    /// The day, the record and its new entry in `of_record`. A record that changes has its whole
    /// history here, in order of time.
    pub changes: Vec<(Day, u32, u32)>,
}

/// What one fact of one record is from each day on. An empty key stands for no value.
#[derive(Clone, Default)]
pub(crate) struct Life(Vec<(Day, String)>);

impl Life {
    /// Records the key from a day on. Days must come in order, and the first is [`DAWN`].
    pub fn set(&mut self, day: Day, key: &str) {
        self.0.pop_if(|last| last.0 == day);
        if self.0.last().is_none_or(|last| last.1 != key) {
            self.0.push((day, key.to_owned()));
        }
    }

    /// Every key that it ever has.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|entry| entry.1.as_str()).filter(|key| !key.is_empty())
    }
}

/// The lives of all records of a kind, with their keys numbered in sorted order.
pub(crate) struct Series {
    pub keys: Vec<String>,
    /// By record, on the chosen day: its key's index plus one, or 0.
    of_record: Vec<u32>,
    changes: Vec<(Day, u32, u32)>,
}

impl Series {
    pub fn new(lives: &[&Life], day: Day) -> Self {
        let mut keys = BTreeSet::<&str>::new();
        for life in lives {
            keys.extend(life.keys());
        }
        let keys: Vec<&str> = keys.into_iter().collect();
        let (mut of_record, mut changes) = (vec![0; lives.len()], Vec::new());
        for (record, life) in lives.iter().enumerate() {
            for (since, key) in &life.0 {
                let number = keys.binary_search(&key.as_str()).map_or(0, |at| at as u32 + 1);
                if *since <= day {
                    of_record[record] = number;
                }
                if life.0.len() > 1 {
                    changes.push((*since, record as u32, number));
                }
            }
        }
        Self { keys: keys.into_iter().map(str::to_owned).collect(), of_record, changes }
    }

    /// A record's key on the chosen day.
    pub fn key_of(&self, record: usize) -> Option<&str> {
        let at = of_cell(&self.of_record, record as u32).checked_sub(1)?;
        Some(&self.keys[at as usize])
    }

    pub fn fact(&self, label: &'static str, value: &dyn Fn(&str) -> Field) -> Fact {
        Fact {
            label,
            values: self.keys.iter().map(|key| value(key)).collect(),
            of_record: self.of_record.clone(),
            changes: self.changes.clone(),
            ..Fact::default()
        }
    }

    /// A layer that follows the fact of this series. `follows` holds the indices of its kind and of
    /// the fact there. `land` gives each cell of land its record's index plus one.
    pub fn layer(
        &self,
        name: &str,
        follows: [usize; 2],
        land: &[u32],
        class: &dyn Fn(&str) -> Class,
    ) -> Layer {
        let number =
            |record: &u32| record.checked_sub(1).map_or(0, |at| of_cell(&self.of_record, at));
        Layer {
            name: name.to_owned(),
            of_cell: land.iter().map(number).collect(),
            classes: self.keys.iter().map(|key| class(key)).collect(),
            kind: follows[0],
            follows: Some(follows),
            ..Layer::default()
        }
    }
}
