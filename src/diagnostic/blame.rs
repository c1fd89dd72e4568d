//! The setting that an error is about, so that its line can be found in the recipe.

use std::fmt::Display;

use super::Diagnostic;

/// Identifies the wrong value. It is not cached, because only failed steps have one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Blame {
    /// The names and the list positions (`[2]`) that lead to the value, outermost first.
    pub path: Vec<String>,
    /// How many leading parts of `path` the message does not mention yet.
    unmentioned: usize,
    /// The message without its path, if that path is the stdlib's and the user may have written
    /// another.
    cause: Option<String>,
    /// The text or the number itself.
    pub value: Option<String>,
    /// Whether the value has the wrong type.
    pub is_wrong_type: bool,
    /// There is no value where one is needed.
    pub is_missing: bool,
}

/// Whether a part of a path is a position in a list.
pub(crate) fn is_position(part: &str) -> bool {
    part.starts_with('[')
}

/// The start of a message about a path: "in `countries[2].color`, ".
fn introduction(path: &[String]) -> String {
    let mut text = String::new();
    for part in path {
        if !text.is_empty() && !is_position(part) {
            text.push('.');
        }
        text += part;
    }
    if text.is_empty() { text } else { format!("in `{text}`, ") }
}

impl Diagnostic {
    pub(crate) fn blame(&self) -> Option<&Blame> {
        self.blame.as_deref()
    }

    pub(crate) fn blame_mut(&mut self) -> &mut Blame {
        self.blame.get_or_insert_default()
    }

    /// Names the setting that the message is about. A second call names the setting that contains
    /// it.
    #[must_use]
    pub(crate) fn blaming(mut self, setting: &str) -> Self {
        let blame = self.blame_mut();
        blame.path.insert(blame.unmentioned, setting.to_owned());
        self
    }

    /// Gives the wrong text or number.
    #[must_use]
    pub(crate) fn blaming_value(mut self, value: &dyn Display) -> Self {
        self.blame_mut().value = Some(value.to_string());
        self
    }

    /// Says that the error lies within a field or a list position, which the message does not
    /// mention.
    #[must_use]
    pub(crate) fn within(mut self, part: &str) -> Self {
        let blame = self.blame_mut();
        blame.path.insert(0, part.to_owned());
        blame.unmentioned += 1;
        self
    }

    /// Starts the message with the path that [`Self::within`] collected.
    #[must_use]
    pub(crate) fn with_path(self) -> Self {
        self.with_path_from(0)
    }

    /// Like [`Self::with_path`], for an argument of a call that the user did not write. It keeps at
    /// most the last two names, which may be the user's, and never the parameter's name.
    #[must_use]
    pub(crate) fn with_end_of_path(mut self) -> Self {
        let path = self.blame().map_or(&[][..], |blame| &blame.path[..blame.unmentioned]);
        let mut names = (1..path.len()).rev().filter(|&at| !is_position(&path[at]));
        let start = names.clone().nth(1).or_else(|| names.next()).unwrap_or(path.len());
        self.blame_mut().cause = Some(self.message.clone());
        self.with_path_from(start)
    }

    /// Replaces the path that [`Self::with_end_of_path`] gave with the one that the user wrote.
    #[must_use]
    pub(crate) fn with_users_path(mut self, path: &[String]) -> Self {
        if let Some(cause) = self.blame.as_deref_mut().and_then(|blame| blame.cause.take()) {
            self.message = introduction(path) + &cause;
        }
        self
    }

    fn with_path_from(mut self, start: usize) -> Self {
        let Some(blame) = self.blame.as_deref_mut() else { return self };
        let path = &blame.path[start..std::mem::take(&mut blame.unmentioned)];
        self.message.insert_str(0, &introduction(path));
        self
    }
}

impl Blame {
    /// The first list position in the path, from 1.
    pub fn position(&self) -> Option<usize> {
        self.path.iter().find_map(|part| part.strip_prefix('[')?.strip_suffix(']')?.parse().ok())
    }

    /// Whether the error is in an argument, and the message does not say so yet.
    pub fn has_unmentioned_path(&self) -> bool {
        self.unmentioned > 0
    }
}
