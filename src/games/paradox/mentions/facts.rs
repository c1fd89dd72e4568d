//! The tables in which a game states which keys hold places, and the lookup of keys in them.

use std::collections::HashMap;

use super::Kind;
use super::holder::Holder;
use crate::games::paradox::Item;
use crate::order::Order;

/// What a game's scripts mean by their numbers.
///
/// Most fields are patterns in lower case, separated by spaces. A pattern is `folder:block/key`,
/// where the folder and the block may be left out. It covers a key's value and the values in its
/// list.
///
/// | Part | Special forms |
/// |---|---|
/// | block | `<file>` is the top of a file, and `<definition>` any block there. `key=x` is any block with that entry. |
/// | key | `#` is a number that is itself a key. `*`, `*_end` and `start_*` are wildcards. |
///
/// A pattern with a folder or a block takes priority over a bare key, and a bare key over a
/// wildcard.
pub(crate) struct Facts {
    /// The folders from which the game loads scripts, at any depth.
    pub folders: &'static [&'static str],
    /// The folders under `map` that hold data of the map, and no scripts.
    pub map_folders: &'static [&'static str],
    /// The patterns where a number is a place, by the kind of place.
    pub places: &'static [(Kind, &'static str)],
    /// The patterns where a number is sometimes a place, and nothing in the script says when.
    pub unclear: &'static str,
    /// The patterns where a number is never a place.
    pub quantities: &'static [&'static str],
    /// The folders that define things which scripts count by name, as in `gold = 3`. Each has the
    /// depth of its definitions, which is 1 at the top of a file.
    pub counted: &'static [(&'static str, usize)],
    /// The patterns where a value is a text, a name or a localisation key.
    pub texts: &'static str,
    /// The kind of place in `12 = { … }` and `[12.GetName]`.
    pub scope: Kind,
    /// What a number names when it directly follows one of these within a word.
    pub prefixes: &'static [(&'static str, Kind)],
    /// The blocks that set or test a variable or an array, if those can hold a place. In a game
    /// that has any, `12.owner` also names a place.
    pub assignments: &'static [&'static str],
    /// The game's own variables and arrays that can hold a place, separated by spaces.
    pub place_variables: &'static str,
    /// Returns the kind of place that a word names, if it is a place's name. The flag says whether
    /// the word is a key.
    pub named: fn(Item, &str, bool) -> Option<Kind>,
}

/// What a number would mean at some spot in a script.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    Place(Kind),
    Quantity,
    Text,
    Unclear,
    /// Only as a holder's use: it is set from or compared with something that can be a place.
    BesidePlace,
    /// The number is stored in this holder, so its meaning depends on how scripts use the holder.
    Held(Holder),
}

/// The surroundings of a key.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// The case-folded path of the file.
    pub path: &'a str,
    pub block: Item<'a>,
    /// Whether the block belongs to a quoted script, whose top is not the top of the file.
    pub is_quoted: bool,
}

struct Pattern {
    folder: &'static str,
    block: &'static str,
    /// The key and the value, if the block is given by one of its entries.
    entry: Option<(&'static str, &'static str)>,
    key: &'static str,
    role: Role,
}

impl Pattern {
    fn is_specific(&self) -> bool {
        !self.folder.is_empty() || !self.block.is_empty()
    }

    fn fits(&self, Context { path, block, is_quoted }: Context) -> bool {
        let is_top = |block: Item| !is_quoted && block.parent().is_none();
        // Testing for an empty folder first is quicker: `memcmp` is slow on an empty string's
        // dangling pointer.
        (self.folder.is_empty() || path.starts_with(self.folder))
            && match (self.block, self.entry) {
                ("", _) => true,
                ("<file>", _) => is_top(block),
                ("<definition>", _) => block.parent().is_some_and(is_top),
                (_, Some((key, wanted))) => block
                    .get(key)
                    .and_then(Item::text)
                    .is_some_and(|found| found.eq_ignore_ascii_case(wanted)),
                (key, None) => block.is(key),
            }
    }
}

/// The patterns of a game, arranged for lookup.
pub(super) struct Table {
    /// For each key, the specific patterns come first.
    exact: HashMap<&'static str, Vec<Pattern>>,
    /// The wildcard patterns, each with the prefix and suffix that a key must have.
    wildcards: Vec<((&'static str, &'static str), Pattern)>,
}

impl Table {
    pub fn new(facts: &Facts) -> Self {
        let rows = (facts.places.iter().map(|&(kind, row)| (Role::Place(kind), row)))
            .chain([(Role::Unclear, facts.unclear), (Role::Text, facts.texts)])
            .chain(facts.quantities.iter().map(|&row| (Role::Quantity, row)));
        let mut table = Self { exact: HashMap::new(), wildcards: Vec::new() };
        for (role, row) in rows {
            for text in row.split_whitespace() {
                let (folder, rest) = text.split_once(':').unwrap_or(("", text));
                let (block, key) = rest.split_once('/').unwrap_or(("", rest));
                let entry = block.split_once('=');
                let pattern = Pattern { folder, block, entry, key, role: role.clone() };
                match pattern.key.split_once('*') {
                    Some(ends) => table.wildcards.push((ends, pattern)),
                    None => table.exact.entry(key).or_default().push(pattern),
                }
            }
        }
        table.exact.values_mut().for_each(|all| all.order_by_key(|pattern| !pattern.is_specific()));
        table
    }

    fn exact(&self, key: &str, context: Context) -> Option<&Pattern> {
        self.exact.get(key)?.iter().find(|pattern| pattern.fits(context))
    }

    /// The role that a key, in lower case, has because of its folder or its block.
    pub fn specific(&self, key: &str, context: Context) -> Option<Role> {
        let pattern = self.exact(key, context).filter(|pattern| pattern.is_specific())?;
        Some(pattern.role.clone())
    }

    /// The role of a key in lower case, if the game's facts cover it.
    pub fn role(&self, key: &str, context: Context) -> Option<Role> {
        let wildcard = || {
            let found = self.wildcards.iter().find(|((start, end), pattern)| {
                key.starts_with(start) && key.ends_with(end) && pattern.fits(context)
            });
            found.map(|(_, pattern)| pattern)
        };
        self.exact(key, context).or_else(wildcard).map(|pattern| pattern.role.clone())
    }
}
