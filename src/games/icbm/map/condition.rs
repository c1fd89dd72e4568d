//! `IF`, `ELSE` and `ENDIF`.

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostic;
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{Argument, Item, Value};

/// The deepest nesting of brackets and `NOT`s.
const MAX_DEPTH: usize = 64;
/// The limit on the markers tried for a map, and on the sets made from them.
const MAX_TRIED: usize = 16;

/// The entries of a file that are active under `markers`, and the errors in its conditions.
pub(super) fn active<'a>(
    file: Item<'a>,
    markers: &BTreeSet<String>,
) -> (Vec<Item<'a>>, Vec<Diagnostic>) {
    struct Open<'a> {
        item: Item<'a>,
        holds: bool,
        had_else: bool,
    }
    let (mut entries, mut faults, mut open) = (Vec::new(), Vec::new(), Vec::<Open>::new());
    for item in file.parts() {
        let mut fault = |message: &str| faults.push(item.locate(rules::CONDITION.say(message)));
        let holds = open.iter().all(|open| open.holds);
        match (item.name(), open.last_mut()) {
            ("IF", _) => {
                let mut reader = ConditionReader { rest: item.arguments(), markers };
                let holds = reader.either(0).filter(|_| reader.rest.is_empty());
                if holds.is_none() && !item.arguments().is_empty() {
                    fault("this condition cannot be read");
                }
                open.push(Open { item, holds: holds.unwrap_or(true), had_else: false });
            }
            ("ELSE", Some(last)) if !last.had_else => {
                (last.holds, last.had_else) = (!last.holds, true)
            }
            ("ENDIF", Some(_)) => drop(open.pop()),
            ("ELSE" | "ENDIF", _) => fault(&format!("this `{}` has no `IF`", item.name())),
            _ if item.name() == "END" || holds => entries.push(item),
            _ => {}
        }
    }
    faults.extend(
        open.iter().map(|open| open.item.locate(rules::CONDITION.say("this `IF` has no `ENDIF`"))),
    );
    (entries, faults)
}

/// Sets of one or two markers that each activate a further entry when added to `markers`.
pub(super) fn revealing(files: &[Item], markers: &BTreeSet<String>) -> Vec<Vec<String>> {
    let mut known = markers.clone();
    let conditions = files.iter().flat_map(|file| file.all("IF")).flat_map(Item::arguments);
    let others = conditions.filter_map(|argument| match &argument.value {
        Value::Text(marker) => known.insert(marker.to_lowercase()).then_some(marker),
        _ => None,
    });
    let others: Vec<_> = others.take(MAX_TRIED).collect();

    let mut seen = BTreeSet::new();
    let mut reveals = |more: &[String]| {
        let (mut markers, before) = (markers.clone(), seen.len());
        markers.extend(more.iter().map(|marker| marker.to_lowercase()));
        for (nth, &file) in files.iter().enumerate() {
            seen.extend(active(file, &markers).0.iter().map(|item| (nth, item.span().start)));
        }
        seen.len() > before
    };
    reveals(&[]);
    let mut sets: Vec<_> = others.iter().map(|&marker| vec![marker.clone()]).collect();
    for (nth, &second) in others.iter().enumerate() {
        sets.extend(others[..nth].iter().map(|&first| vec![first.clone(), second.clone()]));
    }
    sets.into_iter().filter(|set| reveals(set)).take(MAX_TRIED).collect()
}

/// Evaluates a condition. `NOT` binds tightest, then `AND`, then `OR`.
struct ConditionReader<'a> {
    rest: &'a [Argument],
    markers: &'a BTreeSet<String>,
}

impl ConditionReader<'_> {
    fn take(&mut self, word: &str) -> bool {
        let next = self.rest.first().map(|argument| &argument.value);
        let found = matches!(next, Some(Value::Word(next)) if next.eq_ignore_ascii_case(word));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn either(&mut self, depth: usize) -> Option<bool> {
        let (mut any, mut all) = (false, self.single(depth)?);
        loop {
            if self.take("AND") {
                all &= self.single(depth)?;
            } else if self.take("OR") {
                (any, all) = (any || all, self.single(depth)?);
            } else {
                return Some(any || all);
            }
        }
    }

    fn single(&mut self, depth: usize) -> Option<bool> {
        if depth > MAX_DEPTH {
            None
        } else if self.take("NOT") {
            self.single(depth + 1).map(|holds| !holds)
        } else if self.take("(") {
            self.either(depth + 1).filter(|_| self.take(")"))
        } else if let Value::Text(marker) = &self.rest.split_off_first()?.value {
            Some(self.markers.contains(&marker.to_lowercase()))
        } else {
            None
        }
    }
}
