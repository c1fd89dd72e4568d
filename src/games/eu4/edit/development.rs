//! A province's development at every date: read from its history, divided, added up and written
//! back.

use std::collections::{BTreeMap, BTreeSet};

use super::Editor;
use crate::diagnostic::Result;
use crate::games::eu4::generate::conversion::DEVELOPMENT;
use crate::games::paradox::edit::{Splices, amount};
use crate::games::paradox::{Date, Item};
use crate::order::{IntoMap, Order};

/// Tax, production and manpower, where the history gives them.
type Amounts = [Option<f64>; 3];
/// A date in the history. `None` means before any date.
type Moment = Option<Date>;

/// The amounts from each moment on.
#[derive(Default)]
pub(super) struct Development(BTreeMap<Moment, Amounts>);

impl Development {
    /// The least that the game allows.
    pub fn least() -> Self {
        Self([(None, [Some(1.0); 3])].into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn at(&self, moment: Moment) -> Amounts {
        self.0.range(..=moment).next_back().map_or([None; 3], |entry| *entry.1)
    }

    fn moments(&self, other: &Self) -> BTreeSet<Moment> {
        self.0.keys().chain(other.0.keys()).copied().collect()
    }

    pub fn plus(&self, other: &Self) -> Self {
        let sums = |moment| {
            let (first, more) = (self.at(moment), other.at(moment));
            std::array::from_fn(|nth| first[nth].into_iter().chain(more[nth]).reduce(|a, b| a + b))
        };
        Self(self.moments(other).into_iter().map(|moment| (moment, sums(moment))).into_map())
    }

    /// Splits the development into a share and the rest. The game needs at least 1 of each kind, so
    /// splitting a value of 1 increases the total.
    pub fn divided(&self, share: f64) -> [Self; 2] {
        let part = |whole: f64| (whole * share).round().min(whole - 1.0).max(1.0);
        let each = |change: &dyn Fn(f64) -> f64| {
            Self(
                self.0
                    .iter()
                    .map(|(&at, amounts)| (at, amounts.map(|value| value.map(change))))
                    .into_map(),
            )
        };
        [each(&part), each(&|whole| (whole - part(whole)).max(1.0))]
    }
}

/// An entry that sets one kind of development, or adds to it.
#[derive(Clone, Copy)]
struct Change<'a> {
    item: Item<'a>,
    kind: usize,
    is_added: bool,
    value: f64,
}

/// The top level of a history file, then each of its dated blocks.
pub(super) fn blocks(root: Item<'_>) -> impl Iterator<Item = (Moment, Item<'_>)> {
    let dated = root.items().filter(|item| item.is_block());
    let dated = dated.filter_map(|block| Some((Some(Date::parse(block.key())?), block)));
    [(None, root)].into_iter().chain(dated)
}

fn change(item: Item<'_>) -> Option<Change<'_>> {
    let key = item.key().to_ascii_lowercase();
    let name = key.strip_prefix("add_").unwrap_or(&key);
    let kind = DEVELOPMENT.iter().position(|&known| known == name)?;
    Some(Change { item, kind, is_added: name != key, value: item.number()? })
}

pub(super) fn is_development(item: Item) -> bool {
    change(item).is_some()
}

/// Adds an entry to the block for a date, or adds a new block in date order.
pub(super) fn insert(root: Item, splices: &mut Splices, moment: Moment, entry: &str) {
    let text = match (moment, blocks(root).filter(|block| block.0 == moment).last()) {
        (Some(_), Some((_, block))) => return splices.append(block, entry),
        (Some(date), None) => format!("{date} = {{ {entry} }}"),
        (None, _) => entry.to_owned(),
    };
    let earlier = root.items().take_while(|item| Date::parse(item.key()) <= moment).last();
    match (earlier, root.items().next()) {
        (Some(item), _) => splices.insert_after(item.span(), &text),
        (None, Some(first)) => splices.insert_above(first.span(), &text),
        (None, None) => splices.append_line(&text),
    }
}

impl Editor<'_> {
    /// Reads a province's development from its history files.
    pub(super) fn development(&self, paths: &[String]) -> Result<Development> {
        let mut changes = Vec::new();
        for script in self.scripts_at(paths)? {
            for (moment, block) in blocks(script.root()) {
                let found = block.items().filter_map(change);
                changes
                    .extend(found.map(|entry| (moment, entry.kind, entry.is_added, entry.value)));
            }
        }
        changes.order_by_key(|change| change.0);
        let (mut development, mut amounts) = (Development::default(), [None; 3]);
        for (moment, kind, is_added, value) in changes {
            amounts[kind] = Some(value + amounts[kind].filter(|_| is_added).unwrap_or(0.0));
            development.0.insert(moment, amounts);
        }
        Ok(development)
    }

    /// Sets a province's development with the fewest changes to its history files. `paths` must not
    /// be empty.
    pub(super) fn set_development(&mut self, paths: &[String], wanted: &Development) -> Result<()> {
        for moment in wanted.moments(&self.development(paths)?) {
            let old = self.development(paths)?.at(moment);
            for (kind, new) in wanted.at(moment).into_iter().enumerate() {
                if let Some(new) = new.filter(|&new| Some(new) != old[kind]) {
                    self.set_amount(paths, (moment, kind), new, old[kind].unwrap_or(0.0))?;
                }
            }
        }
        Ok(())
    }

    fn set_amount(
        &mut self,
        paths: &[String],
        (moment, kind): (Moment, usize),
        new: f64,
        old: f64,
    ) -> Result<()> {
        for path in paths.iter().rev() {
            let is_set = self.files.edit(path, |root, splices| {
                let found = blocks(root).filter(|block| block.0 == moment);
                let changes = found.flat_map(|block| block.1.items()).filter_map(change);
                let last = changes.filter(|change| change.kind == kind).last();
                if let Some(Change { item, is_added, value, .. }) = last {
                    splices.set(item, amount(if is_added { value + new - old } else { new }));
                }
                Ok(last.is_some())
            })?;
            if is_set {
                return Ok(());
            }
        }
        self.files.edit(&paths[0], |root, splices| {
            insert(root, splices, moment, &format!("{} = {}", DEVELOPMENT[kind], amount(new)));
            Ok(())
        })
    }
}
