//! Makes what a state's history sets after the start date follow its land.

use std::collections::BTreeSet;

use super::entries::{ProvinceEntry, levels, province_entries, remove_entries};
use crate::diagnostic::Result;
use crate::games::hoi4::rewrite::Draft;
use crate::games::hoi4::rewrite::draft::Block;
use crate::games::hoi4::rewrite::policies::Amounts;
use crate::games::paradox::edit::amount;
use crate::games::paradox::{Date, Item};

/// The date of a block of the history, if that is after the start.
fn later_date(block: Item, start: Option<Date>) -> Option<Date> {
    let is_in_history = block.parent()?.is("history");
    Date::parse(block.key()).filter(|&date| is_in_history && Some(date) > start)
}

/// The date and the value of a building level that is set after the start, with no condition.
pub(super) fn later_level(level: Item, start: Option<Date>) -> Option<(Date, f64)> {
    Some((later_date(level.parent()?.parent()?, start)?, level.number()?))
}

/// The key of the block that sets these victory points or buildings after the start, with no
/// condition.
fn later_key(entry: &ProvinceEntry, start: Option<Date>) -> Option<String> {
    let parent = entry.item.parent()?;
    let block = match entry.points {
        Some(_) => parent,
        None if parent.is("buildings") && entry.item.is_block() => parent.parent()?,
        None => return None,
    };
    later_date(block, start).map(|_| block.key().to_owned())
}

impl Draft<'_> {
    /// Changes each later building level of two states to that of their union on its date.
    /// `first` has the levels of each at the start.
    pub(super) fn add_up_later_levels(
        &mut self,
        pair: &[Block; 2],
        first: [&Amounts; 2],
    ) -> Result<()> {
        let (buildings, start) = (self.buildings()?, self.map.start);
        let mut settings: [Vec<(Date, String, f64)>; 2] = [Vec::new(), Vec::new()];
        for (block, found) in pair.iter().zip(&mut settings) {
            self.edit(block, |state, _| {
                for level in levels(state) {
                    if let Some((date, value)) = later_level(level, start) {
                        found.push((date, level.key().to_owned(), value));
                    }
                }
                Ok(())
            })?;
        }
        let level_on = |side: usize, name: &str, date: Date| -> f64 {
            let earlier = settings[side].iter().filter(|set| set.0 <= date && set.1 == name);
            match earlier.max_by_key(|set| set.0) {
                Some(set) => set.2,
                None => first[side].get(name).copied().unwrap_or(0.0),
            }
        };
        for block in pair {
            self.edit(block, |state, splices| {
                for level in levels(state) {
                    let Some((date, old)) = later_level(level, start) else { continue };
                    let name = level.key();
                    let (a, b) = (level_on(0, name, date), level_on(1, name, date));
                    let new = if buildings.shares_slots(name) { a + b } else { a.max(b) };
                    if new != old {
                        splices.set(level, amount(new));
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Removes the later victory points and buildings of some provinces from a state. Returns the
    /// path and the text of each.
    pub(super) fn take_later_entries(
        &mut self,
        source: &Block,
        provinces: &BTreeSet<u32>,
    ) -> Result<Vec<(Vec<String>, String)>> {
        let start = self.map.start;
        self.edit(source, |state, splices| {
            let key_of = |entry: &ProvinceEntry| {
                later_key(entry, start).filter(|_| provinces.contains(&entry.province))
            };
            let mut taken = Vec::new();
            for entry in province_entries(state) {
                let Some(key) = key_of(&entry) else { continue };
                let mut path = vec!["history".to_owned(), key];
                let text = match entry.points {
                    Some(points) => {
                        let value = points.text().unwrap_or("0");
                        format!("victory_points = {{ {} {value} }}", entry.province)
                    }
                    None => {
                        path.push("buildings".to_owned());
                        splices.snippet(entry.item)
                    }
                };
                taken.push((path, text));
            }
            remove_entries(state, splices, |entry| key_of(entry).is_some());
            Ok(taken)
        })
    }
}
