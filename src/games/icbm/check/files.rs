//! Checks that each file the map names exists, and that no other copy hides it from the game.

use std::collections::BTreeSet;

use super::{Checker, mods_copy};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::path;
use crate::games::icbm::layers::{Layers, Role};
use crate::games::icbm::map::SCRIPT_PLACEHOLDER;
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{Format, Item, Kind, Trait};

/// The name prefixes of the stock game's folders under `Maps`.
const STOCK_FOLDERS: [&str; 4] = ["earthrrultra", "earth256k", "ironcurtain", "events"];
/// The maps that the Blitz mode replaces with its copies.
const BLITZ_MAPS: [&str; 2] = ["maps/earthrrultra.txt", "maps/ironcurtain.txt"];
/// Entries whose `.vec` has a `.vec.cmap` beside it.
const WITH_CELLS: [&str; 4] = ["WaterMap", "WaterMapNoIce", "WaterMapLand", "OwnershipMap"];
/// Files that the game can do without, or also looks for under other names.
const DISPENSABLE: [&str; 4] = ["ModelsPath", "Portrait", "Icon", "EdgesMap"];
/// The most paths or names that one finding lists.
const LISTED: usize = 6;

/// The first few names, and how many follow.
fn some_of(names: &[&str]) -> String {
    let more = names.len().saturating_sub(LISTED);
    let rest = if more == 0 { String::new() } else { format!(" and {more} more") };
    format!("`{}`{rest}", names[..names.len() - more].join("`, `"))
}

/// Checks the files that belong to the mod as a whole, and returns its default map's folded path.
pub(super) fn check_mod(layers: &Layers, findings: &mut Vec<Diagnostic>) -> Result<Option<String>> {
    let mut read = |name: &str, format| -> Result<_> {
        let found = mods_copy(layers, name)?.filter(|found| !found.is_dir);
        let document = found
            .and_then(|found| found.document(format).map_err(|error| findings.push(error)).ok());
        findings.extend(document.iter().flat_map(|document| document.faults()));
        Ok(document)
    };
    let (info, default) =
        (read("info.txt", Format::Info)?, read("DefaultMap.txt", Format::DefaultMap)?);
    if info.is_none() {
        findings.push(rules::MOD_INFO.say_as(
            Severity::Warning,
            "the folder has no info.txt, so the game will not see it as a mod",
        ));
    }
    let named = default.as_ref().and_then(|file| file.root().part("DefaultMap"));
    let Some((item, wanted)) = named.and_then(|item| Some((item, item.text(0)?))) else {
        return Ok(None);
    };
    if layers.has_base() && layers.file(wanted)?.is_none() {
        findings.push(
            item.locate_argument(0, rules::FILE_MISSING.say(format!("there is no map `{wanted}`"))),
        );
    }
    Ok(path::normalize(wanted).ok().map(|wanted| path::fold(&wanted)))
}

/// A single note that lists all the missing files that may come from the game.
pub(super) fn from_game_note(absent: Vec<(String, Diagnostic)>) -> Option<Diagnostic> {
    let mut seen = BTreeSet::new();
    let paths: Vec<_> = absent
        .iter()
        .map(|(file, _)| file.as_str())
        .filter(|file| seen.insert(path::fold(file)))
        .collect();
    let message = format!(
        "these files are not in the mod, so they are assumed to be the game's: {}",
        some_of(&paths)
    );
    Some(Diagnostic { message, ..absent.first()?.1.clone() })
}

