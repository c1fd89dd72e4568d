//! The places that a text names in its commands, such as `[12.GetName]`.

use super::facts::Role;
use super::{Facts, Kind, digit_runs};
use crate::games::paradox::Span;

/// The most bytes of a key or a command that stand before its ID.
const MAX_HEAD: usize = 256;

/// The end of the text before a number, as far back as its key or its command can start.
pub(crate) fn head_of(before: &str) -> &str {
    &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_HEAD))..]
}

pub(super) fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// Whether what follows a number reads a value of it, as `.owner` and `:unrest` do.
pub(super) fn has_member(after: &str) -> bool {
    after.strip_prefix(['.', ':']).is_some_and(|member| {
        member.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '$')
    })
}

/// A number in a text that names a place, or that may do so.
pub(crate) struct TextMention {
    pub span: Span,
    pub id: u32,
    pub is_certain: bool,
}

impl Facts {
    /// The kind of place that a number is because of the word that ends just before it.
    pub(super) fn prefixed(&self, before: &str) -> Option<Kind> {
        let found = self.prefixes.iter().find(|(prefix, _)| {
            before.strip_suffix(prefix).is_some_and(|rest| !rest.ends_with(is_word_letter))
        });
        found.map(|&(_, kind)| kind)
    }

    /// The role of a number between two parts of a text, if it is or may be a place in a command.
    pub(super) fn role_in_command(&self, before: &str, after: &str) -> Option<Role> {
        let before = head_of(before);
        let start = before.rfind(['[', ']', ' ', '"', '\n'])?;
        let head = before[start..].strip_prefix('[')?.trim_start_matches('?');
        if after.starts_with(is_word_letter) {
            None
        } else if head.is_empty() {
            has_member(after).then_some(Role::Place(self.scope))
        } else if let Some(kind) = self.prefixed(head) {
            Some(Role::Place(kind))
        } else {
            let is_link = head.ends_with(['.', ':']) && has_member(after);
            (is_link || head.ends_with('@')).then_some(Role::Unclear)
        }
    }

    /// The numbers in the commands of a localisation file that are or may be places of one kind.
    pub fn in_texts(&self, content: &str, kind: Kind) -> Vec<TextMention> {
        let mut mentions = Vec::new();
        for (range, id) in digit_runs(content) {
            let role = self.role_in_command(&content[..range.start], &content[range.end..]);
            let is_certain = role == Some(Role::Place(kind));
            if is_certain || role == Some(Role::Unclear) {
                mentions.push(TextMention {
                    span: Span::new(range.start, range.end),
                    id,
                    is_certain,
                });
            }
        }
        mentions
    }
}
