//! One version of a map, as records and the cells that they cover.

use super::area::Area;
use super::facts::{Fact, Role};
use crate::diagnostic::Key;
use crate::order::Order;
use crate::raster::Labels;
use crate::view::navigator::{Ground, Overlay};

/// What a game says about one version of a map.
#[derive(Default)]
pub(crate) struct Snapshot {
    pub title: String,
    /// `None` if the version has no picture that can be read.
    pub cells: Option<Labels>,
    /// The file that the cells come from, if they come from one.
    pub bitmap: String,
    /// By cell.
    pub ground: Vec<Ground>,
    /// By cell: the position of its record in the first kind.
    pub of_cell: Vec<Option<usize>>,
    /// The first kind covers the cells. A kind of group comes after the kind of its members. Both
    /// versions have the same kinds.
    pub kinds: Vec<Kind>,
    pub overlays: Vec<Overlay>,
    /// The report's `counts`.
    pub counts: serde_json::Value,
}

/// All records of one sort, such as the states.
#[derive(Default)]
pub(crate) struct Kind {
    pub name: &'static str,
    pub plural: &'static str,
    /// Its key in the report's `changedIds`, if it is listed there.
    pub listed_as: Option<&'static str>,
    /// For a kind of group: the position of the members' kind.
    pub member_kind: Option<usize>,
    /// Whether a group is so large that pictures show only the members that it gains or loses.
    pub is_large: bool,
    /// In order of their keys, with no key twice.
    pub records: Vec<Record>,
}

/// Reads facts from a text.
pub(crate) type FactReader = fn(&str) -> Vec<Fact>;

pub(crate) struct Record {
    pub key: Key,
    pub name: String,
    /// Something that usually stays when the key changes, such as a colour or a file.
    pub mark: String,
    pub members: Vec<Key>,
    pub facts: Vec<Fact>,
    /// A text with more facts. It is read only if it differs between the versions.
    pub script: Option<(String, FactReader)>,
    /// The files that hold this record.
    pub files: Vec<String>,
    pub pixels: u64,
    /// Where it lies, unless it is a group.
    pub area: Option<Area>,
}

impl Record {
    pub fn new(key: impl Into<Key>, name: &str) -> Self {
        Self {
            key: key.into(),
            name: name.to_owned(),
            mark: String::new(),
            members: Vec::new(),
            facts: Vec::new(),
            script: None,
            files: Vec::new(),
            pixels: 0,
            area: None,
        }
    }

    /// The ID and the name, as in `12 (Tyrol)`.
    pub fn title(&self) -> String {
        let key = self.key.to_string();
        if self.name.is_empty() || self.name == key {
            key
        } else {
            format!("{key} ({})", self.name)
        }
    }
}

impl Kind {
    /// Of several records with one key, the first is kept.
    pub fn new(name: &'static str, plural: &'static str, mut records: Vec<Record>) -> Self {
        records.order_by(|a, b| a.key.cmp(&b.key));
        records.dedup_by(|a, b| a.key == b.key);
        Self { name, plural, records, ..Self::default() }
    }

    pub fn position(&self, key: &Key) -> Option<usize> {
        self.records.binary_search_by(|record| record.key.cmp(key)).ok()
    }
}

impl Snapshot {
    /// The positions of those members of a group that exist.
    pub fn members(&self, kind: usize, record: usize) -> Vec<usize> {
        let Some(inner) = self.kinds[kind].member_kind else { return Vec::new() };
        let keys = &self.kinds[kind].records[record].members;
        let mut members: Vec<_> =
            keys.iter().filter_map(|key| self.kinds[inner].position(key)).collect();
        members.sort_unstable();
        members.dedup();
        members
    }

    /// Whether a record of the first kind has no pixels, although a group has it as a member.
    pub fn is_painted_over(&self, record: usize) -> bool {
        let record = &self.kinds[0].records[record];
        let is_member = record.facts.iter().any(|fact| fact.role == Role::Membership);
        self.cells.is_some() && record.pixels == 0 && is_member
    }

    /// The records of the first kind that a record covers.
    pub(super) fn leaves(&self, kind: usize, record: usize) -> Vec<usize> {
        let Some(inner) = self.kinds[kind].member_kind else {
            return if kind == 0 { vec![record] } else { Vec::new() };
        };
        let mut leaves = Vec::new();
        for member in self.members(kind, record) {
            leaves.extend(self.leaves(inner, member));
        }
        leaves
    }

    pub(super) fn record_of(&self, cell: u32) -> Option<usize> {
        self.of_cell.get(cell as usize).copied().flatten()
    }

    pub(super) fn is_land(&self, cell: u32) -> bool {
        self.ground.get(cell as usize) == Some(&Ground::Land)
    }
}
