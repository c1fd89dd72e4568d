//! Patterns of paths: `*`, `?`, `[a-z]` and `{a,b}` within a name, and `**` across folders.

use super::RECORDS_FOLDER;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Entry, Source, path};

/// Lists the files that match, sorted. Letter case is ignored. A wildcard skips names that start
/// with a dot, and other builds' output folders, which a fresh copy of the sources would not have.
pub(crate) fn glob(source: &dyn Source, pattern: &str) -> Result<Vec<String>> {
    let clean = path::normalize(pattern)?;
    let mut parts: Vec<&str> = clean.split('/').collect();
    if parts.last() == Some(&"**") {
        parts.push("*");
    }
    let mut found = vec![Entry::new(String::new(), true)];
    for part in parts {
        let mut folders: Vec<Entry> =
            std::mem::take(&mut found).into_iter().filter(|entry| entry.is_dir).collect();
        let is_built = |folder: &Entry| {
            source
                .find(&format!("{}/{RECORDS_FOLDER}/outputs.json", folder.path))
                .is_ok_and(|list| list.is_some())
        };
        let is_visible = |entry: &Entry| {
            (!entry.name().starts_with('.') || part.starts_with('.'))
                && !(entry.is_dir && is_built(entry))
        };
        if part == "**" {
            while let Some(folder) = folders.pop() {
                let inner = source.list(&folder.path)?.into_iter();
                folders.extend(inner.filter(|entry| entry.is_dir && is_visible(entry)));
                found.push(folder);
            }
        } else if part.contains(['*', '?', '[', '{']) {
            let matcher =
                globset::GlobBuilder::new(&path::fold(part)).build().map_err(|error| {
                    Diagnostic::error(
                        "PATH_PATTERN",
                        format!("`{pattern}` is not a pattern: {}", error.kind()),
                    )
                    .remedy(
                        "close each `[` and `{` within one name, or write them as `[[]` and `[{]`",
                    )
                })?;
            let matcher = matcher.compile_matcher();
            for folder in folders {
                found.extend(source.list(&folder.path)?.into_iter().filter(|entry| {
                    // An escaped name is not a wildcard, so it also matches hidden entries.
                    is_visible(entry) && matcher.is_match(path::fold(entry.name()))
                        || path::fold(part) == path::fold(&globset::escape(entry.name()))
                }));
            }
        } else {
            for folder in folders {
                found.extend(source.find(&path::join(&folder.path, part))?);
            }
        }
        found.sort_unstable();
        found.dedup();
    }
    Ok(found.into_iter().filter(|entry| !entry.is_dir).map(|entry| entry.path).collect())
}

#[cfg(test)]
mod tests {
    use super::glob;
    use crate::files::Memory;

    #[test]
    fn matches_files_by_name_and_depth() {
        let files = Memory::from_iter(
            ["b.txt", "SRC/a.TXT", "SRC/x/c.txt", "SRC/x/d.png", "SRC/.a.txt.swp", ".git/e.txt"]
                .map(|path| (path, "")),
        );
        assert_eq!(glob(&files, "src/*.txt").unwrap(), ["SRC/a.TXT"]);
        assert_eq!(glob(&files, "**/*.txt").unwrap(), ["SRC/a.TXT", "SRC/x/c.txt", "b.txt"]);
        assert_eq!(glob(&files, r"SRC\**").unwrap(), ["SRC/a.TXT", "SRC/x/c.txt", "SRC/x/d.png"]);
        assert_eq!(glob(&files, "*/x/?.{png,bmp}").unwrap(), ["SRC/x/d.png"]);
        assert!(glob(&files, "nowhere/*").unwrap().is_empty());
        assert_eq!(glob(&files, "a[").unwrap_err().code, "PATH_PATTERN");
    }
}
