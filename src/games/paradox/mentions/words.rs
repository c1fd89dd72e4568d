//! Walks over the words of a script, quoted scripts included, and says what each stands for.

use std::ops::Range;

use super::facts::{Context, Role};
use super::holder::{Holder, is_length};
use super::texts::{has_member, is_word_letter};
use super::{Form, Scanner};
use crate::files::{Encoding, Text};
use crate::games::paradox::{Item, Script};

/// A script inside a string, which scripted effects can take as an argument.
struct Quoted {
    /// Where its text starts in the file.
    offset: usize,
    /// The index of the file's entry that holds it.
    entry: u32,
    /// The role of the string as a whole.
    role: Role,
    /// False if a quote may be missing, in which case this was never meant as a string.
    is_well_formed: bool,
}

/// A key or a value.
pub(super) struct Word<'a> {
    pub item: Item<'a>,
    pub is_key: bool,
    /// The word without quotes, and without the brackets of `[[parameter] … ]`.
    pub text: &'a str,
    /// Where the text starts in the file.
    pub start: usize,
    /// The case-folded path of the file.
    pub path: &'a str,
    has_quotes: bool,
    quoted: Option<&'a Quoted>,
}

impl<'a> Word<'a> {
    /// The index of the file's entry that holds the word.
    pub fn entry(&self) -> u32 {
        self.quoted.map_or(self.item.index(), |quoted| quoted.entry)
    }

    pub fn form(&self) -> Form {
        let written = if self.is_key { Some(self.item.key()) } else { self.item.text() };
        match self.item.key() {
            _ if self.quoted.is_some() || written != Some(self.text) => Form::Inline,
            _ if self.is_key => Form::Key,
            "" => Form::Listed,
            _ => Form::Value,
        }
    }

    /// Whether this is a block's numeric key that an unbalanced brace may have put into the wrong
    /// block. Only the enclosing block shows whether it is a scope or a weight.
    pub fn is_misplaced_key(&self) -> bool {
        self.is_key
            && self.item.is_block()
            && self.text.bytes().all(|byte| byte.is_ascii_digit())
            && self.item.may_be_misplaced()
    }

    /// Whether no syntax error casts doubt on what the word means.
    pub fn is_well_formed(&self) -> bool {
        self.quoted.is_none_or(|quoted| quoted.is_well_formed) && !self.is_misplaced_key()
    }

    fn context(&self, block: Item<'a>) -> Context<'a> {
        Context { path: self.path, block, is_quoted: self.quoted.is_some() }
    }
}

/// A word without the `[[parameter]` before it and the `]` after it, and its offset.
fn unbracketed(word: &str) -> (usize, &str) {
    let mut rest = word.trim_start_matches(']');
    while let Some((_, after)) = rest.strip_prefix("[[").and_then(|rest| rest.split_once(']')) {
        rest = after;
    }
    (word.len() - rest.len(), rest.trim_end_matches(']'))
}

fn key_of(item: Item) -> String {
    unbracketed(item.key()).1.to_ascii_lowercase()
}

/// Removes one level of escapes from a string. It pads with spaces, so that offsets do not change.
fn unescaped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for part in text.split_inclusive('"') {
        let Some(before) = part.strip_suffix('"') else { return result + part };
        let plain = before.trim_end_matches('\\');
        let escapes = before.len() - plain.len();
        let (padding, kept) = (" ".repeat(escapes.div_ceil(2)), "\\".repeat(escapes / 2));
        result.extend([plain, &padding, &kept, "\""]);
    }
    result
}

impl Scanner {
    /// Visits every key and value of a script, in file order. `path` must be case-folded.
    pub(super) fn walk(&self, script: &Script, path: &str, visit: &mut dyn FnMut(&Word)) {
        self.walk_within(script, path, None, visit);
    }

