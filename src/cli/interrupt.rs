//! Ctrl+C: ends any command at once, but lets files that are being replaced arrive first.

use std::io::{Write, stderr};

use super::reply::{Format, Reply};
use crate::diagnostic::Diagnostic;
use crate::files::{Uninterrupted, interrupt::between_changes};

/// What shells expect of a program that Ctrl+C ended.
const INTERRUPTED: i32 = 130;

pub(super) fn handle(format: Format) {
    // Without a handler Ctrl+C is a kill, which the next run repairs.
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

/// From now on Ctrl+C does nothing, so that a command answers only once.
pub(super) fn ignore() {
    std::mem::forget(Uninterrupted::begin());
}
