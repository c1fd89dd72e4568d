//! What one run of a step read and produced.

use serde::{Deserialize, Serialize};

use super::{Digest, Query};
use crate::diagnostic::Diagnostic;

/// Something that a step told the user. It is repeated on a cache hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Message {
    Line(String),
    Finding(Diagnostic),
}

/// A new text for one section of a lock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub path: String,
    pub section: String,
    pub text: Digest,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The queries and their answers, in order. The record is valid while every answer stays the
    /// same.
    pub reads: Vec<(Query, Option<Digest>)>,
    pub value: Digest,
    /// The blobs of the userdata in the value.
    pub objects: Vec<Digest>,
    /// Paths under the output folder, with their contents.
    pub outputs: Vec<(String, Digest)>,
    pub offers: Vec<Offer>,
    pub messages: Vec<Message>,
}

impl Record {
    /// Every blob that the record names.
    pub fn blobs(&self) -> impl Iterator<Item = &Digest> {
        std::iter::once(&self.value)
            .chain(&self.objects)
            .chain(self.outputs.iter().map(|(_, digest)| digest))
            .chain(self.offers.iter().map(|offer| &offer.text))
    }

    pub fn errors(&self) -> usize {
        self.messages
            .iter()
            .filter(|message| matches!(message, Message::Finding(finding) if finding.is_error()))
            .count()
    }
}