    fn walk_within(
        &self,
        script: &Script,
        path: &str,
        quoted: Option<&Quoted>,
        visit: &mut dyn FnMut(&Word),
    ) {
        for item in script.root().descendants() {
            let sides = [
                (true, item.key_span(), Some(item.key())),
                (false, item.value_span(), item.text()),
            ];
            for (is_key, span, text) in sides {
                let Some(text) = text.filter(|text| !text.is_empty()) else { continue };
                let written = &script.content()[span.range()];
                let has_quotes = written.starts_with('"');
                let (skipped, text) = if has_quotes { (1, text) } else { unbracketed(text) };
                let start = quoted.map_or(0, |quoted| quoted.offset) + span.range().start + skipped;
                let word = Word { item, is_key, text, start, path, has_quotes, quoted };
                match self.quoted_script(&word, written) {
                    Some(inner) => {
                        let text = Text::new(unescaped(text), Encoding::Utf8, false);
                        self.walk_within(&Script::parse(text), path, Some(&inner), visit);
                    }
                    None => visit(&word),
                }
            }
        }
    }

    /// The script that a string holds, if it holds one. `written` includes the quotes.
    fn quoted_script(&self, word: &Word, written: &str) -> Option<Quoted> {
        if !word.has_quotes || !word.text.contains('=') {
            return None;
        }
        let (role, is_closed) = (self.role(word), written.ends_with('"'));
        if role == Role::Text && is_closed && !word.text.contains(['\n', '\r']) {
            return None;
        }
        let is_well_formed = is_closed && role != Role::Text && word.is_well_formed();
        Some(Quoted { offset: word.start, entry: word.entry(), role, is_well_formed })
    }

    /// The role that a number would have if it were this whole word.
    pub(super) fn role(&self, word: &Word) -> Role {
        if word.is_key {
            return self.role_of_key(word);
        }
        let keyed = if word.item.key().is_empty() { word.item.parent() } else { Some(word.item) };
        let Some((item, block)) = keyed.and_then(|item| Some((item, item.parent()?))) else {
            return word.quoted.map_or(Role::Text, |quoted| quoted.role.clone());
        };
        let (key, block_key, context) = (key_of(item), key_of(block), word.context(block));
        if key.starts_with('@') {
            return Role::Held(Holder::Constant(word.path.to_owned(), key));
        }
        if let Some(parameter) = self.holders.parameter(&block_key, &key, context) {
            return Role::Held(parameter);
        }
        if let Some(role) = self.table.specific(&key, context) {
            return role;
        }
        if self.facts.assignments.contains(&block_key.as_str()) {
            return assigned(item, &key, block);
        }
        if block_key.ends_with("_variable") || item.operator().starts_with(['<', '>']) {
            return Role::Quantity;
        }
        self.table.role(&key, context).unwrap_or(Role::Held(Holder::Key(key)))
    }

    fn role_of_key(&self, word: &Word) -> Role {
        let Some(block) = word.item.parent() else { return Role::Text };
        let (block_key, context) = (key_of(block), word.context(block));
        if self.facts.assignments.contains(&block_key.as_str()) {
            return if is_ordering(word.item, block) { Role::Quantity } else { Role::Text };
        }
        if block_key.ends_with("_variable") {
            return Role::Quantity;
        }
        if block_key == "trigger_switch" {
            let trigger = block.get("on_trigger").and_then(Item::text).unwrap_or_default();
            return self
                .table
                .role(&trigger.to_ascii_lowercase(), context)
                .unwrap_or(Role::Unclear);
        }
        // At the top of a quoted script, the keys are weights if the string is put into a random
        // list.
        let outer = word.quoted.filter(|_| block.parent().is_none()).map(|quoted| &quoted.role);
        if matches!(outer, Some(Role::Held(holder)) if self.holders.may_be_weights(holder)) {
            return Role::Unclear;
        }
        let is_list = word.item.items().next().is_some()
            && word.item.items().all(|inner| inner.text().is_some_and(is_literal(inner)));
        match self.table.specific("#", context) {
            Some(role) => role,
            None if word.item.is_block() && !is_list => Role::Place(self.facts.scope),
            None => Role::Text,
        }
    }

