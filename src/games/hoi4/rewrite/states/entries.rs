//! Helpers that find and add entries in a state's block.

use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Map};
use crate::games::hoi4::rewrite::draft::Block;
use crate::games::hoi4::rewrite::{Draft, codes};
use crate::games::paradox::edit::Splices;
use crate::games::paradox::{Date, Item, Span, table};

/// An entry of a state that belongs to one of its provinces.
#[derive(Clone, Copy)]
pub(in super::super) struct ProvinceEntry<'a> {
    pub province: u32,
    /// Where the ID is written.
    pub word: Span,
    /// A `victory_points` block, a block of buildings, or an assignment.
    pub item: Item<'a>,
    /// The value, for victory points.
    pub points: Option<Item<'a>>,
    /// Whether it is inside a dated or conditional block.
    pub is_nested: bool,
}

fn is_history(block: Option<Item>) -> bool {
    block.is_some_and(|block| block.is("history"))
}

pub(in super::super) fn province_entries(state: Item<'_>) -> Vec<ProvinceEntry<'_>> {
    let mut entries = Vec::new();
    for item in state.descendants() {
        let Some(parent) = item.parent() else { continue };
        let mut add = |province: Option<u32>, word, points, is_nested| {
            entries.extend(province.map(|province| ProvinceEntry {
                province,
                word,
                item,
                points,
                is_nested,
            }));
        };
        if item.is("victory_points") {
            for &[id, points] in item.values().collect::<Vec<_>>().as_chunks().0 {
                add(id.id(), id.value_span(), Some(points), !parent.is("history"));
            }
        } else if parent.is("buildings") {
            add(table::id(item.key()), item.key_span(), None, !is_history(parent.parent()));
        } else if item.is("set_province_controller") {
            add(item.id(), item.value_span(), None, true);
        } else if item.is("capital") && parent.is("state") {
            add(item.id(), item.value_span(), None, false);
        }
    }
    entries
}

/// Removes the dated blocks, and the `buildings` in them, that hold only these removed items. A block
/// with a comment stays.
fn remove_emptied(state: Item, splices: &mut Splices, mut removed: Vec<Span>) {
    let dated = state.descendants().filter(|item| is_dated(*item) && is_history(item.parent()));
    for date in dated {
        for block in date.all("buildings").chain([date]) {
            let is_emptied = block.items().next().is_some()
                && block.items().all(|item| removed.contains(&item.span()));
            if is_emptied && !splices.content()[block.span().range()].contains('#') {
                splices.remove(block.span());
                removed.push(block.span());
            }
        }
    }
}

/// Removes the chosen entries. A `victory_points` block or a dated block is removed with its last
/// entry.
pub(in super::super) fn remove_entries(
    state: Item,
    splices: &mut Splices,
    is_chosen: impl Fn(&ProvinceEntry) -> bool,
) {
    let mut removed = Vec::new();
    for same in province_entries(state).chunk_by(|a, b| a.item.span() == b.item.span()) {
        if same.iter().all(&is_chosen) {
            splices.remove(same[0].item.span());
            removed.push(same[0].item.span());
        } else {
            let parts = same.iter().filter(|entry| is_chosen(entry));
            parts
                .flat_map(|entry| entry.points.map(Item::span).into_iter().chain([entry.word]))
                .for_each(|span| splices.remove(span));
        }
    }
    remove_emptied(state, splices, removed);
}

/// Every block that a path of keys leads to.
pub(super) fn blocks<'a>(state: Item<'a>, path: &[&str]) -> Vec<Item<'a>> {
    path.iter().fold(vec![state], |outer, key| {
        outer.into_iter().flat_map(|block| block.all(key)).filter(|item| item.is_block()).collect()
    })
}

pub(super) fn is_dated(item: Item) -> bool {
    Date::parse(item.key()).is_some()
}

/// Adds an entry next to one with the same key. Creates the blocks of `path` if they are missing.
pub(super) fn add(state: Item, splices: &mut Splices, path: &[&str], text: &str) {
    let Some(block) = blocks(state, path).pop() else {
        let (key, outer) = path.split_last().expect("the empty path leads to the state");
        return add(
            state,
            splices,
            outer,
            &format!("{key} = {{\n\t{}\n}}", text.replace('\n', "\n\t")),
        );
    };
    let key = text.split([' ', '=', '\t', '\n']).next().unwrap_or_default();
    let is_alike = |item: &Item| Date::parse(key).is_some() || !is_dated(*item);
    match block.get(key).or_else(|| block.items().filter(is_alike).last()) {
        Some(like) => splices.insert_after(like.span(), text),
        None => splices.append(block, text),
    }
}

/// The state-wide building levels, including those in dated and conditional blocks.
pub(super) fn levels<'a>(block: Item<'a>) -> impl Iterator<Item = Item<'a>> {
    let is_level = |item: &Item| {
        item.parent().is_some_and(|parent| parent.is("buildings"))
            && table::id(item.key()).is_none()
    };
    block.descendants().filter(is_level)
}

/// The entries of a history block that the model does not divide or add up.
pub(super) fn effects<'a>(history: Item<'a>) -> impl Iterator<Item = Item<'a>> {
    const KNOWN: [&str; 11] = [
        "owner",
        "set_state_owner_to",
        "transfer_state_to",
        "controller",
        "set_state_controller_to",
        "add_core_of",
        "add_claim_by",
        "remove_core_of",
        "remove_claim_by",
        "victory_points",
        "buildings",
    ];
    history.items().filter(|item| !is_dated(*item) && !KNOWN.iter().any(|key| item.is(key)))
}

impl Draft<'_> {
    /// Fails if a dated or conditional block of a state has an entry for one of these provinces.
    pub(in super::super) fn require_undated(
        &mut self,
        map: &Map,
        state: u32,
        is_leaving: impl Fn(u32) -> bool,
    ) -> Result<()> {
        let block = Block::of(map, Entity::State, state)?;
        self.edit(&block, |entry_block, _| {
            match province_entries(entry_block)
                .iter()
                .find(|entry| entry.is_nested && is_leaving(entry.province))
            {
                None => Ok(()),
                Some(entry) => {
                    let message = format!(
                        "state {state} sets something for province {} in a block of its own",
                        entry.province
                    );
                    Err(map
                        .documents
                        .at(
                            map.states
                                .find(state)
                                .map(|record| record.group.place)
                                .unwrap_or_default(),
                            codes::DATED_STATE_HISTORY_CONFLICT.say(message),
                        )
                        .at_line(entry.item.line()))
                }
            }
        })
    }
}
