//! `icbm-run check --log`: finds a game's log and the mod that it is about, and reports on both.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::recipe::{folder_of, recipe_at};
use super::render::count;
use super::settings::Settings;
use super::target::{Opened, open_folder};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Text, path, read_file};
use crate::games::{self, Game, log, log_format};
use crate::install::places;

/// A log that has been read.
pub(super) struct Log {
    file: PathBuf,
    label: String,
    text: String,
}

/// What a log says.
pub(super) struct Reading {
    pub findings: Vec<Diagnostic>,
    /// The field `log` of the JSON report.
    pub json: serde_json::Value,
    /// The same for people.
    pub summary: String,
}

/// Whether a path has the name of a game's log, or of a copy of one.
pub(super) fn is_log(file: &Path) -> bool {
    let is_named = |game: &dyn Game| {
        let name = path::split(game.log_format().file).1;
        file.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
    };
    let has_ending = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("log"));
    !file.is_dir() && (has_ending || games::all().into_iter().any(is_named))
}

/// The log in the place where a game keeps it. `documents` is the value of `--documents`.
pub(super) fn usual(opened: &Opened, documents: Option<&Path>) -> Result<PathBuf> {
    let (title, name) = (opened.game.title(), opened.game.log_format().file);
    let mut folders = Vec::from_iter(documents.map(|folder| title.existing_in_documents(folder)));
    if folders.is_empty() {
        let settings = Settings::load()?;
        folders.extend(settings.roots.get(&format!("{}-documents", title.key)).cloned());
        folders.extend(title.above_mods(&opened.root));
        if let Some(hints) = settings.hints() {
            let found = places::find(opened.game, &hints);
            folders.extend(found.documents.into_iter().chain(found.installed));
        }
    }
    folders.iter().map(|folder| folder.join(name)).find(|file| file.is_file()).ok_or_else(|| {
        Diagnostic::error("USAGE_LOG", format!("found no `{name}` of {}", title.name))
            .remedy("start the game with the mod once, or name the file after --log")
    })
}

fn is_mod_of(game: &dyn Game, folder: &Path) -> bool {
    let detected = open_folder(folder, "").and_then(|folder| games::detect(&folder));
    detected.ok().flatten().is_some_and(|found| found.title().key == game.title().key)
}

impl Log {
    pub fn open(file: &Path) -> Result<Self> {
        let label = file.display().to_string().replace('\\', "/");
        if !file.is_file() {
            return Err(Diagnostic::error("USAGE_PATH", format!("there is no file `{label}`"))
                .remedy("check the spelling, and put quotes around a path that has spaces"));
        }
        let bytes =
            read_file(file, &label).map_err(|error| match error.code == "LIMIT_FILE_SIZE" {
                true => {
                    error.remedy("start the game again, and close it soon after the map has loaded")
                }
                false => error,
            });
        let text = Text::from_bytes(bytes?);
        text.require_text().map_err(|error| error.in_file(&label))?;
        Ok(Self { file: file.to_owned(), label, text: text.content })
    }

    /// The game's folder in Documents, if the log lies where that game writes it.
    fn documents(&self, game: &dyn Game) -> Option<PathBuf> {
        let whole = path::for_people(&self.file.canonicalize().ok()?);
        let name = game.log_format().file;
        let folder = whole.ancestors().nth(name.split('/').count())?;
        folder.file_name()?.eq_ignore_ascii_case(game.title().documents[1]).then(|| folder.into())
    }

    /// The mod of a game that the log is most likely about: one around the log or in the working
    /// folder, or else the one with a map that the game had switched on.
    fn mod_of(&self, game: &dyn Game) -> Option<PathBuf> {
        let mut folders = vec![folder_of(&self.file), ".".into()];
        folders.retain(|folder| self.documents(game).is_none() || folder == Path::new("."));
        folders.push(recipe_at(".".into()).default_out);
        if let Some(documents) = self.documents(game) {
            folders.extend(places::enabled_mods(game, &documents));
        }
        folders.into_iter().find(|folder| is_mod_of(game, folder))
    }

    /// For a log that was named alone: the game that wrote it, and the mod if one is found.
    pub fn origin(&self, named: Option<&'static dyn Game>) -> (&'static dyn Game, Option<PathBuf>) {
        let evidence = |&game: &&'static dyn Game| {
            let name = path::split(game.log_format().file).1;
            let has_name = self.label.to_lowercase().ends_with(&name.to_lowercase());
            let known = log::count_known(game, &self.text);
            (self.documents(game).is_some(), known, has_name, self.mod_of(game).is_some())
        };
        let best = || games::all().into_iter().max_by_key(evidence).expect("there are games");
        let game = named.unwrap_or_else(best);
        (game, self.mod_of(game))
    }

    /// Whether a file that one of the findings names has changed since the log was written.
    fn is_older_than(&self, root: &Path, findings: &[Diagnostic]) -> bool {
        let changed = |file: &Path| file.metadata().and_then(|facts| facts.modified()).ok();
        let files = findings.iter().filter_map(|finding| finding.file.as_ref());
        let mut times = files.filter_map(|file| changed(&root.join(file)));
        changed(&self.file).is_some_and(|written| times.any(|time| time > written))
    }

    /// Reads the log. The faults that it shares with `checked` are taken out of that list.
    pub fn read(
        &self,
        game: &dyn Game,
        opened: Option<&Opened>,
        checked: &mut Vec<Diagnostic>,
        has_references: bool,
    ) -> Reading {
        let folders = opened.map(Opened::folders);
        let (mut findings, tally) =
            log::read(game, folders.as_ref(), (&self.label, &self.text), checked, has_references);
        match opened {
            None => findings.push(log_format::NO_MOD.say("found no mod that this log is about")),
            Some(opened) if self.is_older_than(&opened.root, &findings) => {
                findings.push(log_format::OLD.say("the mod is newer than the log"));
            }
            Some(_) => {}
        }
        let summary = format!(
            "Read {}: {}, {} harmless, {} unknown.\n",
            self.label,
            count(tally.known, "known line"),
            tally.noise,
            tally.unknown
        );
        let mut json = json!(tally);
        json["file"] = json!(self.label);
        Reading { findings, json, summary }
    }
}