impl Checker<'_> {
    pub(super) fn files(&mut self) -> Result<()> {
        let map = self.map;
        let items: Vec<_> = map.entries().into_iter().flat_map(Item::descendants).collect();
        // `Save` does not count: the editor overwrites the drawing that it opened, which must
        // already exist.
        let made: BTreeSet<_> = (items.iter())
            .filter(|item| item.keyword().takes(Kind::Output) && item.name() != "Save")
            .filter_map(|item| item.text(0).map(path::fold))
            .collect();
        for item in items {
            let parameters = &item.keyword().parameters;
            let Some(at) = parameters
                .iter()
                .position(|parameter| matches!(parameter.kind, Kind::File | Kind::Folder))
            else {
                if item.name() == "Default AUTO_FROM_SAVE" {
                    self.require(item, &map.remap_path(), Kind::File)?;
                }
                continue;
            };
            let is_generated = item.parts().any(|part| part.keyword().is(Trait::Makes))
                && !matches!(item.name(), "EditSVG" | "ReadSVG");
            let Some(file) = item.text(at).filter(|file| !made.contains(&path::fold(file))) else {
                continue;
            };
            if is_generated && !self.is_pending(file)
                || !self.require(item, file, parameters[at].kind)?
            {
                continue;
            }
            match item.name() {
                name if WITH_CELLS.contains(&name) => {
                    self.require(item, &format!("{file}.cmap"), Kind::File)?;
                }
                "TextureMap" => self.texture_pack(item, file)?,
                "MapSpecificMod" => self.map_mod(item, file)?,
                _ => {}
            }
        }
        for file in map.keyword_files() {
            self.hidden_by_documents(map.document().root(), file)?;
        }
        self.hidden_by_mode()
    }

    /// Whether we can see every file that the game would find in a folder.
    fn is_known(&self, folder: &str) -> Result<bool> {
        Ok(path::normalize(folder).is_ok()
            && (self.layers.is_complete() || self.is_in_mod_folder(folder)?))
    }

    /// Whether a path is in a folder under `Maps` that the mod has and the stock game does not.
    fn is_in_mod_folder(&self, file: &str) -> Result<bool> {
        let file = path::fold(&path::normalize(file)?);
        let mut parts = file.split('/');
        let (Some("maps"), Some(folder)) = (parts.next(), parts.next()) else { return Ok(false) };
        Ok(!STOCK_FOLDERS.iter().any(|stock| folder.starts_with(stock))
            && mods_copy(self.layers, &format!("maps/{folder}"))?.is_some_and(|found| found.is_dir))
    }

    /// Returns whether a file or folder exists, and reports it if not.
    fn require(&mut self, item: Item, file: &str, kind: Kind) -> Result<bool> {
        let Ok(clean) = path::normalize(file) else {
            let finding = rules::FILE_MISSING
                .say(format!("`{file}` is not a path within the game's folder"))
                .about("file", file);
            self.report(
                item,
                finding.remedy("write it from the mod's top, as in \"Maps/MyMap.virtual/name\""),
            );
            return Ok(false);
        };
        if self.is_pending(file) {
            let finding = self
                .unpublishable(rules::PENDING, format!("the game has yet to make `{file}`"))
                .about("file", file);
            self.report(item, finding);
            return Ok(false);
        }
        // A `USE` remains among the entries only if the copy that it asks for was not found.
        let is_use = item.name().starts_with("USE") && item.name() != "USE";
        if !is_use
            && self.layers.copies(file)?.iter().any(|copy| copy.is_dir == (kind == Kind::Folder))
        {
            let hidden = if kind == Kind::Folder { self.first_hidden_in(file)? } else { None };
            self.hidden_by_documents(item, hidden.as_deref().unwrap_or(file))?;
            return Ok(true);
        }

        let is_placeholder = file.contains(SCRIPT_PLACEHOLDER);
        let in_documents = self.local.copies(file)?.iter().any(|copy| copy.role == Role::Documents);
        let is_sure = self.layers.is_complete()
            || is_placeholder
            || item.name() == "Default AUTO_FROM_SAVE"
                && mods_copy(self.layers, self.map.path())?.is_some();
        if !is_sure && !in_documents && !self.is_in_mod_folder(file)? {
            self.from_game.push((file.to_owned(), item.locate(rules::FROM_GAME.say(""))));
            return Ok(false);
        }
        let is_error = (is_sure || self.options.release) && !DISPENSABLE.contains(&item.name());
        let what = if kind == Kind::Folder { "folder" } else { "file" };
        let finding = rules::FILE_MISSING
            .say_as(
                if is_error { Severity::Error } else { Severity::Warning },
                format!("there is no {what} `{file}`"),
            )
            .about("file", file);
        let (folder, name) = path::split(&clean);
        let mut siblings = Vec::new();
        for copy in self.layers.copies(folder)? {
            siblings.extend(copy.children()?);
        }
        let ending = |name: &str| path::fold(name.rsplit('.').next().unwrap_or_default());
        let siblings = siblings
            .iter()
            .map(|entry| entry.name())
            .filter(|other| ending(other) == ending(name) && !other.eq_ignore_ascii_case(name));
        self.report(
            item,
            match () {
                () if in_documents => {
                    finding.remedy("it is in Documents only: move it into the mod")
                }
                () if is_placeholder => {
                    finding.remedy("remove this placeholder of the saved game, or name a script")
                }
                () => finding.suggest(name, siblings),
            },
        );
        Ok(false)
    }

    /// The first file of a folder that Documents has a copy of.
    fn first_hidden_in(&self, folder: &str) -> Result<Option<String>> {
        for copy in self.local.copies(folder)? {
            if copy.role == Role::Documents && copy.is_dir {
                for child in copy.children()? {
                    let file = format!("{}/{}", copy.path, child.name());
                    if self.layers.file(&file)?.is_some() {
                        return Ok(Some(file));
                    }
                }
            }
        }
        Ok(None)
    }

    fn hidden_by_documents(&mut self, item: Item, file: &str) -> Result<()> {
        let copy = self.local.file(file)?.filter(|copy| copy.role == Role::Documents);
        if let Some((copy, ours)) = copy.zip(self.layers.file(file)?) {
            let how = if copy.bytes()? == ours.bytes()? {
                "is the same for now, but will hide any change to"
            } else {
                "differs from, and hides,"
            };
            let finding = self
                .unpublishable(
                    rules::HIDDEN_BY_DOCUMENTS,
                    format!("`{}` {how} `{}`", copy.label(), ours.label()),
                )
                .about("file", file);
            self.report(item, finding);
        }
        Ok(())
    }

    fn hidden_by_mode(&mut self) -> Result<()> {
        let (root, file) = (self.map.document().root(), self.map.path());
        if self.layers.mode().is_some() {
            return Ok(());
        }
        let mut modes = BTreeSet::new();
        for folder in self.layers.copies("GameMode")? {
            modes.extend(folder.children()?.iter().map(|mode| path::fold(mode.name())));
        }
        let is_stock = !self.layers.has_base() && BLITZ_MAPS.contains(&path::fold(file).as_str());
        modes.extend(is_stock.then(|| "blitz".to_owned()));
        for mode in modes {
            let hider = match self.layers.file(&format!("GameMode/{mode}/{file}"))? {
                Some(copy) if copy.role == Role::Base => format!("`{}`", copy.label()),
                None if is_stock && mode == "blitz" => "its own map of this name".to_owned(),
                _ => continue,
            };
            self.report(
                root,
                rules::HIDDEN_BY_MODE
                    .say(format!("in the {mode} mode the game loads {hider} instead"))
                    .about("mode", &mode),
            );
        }
        Ok(())
    }

    fn texture_pack(&mut self, item: Item, folder: &str) -> Result<()> {
        if !self.is_known(folder)? {
            return Ok(());
        }
        let needs: [&[&str]; 4] = [
            &["default_small.png"],
            &["map.e5i"],
            &["map.e5p"],
            &["default.jxl", "default.webp", "default.png"],
        ];
        // The game reads the map list before it enables the `MapSpecificMod`.
        let listing = self.layers.without(Role::MapMod);
        for (nth, names) in needs.into_iter().enumerate() {
            let layers = if nth == 0 { &listing } else { self.layers };
            let found = names
                .iter()
                .map(|name| layers.file(&format!("{folder}/{name}")))
                .collect::<Result<Vec<_>>>()?;
            if found.iter().all(Option::is_none) {
                let lack = format!("`{folder}` has no `{}`", names.join("` or `"));
                self.report(
                    item,
                    match nth {
                        0 => rules::NOT_LISTED
                            .say(format!("the map will not be listed: {lack}"))
                            .remedy("add a small preview picture under that name"),
                        _ => rules::TEXTURE_PACK.say(lack).about("file", names[0]),
                    },
                );
            }
        }
        if let Some(config) = self.layers.file(&format!("{folder}/config.txt"))? {
            self.findings.extend(config.document(Format::Pack)?.faults());
        }
        Ok(())
    }

    fn map_mod(&mut self, item: Item, folder: &str) -> Result<()> {
        let info = self
            .layers
            .file(&format!("{folder}/info.txt"))?
            .map(|info| info.document(Format::Info))
            .transpose()?;
        match info.filter(|info| info.root().part("ICBM MOD").is_some()) {
            Some(info) => self.findings.extend(info.faults()),
            None => self.report(
                item,
                rules::MOD_INFO.say(format!(
                    "`{folder}` has no valid info.txt, so the game silently skips it"
                )),
            ),
        }
        Ok(())
    }

    /// Checks each city's model and pictures, in the folders whose contents we fully know.
    pub(super) fn city_files(&mut self) -> Result<()> {
        let map = self.map;
        let (Some(entry), Some(list)) = (map.entry("Cities"), map.city_list()) else {
            return Ok(());
        };
        for row in &list.rows {
            if let Some(folder) = &row.city.images
                && self.is_known(folder)?
                && self.layers.copies(folder)?.is_empty()
            {
                let message = format!("there is no folder `{folder}` for `{}`", row.city.name);
                let finding = rules::FILE_MISSING
                    .say_as(Severity::Warning, message)
                    .about("city", &row.city.name)
                    .at_lon_lat(row.city.point().lon_lat());
                self.findings.push(list.page.locate(row.span.start, finding));
            }
        }

        let mut models = BTreeSet::new();
        for item in entry.all("ModelsPath") {
            let folder = item.text(0).unwrap_or_default();
            let is_coming = item.part("Generate").is_some() || self.is_pending(folder);
            if is_coming || !self.is_known(folder)? {
                return Ok(());
            }
            for copy in self.layers.copies(folder)?.iter().filter(|copy| copy.is_dir) {
                models.extend(copy.children()?.iter().map(|model| path::fold(model.name())));
            }
        }
        let names = list.rows.iter().map(|row| row.city.name.as_str());
        let bare: Vec<_> =
            names.filter(|name| !models.contains(&path::fold(&format!("{name}.bin")))).collect();
        if let Some(item) = entry.part("ModelsPath").filter(|_| !bare.is_empty()) {
            let message = format!("there is no model for {}", some_of(&bare));
            self.report(item, rules::CITY_MODEL.say(message));
        }
        Ok(())
    }
}
