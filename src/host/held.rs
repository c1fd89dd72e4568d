//! Builds that leave the locks on disk alone, so that a command can say first what would change.

use std::path::Path;
use std::sync::Arc;

use super::{Host, Watch};
use crate::diagnostic::Result;
use crate::files::{Edits, Memory};

impl Host {
    /// Shows the steps the files of a request, runs only the named steps and their needs, and writes
    /// no lock. With an `earlier` build, the locks are as that one left them.
    pub(crate) fn requesting(mut self, files: Memory, earlier: Option<&Watch>) -> Self {
        self.mode.holds_locks = true;
        self.request = Some((Arc::new(files), earlier.and_then(|watch| watch.seen.clone())));
        self
    }

    /// Runs only the named steps and their needs, and none of the steps that lock or guard those.
    pub(crate) fn without_locking(mut self) -> Self {
        self.mode.holds_locks = true;
        self
    }

    /// Builds into `scratch`, as if the recipe's folder had these edits. It writes no lock.
    pub(crate) fn trying(mut self, edits: Edits, scratch: &Path) -> Self {
        let out = std::mem::replace(&mut self.out, scratch.to_owned());
        self.trial = Some((Arc::new(edits), out));
        self
    }
}

impl Watch {
    /// The path and the new text of each lock that a trial changed.
    pub(crate) fn changed_locks(&self) -> Vec<(String, String)> {
        self.seen.iter().flat_map(|inputs| inputs.changed_locks()).collect()
    }

    /// Writes the locks that the build held back.
    pub(crate) fn write_locks(&self) -> Result<Vec<String>> {
        self.seen.iter().flat_map(|inputs| inputs.write_locks()).collect()
    }
}