    /// What a number would mean in the place of a part of a word, such as a `$parameter$`.
    pub(super) fn role_of_part(&self, word: &Word, part: Range<usize>) -> Role {
        let (before, after) = (&word.text[..part.start], &word.text[part.end..]);
        let is_whole = (before.is_empty() || before.ends_with(char::is_whitespace))
            && (after.is_empty() || after.starts_with(char::is_whitespace));
        if is_whole { self.role(word) } else { self.role_inside(word, before, after) }
    }

    /// The role of a number that is only part of a word, between `before` and `after`.
    pub(super) fn role_inside(&self, word: &Word, before: &str, after: &str) -> Role {
        if let Some(role) = self.facts.role_in_command(before, after) {
            return role;
        }
        if after.starts_with(is_word_letter) {
            return Role::Text;
        }
        if let Some(kind) = self.facts.prefixed(before) {
            return Role::Place(kind);
        }
        let zeros = after.strip_prefix('.').filter(|zeros| !zeros.is_empty());
        if before.is_empty() && zeros.is_some_and(|zeros| zeros.bytes().all(|byte| byte == b'0')) {
            let is_place = !word.is_key && matches!(self.role(word), Role::Place(_));
            return if is_place { Role::Unclear } else { Role::Text };
        }
        if self.facts.assignments.is_empty() {
            return Role::Text;
        }
        let names_variable = !word.is_key && takes_variable(word.item);
        let is_scope = word.is_key && word.item.is_block();
        let ends_chain = before.ends_with('.') && before.starts_with(char::is_alphabetic);
        let has_member = has_member(after);
        if word.has_quotes && !names_variable {
            Role::Text
        } else if before.len() > 1 && before.ends_with('@')
            || ends_chain && (is_scope || names_variable && has_member)
        {
            Role::Unclear
        } else if !before.is_empty() || !has_member {
            Role::Text
        } else if word.is_key || names_variable {
            Role::Place(self.facts.scope)
        } else {
            match self.role(word) {
                // An event's text may have a key such as `12.desc`.
                Role::Text => Role::Text,
                Role::Held(Holder::Key(_)) => Role::Unclear,
                _ => Role::Place(self.facts.scope),
            }
        }
    }
}

/// Whether an entry's value is the name of a variable or an array, as in `has_variable = unrest`.
fn takes_variable(item: Item) -> bool {
    let key = key_of(item);
    ["var", "array"].contains(&key.as_str())
        || key.ends_with("_variable")
        || key.ends_with("_array")
}

/// Returns a test for a bare value that is not a parameter, as in the list
/// `1 = { "First Division" }`.
fn is_literal(item: Item) -> impl Fn(&str) -> bool {
    move |text| item.key().is_empty() && !text.contains(['$', '[', ']'])
}

/// Whether a variable test compares sizes, which means that it holds a quantity. `> 0` does not
/// count, since it only asks whether the variable is set.
fn is_ordering(item: Item, block: Item) -> bool {
    let compare = block.get("compare").and_then(Item::text).unwrap_or("equals");
    let value = if item.is("var") { block.get("value") } else { Some(item) };
    (item.operator().starts_with(['<', '>'])
        || !compare.ends_with("equals")
        || compare.contains("_or_"))
        && value.and_then(Item::id) != Some(0)
}

/// The role of a value in `{ name = value }` or `{ var = name value = value }`.
fn assigned(item: Item, key: &str, block: Item) -> Role {
    let name = block.get("var").or_else(|| block.get("array")).and_then(Item::text);
    match (key, name) {
        ("index", _) => Role::Quantity,
        _ if is_ordering(item, block) => Role::Quantity,
        ("var" | "array" | "compare" | "tooltip", _) => Role::Text,
        ("value", Some(name)) | (name, _) if is_length(name) => Role::Quantity,
        ("value", Some(name)) | (name, _) => Role::Held(Holder::variable(name)),
    }
}
