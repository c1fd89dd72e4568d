//! The Europa Universalis IV side of the commands.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::settings::Settings;
use super::target::Opened;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Folder;
use crate::games::eu4::{Map, check};

/// The game's folder in Documents: the one that holds the mod, or else the root `documents`.
fn documents(opened: &Opened) -> Result<Option<Folder>> {
    let root = std::path::absolute(&opened.root).unwrap_or_default();
    let mods = root
        .parent()
        .filter(|parent| parent.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mod")));
    let usual = || Some(dirs::document_dir()?.join("Paradox Interactive/Europa Universalis IV"));
    let places = [
        mods.and_then(|mods| mods.parent().map(PathBuf::from)),
        Settings::load()?.roots.remove("documents"),
        usual(),
    ];
    let place = places.into_iter().flatten().find(|place| place.join("map").is_dir());
    place
        .map(|place| Folder::open(&place, &place.display().to_string().replace('\\', "/")))
        .transpose()
}

pub(super) fn check(
    opened: &Opened,
    references: bool,
    named: Option<&std::path::Path>,
) -> Result<(Vec<Diagnostic>, Value)> {
    let layers = opened.layers()?;
    let map = Map::load(&layers)?;
    let mut report = check::check(&map, &layers, references)?;
    let named = named.map(|folder| super::target::open_folder(folder, "Documents"));
    if let Some(documents) = named.transpose()?.or(documents(opened)?) {
        report.findings.extend(check::nudged(&documents)?);
    }
    Ok((report.findings, json!({ "counts": map.counts(), "scriptReferences": report.references })))
}
