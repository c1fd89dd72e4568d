//! Finding, decoding and writing files.
//!
//! Parsers read through a [`Source`] and never through `std::fs`, so that a build can record
//! everything they looked at.

pub(crate) mod archive;
mod atomic;
mod baseline;
mod charset;
pub(crate) mod commit;
mod diff;
mod folder;
pub(crate) mod interrupt;
mod lines;
mod memory;
mod overlay;
pub(crate) mod path;
mod policy;
mod size;
mod source;
mod table;
mod text;

pub(crate) use atomic::{is_temporary, rename, write_atomic, write_durable, write_parts};
pub(crate) use charset::{Charset, Decoded};
pub(crate) use diff::{FileDiff, FileStatus, shared_ends};
pub(crate) use folder::Folder;
pub(crate) use interrupt::Uninterrupted;
pub(crate) use lines::LineIndex;
pub(crate) use memory::Memory;
pub(crate) use overlay::{Edits, Overlay, Watched};
pub(crate) use policy::Policy;
pub(crate) use size::{check_size, read_file, read_optional};
pub(crate) use source::{Entry, Source, Subfolder};
pub(crate) use table::TableEdit;
pub(crate) use table::{Cell, Table, holds_workbook, is_workbook, sheet, split_sheet};
pub(crate) use table::{parse_json, parse_json_text};
pub(crate) use text::{Encoding, Text, lua_string, merge_conflict};

use crate::diagnostic::{Diagnostic, Result};

/// The error for a failed read or write; `action` completes "cannot …".
pub(crate) fn io_error(
    action: &str,
    file: impl Into<String>,
    error: &std::io::Error,
) -> Diagnostic {
    use std::io::ErrorKind;
    let remedy = match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "close the game or editor that has it open, and check that it is not read-only"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "free some disk space and run again",
        ErrorKind::NotFound => "check the spelling of the path",
        _ => "check the path and run again",
    };
    let cause = match error.kind() {
        ErrorKind::NotFound => "the file or its folder does not exist".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error("FILE_IO", format!("cannot {action}: {cause}")).in_file(file).remedy(remedy)
}

/// Reads a file, or returns `None` if there is no such file.
pub(crate) fn read_if_present(place: &std::path::Path) -> std::io::Result<Option<Vec<u8>>> {
    match std::fs::read(place) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Makes a temporary folder, which is removed when the result is dropped.
pub(crate) fn scratch_folder() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|error| io_error("create", "a temporary folder", &error))
}
