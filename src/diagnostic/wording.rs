//! Pieces of sentences that many messages share.

use std::fmt::Display;

/// The text with a capital first letter.
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Lists the first `most` items, as in "a, b, c, …".
pub(crate) fn first_few(mut items: impl Iterator<Item = impl Display>, most: usize) -> String {
    let mut parts: Vec<_> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    parts.extend(items.next().map(|_| "…".to_owned()));
    parts.join(", ")
}
