//! Delays a requested exit of the process until no files are being changed.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

static CHANGES_UNDER_WAY: Mutex<usize> = Mutex::new(0);
static ENDED: Condvar = Condvar::new();

fn changes() -> MutexGuard<'static, usize> {
    CHANGES_UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A guard that makes [`between_changes`] wait until it is dropped. Guards may nest.
#[must_use]
pub(crate) struct Uninterrupted(());

impl Uninterrupted {
    pub fn begin() -> Self {
        *changes() += 1;
        Self(())
    }
}

impl Drop for Uninterrupted {
    fn drop(&mut self) {
        let mut changes = changes();
        *changes -= 1;
        if *changes == 0 {
            ENDED.notify_all();
        }
    }
}

/// Runs `action` once no change is in progress, and blocks new changes while it runs.
#[cfg(feature = "cli")]
pub(crate) fn between_changes<T>(action: impl FnOnce() -> T) -> T {
    let _quiet = ENDED.wait_while(changes(), |changes| *changes > 0);
    action()
}
