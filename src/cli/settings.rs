//! The user's settings file, which no recipe can change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Text, io_error, read_if_present};
use crate::games::Game;
use crate::install::places::{self, Hints};
use crate::{Cache, Host};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    /// Folders that every recipe may read, by name.
    pub roots: BTreeMap<String, PathBuf>,
    cache: Option<PathBuf>,
    cache_limit: Option<String>,
    /// Whether to look for the games; by default, yes.
    pub discover: Option<bool>,
    steam: Option<PathBuf>,
    documents: Option<PathBuf>,
}

/// Reads `500M`, `2 GiB` or a number of bytes. Every unit is a power of 1024.
pub(super) fn parse_size(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_uppercase();
    let number = upper.trim_end_matches(char::is_alphabetic);
    let unit = upper[number.len()..].trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let size = power.zip(number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0));
    size.map(|(power, number)| (number * (1_u64 << (10 * power)) as f64) as u64)
        .ok_or_else(|| format!("`{text}` is not a size such as 500M or 10G"))
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl Settings {
    pub fn load() -> Result<Self> {
        let standard = || Some(dirs::config_dir()?.join("icbm-run").join("settings.json"));
        let Some(place) = variable("ICBM_RUN_SETTINGS").or_else(standard) else {
            return Ok(Self::default());
        };
        let name = place.display().to_string();
        let bytes = read_if_present(&place)
            .map_err(|error| io_error("read the settings", &name, &error))?;
        let Some(bytes) = bytes else { return Ok(Self::default()) };
        let text = Text::plain(bytes).map_err(|error| error.in_file(&name))?;
        let mut settings: Self = serde_json::from_str(&text).map_err(|error| {
            Diagnostic::error("USAGE_SETTINGS", format!("the settings cannot be read: {error}"))
                .in_file(&name)
                .at_line(error.line() as u32)
                .remedy("correct the file; write its paths with `/`")
        })?;
        let others = [&mut settings.cache, &mut settings.steam, &mut settings.documents];
        for folder in settings.roots.values_mut().chain(others.into_iter().flatten()) {
            *folder = place.with_file_name("").join(&folder);
        }
        Ok(settings)
    }

    /// Where to look for the games, unless the user wants no search.
    pub fn hints(&self) -> Option<Hints> {
        self.discover.unwrap_or(true).then(|| Hints {
            steam: variable("ICBM_RUN_STEAM").or_else(|| self.steam.clone()),
            documents: variable("ICBM_RUN_DOCUMENTS").or_else(|| self.documents.clone()),
        })
    }

    /// A game's folder in Documents: the root that is named for it, or else the one that is found.
    pub fn documents_of(&self, game: &'static dyn Game) -> Option<PathBuf> {
        let granted = self.roots.get(&format!("{}-documents", game.title().key)).cloned();
        granted.or_else(|| places::find(game, &self.hints()?).documents)
    }

    /// Grants the games' folders, then the roots in the settings, then those on the command line.
    /// Later ones win.
    pub fn grant_roots(&self, mut host: Host, given: &[(String, String)]) -> Host {
        for places in self.hints().iter().flat_map(places::find_all) {
            host = places.roots().fold(host, |host, (name, folder)| host.found_root(name, folder));
        }
        host = self.roots.iter().fold(host, |host, (name, folder)| host.root(name, folder));
        given.iter().fold(host, |host, (name, folder)| host.root(name, folder))
    }

    /// The cache in `folder`, or else the user's usual one.
    pub fn cache(&self, folder: Option<&Path>) -> Result<Cache> {
        let usage = |message| Diagnostic::error("USAGE_SETTINGS", message);
        let folder = folder
            .map(Path::to_owned)
            .or_else(|| variable("ICBM_RUN_CACHE"))
            .or_else(|| self.cache.clone());
        let folder = folder.or_else(|| Some(dirs::cache_dir()?.join("icbm-run")));
        let folder = folder.ok_or_else(|| {
            usage("this user has no cache folder".to_owned()).remedy("name one with --cache")
        })?;
        let limit = self.cache_limit.as_deref().map_or(Ok(Cache::DEFAULT_LIMIT), parse_size);
        Ok(Cache::new(folder).with_limit(
            limit.map_err(|cause| usage(cause).remedy("correct `cache_limit` in your settings"))?,
        ))
    }
}
