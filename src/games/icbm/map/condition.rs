//! `IF`, `ELSE` and `ENDIF`.

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostic;
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{Argument, Item, Value};

/// The deepest nesting of brackets and `NOT`s.
const MAX_DEPTH: usize = 64;

/// The entries of a file that hold under `markers`, and what is wrong with its conditions.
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
                let mut reader = Reader { rest: item.arguments(), markers };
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

/// `NOT` binds tightest, then `AND`, then `OR`.
struct Reader<'a> {
    rest: &'a [Argument],
    markers: &'a BTreeSet<String>,
}

impl Reader<'_> {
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
