//! The kinds of finding that a checker can make, declared once for messages, `explain` and docs.

use super::{Diagnostic, Severity};

/// One code with its meaning. The texts of a house rule are not static.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule<Text = &'static str> {
    pub code: Text,
    /// The usual severity. A finding may use another when the evidence is weaker or stronger.
    pub severity: Severity,
    /// What is wrong and what the game does about it.
    pub why: Text,
    /// The remedy, in the imperative.
    pub fix: Text,
}

impl Rule<String> {
    pub fn borrowed(&self) -> Rule<&str> {
        Rule { code: &*self.code, severity: self.severity, why: &*self.why, fix: &*self.fix }
    }
}

impl Rule {
    /// A finding of this kind, with no location yet.
    pub fn say(&self, message: impl Into<String>) -> Diagnostic {
        self.say_as(self.severity, message)
    }

    /// A finding of this kind with another severity.
    pub fn say_as(&self, severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(severity, self.code, message).remedy(self.fix)
    }

    /// Converts a reader's error to a finding of this kind, keeping its message, place and remedy.
    pub fn adopt(&self, error: Diagnostic) -> Diagnostic {
        Diagnostic { severity: self.severity, code: self.code.into(), ..error }
    }
}

/// Declares a [`Rule`] constant for each `NAME Severity "why" "fix";`, and `RULES` with them all.
/// A code is the prefix followed by the name.
macro_rules! rules {
    ($prefix:literal: $($name:ident $severity:ident $why:literal $fix:literal;)*) => {
        $(pub(crate) const $name: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
            code: concat!($prefix, stringify!($name)),
            severity: $crate::diagnostic::Severity::$severity,
            why: $why,
            fix: $fix,
        };)*
        pub(crate) const RULES: &[$crate::diagnostic::Rule] = &[$($name),*];
    };
}

pub(crate) use rules;
