//! Lets a process end on request, but not in the middle of changing files.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

static CHANGES_UNDER_WAY: Mutex<usize> = Mutex::new(0);
static ENDED: Condvar = Condvar::new();

fn changes() -> MutexGuard<'static, usize> {
    CHANGES_UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While one lives, [`between_changes`] waits. They may nest.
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

/// Runs `action` once no change is under way, and lets none begin meanwhile.
#[cfg(feature = "cli")]
pub(crate) fn between_changes<T>(action: impl FnOnce() -> T) -> T {
    let _quiet = ENDED.wait_while(changes(), |changes| *changes > 0);
    action()
}
