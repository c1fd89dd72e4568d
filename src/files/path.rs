//! Relative paths that mean the same on every system: `/` between parts, letter case ignored.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};

/// The longest path that may be written, in bytes.
const MAX_LENGTH: usize = 1024;

/// Cleans a path as a user wrote it. Fails if it is absolute or climbs above where it starts.
pub(crate) fn normalize(path: &str) -> Result<String> {
    let outside = |how: &str| {
        Diagnostic::error("PATH_OUTSIDE", format!("the path `{path}` {how}"))
            .remedy("move the file into the project or mod, and write its path from that folder, as in `SRC/land.png`")
    };
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return Err(outside("is not relative"));
    }
    if !path.contains('\\') && path.split('/').all(|part| !matches!(part, "" | "." | "..")) {
        return Ok(path.to_owned());
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(|| outside("leads out of its folder"))?),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// Folds the letter case of a path, so that different spellings compare equal.
pub(crate) fn fold(path: &str) -> String {
    path.to_lowercase()
}

/// Joins a folder and a name. Either may be empty.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() {
        format!("{folder}{name}")
    } else {
        [folder, "/", name].concat()
    }
}

/// The folder and the last part of a normalized path.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Removes Windows' `\\?\` prefix from a canonical path, for display and for other programs.
pub(crate) fn for_people(place: &Path) -> PathBuf {
    match place.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) => {
            rest.strip_prefix(r"UNC\").map_or(rest.into(), |share| format!(r"\\{share}").into())
        }
        None => place.to_owned(),
    }
}

/// A path as the user would type it in a command. It is quoted unless all its characters are plain.
pub(crate) fn as_argument(place: &Path) -> String {
    let text = place.display().to_string();
    let is_plain = |letter: char| letter.is_alphanumeric() || "/\\:._-".contains(letter);
    if text.chars().all(is_plain) {
        text
    } else if text.contains(['$', '`', '"']) {
        // Unix shells and PowerShell expand these between double quotes.
        format!("'{}'", text.replace('\'', if cfg!(windows) { "''" } else { "'\\''" }))
    } else {
        format!("\"{text}\"")
    }
}

/// Gives each folder the spelling that was seen first, as Windows does.
#[derive(Default)]
pub(crate) struct Spellings(std::collections::HashMap<String, String>);

impl Spellings {
    /// Respells the folders of a normalized path as they were first seen.
    pub fn unified(&mut self, path: &str) -> String {
        let (folder, name) = split(path);
        if folder.is_empty() {
            return name.to_owned();
        }
        let folded = fold(folder);
        if let Some(first) = self.0.get(&folded) {
            return join(first, name);
        }
        let first = self.unified(folder);
        join(self.0.entry(folded).or_insert(first), name)
    }
}

/// Fails unless Windows can hold a file under this normalized path.
pub(crate) fn check_portable(path: &str) -> Result<()> {
    if path.len() > MAX_LENGTH {
        let message = format!("the path `{path:.40}…` is longer than {MAX_LENGTH} bytes");
        return Err(Diagnostic::error("PATH_INVALID", message).remedy("choose shorter names"));
    }
    for part in path.split('/') {
        let stem = part.split('.').next().unwrap_or(part).trim_end().to_ascii_uppercase();
        let is_port = |number: &str| {
            matches!(number.as_bytes(), [b'1'..=b'9']) || ["¹", "²", "³"].contains(&number)
        };
        let device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
            || ["COM", "LPT"].iter().filter_map(|port| stem.strip_prefix(port)).any(is_port);
        let cause = if part.is_empty() {
            "has no file name".to_owned()
        } else if let Some(bad) = part.chars().find(|&c| c.is_control() || "<>:\"|?*".contains(c)) {
            format!("has the character {bad:?}, which Windows forbids in file names")
        } else if part.ends_with(['.', ' ']) {
            "has a name that ends in a dot or a space, which Windows drops".to_owned()
        } else if device {
            format!("uses the name {stem}, which Windows reserves")
        } else if part.encode_utf16().count() > 255 {
            "has a name of more than 255 characters".to_owned()
        } else {
            continue;
        };
        return Err(Diagnostic::error("PATH_INVALID", format!("the path {path:?} {cause}"))
            .remedy("choose another name"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizes_either_slash_and_refuses_ways_out() {
        assert_eq!(normalize(r".\Maps//a/../b.txt").unwrap(), "Maps/b.txt");
        for path in ["../a", "a/../../b", "/etc/passwd", r"C:\a", r"\\host\share", "a.txt:stream"] {
            assert_eq!(normalize(path).unwrap_err().code, "PATH_OUTSIDE", "{path}");
        }
    }

    #[test]
    fn drops_the_prefix_of_a_canonical_windows_path() {
        assert_eq!(for_people(Path::new(r"\\?\C:\a")), Path::new(r"C:\a"));
        assert_eq!(for_people(Path::new(r"\\?\UNC\nas\mods")), Path::new(r"\\nas\mods"));
    }

    #[test]
    fn a_shell_expands_nothing_in_an_argument() {
        for (path, typed) in [("a/b", "a/b"), ("My Mod", "\"My Mod\""), ("$(a) b", "'$(a) b'")] {
            assert_eq!(as_argument(Path::new(path)), typed);
        }
    }

    #[test]
    fn refuses_names_that_windows_cannot_hold() {
        for path in ["a/con.txt", "COM1", "lpt².x", "a?b", "dir./a", "a ", "a\nb", ""] {
            assert!(check_portable(path).is_err(), "{path:?}");
        }
        check_portable("MAPS/Earth.virtual/console.txt").unwrap();
    }
}
