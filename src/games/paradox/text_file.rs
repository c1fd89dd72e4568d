//! One text file of a model, and places in it.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::files::Text;

/// A range of bytes in decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The range, for slicing the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A [`Document`]'s index in its [`super::Documents`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FileId(pub(super) u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a record or value is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    pub file: FileId,
    pub line: u32,
    pub span: Span,
}

/// One text file, read from the topmost layer that has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Document {
    pub id: FileId,
    /// The path within its layer, in the stored spelling.
    pub path: String,
    /// How messages name it.
    pub label: String,
    /// The index of its layer. 0 is the mod itself, and higher layers are read-only.
    pub layer: usize,
    pub text: Arc<Text>,
}
