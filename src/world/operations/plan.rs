//! An operation as the recipe gives it.

use crate::diagnostic::Diagnostic;
use crate::world::Cover;

/// What an operation works on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Province,
    Sea,
    Lake,
    State,
}

impl Kind {
    pub fn word(self) -> &'static str {
        ["province", "sea", "lake", "state"][self as usize]
    }

    pub fn cover(self) -> Cover {
        match self {
            Self::Province | Self::State => Cover::Land,
            Self::Sea => Cover::Sea,
            Self::Lake => Cover::Lake,
        }
    }
}

/// How an operation says which place it means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Id(u32),
    /// A pixel, and how many pixels from it the place may lie.
    Pixel((u32, u32), u32),
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// Into this many parts.
    Split(u32),
    /// Into this place of the same kind.
    Merge(Target),
    /// A province into this state, or a state into the region of this state.
    Move(Target),
    /// A province into a new state.
    Detach,
    /// A province over its neighbours, with a brush of this width.
    Paint(u32),
}

pub(crate) struct Operation {
    pub action: Action,
    pub kind: Kind,
    pub at: Target,
    /// The path of a brush.
    pub along: Vec<(u32, u32)>,
}

impl Operation {
    /// The places that it names, each with its kind.
    pub fn targets(&self) -> Vec<(Kind, Target)> {
        let second = match self.action {
            Action::Split(_) | Action::Detach | Action::Paint(_) => None,
            Action::Merge(into) => Some((self.kind, into)),
            Action::Move(into) => Some((Kind::State, into)),
        };
        std::iter::once((self.kind, self.at)).chain(second).collect()
    }

    /// The lock knows it again by this text, which must stay the same in later versions.
    pub fn text(&self) -> String {
        let mut text = match self.action {
            Action::Split(parts) => format!("split in {parts}"),
            Action::Merge(_) => "merge".to_owned(),
            Action::Move(_) => "move".to_owned(),
            Action::Detach => "detach".to_owned(),
            Action::Paint(size) => {
                let path: String = self.along.iter().map(|(x, y)| format!("{x},{y} ")).collect();
                format!("paint {size} {}", &blake3::hash(path.as_bytes()).to_hex()[..16])
            }
        };
        for (kind, target) in self.targets() {
            text += &match target {
                Target::Id(id) => format!(" {} {id}", kind.word()),
                Target::Pixel((x, y), _) => format!(" {} {x},{y}", kind.word()),
            };
        }
        text
    }

    /// Puts an error at the operation with this index.
    pub fn blame(index: usize, mut error: Diagnostic) -> Diagnostic {
        error.message = format!("in operation {}, {}", index + 1, error.message);
        error.blaming(&format!("[{}]", index + 1)).blaming("operations")
    }
}

pub(in crate::world) fn refused(message: impl Into<String>, remedy: &str) -> Diagnostic {
    Diagnostic::error("WORLD_OPERATION_REFUSED", message).remedy(remedy)
}
