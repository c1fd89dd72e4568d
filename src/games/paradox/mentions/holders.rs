//! Infers the meaning of a number that is stored in a parameter, constant or variable from how that
//! holder is used.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::facts::{Context, Role};
use super::holder::{Holder, is_length};
use super::words::Word;
use super::{Kind, Scanner};
use crate::files::path;
use crate::games::paradox::{Document, Item, table};

/// The folders in which a mod defines effects and triggers with `$parameters$`.
pub(super) const DEFINITION_FOLDERS: [&str; 2] =
    ["common/scripted_effects", "common/scripted_triggers"];

/// A scripted effect or trigger, and its parameters.
type Definition = (String, Vec<String>);

/// The definitions in one file of the [`DEFINITION_FOLDERS`].
pub(super) fn declared(file: Document) -> Vec<Definition> {
    let script = file.script(&mut Vec::new());
    let definition = |item: Item| {
        let body = &script.content()[item.value_span().range()];
        (item.key().to_ascii_lowercase(), parameters(body).map(|(_, name)| name).collect())
    };
    script.root().items().filter(|item| item.is_block()).map(definition).collect()
}

/// Each `$name$` or `$name|default$` in a text: its range, and the name in lower case.
pub(super) fn parameters(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end + text[end..].find('$')?;
            let inside = &text[start + 1..][..text[start + 1..].find('$')?];
            end = start + 1;
            if !inside.is_empty() && !inside.contains(char::is_whitespace) {
                end += inside.len() + 1;
                return Some((start..end, inside.split('|').next()?.to_ascii_lowercase()));
            }
        }
    })
}

fn is_no_variable(word: &str) -> bool {
    ["yes", "no"].contains(&word) || is_length(word)
}

