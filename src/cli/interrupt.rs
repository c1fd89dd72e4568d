//! Handles Ctrl+C, which ends any command as soon as no file is being replaced.

use std::io::{Write, stderr};

use super::reply::{Format, Reply};
use crate::diagnostic::Diagnostic;
use crate::files::{Uninterrupted, interrupt::between_changes};

/// The exit status that shells expect after Ctrl+C.
const INTERRUPTED: i32 = 130;

pub(super) fn handle(format: Format) {
    // If the handler cannot be set, Ctrl+C kills the process and the next run recovers.
    drop(ctrlc::set_handler(move || {
        between_changes(|| {
            let error = Diagnostic::error("CANCELLED", "stopped by Ctrl+C");
            match format {
                // The terminal may have gone, and the process must end all the same.
                Format::People => {
                    _ = writeln!(stderr(), "\nStopped. No file is left half written.")
                }
                Format::Json => _ = Reply::from(error.remedy("run it again")).send(format),
            }
            std::process::exit(INTERRUPTED)
        })
    }));
}

/// Makes Ctrl+C do nothing from now on, so that a command prints only one reply.
pub(super) fn ignore() {
    std::mem::forget(Uninterrupted::begin());
}
