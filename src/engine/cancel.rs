//! Stopping a build from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Diagnostic, Result};

/// Stops the builds that were given it, or a clone of it, with
/// [`Host::cancel_with`](crate::Host::cancel_with).
///
/// Lua code stops at once; a call into Rust that is under way ends first. The report then has the
/// error `CANCELLED`, nothing is published, and the steps that had finished stay cached.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Creates a handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the builds to stop. It cannot be taken back: a later build needs a new `Cancel`.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Diagnostic::error("CANCELLED", "the build was cancelled")
                .remedy("run it again; the steps that had finished are cached"));
        }
        Ok(())
    }
}