fn has_definitions(path: &str) -> bool {
    DEFINITION_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// What the scripts use each holder for.
pub(super) struct Holders {
    definitions: HashMap<String, HashSet<String>>,
    /// The roles of each holder. [`Role::Held`] is already resolved to the roles of the receiving
    /// holder.
    uses: HashMap<Holder, BTreeSet<Role>>,
}

impl Holders {
    pub fn new(files: Vec<Vec<Definition>>) -> Self {
        let mut definitions = HashMap::<_, HashSet<_>>::new();
        for (name, parameters) in files.into_iter().flatten() {
            definitions.entry(name).or_default().extend(parameters);
        }
        Self { definitions, uses: HashMap::new() }
    }

    pub fn is_definition(&self, name: &str) -> bool {
        self.definitions.contains_key(&name.to_ascii_lowercase())
    }

    /// The parameter that a key sets, if its block calls a scripted effect or trigger.
    pub fn parameter(&self, block: &str, key: &str, context: Context) -> Option<Holder> {
        let is_declared = self.definitions.get(block)?.contains(key);
        let is_top = context.block.parent().is_some_and(|outer| outer.parent().is_none());
        let is_call = context.is_quoted || !is_top || !has_definitions(context.path);
        (is_declared && is_call).then(|| Holder::Parameter(block.to_owned(), key.to_owned()))
    }

    /// Records the uses in all scripts, and follows holders that are passed to other holders.
    pub fn learn(&mut self, uses: impl Iterator<Item = (Holder, Role)>) {
        let mut passed_from = HashMap::<_, Vec<_>>::new();
        let mut pending = Vec::new();
        let mut used = HashSet::new();
        for (holder, role) in uses {
            used.insert(holder.clone());
            match role {
                Role::Held(receiver) => passed_from.entry(receiver).or_default().push(holder),
                role => pending.push((holder, role)),
            }
        }
        let unused = passed_from.keys().filter(|receiver| !used.contains(receiver));
        pending.extend(unused.map(|receiver| (receiver.clone(), Role::Unclear)));
        while let Some((holder, role)) = pending.pop() {
            let givers = passed_from.get(&holder).into_iter().flatten();
            if self.uses.entry(holder).or_default().insert(role.clone()) {
                pending.extend(givers.map(|giver| (giver.clone(), role.clone())));
            }
        }
    }

    /// Whether a parameter is put where numbers are quantities, as in a `random_list`.
    pub fn may_be_weights(&self, holder: &Holder) -> bool {
        let is_quantity = self.uses.get(holder).is_some_and(|uses| uses.contains(&Role::Quantity));
        matches!(holder, Holder::Parameter(..)) && is_quantity
    }

    /// Returns the kind of place that a number in this holder names, and whether that is certain.
    /// Returns `None` if it is not a place.
    pub fn meaning(&self, holder: &Holder) -> Option<(Option<Kind>, bool)> {
        let Some(uses) = self.uses.get(holder) else {
            // A constant is local to its file, so one without uses has no effect.
            return (!matches!(holder, Holder::Constant(..))).then_some((None, false));
        };
        let mut kinds = uses.iter().filter_map(|role| match role {
            Role::Place(kind) => Some(*kind),
            _ => None,
        });
        let is_quantity = uses.contains(&Role::Quantity);
        let is_place_possible = match holder {
            // Every use of a parameter is visible, so only a use inside a name is uncertain.
            Holder::Parameter(..) if is_quantity => false,
            _ if holder.sounds_like_place() => true,
            _ => uses.contains(&Role::Unclear) || uses.contains(&Role::BesidePlace),
        };
        let roles = uses.iter().filter(|role| **role != Role::BesidePlace).count();
        match (kinds.next(), kinds.next()) {
            (Some(kind), None) => Some((Some(kind), roles == 1)),
            (Some(_), Some(_)) => Some((None, false)),
            (None, _) => is_place_possible.then_some((None, false)),
        }
    }
}

impl Scanner {
    /// What one file uses holders for.
    pub(super) fn uses(&self, file: &Document) -> HashSet<(Holder, Role)> {
        let (script, path) = (file.script(&mut Vec::new()), path::fold(&file.path));
        let mut uses = HashSet::new();
        self.walk(&script, &path, &mut |word| {
            if !word.text.contains('$') {
                return uses.extend(self.use_in(word));
            }
            let outward = std::iter::successors(Some(script.item(word.entry())), |i| i.parent());
            let definition = outward.take_while(|item| item.parent().is_some()).last();
            let Some(definition) = definition.filter(|_| has_definitions(&path)) else { return };
            for (range, name) in parameters(word.text) {
                let role = self.role_of_part(word, range);
                uses.insert((Holder::Parameter(definition.key().to_ascii_lowercase(), name), role));
            }
        });
        uses
    }

    /// What a word without parameters tells about a holder.
    fn use_in(&self, word: &Word) -> Option<(Holder, Role)> {
        let text = word.text;
        if word.is_key && word.item.is_block() {
            let mut counted = self.facts.counted.iter();
            let depth = || std::iter::successors(word.item.parent(), |item| item.parent()).count();
            if counted.any(|&(folder, level)| word.path.starts_with(folder) && depth() == level) {
                return Some((Holder::Key(text.to_ascii_lowercase()), Role::Quantity));
            }
        }
        if text.starts_with('@') && !word.is_key {
            let constant = Holder::Constant(word.path.to_owned(), text.to_ascii_lowercase());
            return Some((constant, self.role(word)));
        }
        if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            // A number with a fraction or a sign is not an ID. The exception is -1, which often
            // means "no place".
            let number = table::number(text).filter(|_| !word.is_key)?;
            return match (number.fract() != 0.0 || number < -1.0).then(|| self.role(word))? {
                Role::Held(holder) => Some((holder, Role::Quantity)),
                _ => None,
            };
        }
        let is_variable = !word.is_key || !word.item.is_block() || text.starts_with("var:");
        if self.facts.assignments.is_empty() || !is_variable || is_no_variable(text) {
            return None;
        }
        let holds_place = |holder: &Holder| {
            let mut names = self.facts.place_variables.split_whitespace();
            matches!(holder, Holder::Variable(name) if names.any(|known| known == name.as_str()))
        };
        match self.role(word) {
            Role::Held(holder @ Holder::Variable(_)) if holds_place(&Holder::variable(text)) => {
                Some((holder, Role::BesidePlace))
            }
            Role::Held(holder) if holds_place(&holder) => {
                Some((Holder::variable(text), Role::BesidePlace))
            }
            role @ (Role::Place(_) | Role::Quantity | Role::Held(Holder::Variable(_))) => {
                Some((Holder::variable(text), role))
            }
            _ => None,
        }
    }
}
